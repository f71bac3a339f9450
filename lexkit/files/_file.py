"""A user's file as bytes, text or JSON, whether it is plain, compressed or in an archive, and its limits."""

import bz2
import gzip
import io
import json
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO

from lexkit._errors import InputError
from lexkit.files._text import encoding_of
from lexkit.language import Language
from lexkit.store._places import StrPath

MAX_BYTES = 500_000_000
MAX_ROWS = 10_000_000
MAX_MEMBERS = 100_000  # of a tar archive, which has no index
MAX_FIELD = 100_000
MAX_WORD = 200

_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}  # of Office's and LibreOffice's files, which are zips
# In an archive, the first of these that any name fits chooses the file.
_PREFERENCES = (r"\.(ifo|index)$", r"\.([ct]sv|txt|jsonl?|xlsx|parquet|xml|u8)(\.[gx]z)?$", r"\.md$", "")
_LITTER = re.compile(
    r"(?i)(^|/)(__MACOSX/|\.[^./]|~\$|(thumbs\.db|desktop\.ini)$"
    r"|(readme|licen[cs]e|copying|changelog|citation|notice|authors)(?![^/]*\.([ct]sv|jsonl?|xlsx)$)[^/]*$)"
)
_HEAD = 1 << 16

Members = Mapping[str, Callable[[], Any]]  # by name, what opens each

_DOCUMENTS = (b"PK\x03\x04", b"%PDF-", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"PAR1\x15")


def check_size(size: int, name: object, times: int = 1) -> None:
    if size > (limit := times * MAX_BYTES):
        raise InputError(f"{name} holds more than the limit of {limit // 10**6:,} MB. Split it.")


def check_rows(count: int, name: object, limit: int | None = None, unit: str = "rows") -> None:
    if count > (limit := limit or MAX_ROWS):
        raise InputError(f"{name} has more than the limit of {limit:,} {unit}. Split it.")


@dataclass(frozen=True)
class File:
    """The file `name` among `members`, which are its companions on the disk or in the archive `path`."""

    path: Path
    name: str
    members: Members
    language: Language
    encoding: str | None
    stack: ExitStack

    def stream(self, name: str | None = None) -> IO[bytes]:
        """Open the file or a companion, however large it is."""
        file: IO[bytes] = self.stack.enter_context(self.members[name or self.name]())
        start = file.read(8)
        file.seek(0)
        unpack = next((own for magic, own in _COMPRESSIONS.items() if start.startswith(magic)), None)
        return self.stack.enter_context(unpack(file)) if unpack else file

    def size(self, name: str | None = None) -> int:
        """Count the bytes without holding them, and stop once they are past the limit."""
        file, size = self.stream(name), 0
        while size <= MAX_BYTES and (part := file.read(1 << 20)):
            size += len(part)
        return size

    def read(self, name: str | None = None) -> bytes:
        check_size(size := self.size(name), self.path)
        return self.stream(name).read(size)

    def companion(self, *endings: str) -> str | None:
        """Return the name of the first file that differs from this one only in having one of the endings."""
        stem = self.name.rpartition(".")[0]
        return next((stem + ending for ending in endings if stem + ending in self.members), None)

    @cached_property
    def head(self) -> bytes:
        return self.stream().read(_HEAD)

    @cached_property
    def start(self) -> str:
        """The first of the text, by which a format is told."""
        return self.text().read(_HEAD)

    def text(self) -> TextIO:
        """Read from the start, with any kind of line end as a line feed."""
        return io.TextIOWrapper(io.BytesIO(self._content), self._encoding)

    @cached_property
    def _content(self) -> bytes:
        content = self.read()
        check_rows(max(map(content.count, (b"\n", b"\r"))), self.path)
        return content

    @cached_property
    def _encoding(self) -> str:
        return encoding_of(self._content, self.path, self.language, self.encoding)


@contextmanager
def opened(path: Path, language: Language, encoding: str | None = None) -> Iterator[File]:
    """An archive is read in place, so no name in it leads anywhere."""
    with ExitStack() as stack:
        try:
            file = _on_disk(path, stack, language, encoding)
            if members := _members(file):
                file = File(path, _chosen(path, members), members, language, encoding, stack)
            yield file
        except PermissionError:
            raise InputError(f"{path} may not be read by this account.") from None
        except MemoryError:
            raise InputError(f"{path} needs more memory than there is. Split it.") from None
        except _DAMAGE as error:
            raise InputError(f"{path} is damaged ({error}). Copy it again.") from None


def _on_disk(path: Path, stack: ExitStack, language: Language, encoding: str | None) -> File:
    """A dictionary of several files is named by any of them, or by their folder."""
    stem = re.sub(r"\.(ifo|index|syn|idx|dict)(\.[dg]z)?$", "", path.name)
    near = path.iterdir() if path.is_dir() else path.parent.glob("*") if stem != path.name else [path]
    files = [own for own in near if (path.is_dir() or own.name.startswith(stem)) and own.is_file()]
    members = {own.name: partial(own.open, "rb") for own in files}
    firsts = [name for name in members if re.search(_PREFERENCES[0], name)]
    if path.is_dir() and firsts:
        return File(path, _chosen(path, members), members, language, encoding, stack)
    if not path.is_file():
        raise InputError(f"{path} is not a file.")
    name = next((name for name in firsts if name.rpartition(".")[0] == stem), path.name)
    return File(path, path.name if path.name in firsts else name, members, language, encoding, stack)


def _members(file: File) -> Members:
    """Return nothing unless the file is an archive."""
    if file.head.startswith(b"PK\x03\x04"):
        archive = file.stack.enter_context(open_zip(file.stream(), file.path))
        names = [entry.filename for entry in archive.infolist() if not entry.filename.endswith("/")]
        return {} if _DOCUMENT_PARTS & set(names) else {own: partial(archive.open, own) for own in names}
    if file.head[257:262] == b"ustar":
        check_size(file.size(), file.path)
        tar = file.stack.enter_context(tarfile.TarFile(fileobj=file.stream()))
        entries = list(islice(tar, MAX_MEMBERS + 1))
        check_rows(len(entries), file.path, MAX_MEMBERS, "files")
        return {entry.name: partial(tar.extractfile, entry) for entry in entries if entry.isfile()}
    return {}


def open_zip(file: IO[bytes] | Path, path: Path) -> zipfile.ZipFile:
    """Open a zip that is within the limits, and whose files can all be read."""
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"{path} is not a whole zip or xlsx file ({error}). Copy it again.") from None
    entries = archive.infolist()
    check_size(max((entry.file_size for entry in entries), default=0), path)
    if any(entry.flag_bits & 0x61 or entry.compress_type not in (0, 8, 12, 14) for entry in entries):
        raise InputError(f"{path} has a password, or is packed in an unusual way. Unpack it.")
    return archive


def _chosen(path: Path, members: Members) -> str:
    if any(name.startswith("collection.anki2") for name in members):
        raise InputError(f"{path} is a packaged Anki deck. In Anki, export it as Notes in Plain Text.")
    names = [name for name in members if not _LITTER.search(name)]
    fitting = ([name for name in names if re.search(ending, name.lower())] for ending in _PREFERENCES)
    if len(found := next(filter(None, fitting), [])) != 1:
        listed = ", ".join(sorted(found)[:10]) or "no file to read"
        raise InputError(f"{path} holds {listed}. Give the one file that you mean, unpacked.")
    return found[0]


def read_text(
    file: StrPath | BinaryIO, language: Language, name: object = None, *, encoding: str | None = None
) -> str:
    """Read a text file or a stream, in `encoding` or whichever its language is saved in. Messages use `name`.

    Line ends stay as they are, and a byte order mark is no part of the text.
    """
    if isinstance(file, str | PathLike):
        with opened(Path(file), language) as own:
            name, content = name or file, own.read()
    else:
        name, content = name or "The input", file.read(MAX_BYTES + 1)
        check_size(len(content), name)
    if content.startswith(_DOCUMENTS):
        raise InputError(f"{name} is a document or a table, and not plain text. Save it as plain text.")
    return content.decode(encoding_of(content, name, language, encoding)).removeprefix("\ufeff")


def read_json(path: StrPath, language: Language) -> Any:
    """Read a JSON file, in whichever encoding its language is saved in. An empty file gives None."""
    return parse_json(text, path) if (text := read_text(path, language)) else None


def parse_json(text: str, name: object) -> Any:
    try:
        return json.loads(text.removeprefix("\ufeff"), strict=False)
    except RecursionError:
        raise InputError(f"{name} is nested deeper than the limit of about 1,000 levels.") from None
    except ValueError as error:
        raise InputError(f"{name} is not JSON: {error}.") from None


def folder_or_zip(place: Path) -> Path | zipfile.Path:
    """Return the root of a folder or a zip. A zip is read in place, so no name in it leads anywhere."""
    return zipfile.Path(open_zip(place, place)) if zipfile.is_zipfile(place) else place
