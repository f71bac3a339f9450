"""The columns that lexkit wants of a user's file, as text. Every row that is left out is accounted for."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path

import pandas as pd

from lexkit._errors import InputError
from lexkit.files._columns import Hints, Wanted
from lexkit.files._limits import MAX_WORD
from lexkit.files._rows import cell_text, rows_of
from lexkit.language import Language
from lexkit.progress import warn
from lexkit.store import StrPath

_SAMPLE_ROWS = 2000  # from which a file's script is told
_ENTITY = re.compile(r"&#?\w++;")
_EMPHASIS = re.compile(r"(?i)</?(?:[biu]|em|strong|span|font)(?: [^<>]*+)?>|\*\*|\x1b\[[0-9;]*+m")


@dataclass
class Skipped:
    """How many rows were left out for each reason, and the first of their lines."""

    path: Path
    counts: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    lines: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def add(self, reason: str, lines: Iterable[int]) -> None:
        for line in lines:
            self.counts[reason] += 1
            if self.counts[reason] <= 3:
                self.lines[reason].append(line)

    def messages(self) -> list[str]:
        return [
            f"{self.path}: skipped {count:,} row{'s' * (count > 1)} because {reason} "
            f"({', '.join(f'line {line}' for line in self.lines[reason])}{', ...' * (count > 3)})."
            for reason, count in self.counts.items()
        ]

    def warn(self) -> None:
        for message in self.messages():
            warn(message)


def read_table(
    path: StrPath,
    language: Language,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    hints: Hints | None = None,
    also: str = "",
) -> tuple[pd.DataFrame, Skipped]:
    """Return `line` and some of the columns word, definition, pos, label and query, and the skipped rows.

    `required` starts with word, and `also` is one more name for its last column. Words are spelt as in the
    tables, and an empty cell is "".
    """
    wanted = Wanted(Path(path), language, tuple(required), tuple(optional), hints or Hints(), also)
    return _table(wanted)


def read_words(path: StrPath, language: Language, hints: Hints | None = None) -> tuple[pd.DataFrame, Skipped]:
    """Return line and word, and the skipped rows. A dictionary serves as a list of its words too."""
    return read_table(path, language, ["word"], hints=hints)


def read_dictionary(
    path: StrPath, language: Language, hints: Hints | None = None, *, line_breaks: bool = False
) -> tuple[pd.DataFrame, Skipped]:
    """Return line, word, definition, pos, language and usage for each entry, and the skipped rows.

    `language` and `usage` are those of the definition, or "" if the file does not state them. With
    `line_breaks` a definition keeps its lines, and an empty one stands where a new paragraph surely starts.
    """
    wanted = Wanted(Path(path), language, ("word", "definition"), ("pos",), hints or Hints())
    return _table(wanted, line_breaks)


def _table(wanted: Wanted, line_breaks: bool = False) -> tuple[pd.DataFrame, Skipped]:
    skipped = Skipped(wanted.path)
    columns = ["line", *wanted.required, *wanted.optional, "language", "usage"]
    kept = _kept(wanted, skipped, line_breaks)
    chunks = [pd.DataFrame(batch, columns=columns) for batch in iter(lambda: list(islice(kept, 1000)), [])]
    if not chunks:
        raise InputError("\n".join([f"{wanted.path} has no rows that can be used.", *skipped.messages()]))
    skipped.warn()
    table = pd.concat(chunks, ignore_index=True)
    sample = table.iloc[:: len(table) // _SAMPLE_ROWS + 1][list(wanted.required)]
    language = wanted.language.written_like(" ".join(text[:200] for text in sample.to_numpy().ravel()))
    table["word"] = table["word"].map(language.normalize_word)
    return table if "definition" in columns else table.drop(columns=["language", "usage"]), skipped


def _kept(wanted: Wanted, skipped: Skipped, line_breaks: bool) -> Iterator[list[object]]:
    places_in, last, named, unfit = lru_cache(wanted.places), wanted.required[-1], False, None
    for line, names, cells, problem, language, usage in rows_of(wanted):
        places = None if problem else places_in(names)
        if places is None:
            unfit = unfit if problem else unfit or names
            skipped.add(problem or f"it lacks the field {' or '.join(wanted.required)}", [line])
            continue
        if not named:
            wanted.warn_of_absent_hints(names)
        named, row = True, {name: cells[place] for name, place in places.items()}
        texts = {name: cell_text(cell, wanted.path, line) for name, cell in row.items() if name != last}
        for value in _values(row[last], last):
            texts[last] = cell_text(value, wanted.path, line, line_breaks)
            if empty := [name for name in wanted.required if not texts[name].strip("_ ")]:
                skipped.add(f"it has no text for {empty[0]}", [line])
            elif len(texts["word"]) > MAX_WORD:
                skipped.add(f"its word has more than {MAX_WORD} characters", [line])
            else:
                yield [
                    line,
                    *(texts.get(name, "") for name in (*wanted.required, *wanted.optional)),
                    language,
                    usage,
                ]
    if not named and unfit is not None:
        raise wanted.absent(unfit)


def _values(cell: object, column: str) -> Sequence[object]:
    """A cell may hold a list, or labels as `annotate` joins them."""
    if column == "label" and isinstance(cell, str):
        # Markup goes first, since an entity ends with a semicolon too.
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _EMPHASIS.sub("", cell))
        cell = [label for label in text.replace("；", ";").split(";") if label.strip()]
    if not isinstance(cell, list) or not cell:
        return [cell]
    # A list inside a list of definitions holds something else, such as synonyms.
    return [None if column == "definition" and isinstance(part, list) else part for part in cell]
