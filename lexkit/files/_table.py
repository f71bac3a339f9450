"""The one reader of users' tables. It gives text, and accounts for every row that it leaves out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

import pandas as pd

from lexkit._errors import InputError
from lexkit.files._columns import Hints, Row, Wanted
from lexkit.files._formats.grids import MAX_FIELD
from lexkit.files._rows import check_rows, rows_of
from lexkit.files._text import MAX_BYTES
from lexkit.language import Language
from lexkit.progress import warn
from lexkit.store import StrPath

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
    return table_of(rows_of(wanted), wanted)


def read_whole_table(
    path: StrPath, language: Language, hints: Hints | None = None
) -> tuple[pd.DataFrame, pd.Series]:
    """Return a table with every row and cell as it is, and each row's word as it was typed."""
    wanted = Wanted(Path(path), language, ("word",), (), hints or Hints())
    places_in, distinct, records, words = cache(wanted.places), cache(_distinct), [], []
    for line, names, cells, problem in rows_of(wanted):
        if problem:
            raise InputError(f"{path}, line {line}: {problem}.")
        records.append(dict(zip(distinct(names), cells, strict=True)))
        word = cells[places["word"]] if (places := places_in(names)) else None
        words.append(cell_text(word, wanted.path, line))
    if not records:
        raise InputError(f"{path} has no rows.")
    if not any(words):
        raise wanted.absent()
    return pd.DataFrame(records, dtype=object), pd.Series(words, dtype="str")


def words_of(table: pd.DataFrame, language: Language, hints: Hints | None = None) -> pd.Series:
    """Return each row's word from a DataFrame, whose column is found as a file's is."""
    wanted = Wanted(Path("The DataFrame"), language, ("word",), (), hints or Hints())
    places = {"word": 0} if table.shape[1] == 1 else wanted.places(list(table.columns))
    if places is None:
        raise InputError('The DataFrame has no column "word". Name yours with columns={"word": NAME}.')
    return _texts(table.iloc[:, places["word"]], wanted)


def definitions_of(table: pd.DataFrame, language: Language, hints: Hints | None = None) -> pd.Series | None:
    """Return each row's definition from a DataFrame, or None if it has no such column."""
    wanted = Wanted(Path("The table"), language, (), ("definition",), hints or Hints())
    wanted.warn_of_absent_hints(list(table.columns))
    places = wanted.places(list(table.columns))
    return _texts(table.iloc[:, places["definition"]], wanted) if places else None


def _texts(column: pd.Series, wanted: Wanted) -> pd.Series:
    cells = column.astype(object)
    cells = cells.where(cells.notna(), None).tolist()
    return pd.Series([cell_text(cell, wanted.path, row) for row, cell in enumerate(cells, 1)], dtype="str")


def _distinct(names: tuple[str, ...]) -> list[str]:
    return [
        f"{name} {place + 1}".strip() if name in names[:place] else name for place, name in enumerate(names)
    ]


def table_of(rows: Iterable[Row], wanted: Wanted) -> tuple[pd.DataFrame, Skipped]:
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
            texts["word"] = wanted.language.normalize_word(texts["word"])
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
        cell = "/".join(part for part in cell if isinstance(part, str))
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
