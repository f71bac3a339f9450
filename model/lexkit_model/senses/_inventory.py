"""WordNet as the tables give it: senses, synsets, their links, and the lemmas of inflected forms."""

from collections.abc import Callable, Collection
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit import Language
from lexkit.text import Lemmatizer

ENGLISH = Language.of("en")
TABLES = ("senses", "synsets", "relations", "inflections")
POS = ("noun", "verb", "adj", "adv")


class Inventory:
    """A sense is a row of `senses`, and a synset a row of `synsets`."""

    def __init__(self, table: Callable[[str], pd.DataFrame]) -> None:
        self.table, self.senses, self.synsets = table, table("senses"), table("synsets")
        self.synset_rows = pd.Index(self.synsets["synset"])
        self.synset_of: np.ndarray = self.synset_rows.get_indexer(self.senses["synset"])
        self.counts: np.ndarray = self.senses["count"].to_numpy()
        entries = self.senses[["word", "pos"]].drop_duplicates()  # a word's senses adjoin, in rank order
        ends = [*entries.index[1:].tolist(), len(self.senses)]
        keys = zip(entries["word"].tolist(), entries["pos"].tolist(), strict=True)
        self._senses = dict(zip(keys, map(range, entries.index.tolist(), ends), strict=True))

    def senses_of(self, lemma: str, pos: str) -> range:
        return self._senses.get((lemma, pos), range(0))

    def stems(self, form: str, pos: str) -> list[str]:
        """Return what a lower-case form might be an inflection of, whether or not WordNet has it."""
        return self.lemmatizer.stems(form, pos)

    def links(self, relations: Collection[str] | None = None) -> sparse.csr_array:
        """Return synsets by their neighbours, under these `relations` or all."""
        rows = (
            self._relations
            if relations is None
            else self._relations[self._relations["relation"].isin(relations)]
        )
        rows = rows[rows["synset"] != rows["target"]].drop_duplicates(["synset", "target"])
        cells = (rows["synset"], rows["target"])
        return sparse.csr_array((np.ones(len(rows), np.float32), cells), (len(self.synsets),) * 2)

    @cached_property
    def lemmatizer(self) -> Lemmatizer:
        return Lemmatizer(ENGLISH, senses=self.senses, inflections=self.table("inflections"))

    @cached_property
    def synonyms(self) -> list[list[str]]:
        """The words of each synset, the most frequent first."""
        words: list[list[str]] = [[] for _ in range(len(self.synsets))]
        order = np.argsort(-self.counts, kind="stable")
        for synset, word in zip(self.synset_of[order], self.senses["word"].iloc[order].tolist(), strict=True):
            words[synset].append(word)
        return words

    @cached_property
    def _relations(self) -> pd.DataFrame:
        rows = self.table("relations")
        return rows.assign(**{end: self.synset_rows.get_indexer(rows[end]) for end in ("synset", "target")})
