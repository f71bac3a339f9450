"""A user's table: the columns that lexkit wants as text, with a count of the rows left out, or every cell."""

import html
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
from lexkit.files._file import MAX_FIELD, MAX_WORD, File, check_rows, check_size, opened
from lexkit.files._formats import READERS
from lexkit.files._formats._json import MAX_EXTRACT_ROWS, wiktextract_rows
from lexkit.language import Language
from lexkit.progress import warn
from lexkit.store._places import StrPath

_SAMPLE_ROWS = 2000
_ENTITY = re.compile(r"&#?\w++;")
_EMPHASIS = re.compile(r"(?i)</?(?:[biu]|em|strong|span|font)(?: [^<>]*+)?>|\*\*|\x1b\[[0-9;]*+m")

# A terminal's colour codes, and characters that show nothing.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*+m|[\x00-\x08\x0e-\x1b\u200b\ufeff\xad]")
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
    return _table(wanted)


def read_words(path: StrPath, language: Language, hints: Hints | None = None) -> tuple[pd.DataFrame, Skipped]:
    """Return line and word, and the skipped rows. A dictionary serves as a list of its words too."""
    return read_table(path, language, ["word"], hints=hints)


def read_dictionary(
    path: StrPath, language: Language, hints: Hints | None = None, *, line_breaks: bool = False
) -> tuple[pd.DataFrame, Skipped]:
    """Return line, word, definition, pos, language, usage and spelling for each entry, and the skipped rows.

    `spelling` is the headword as the file has it.
    `language` and `usage` are those of the definition, or "" if the file does not state them. With
    `line_breaks` a definition keeps its lines, and an empty one stands where a new paragraph surely starts.
    """
    wanted = Wanted(Path(path), language, ("word", "definition"), ("pos",), hints or Hints())
    return _table(wanted, line_breaks)


def _table(wanted: Wanted, line_breaks: bool = False) -> tuple[pd.DataFrame, Skipped]:
    skipped = Skipped(wanted.path)
    columns = ["line", *wanted.columns, "language", "usage"]
    kept = _kept(wanted, skipped, line_breaks)
    chunks = [pd.DataFrame(batch, columns=columns) for batch in iter(lambda: list(islice(kept, 1000)), [])]
    if not chunks:
        raise InputError("\n".join([f"{wanted.path} has no rows that can be used.", *skipped.messages()]))
    skipped.warn()
    table = pd.concat(chunks, ignore_index=True)
    language = wanted.language.written_like(script_sample(table, wanted.required))
    table["spelling"], table["word"] = table["word"], table["word"].map(language.normalize_word)
    return table if "definition" in columns else table.drop(
        columns=["language", "usage", "spelling"]
    ), skipped


def script_sample(table: pd.DataFrame, columns: Sequence[str]) -> str:
    """Return enough text, from all over some columns, to tell their script."""
    sample = table.iloc[:: len(table) // _SAMPLE_ROWS + 1][list(columns)]
    return " ".join(text[:200] for text in sample.to_numpy().ravel())


def _kept(wanted: Wanted, skipped: Skipped, line_breaks: bool) -> Iterator[list[object]]:
    places_in, last, named, unfit = lru_cache(wanted.places), wanted.required[-1], False, None
    for line, names, cells, problem, language, usage in _rows_of(wanted):
        places = None if problem else places_in(names)
        if places is None:
            unfit = unfit if problem else unfit or names
            skipped.add(problem or f"it lacks the field {' or '.join(wanted.required)}", [line])
            continue
        if not named:
            wanted.warn_of_absent_hints(names)
        named, row = True, {name: cells[place] for name, place in places.items()}
        texts = {name: cell_text(cell, wanted.path, line) for name, cell in row.items() if name != last}
        for value in cell_values(row[last], last):
            texts[last] = cell_text(value, wanted.path, line, line_breaks)
            if empty := [name for name in wanted.required if not texts[name].strip("_ ")]:
                skipped.add(f"it has no text for {empty[0]}", [line])
            elif len(texts["word"]) > MAX_WORD:
                skipped.add(f"its word has more than {MAX_WORD} characters", [line])
            else:
                yield [line, *(texts.get(name, "") for name in wanted.columns), language, usage]
    if not named and unfit is not None:
        raise wanted.absent(unfit)


def cell_values(cell: object, column: str) -> Sequence[object]:
    """A cell may hold a list, or labels as `annotate` joins them."""
    if column == "label" and isinstance(cell, str):
        # Markup goes first, since an entity ends with a semicolon too.
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _EMPHASIS.sub("", cell))
        cell = [label for label in text.replace("；", ";").split(";") if label.strip()]
    if not isinstance(cell, list) or not cell:
        return [cell]
    # A list inside a list of definitions holds something else, such as synonyms.
    return [None if column == "definition" and isinstance(part, list) else part for part in cell]


def read_whole_table(
    path: StrPath, language: Language, hints: Hints | None = None
) -> tuple[pd.DataFrame, pd.Series]:
    """Return a table with every row and cell as it is, and each row's word as it was typed."""
    wanted = Wanted(Path(path), language, ("word",), (), hints or Hints(), whole=True)
    places_in, distinct, records, words = cache(wanted.places), cache(distinct_names), [], []
    for line, names, cells, problem, *_ in _rows_of(wanted):
        if problem:
            raise InputError(f"{path}, line {line}: {problem}.")
        records.append(dict(zip(distinct(names), cells, strict=True)))
        word = cells[places["word"]] if (places := places_in(names)) else None
        words.append(cell_text(word, wanted.path, line))
    if not records:
        raise InputError(f"{path} has no rows.")
    if not any(words):
        raise wanted.absent(list(records[0]))
    return pd.DataFrame(records, dtype=object), pd.Series(words, dtype="str")


def words_of(table: pd.DataFrame, language: Language, hints: Hints | None = None) -> pd.Series:
    """Return each row's word from a DataFrame, whose column is found as a file's is."""
    wanted = Wanted(Path("The DataFrame"), language, ("word",), (), hints or Hints())
    places = {"word": 0} if table.shape[1] == 1 else wanted.places(list(table.columns))
    if places is None:
        raise InputError('The DataFrame has no column "word". Name yours with columns={"word": NAME}.')
    return _texts(table.iloc[:, places["word"]], wanted)


def column_of(
    table: pd.DataFrame, name: str, language: Language, hints: Hints | None = None
) -> pd.Series | None:
    """Return each row's `definition` or `pos` from a DataFrame, or None if it has no such column."""
    wanted = Wanted(Path("The table"), language, (), (name,), hints or Hints())
    wanted.warn_of_absent_hints(list(table.columns))
    places = wanted.places(list(table.columns))
    return _texts(table.iloc[:, places[name]], wanted) if places else None


def _texts(column: pd.Series, wanted: Wanted) -> pd.Series:
    cells = column.astype(object)
    cells = cells.where(cells.notna(), None).tolist()
    return pd.Series([cell_text(cell, wanted.path, row) for row, cell in enumerate(cells, 1)], dtype="str")


def distinct_names(names: tuple[str, ...]) -> list[str]:
    return [
        f"{name} {place + 1}".strip() if name in names[:place] else name for place, name in enumerate(names)
    ]


def _rows_of(wanted: Wanted) -> Iterator[Row]:
    with opened(wanted.path, wanted.language, wanted.hints.encoding) as file:
        yield from rows_in(file, wanted)


def rows_in(file: File, wanted: Wanted) -> Iterator[Row]:
    """A small file may stand for many rows or repeat a long text, so the limits hold for its rows too."""
    if not file.head:
        raise InputError(f"{wanted.path} is empty.")
    rows = next(rows for fits, rows in READERS if fits(file, wanted))
    size, limit = 0, MAX_EXTRACT_ROWS if rows is wiktextract_rows else None
    for count, row in enumerate(rows(file, wanted), 1):
        size += sum(map(_size, row.cells))
        check_size(size, wanted.path, times=2)
        check_rows(count, wanted.path, limit)
        yield row


def _size(cell: object) -> int:
    """Guess the bytes of a cell without encoding it."""
    return len(cell) * (1 if cell.isascii() else 2) if isinstance(cell, str) else 0


def cell_text(cell: object, path: Path, line: int, line_breaks: bool = False) -> str:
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
    return "\n".join(text.strip().splitlines()) if line_breaks else " ".join(text.split())
