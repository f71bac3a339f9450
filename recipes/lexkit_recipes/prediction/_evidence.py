"""All that a dataset says of its items. The items are its words, by `word_id`, and then its senses."""

from collections.abc import Callable, Collection
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from lexkit import Dataset, Language
from lexkit_recipes.morphology._segmenter import segmenter_of
from lexkit_recipes.prediction._clues import DEFINITIONS, FREQUENCY, SENSES, SPELLING, Clue, Clues
from lexkit_recipes.prediction._kinds import WordKinds
from lexkit_recipes.prediction._matrices import (
    Floats,
    Indices,
    Mask,
    Matrix,
    has_values,
    keep_rows,
    of_pairs,
    places,
    row_sums,
    scale_rows,
)
from lexkit_recipes.prediction._spelling import Spelling
from lexkit_recipes.prediction._tables import label_clues, translation_clues
from lexkit_recipes.prediction._wording import Wording
from lexkit_recipes.prediction._wordnet import synset_clues

_OTHER_DEFINITIONS = 0.5  # what those of no sense count for a word's only sense, beside its gloss


class Evidence:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.words = dataset, dataset.table("words", ["word", "zipf", "benchmark"])
        self.senses = self._table("senses", ["word_id", "sense_id", "synset", "lexname", "rank"])
        sense_words = self.senses["word_id"].to_numpy(np.int64)
        self.word_ids = np.concatenate([np.arange(len(self.words)), sense_words])  # of each item
        self.synsets, names = pd.factorize(self.senses["synset"])  # of each sense
        self.sense_counts = np.bincount(sense_words, minlength=len(self.words))
        self._members = of_pairs(self.synsets, sense_words, (len(names), len(self.words)))
        self.kinds = WordKinds(dataset, self.words)

        morphemes = self._table("morphemes", ["word_id", "label"]).set_index("word_id")["label"]
        self._spelling = Spelling(Language.of(dataset.language), self.words["word"], morphemes)
        self._by_word = self._spelling.known | label_clues(dataset) | translation_clues(dataset)
        self._by_synset = synset_clues(dataset, self.senses, self._members) if len(names) else {}
        senses = np.arange(len(self.senses))
        self._synsets_of = self._by_item(of_pairs(senses, self.synsets, (len(senses), len(names))))

        definitions = self._table("definitions", ["word_id", "definition", "sense_id"])
        self.wording = Wording(dataset, self.words, definitions["definition"])
        self._glosses_of, self._other_definitions_of = self._definitions_of(definitions)

    def further_sources(self) -> dict[str, Mask]:
        """Return the sources beside spelling and definitions, each with the words that it knows."""
        tables = {
            clue.source: has_values(rows) for clue, rows in self._by_word.items() if clue.source != SPELLING
        }
        return tables | {SENSES: self.sense_counts > 0}

    def items_of(self, rows: pd.DataFrame) -> Indices:
        """Return the item of each row of a table: its sense if that is known, and else its word."""
        word_ids: Indices = rows["word_id"].to_numpy(np.int64)
        if "sense_id" not in rows:
            return word_ids
        senses = places(rows["sense_id"], self.senses["sense_id"])
        return np.where(senses < 0, word_ids, len(self.words) + senses)

    def with_synonyms(self, words: Mask) -> Mask:
        """Mark also the words that share a synset with these."""
        widened: Mask = words | (self._members.T @ (self._members @ words) > 0)
        return widened

    def clues(self, items: Indices, sources: Collection[str], *, linked: Mask | bool = True) -> Clues:
        """Return what some sources say. Only the `linked` items have their synsets and glosses."""
        word_ids, linked = self.word_ids[items], np.broadcast_to(linked, items.shape)
        synsets = keep_rows(self._synsets_of[items], linked)
        definitions = self._other_definitions_of[items] + keep_rows(self._glosses_of[items], linked)
        matrices = {clue: rows[word_ids] for clue, rows in self._by_word.items() if clue.source in sources}
        for chosen, units in ((synsets, self._by_synset), (definitions, self.wording.known)):
            matrices |= {clue: chosen @ rows for clue, rows in units.items() if clue.source in sources}
        words = self.words.take(word_ids)
        traits = _traits(
            words["word"], words["zipf"], np.diff(definitions.indptr), self.sense_counts[word_ids] * linked
        )
        return Clues(matrices, traits).of_sources(sources)

    def is_defined(self, items: Indices, *, linked: Mask | bool) -> Mask:
        """Mark the items whose clues hold a definition."""
        return has_values(self._other_definitions_of)[items] | (has_values(self._glosses_of)[items] & linked)

    def new_clues(self, words: pd.Series, definitions: pd.Series) -> Clues:
        """Return the clues of words from outside, which are indexed from 0. Either text may be ""."""
        units = self._by_word | self._by_synset
        matrices = {clue: of_pairs([], [], (len(words), rows.shape[1])) for clue, rows in units.items()}
        morphemes = words.map(self._segment).explode().dropna().astype("str")
        matrices |= self._spelling.of(words, morphemes) | self.wording.of(definitions)
        spelt, defined, none = (words != "").to_numpy(), (definitions != "").to_numpy(), np.zeros(len(words))
        return Clues(matrices, _traits(words, none, defined, none)).as_new(spelt, defined)

    @cached_property
    def _segment(self) -> Callable[[str], list[str]]:
        return segmenter_of(self.dataset) or str.split

    def _table(self, name: str, columns: list[str]) -> pd.DataFrame:
        if self.dataset.has(name):
            return self.dataset.table(name, columns)
        return pd.DataFrame(columns=columns, dtype="str").astype({"word_id": int})

    def _by_item(self, by_sense: Matrix) -> Matrix:
        """Return a row for each item. A word has the rows of all its senses, the usual ones most."""
        shape = (len(self.words), len(self.senses))
        weights = self.senses["rank"].to_numpy(np.float32) ** -0.5
        senses_of = of_pairs(self.senses["word_id"], np.arange(len(self.senses)), shape, weights)
        return sparse.vstack([senses_of @ by_sense, by_sense], "csr")

    def _definitions_of(self, definitions: pd.DataFrame) -> tuple[Matrix, Matrix]:
        """Return items by definitions: for the glosses of senses, and for the definitions of no sense."""
        rows, senses = np.arange(len(definitions)), self.items_of(definitions) - len(self.words)
        glosses = self._by_item(of_pairs(senses, rows, (len(self.senses), len(rows))))
        owners = definitions["word_id"][senses < 0]
        weights = (1 + owners.groupby(owners).cumcount().to_numpy()) ** -0.5
        others = of_pairs(owners, rows[senses < 0], (len(self.words), len(rows)), weights)
        sense_words = self.word_ids[len(self.words) :]
        shared = keep_rows(others[sense_words], self.sense_counts[sense_words] == 1)
        shared = scale_rows(shared, _OTHER_DEFINITIONS / row_sums(shared).clip(min=1))
        return glosses, sparse.vstack([others, shared], "csr")


def _traits(
    words: pd.Series, zipf: ArrayLike, definitions: ArrayLike, senses: ArrayLike
) -> dict[Clue, Floats]:
    counts = {
        Clue(FREQUENCY, "zipf"): zipf,
        Clue(FREQUENCY, "known"): np.ones(len(words)),
        Clue(SPELLING, "length"): words.str.len(),
        Clue(SPELLING, "spaces"): words.str.count(" "),
        Clue(DEFINITIONS, "count"): definitions,
        Clue(SENSES, "count"): senses,
    }
    return {clue: np.log1p(np.asarray(values, np.float32)) for clue, values in counts.items()}
