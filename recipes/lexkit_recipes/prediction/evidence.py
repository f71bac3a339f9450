"""All that a dataset says of its items. The items are its words, by `word_id`, and then its senses."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit import Dataset, Language
from lexkit_recipes.morphology.segmenter import segmenter_of
from lexkit_recipes.prediction.clues import DEFINITIONS, SENSES, SPELLING, TRANSLATIONS, Clue, Clues
from lexkit_recipes.prediction.matrices import (
    Floats,
    Indices,
    Mask,
    Matrix,
    binary,
    counts,
    has_values,
    numbered,
    of_pairs,
    row_sums,
    scale_columns,
    scale_rows,
)
from lexkit_recipes.prediction.spelling import Spelling
from lexkit_recipes.prediction.wording import Wording
from lexkit_recipes.prediction.wordnet import synset_clues

_SENSE_COLUMNS = ["word_id", "sense_id", "synset", "lexname", "rank"]
_OTHER_DEFINITIONS = 0.5  # what those of no sense count for a word's only sense, beside its gloss


class Evidence:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.language = dataset, Language.of(dataset.language)
        self.words = dataset.table("words", ["word", "zipf", "benchmark"])
        self.senses = _table(dataset, "senses", _SENSE_COLUMNS)
        self.ids = {word: word_id for word_id, word in enumerate(self.words["word"].tolist())}
        sense_words = self.senses["word_id"].to_numpy(np.int64)
        self.word_ids = np.concatenate([np.arange(len(self.words)), sense_words])  # of each item
        self.synsets, names = pd.factorize(self.senses["synset"])  # of each sense
        self.members = of_pairs(self.synsets, sense_words, (len(names), len(self.words)))
        self._sense_counts = np.bincount(sense_words, minlength=len(self.words))

        self._spelling = Spelling(self.language, self.ids, self._morphemes())
        self._by_word = self._spelling.known | self._label_clues() | self._translation_clues()
        self._by_synset = synset_clues(dataset, self.senses, self.members) if len(self.senses) else {}
        self._synsets_of = self._of_senses(of_pairs(np.arange(len(self.senses)), self.synsets, (len(self.senses), len(names))))

        definitions = _table(dataset, "definitions", ["word_id", "definition", "sense_id"])
        self.wording = Wording(dataset, self.ids, definitions["definition"].tolist())
        self._glosses_of, self._others_of = self._definitions_of(definitions)

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(clue.source for clue in (*self._by_word, *self._by_synset, *self.wording.known)))

    def words_with(self, source: str) -> Mask:
        """Mark the words of which a source other than the spelling and the definitions says anything."""
        if source == SENSES:
            return self._sense_counts > 0
        return has_values(next(rows for clue, rows in self._by_word.items() if clue.source == source))

    def items_of(self, rows: pd.DataFrame) -> Indices:
        """Return the item of each row of a table: its sense if that is known, and else its word."""
        word_ids: Indices = rows["word_id"].to_numpy(np.int64)
        if "sense_id" not in rows:
            return word_ids
        senses = pd.Index(self.senses["sense_id"]).get_indexer(rows["sense_id"])
        return np.where(senses < 0, word_ids, len(self.words) + senses)

    def with_synonyms(self, words: Mask) -> Mask:
        """Mark also the words that share a synset with these."""
        widened: Mask = words | (self.members.T @ (self.members @ words) > 0)
        return widened

    def clues(self, items: Indices, sources: Collection[str], *, senses: Mask | None = None) -> Clues:
        """Return what some sources say. Only the items that `senses` marks have synsets and their glosses."""
        word_ids = self.word_ids[items]
        linked = np.ones(len(items), np.float32) if senses is None else senses.astype(np.float32)
        synsets = _pruned(scale_rows(self._synsets_of[items], linked))
        definitions = _pruned(self._others_of[items] + scale_rows(self._glosses_of[items], linked))
        matrices = {clue: rows[word_ids] for clue, rows in self._by_word.items() if clue.source in sources}
        for chosen, units in ((synsets, self._by_synset), (definitions, self.wording.known)):
            matrices |= {clue: chosen @ rows for clue, rows in units.items() if clue.source in sources}
        traits = self._traits(
            self.words["word"].array[word_ids].tolist(),
            zipf=self.words["zipf"].to_numpy()[word_ids],
            definitions=np.diff(definitions.indptr),
            senses=self._sense_counts[word_ids] * linked,
        )
        return Clues(matrices, {clue: values for clue, values in traits.items() if clue.source in {*sources, "Words"}})

    def new_clues(self, words: Sequence[str], definitions: Sequence[str], sources: Collection[str]) -> Clues:
        """Return the clues of words from outside. Either a word or its definition may be ""."""
        morphemes = [_solid(self._segment(word)) if self._segment else word.split() for word in words]
        units = self._by_word | self._by_synset
        matrices = {clue: Matrix((len(words), rows.shape[1]), dtype=np.float32) for clue, rows in units.items()}
        matrices |= self._spelling.of(words, morphemes) | self.wording.of(definitions)
        none, defined = np.zeros(len(words)), np.array(list(map(bool, definitions)))
        traits = self._traits(words, zipf=none, definitions=defined, senses=none)
        return Clues(
            {clue: rows for clue, rows in matrices.items() if clue.source in sources},
            {clue: values for clue, values in traits.items() if clue.source in {*sources, "Words"}},
        ).only(np.array(list(map(bool, words))), defined)

    @staticmethod
    def _traits(words: Sequence[str], *, zipf: Floats, definitions: Indices, senses: Floats) -> dict[Clue, Floats]:
        return {
            Clue("Words", "zipf"): zipf / 4,
            Clue("Words", "known"): np.ones(len(words)),
            Clue(SPELLING, "length"): np.log1p(list(map(len, words))),
            Clue(SPELLING, "spaces"): np.log1p([word.count(" ") for word in words]),
            Clue(DEFINITIONS, "count"): np.log1p(definitions, dtype=np.float32),
            Clue(SENSES, "count"): np.log1p(senses),
        }

    @cached_property
    def _segment(self):
        return segmenter_of(self.dataset)

    def _morphemes(self) -> list[list[str]]:
        rows = _table(self.dataset, "morphemes", ["word_id", "label"])
        pieces = _grouped(rows["word_id"], rows["label"].tolist(), len(self.words))
        return [_solid(own) or word.split() for own, word in zip(pieces, self.ids, strict=True)]

    def _label_clues(self) -> dict[Clue, Matrix]:
        tables = {name: "label" for name in self.dataset.label_tables if name != "morphemes"}
        if self.dataset.has("synonym_groups"):
            tables["synonym_groups"] = "group"
        clues = {}
        for name, column in tables.items():
            rows = self.dataset.table(name, ["word_id", column])
            places, labels = pd.factorize(rows[column])
            clues[Clue(name, "labels")] = binary(of_pairs(rows["word_id"], places, (len(self.words), len(labels))))
        return clues

    def _translation_clues(self) -> dict[Clue, Matrix]:
        if not self.dataset.has("translations"):
            return {}
        rows = self.dataset.table("translations", ["word_id", "language", "translation"])
        pairs = list(zip(rows["language"].tolist(), rows["translation"].tolist(), strict=True))
        strings = {
            "terms": [Language.of(code).tokenize(text) for code, text in pairs],
            "phrases": [[phrase.strip() for phrase in re.sub(r"\([^)]*\)", "", text.lower()).split(";") if phrase.strip()] for _, text in pairs],
        }
        owners = of_pairs(rows["word_id"], np.arange(len(rows)), (len(self.words), len(rows)))
        return {Clue(TRANSLATIONS, name): binary(owners @ counts(own, numbered(own))) for name, own in strings.items()}

    def _of_senses(self, by_sense: Matrix) -> Matrix:
        """Return a row for each item. A word has the rows of all its senses, the usual ones most."""
        shape = (len(self.words), len(self.senses))
        weights = self.senses["rank"].to_numpy(np.float32) ** -0.5
        senses_of = of_pairs(self.senses["word_id"], np.arange(len(self.senses)), shape, weights)
        return sparse.vstack([senses_of @ by_sense, by_sense], format="csr")

    def _definitions_of(self, definitions: pd.DataFrame) -> tuple[Matrix, Matrix]:
        """Return items by definitions: for the glosses of senses, and for the definitions of no sense."""
        places = np.arange(len(definitions))
        senses = self.items_of(definitions) - len(self.words)
        glosses = self._of_senses(of_pairs(senses, places, (len(self.senses), len(places))))
        loose = definitions["word_id"][senses < 0]
        weights = (1 + loose.groupby(loose).cumcount().to_numpy()) ** -0.5
        others = of_pairs(loose, places[senses < 0], (len(self.words), len(places)), weights)
        sense_words = self.word_ids[len(self.words) :]
        shares = _OTHER_DEFINITIONS / (self._sense_counts * row_sums(others).clip(min=1))[sense_words]
        only = scale_rows(others[sense_words], shares * (self._sense_counts[sense_words] <= 2))
        return glosses, sparse.vstack([others, _pruned(only)], format="csr")


def _table(dataset: Dataset, name: str, columns: list[str]) -> pd.DataFrame:
    return dataset.table(name, columns) if dataset.has(name) else pd.DataFrame(columns=columns)


def _pruned(matrix: Matrix) -> Matrix:
    matrix = matrix.copy()
    matrix.eliminate_zeros()
    return matrix


def _solid(pieces: list[str]) -> list[str]:
    return [piece for piece in pieces if piece not in " -"]


def _grouped(word_ids: pd.Series, values: list[str], words: int) -> list[list[str]]:
    starts = np.searchsorted(word_ids.to_numpy(np.int64), np.arange(words + 1)).tolist()
    return [values[start:end] for start, end in zip(starts, starts[1:])]
