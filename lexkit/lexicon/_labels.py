"""The labels of a word, of a word with a part of speech, and of one sense."""

from typing import Self

import numpy as np
import pandas as pd

from lexkit.dataset._dataset import Dataset
from lexkit.language import Language

# The table and the column that tie each kind of label to senses. Other labels hold in all of a word's senses.
_BY_SENSE = {"lexnames": ("senses", "lexname"), "sememes": ("sememes", "label")}
SENSE_TABLES: tuple[str, ...] = tuple(_BY_SENSE)
_SENSE_COLUMNS = ["sense_id", "pos", "lexname", "count"]
# Cilin's main classes go by part of speech: things, qualities, acts and states, and auxiliary words.
_CILIN_CLASSES = {"noun": "ABCD", "adj": "E", "verb": "FGHIJ", "num": "D", "classifier": "D"}
_CILIN_CLASSES |= dict.fromkeys(["adv", "prep", "conj", "particle", "interj", "onomatopoeia"], "K")

Cells = list[list[str]]
Tags = tuple[str, ...] | None  # None stands for every part of speech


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
        return pd.DataFrame({"word_id": np.zeros(0, np.int32), "sense_id": "", "label": ""})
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


class ByWord:
    """Some columns of a table whose rows are in the order of their words."""

    def __init__(self, dataset: Dataset, rows: pd.DataFrame, columns: list[str]) -> None:
        word_ids = np.arange(dataset.manifest["tables"]["words"]["rows"] + 1)
        self._starts = np.searchsorted(rows["word_id"], word_ids)
        self._cells = np.empty((len(rows), len(columns)), object)
        for place, column in enumerate(columns):
            codes, values = pd.factorize(rows[column])
            self._cells[:, place] = np.array([*values.tolist(), None], object)[codes]

    @classmethod
    def read(cls, dataset: Dataset, name: str, columns: list[str]) -> Self:
        return cls(dataset, dataset.table(name, ["word_id", *columns]), columns)

    def __getitem__(self, word_id: int) -> Cells:
        cells: Cells = self._cells[self._starts[word_id] : self._starts[word_id + 1]].tolist()
        return cells


class WordLabels:
    """A dataset's label tables, held for quick answers about very many words."""

    def __init__(self, dataset: Dataset) -> None:
        self.language = Language.of(dataset.language)
        self.names, self.has_senses = dataset.label_tables, dataset.has("senses")
        words = dataset.table("words", ["word", "zipf"])
        self.ids = dict(zip(words["word"].tolist(), range(len(words)), strict=True))
        self._zipf = words["zipf"].astype(float).round(2).to_numpy()
        self._tables = {
            name: ByWord.read(dataset, name, ["label", "sense_id"] if name == "sememes" else ["label"])
            for name in self.names
        }
        self._senses = ByWord.read(dataset, "senses", _SENSE_COLUMNS) if self.has_senses else None
        self._cilin_classes = {self.language.tag(name): letters for name, letters in _CILIN_CLASSES.items()}

    def __contains__(self, word: str) -> bool:
        return word in self.ids

    def zipf(self, word: str) -> float:
        return float(self._zipf[self.ids[word]]) if word in self.ids else np.nan

    def tags_of(self, tag: str, pos: str) -> Tags:
        """Return the parts of speech whose labels a token has. The auxiliary "can" puts nothing in tins."""
        if not tag:
            return None
        is_auxiliary = not pos and tag == self.language.tag("verb")
        return () if is_auxiliary else (pos or tag,)

    def senses_of(self, word: str) -> Cells:
        """Return the key, the part of speech, the lexname and the count of each sense."""
        return self._senses[self.ids[word]] if self._senses and word in self.ids else []

    def uses(self, word: str, tags: Tags) -> int:
        """Count a word's senses with these parts of speech, and their uses in tagged text."""
        senses = self.senses_of(word)
        return sum(int(count) + 1 for _, pos, _, count in senses if tags is None or pos in tags)

    def labels(self, table: str, word: str, tags: Tags = None, sense_id: str | None = None) -> list[str]:
        """Return a known word's labels. A label that is tied to no sense or part of speech always holds."""
        rows = self.fitting(table, self._tables[table][self.ids[word]], word, tags, sense_id)
        labels = [row[0] for row in rows]
        return labels if table == "morphemes" else list(dict.fromkeys(labels))

    def fitting(self, name: str, rows: Cells, word: str, tags: Tags, sense_id: str | None) -> Cells:
        """Keep a word's rows that fit a part of speech or a sense. A row is a label and any sense."""
        if name == "morphemes":
            return [row for row in rows if row[0] != " "]
        if rows and name == "sememes" and tags is not None:
            senses = self.senses_of(word)
            others = {own for own, pos, *_ in senses if (own != sense_id if sense_id else pos not in tags)}
            return [row for row in rows if row[1] not in others]
        if name == "lexnames" and self._senses and sense_id:
            lexnames = [lexname for own, _, lexname, _ in self.senses_of(word) if own == sense_id]
            return [row for row in rows if row[0] in lexnames]
        if name in ("lexnames", "pos") and tags is not None:
            names = {*tags, *(name for name, own in self.language.tags.items() if own in tags)}
            return [row for row in rows if row[0].partition(".")[0] in names]
        if name == "categories":
            classes = "".join(self._cilin_classes.get(tag, "") for tag in tags or ())
            return [row for row in rows if row[0][0] in classes] or rows
        return rows
