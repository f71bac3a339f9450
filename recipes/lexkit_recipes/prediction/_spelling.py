"""Clues from how a word is spelt."""

import pandas as pd

from lexkit import Language
from lexkit_recipes.prediction._clues import SPELLING, Clue
from lexkit_recipes.prediction._features import Features, matrix_of, recurring
from lexkit_recipes.prediction._matrices import Matrix, places

_LONGEST_PART = 14


class Spelling:
    """`known` has the clues of a dataset's words. `morphemes` are indexed by the places of their words."""

    def __init__(self, language: Language, words: pd.Series, morphemes: pd.Series) -> None:
        self._words = words
        # A Chinese character says as much as several letters.
        self._edge_sizes = range(1, 3) if language.character_morphemes else range(2, 8)
        self._shortest_part = 1 if language.character_morphemes else 3
        pieces = self._pieces(words, morphemes)
        self._columns = {name: recurring(own) for name, own in pieces.items()}
        self.known = self._matrices(words, pieces)

    def of(self, words: pd.Series, morphemes: pd.Series) -> dict[Clue, Matrix]:
        """Return the clues of other words, in the same columns."""
        return self._matrices(words, self._pieces(words, morphemes))

    def _pieces(self, words: pd.Series, morphemes: pd.Series) -> Features:
        lengths = words.str.len()
        long_enough = {size: words[lengths >= size] for size in self._edge_sizes}
        return {
            "starts": pd.concat([own.str[:size] for size, own in long_enough.items()]),
            "ends": pd.concat([own.str[-size:] for size, own in long_enough.items()]),
            "morphemes": morphemes[~morphemes.isin([" ", "-"])],
        }

    def _matrices(self, words: pd.Series, pieces: Features) -> dict[Clue, Matrix]:
        lengths, morphemes = words.str.len(), pieces["morphemes"]
        longer = {size: words[lengths > size] for size in range(_LONGEST_PART, self._shortest_part - 1, -1)}
        whole_words = {
            "word": words,
            "first part": self._first_word(pd.concat([own.str[:size] for size, own in longer.items()])),
            "last part": self._first_word(pd.concat([own.str[-size:] for size, own in longer.items()])),
            "parts": morphemes[morphemes.str.len() >= self._shortest_part],
        }
        return {
            Clue(SPELLING, name): matrix_of(own, self._columns.get(name, self._words), len(words))
            for name, own in {**pieces, **whole_words}.items()
        }

    def _first_word(self, parts: pd.Series) -> pd.Series:
        """Keep for each row the first part that is a word itself."""
        words = parts[places(parts, self._words) >= 0]
        return words[~words.index.duplicated()]
