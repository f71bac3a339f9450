"""Clues from how a word is spelt."""

from collections.abc import Iterable, Mapping, Sequence

from lexkit import Language
from lexkit_recipes.prediction.clues import SPELLING, Clue
from lexkit_recipes.prediction.matrices import Matrix, counts, numbered

_Features = dict[str, list[list[str]]]


class Spelling:
    """`known` has the clues of a dataset's words. Other words get theirs in the same columns."""

    def __init__(self, language: Language, word_ids: Mapping[str, int], morphemes: list[list[str]]) -> None:
        self._word_ids = word_ids
        # A Chinese character says as much as several letters.
        self._edges = range(1, 3) if language.character_morphemes else range(2, 8)
        self._shortest_part = 1 if language.character_morphemes else 3
        strings = self._strings(list(word_ids), morphemes)
        self._columns = {name: numbered(rows) for name, rows in strings.items()}
        self.known = self._matrices(strings, list(word_ids), morphemes)

    def of(self, words: Sequence[str], morphemes: list[list[str]]) -> dict[Clue, Matrix]:
        return self._matrices(self._strings(words, morphemes), words, morphemes)

    def _strings(self, words: Sequence[str], morphemes: list[list[str]]) -> _Features:
        return {
            "starts": [[word[:size] for size in self._edges if size <= len(word)] for word in words],
            "ends": [[word[-size:] for size in self._edges if size <= len(word)] for word in words],
            "morphemes": morphemes,
        }

    def _matrices(
        self, strings: _Features, words: Sequence[str], morphemes: list[list[str]]
    ) -> dict[Clue, Matrix]:
        least = self._shortest_part
        other_words = {
            "word": [[word] for word in words],
            "first part": [self._first(word[:end] for end in range(len(word) - 1, least - 1, -1)) for word in words],
            "last part": [self._first(word[start:] for start in range(1, len(word) - least + 1)) for word in words],
            "parts": [[piece for piece in pieces if len(piece) >= least] for pieces in morphemes],
        }
        matrices = {name: counts(rows, self._columns[name]) for name, rows in strings.items()}
        matrices |= {name: counts(rows, self._word_ids) for name, rows in other_words.items()}
        return {Clue(SPELLING, name): matrix for name, matrix in matrices.items()}

    def _first(self, parts: Iterable[str]) -> list[str]:
        """Return the first part that is a word itself, if there is any."""
        word = next(filter(self._word_ids.__contains__, parts), None)
        return [word] if word else []
