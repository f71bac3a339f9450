"""The labels of a word, of a word with a part of speech, and of one sense."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from lexkit.dataset._dataset import Dataset, read_arrow, stored_schema
from lexkit.dataset._sorted import ByWord, Cells, SortedWords
from lexkit.language import Language

# The table and the column that tie each kind of label to senses. Other labels hold in all of a word's senses.
_BY_SENSE = {"lexnames": ("senses", "lexname"), "sememes": ("sememes", "label")}
SENSE_TABLES: tuple[str, ...] = tuple(_BY_SENSE)
_SENSE_COLUMNS = ["sense_id", "pos", "lexname", "count"]
_RECENT_WORDS = 1 << 13  # whose rows are kept, since a text asks for them once for each sense that it uses
# Cilin's main classes go by part of speech: things, qualities, acts and states, and auxiliary words.
CILIN_CLASSES = {"noun": "ABCD", "adj": "E", "verb": "FGHIJ", "num": "D", "classifier": "D"}
CILIN_CLASSES |= dict.fromkeys(["adv", "prep", "conj", "particle", "interj", "onomatopoeia"], "K")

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


def named(label: str, name: str | None) -> str:
    """Write a label, and its name if that says more.

    >>> named("Aa", "泛称"), named("LandVehicle|车", "land vehicle"), named("Ab", None)
    ('Aa "泛称"', 'LandVehicle|车', 'Ab')
    """
    spelt_out = map(_letters, [label, *label.split("|")])
    return f'{label} "{name}"' if name and _letters(name) not in spelt_out else label


def _letters(text: str) -> str:
    return text.lower().replace("_", "").replace(" ", "")


def predictable_tables(dataset: Dataset) -> list[str]:
    """Morphemes are no set of labels: they spell their word, and have a model of their own."""
    return [name for name in dataset.label_tables if name != "morphemes"]


class WordLabels:
    """A dataset's label tables, held for quick answers about very many words. `words` are all of its own."""

    def __init__(self, dataset: Dataset, words: SortedWords) -> None:
        self.language, self.words = Language.of(dataset.language), words
        self.names, self.has_senses = dataset.label_tables, dataset.has("senses")
        self._zipf = read_arrow(dataset, "words", ["zipf"])["zipf"].to_numpy().astype(float).round(2)
        columns = {name: stored_schema(dataset, name).columns.names for name in self.names}
        self._tied = {name for name, own in columns.items() if "sense_id" in own}
        self._tagged = {name for name, own in columns.items() if "pos" in own}

        def read(name: str, columns: Sequence[str]) -> ByWord:
            return ByWord.by_id(words, read_arrow(dataset, name, ["word_id", *columns]))

        self._tables = {
            name: read(name, [column for column in own if column in ("label", "sense_id", "pos")])
            for name, own in columns.items()
        }
        if self.has_senses:
            self._tables["senses"] = read("senses", _SENSE_COLUMNS)
        self._rows_of = lru_cache(_RECENT_WORDS)(self._rows)
        self._cilin_classes = {self.language.tag(name): letters for name, letters in CILIN_CLASSES.items()}

    def _rows(self, word: str) -> dict[str, Cells]:
        place = self.words.place(word)
        return {name: [] if place is None else table.at(place) for name, table in self._tables.items()}

    def __contains__(self, word: str) -> bool:
        return word in self.words

    def zipf(self, word: str) -> float:
        return np.nan if (place := self.words.place(word)) is None else float(self._zipf[place])

    def tags_of(self, tag: str, pos: str) -> Tags:
        """Return the parts of speech whose labels a token has. The auxiliary "can" puts nothing in tins."""
        if not tag:
            return None
        is_auxiliary = not pos and tag == self.language.tag("verb")
        return () if is_auxiliary else (pos or tag,)

    def senses_of(self, word: str) -> Cells:
        """Return the key, the part of speech, the lexname and the count of each sense."""
        return self._rows_of(word).get("senses", [])

    def uses(self, word: str, tags: Tags) -> int:
        """Count a word's senses with these parts of speech, and their uses in tagged text."""
        senses = self.senses_of(word)
        return sum(int(count) + 1 for _, pos, _, count in senses if tags is None or pos in tags)

    def labels(self, table: str, word: str, tags: Tags = None, sense_id: str | None = None) -> list[str]:
        """Return a known word's labels. A label that is tied to no sense or part of speech always holds."""
        rows = self.fitting(table, self._rows_of(word)[table], word, tags, sense_id)
        if table in self._tagged and tags is not None:
            rows = [row for row in rows if row[1] is None or row[1] in tags]
        labels = [row[0] for row in rows]
        return labels if table == "morphemes" else list(dict.fromkeys(labels))

    def commonest_first(self, table: str, word: str, tags: Tags) -> list[str]:
        """Return the same labels in the order of the commonest sense that has each."""
        labels = self.labels(table, word, tags)
        if len(labels) < 2 or not (table in self._tied or table == "lexnames"):
            return labels
        senses = [sense for sense in self.senses_of(word) if tags is None or sense[1] in tags]
        senses.sort(key=lambda sense: -sense[-1])
        ordered = [label for own, *_ in senses for label in self.labels(table, word, tags, own)]
        return list(dict.fromkeys(ordered + labels))

    def fitting(self, name: str, rows: Cells, word: str, tags: Tags, sense_id: str | None) -> Cells:
        """Keep a word's rows that fit a part of speech or a sense. A row is a label and any sense."""
        if name == "morphemes":
            return [row for row in rows if row[0] != " "]
        if rows and name in self._tied and tags is not None:
            senses = self.senses_of(word)
            others = {own for own, pos, *_ in senses if (own != sense_id if sense_id else pos not in tags)}
            return [row for row in rows if row[1] not in others]
        if name == "lexnames" and self.has_senses and sense_id:
            return self._lexnames_of_sense(rows, word, sense_id)
        if name in ("lexnames", "pos") and tags is not None:
            names = {*tags, *(name for name, own in self.language.tags.items() if own in tags)}
            return [row for row in rows if row[0].partition(".")[0] in names]
        if name == "categories":
            classes = "".join(self._cilin_classes.get(tag, "") for tag in tags or ())
            return [row for row in rows if row[0][0] in classes] or rows
        return rows

    def _lexnames_of_sense(self, rows: Cells, word: str, sense_id: str) -> Cells:
        """A lexname that none of a word's senses has, as a correction may add, holds in all that it suits."""
        senses = self.senses_of(word)
        taken = {lexname for _, _, lexname, _ in senses}
        return [
            row
            for own, pos, lexname, _ in senses
            if own == sense_id
            for row in rows
            if row[0] == lexname or (row[0] not in taken and row[0].startswith(f"{pos}."))
        ]
