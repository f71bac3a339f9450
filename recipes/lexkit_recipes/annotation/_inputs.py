"""Finding the files of a corpus, and telling what each holds."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from lexkit import InputError, Language
from lexkit.files import Hints, read_text
from lexkit.files._columns import column_key
from lexkit.files._documents import DocumentTable
from lexkit.files._file import opened
from lexkit_recipes.annotation._conllu import has_labels, is_conllu

STANDARD_INPUT = Path("-")

# What systems, editors and Spark leave in a folder.
_HIDDEN = re.compile(r"(?is)\..*|~\$.*|.*~|__MACOSX|thumbs\.db|desktop\.ini|_SUCCESS|_(common_)?metadata")
_TABLE = re.compile(r"(?i)\.([ct]sv|xlsx?|(nd)?jsonl?|parquet)(\.(gz|xz|bz2|zip))?$")
_MARKUP = re.compile(r"(?i)\.(x?html?|xml)(\.(gz|xz|bz2|zip))?$")
_CONCORDANCE = {"start", "end", "left", "text", "right", "lemma", "label"}
CONLLU = re.compile(r"(?i)\.conllu(\.(gz|xz|bz2|zip))?$")


@dataclass(slots=True)
class Input:
    """A file of plain text, unless it has a `table` or `is_conllu`."""

    path: Path
    folder: str
    is_named: bool  # by the user, and not just found in a folder
    table: DocumentTable | None = None
    is_conllu: bool = False
    is_output: bool = False  # of lexkit: a token table, concordance lines or labelled CoNLL-U
    _piped: str | None = field(default=None, init=False)

    @property
    def place(self) -> dict[str, str]:
        """A name on the disk need not be valid Unicode."""
        names = {"path": self.path.as_posix(), "folder": self.folder} if self._piped is None else {}
        return {key: os.fsencode(own).decode(errors="backslashreplace") for key, own in names.items()}

    def inspect(self, language: Language, hints: Hints, spool: IO[bytes]) -> None:
        """Find out what the file holds, by its ending or else by its start."""
        if self.path == STANDARD_INPUT:
            self._piped = read_text(sys.stdin.buffer, language, "Standard input", encoding=hints.encoding)
            self.is_conllu = is_conllu(self._piped[: 1 << 16])
            return
        with opened(self.path, language) as file:
            name, start = file.name, file.head.replace(b"\0", b"").decode("ascii", "ignore")
        if _MARKUP.search(name):
            raise InputError(f"{self.path} has markup, which would count as words. Save it as plain text.")
        self.is_conllu = bool(CONLLU.search(name)) or is_conllu(start)
        header = list(map(column_key, start.partition("\n")[0].split("\t")))
        is_stated = "text" in hints.columns and self.is_named and not self.is_conllu
        if _TABLE.search(name) or is_stated or (len(header) > 1 and "text" in header):
            self.table, self.is_conllu = DocumentTable(self.path, language, hints, spool), False
            self.is_output = self.table.is_tokens or self.table.types.keys() >= _CONCORDANCE
        elif self.is_conllu:
            self.is_output = has_labels(start)

    def text(self, language: Language, hints: Hints) -> str:
        return read_text(self.path, language, encoding=hints.encoding) if self._piped is None else self._piped


def find_inputs(
    paths: Sequence[Path], exclude: Iterable[Path], report: Callable[[InputError], None]
) -> Iterator[Input]:
    """Yield each file once, in the order given, and those of a folder in the order of their paths."""
    outputs = {key for path in exclude if (key := _identity(path))}
    seen, has_several_folders = set(outputs), sum(map(Path.is_dir, paths)) > 1
    for path in paths:
        if _identity(path) in outputs:
            raise InputError(f"{path} is the file to be read. Choose another --out.")
        if not path.is_dir():
            found: Iterable[Input] = [Input(path, _own_name(path.parent), is_named=True)]
        else:
            found = _in_folder(path, has_several_folders, report)
        for own in found:
            if (key := _identity(own.path)) is None or key not in seen:
                yield own
            seen.update([key] if key else [])


def _in_folder(root: Path, with_root: bool, report: Callable[[InputError], None]) -> Iterator[Input]:
    def refused(error: OSError) -> None:
        report(InputError(f"The folder {error.filename} cannot be read: {error.strerror}."))

    visited, name = set[str](), _own_name(root)
    for folder, folders, files in os.walk(root, onerror=refused, followlinks=True):
        is_new = (real := os.path.realpath(folder)) not in visited  # A link may lead back up.
        visited.add(real)
        folders[:] = _visible(folders if is_new else [])
        parts = Path(folder).relative_to(root).parts
        label = "/".join((name, *parts) if with_root or not parts else parts)
        yield from (Input(Path(folder, own), label, False) for own in _visible(files if is_new else []))


def _visible(names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if not _HIDDEN.fullmatch(name))


def _own_name(folder: Path) -> str:
    return Path(os.path.abspath(folder)).name  # noqa: PTH100, since a link keeps the name that the user sees


def _identity(path: Path) -> str | None:
    return os.path.realpath(path) if path != STANDARD_INPUT and os.path.exists(path) else None  # noqa: PTH110
