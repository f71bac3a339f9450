"""The labels of a word with a part of speech, or of one of its senses."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Self

import numpy as np
import pandas as pd

from lexkit import Dataset, Language
from lexkit.files import MAX_WORD
from lexkit_recipes.annotation._columns import free_name
from lexkit_recipes.morphology._segmenter import segmenter_of

SEPARATOR = "; "
_CACHED_WORDS = 1 << 17
_SENSE_COLUMNS = ["sense_id", "pos", "lexname", "count"]
_FORMAL = ("pos", "morphemes")  # every other table says something of a word's meaning
# Cilin's main classes go by part of speech: things, qualities, acts and states, and auxiliary words.
_CILIN_CLASSES = {"noun": "ABCD", "adj": "E", "verb": "FGHIJ", "num": "D", "classifier": "D"}
_CILIN_CLASSES |= dict.fromkeys(["adv", "prep", "conj", "particle", "interj", "onomatopoeia"], "K")

Cells = list[list[str]]
Tags = tuple[str, ...] | None  # None stands for every part of speech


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


class Labels:
    """A dataset's label tables, held for quick answers. A word's labels in a table are joined by "; "."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self.language = dataset, Language.of(dataset.language)
        self.names, self.has_senses = dataset.label_tables, dataset.has("senses")
        # The further columns that predictions bring.
        predictable = (name for name in self.names if name != "morphemes")
        self.confidence_columns = {name: free_name(f"{name}_confidence", self.names) for name in predictable}
        self.sense_column = free_name("sense_id", self.names)
        words = dataset.table("words", ["word", "zipf"])
        self.ids = dict(zip(words["word"].tolist(), range(len(words)), strict=True))
        self._zipf = words["zipf"].astype(float).round(2).to_numpy()
        self._tables = {
            name: ByWord.read(dataset, name, ["label", "sense_id"] if name == "sememes" else ["label"])
            for name in self.names
        }
        self._senses = ByWord.read(dataset, "senses", _SENSE_COLUMNS) if self.has_senses else None
        self._cilin_classes = {self.language.tag(name): letters for name, letters in _CILIN_CLASSES.items()}
        self.of = lru_cache(_CACHED_WORDS)(self._of)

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

    def has_meaning(self, word: str, tags: Tags) -> bool:
        return any(labels for name, labels in self.of(word, tags).items() if name not in _FORMAL)

    def senses_of(self, word: str) -> list[tuple[str, str]]:
        """Return the key and the part of speech of each sense."""
        senses = self._senses[self.ids[word]] if self._senses and word in self.ids else []
        return [(sense_id, pos) for sense_id, pos, *_ in senses]

    def uses(self, word: str, tags: Tags) -> int:
        """Count a word's senses with these parts of speech, and their uses in tagged text."""
        senses = self._senses[self.ids[word]] if self._senses and word in self.ids else []
        return sum(int(count) + 1 for _, pos, _, count in senses if tags is None or pos in tags)

    def usual_sememes(self, word: str) -> str:
        """Return the sememes of a word's commonest sense that has any, whatever its part of speech."""
        senses = self._senses[self.ids[word]] if self._senses and word in self.ids else []
        commonest_first = sorted(senses, key=itemgetter(_SENSE_COLUMNS.index("count")), reverse=True)
        sememes = (self.of(word, (), sense_id)["sememes"] for sense_id, *_ in commonest_first)
        return next(filter(None, sememes), "")

    def _of(self, word: str, tags: Tags, sense_id: str | None = None) -> dict[str, str]:
        """Return each table's labels. A label that is tied to no sense or part of speech always holds."""
        if (word_id := self.ids.get(word)) is None:
            return {name: self._new_morphemes(word) if name == "morphemes" else "" for name in self.names}
        cells = {}
        for name, table in self._tables.items():
            labels = [row[0] for row in self.fitting(name, table[word_id], word, tags, sense_id)]
            cells[name] = SEPARATOR.join(labels if name == "morphemes" else dict.fromkeys(labels))
        return cells

    def fitting(self, name: str, rows: Cells, word: str, tags: Tags, sense_id: str | None) -> Cells:
        """Keep a word's rows that fit a part of speech or a sense. A row is a label and any sense."""
        if name == "morphemes":
            return [row for row in rows if row[0] != " "]
        if rows and name == "sememes" and tags is not None:
            senses = self.senses_of(word)
            others = {own for own, pos in senses if (own != sense_id if sense_id else pos not in tags)}
            return [row for row in rows if row[1] not in others]
        if name == "lexnames" and self._senses and sense_id:
            lexnames = [lexname for own, _, lexname, _ in self._senses[self.ids[word]] if own == sense_id]
            return [row for row in rows if row[0] in lexnames]
        if name in ("lexnames", "pos") and tags is not None:
            names = {*tags, *(name for name, own in self.language.tags.items() if own in tags)}
            return [row for row in rows if row[0].partition(".")[0] in names]
        if name == "categories":
            classes = "".join(self._cilin_classes.get(tag, "") for tag in tags or ())
            return [row for row in rows if row[0][0] in classes] or rows
        return rows

    def _new_morphemes(self, word: str) -> str:
        if len(word) > MAX_WORD or not self._segment:
            return ""
        return SEPARATOR.join(" ".join(self._segment(word)).split())

    @cached_property
    def _segment(self) -> Callable[[str], list[str]] | None:
        return segmenter_of(self._dataset)
