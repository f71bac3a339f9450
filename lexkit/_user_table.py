"""The one reader of users' tables. It gives text, and accounts for every row that it leaves out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path

import pandas as pd

from lexkit._console import warn
from lexkit._errors import InputError
from lexkit._text import normalize_word
from lexkit._user_columns import Row, Wanted
from lexkit._user_grids import MAX_FIELD
from lexkit._user_rows import check_rows
from lexkit._user_text import MAX_BYTES

MAX_WORD = 200
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\u200b\ufeff\xad]")
_BROKEN = re.compile("[\ud800-\udfff]")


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
            f"({', '.join(f'line {it}' for it in self.lines[reason])}{', ...' * (count > 3)})."
            for reason, count in self.counts.items()
        ]

    def warn(self) -> None:
        for message in self.messages():
            warn(message)


def read_table(rows: Iterable[Row], wanted: Wanted) -> tuple[pd.DataFrame, Skipped]:
    """Return the wanted columns and `line`. Words are spelt as in the tables, and an empty cell is ""."""
    skipped, chunks, size = Skipped(wanted.path), [], 0
    kept, columns = _kept(rows, wanted, skipped), [*wanted.required, *wanted.optional]
    while batch := list(islice(kept, 2000)):
        chunks.append(pd.DataFrame(batch, columns=["line", *columns]))
        size += int(chunks[-1].memory_usage(deep=True).sum())
        check_rows(2000 * (len(chunks) - 1) + len(batch), wanted)
        if size > 2 * MAX_BYTES:
            raise InputError(
                f"{wanted.path} gives more than the limit of {2 * MAX_BYTES // 10**6:,} MB of text."
            )
    if not chunks:
        raise InputError("\n".join([f"{wanted.path} has no rows that can be used.", *skipped.messages()]))
    skipped.warn()
    return pd.concat(chunks, ignore_index=True), skipped


def _kept(rows: Iterable[Row], wanted: Wanted, skipped: Skipped) -> Iterator[list[object]]:
    places_in, last, named = lru_cache(wanted.places), wanted.required[-1], False
    for line, names, cells, problem in rows:
        places = None if problem else places_in(names)
        if places is None:
            skipped.add(problem or f"it lacks the field {' or '.join(wanted.required)}", [line])
            continue
        if not named:
            wanted.warn_of_absent_hints(names)
        named, row = True, {name: cells[place] for name, place in places.items()}
        for value in many if isinstance(many := row[last], list) and many else [many]:
            texts = {
                name: cell_text(value if name == last else cell, wanted.path, line)
                for name, cell in row.items()
            }
            texts["word"] = normalize_word(texts["word"], wanted.language)
            if empty := [name for name in wanted.required if not texts[name]]:
                skipped.add(f"it has no text for {empty[0]}", [line])
            elif len(texts["word"]) > MAX_WORD:
                skipped.add(f"its word has more than {MAX_WORD} characters", [line])
            else:
                yield [line, *(texts.get(name, "") for name in (*wanted.required, *wanted.optional))]
    if not named and any(reason.startswith("it lacks") for reason in skipped.counts):
        raise wanted.absent()


def cell_text(cell: object, path: Path, line: int) -> str:
    """Return a cell as a spreadsheet shows it, on one line. What is no text or number is ""."""
    if isinstance(cell, list):
        cell = "/".join(it for it in cell if isinstance(it, str))
    elif isinstance(cell, float):
        cell = "" if cell != cell else f"{cell:.15g}"
    text = "" if cell is None or isinstance(cell, dict | bytes) else str(cell)
    if len(text) > MAX_FIELD:
        raise InputError(f"{path}, line {line}: a cell is past the limit of {MAX_FIELD:,} characters.")
    if text.startswith(("'=", "'+", "'-", "'@")):  # as written to keep a spreadsheet from running it
        text = text[1:]
    if not text.isprintable():
        text = _BROKEN.sub("\ufffd", _INVISIBLE.sub("", text))
    return " ".join(text.split())
