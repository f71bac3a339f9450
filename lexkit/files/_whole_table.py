"""A user's table with every row and cell as it is, to be labelled and given back."""

from functools import cache
from pathlib import Path

import pandas as pd

from lexkit._errors import InputError
from lexkit.files._columns import Hints, Wanted
from lexkit.files._rows import cell_text, rows_of
from lexkit.language import Language
from lexkit.store import StrPath


def read_whole_table(
    path: StrPath, language: Language, hints: Hints | None = None
) -> tuple[pd.DataFrame, pd.Series]:
    """Return a table with every row and cell as it is, and each row's word as it was typed."""
    wanted = Wanted(Path(path), language, ("word",), (), hints or Hints(), whole=True)
    places_in, distinct, records, words = cache(wanted.places), cache(_distinct), [], []
    for line, names, cells, problem, *_ in rows_of(wanted):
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


def _distinct(names: tuple[str, ...]) -> list[str]:
    return [
        f"{name} {place + 1}".strip() if name in names[:place] else name for place, name in enumerate(names)
    ]
