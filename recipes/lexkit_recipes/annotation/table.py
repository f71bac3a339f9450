"""Adding a dataset's labels to a user's own table of words."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import pandas as pd

from lexkit import Dataset, InputError, Language, load
from lexkit.files import MAX_WORD, Hints, check_table_ending, read_whole_table, write_table
from lexkit.progress import say
from lexkit.store import StrPath
from lexkit_recipes.morphology.segmenter import MODEL_FILE, Segmenter
from lexkit_recipes.skeleton.columns import is_in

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
    dataset = dataset if isinstance(dataset, Dataset) else load(dataset)
    if out is not None:
        check_table_ending(out)
        if Path(out).exists() and Path(out).samefile(file):
            raise InputError(f"{out} is the file to be read. Choose another --out.")
    hints = Hints(columns or {}, encoding, delimiter, sheet)
    table, words = read_whole_table(Path(file), Language.of(dataset.language), hints)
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
        write_table(table, out)
    return table


def _labels(dataset: Dataset, name: str, words: pd.Series) -> pd.Series:
    rows = dataset.table(name, ["word", "label"])
    rows = rows[is_in(rows["word"], words) & (rows["label"] != " ")]
    joined: dict[str, str] = {}
    for word, label in (rows if name == "morphemes" else rows.drop_duplicates()).itertuples(index=False):
        joined[word] = joined[word] + _SEPARATOR + label if word in joined else label
    return words.map(joined).astype("str").fillna("")


def _segmenter(dataset: Dataset) -> Callable[[str], list[str]] | None:
    if Language.of(dataset.language).character_morphemes:
        return list
    if MODEL_FILE not in dataset.manifest["files"]:
        return None
    try:
        return Segmenter.from_json((dataset.path / MODEL_FILE).read_text(encoding="utf-8")).segment
    except (OSError, ValueError, TypeError, KeyError):
        raise InputError(
            f"{dataset.path / MODEL_FILE} is missing or damaged; build the dataset again."
        ) from None
