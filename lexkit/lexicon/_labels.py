"""The labels of a word, of a word with a part of speech, and of one sense."""

import pandas as pd

from lexkit.dataset._dataset import Dataset

# The table and the column that tie each kind of label to senses. Other labels hold in all of a word's senses.
_BY_SENSE = {"lexnames": ("senses", "lexname"), "sememes": ("sememes", "label")}
SENSE_TABLES = tuple(_BY_SENSE)


def word_labels(dataset: Dataset, table: str) -> pd.DataFrame:
    """Return `word_id` and `label` for a label table or `synonym_groups`, in the order of the table.

    A word has each label once, but it may hold a morpheme twice.
    """
    column = "group" if table == "synonym_groups" else "label"
    rows = dataset.table(table, ["word_id", column]).rename(columns={column: "label"})
    return rows if table == "morphemes" else rows.drop_duplicates(ignore_index=True)


def sense_labels(dataset: Dataset, table: str) -> pd.DataFrame:
    """Return `word_id`, `sense_id` and `label` for those labels of a sense table that are tied to a sense."""
    source, column = _BY_SENSE[table]
    if not dataset.has(source):
        return (
            pd.DataFrame(columns=["word_id", "sense_id", "label"]).astype("str").astype({"word_id": "int32"})
        )
    rows = dataset.table(source, ["word_id", "sense_id", column])
    return rows.rename(columns={column: "label"}).dropna(ignore_index=True)


def label_names(dataset: Dataset) -> dict[str, dict[str, str]]:
    """Return the name of each label that has one, by table."""
    if not dataset.has("label_names"):
        return {}
    tables = dataset.table("label_names", ["table", "label", "name"]).groupby("table")
    return {table: dict(zip(rows["label"], rows["name"], strict=True)) for table, rows in tables}


def predictable_tables(dataset: Dataset) -> list[str]:
    """Morphemes are no set of labels: they spell their word, and have a model of their own."""
    return [name for name in dataset.label_tables if name != "morphemes"]
