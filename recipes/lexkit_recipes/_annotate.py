"""Adding a dataset's labels to a user's own table of words."""

import tempfile
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import pandas as pd

from lexkit._columns import is_in
from lexkit._console import say
from lexkit._dataset import Dataset, StrPath, load
from lexkit._errors import InputError
from lexkit._table_writers import WRITERS
from lexkit._text import normalize_word
from lexkit._user_columns import Hints, Wanted
from lexkit._user_rows import rows_of
from lexkit._user_table import MAX_WORD, cell_text
from lexkit_recipes._morfessor import MODEL_FILE, Segmenter

_SEPARATOR = "; "


def annotate(
    dataset: Dataset | StrPath,
    file: StrPath,
    out: StrPath | None = None,
    *,
    columns: Mapping[str, str | int] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Return the table in `file`, with `zipf` and a column for each label table, and write it to any `out`.

    Every row and column stays as it is. A word's labels are joined by "; ". `out`'s ending is its format.
    """
    dataset, file = dataset if isinstance(dataset, Dataset) else load(dataset), Path(file)
    if out is not None and Path(out).suffix.lower()[1:] not in WRITERS:
        raise InputError(f"{out} must end in one of {', '.join(f'.{it}' for it in WRITERS)}.")
    if out is not None and Path(out).exists() and Path(out).samefile(file):
        raise InputError(f"{out} is the file to be read. Choose another --out.")
    table, words = _read(
        Wanted(file, dataset.language, ("word",), (), Hints(columns or {}, encoding, delimiter, sheet))
    )
    zipf = words.map(dataset.table("words").set_index("word")["zipf"].astype(float).round(2))
    added = {"zipf": zipf} | {name: _labels(dataset, name, words) for name in dataset.label_tables}
    if "morphemes" in added and (segment := _segmenter(dataset)):
        new = words[zipf.isna() & (words.str.len() <= MAX_WORD)]
        added["morphemes"][new.index] = new.map(
            cache(lambda word: _SEPARATOR.join(" ".join(segment(word)).split()))
        )
    for name, values in added.items():
        while name in {own.lower() for own in table.columns}:
            name = f"lexkit_{name}"
        table[name] = values
    say(f"The dataset has the words of {zipf.notna().sum():,} of the {len(table):,} rows.")
    if out is not None:
        Path(out).parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=Path(out).parent) as scratch:
            try:
                WRITERS[Path(out).suffix.lower()[1:]](table, draft := Path(scratch, "draft"))
            except (TypeError, ValueError, OverflowError) as error:
                raise InputError(f"{out} cannot hold one of your cells ({error}). Write CSV.") from None
            draft.replace(out)
    return table


def _read(wanted: Wanted) -> tuple[pd.DataFrame, pd.Series]:
    """Return the user's table, and each row's word as the tables spell it."""
    places_in, distinct, records, words = cache(wanted.places), cache(_distinct), [], []
    for line, names, cells, problem in rows_of(wanted):
        if problem:
            raise InputError(f"{wanted.path}, line {line}: {problem}.")
        records.append(dict(zip(distinct(names), cells, strict=True)))
        places = places_in(names)
        words.append(
            normalize_word(cell_text(cells[places["word"]], wanted.path, line), wanted.language)
            if places
            else ""
        )
    if not records:
        raise InputError(f"{wanted.path} has no rows.")
    if not any(words):
        raise wanted.absent()
    return pd.DataFrame(records, dtype=object), pd.Series(words, dtype="str")


def _distinct(names: tuple[str, ...]) -> list[str]:
    return [
        f"{name} {place + 1}".strip() if name in names[:place] else name for place, name in enumerate(names)
    ]


def _labels(dataset: Dataset, name: str, words: pd.Series) -> pd.Series:
    rows = dataset.table(name, ["word", "label"])
    rows = rows[is_in(rows["word"], words) & (rows["label"] != " ")]
    joined: dict[str, str] = {}
    for word, label in (rows if name == "morphemes" else rows.drop_duplicates()).itertuples(index=False):
        joined[word] = joined[word] + _SEPARATOR + label if word in joined else label
    return words.map(joined).astype("str").fillna("")


def _segmenter(dataset: Dataset) -> Callable[[str], list[str]] | None:
    if dataset.language == "zh":
        return list
    if MODEL_FILE not in dataset.manifest["files"]:
        return None
    try:
        return Segmenter.from_json((dataset.path / MODEL_FILE).read_text(encoding="utf-8")).segment
    except (OSError, ValueError, TypeError, KeyError):
        raise InputError(
            f"{dataset.path / MODEL_FILE} is missing or damaged; build the dataset again."
        ) from None
