"""Clues from the words of a definition."""

import numpy as np
import pandas as pd

from lexkit import Dataset
from lexkit_recipes.prediction._clues import DEFINITIONS, Clue
from lexkit_recipes.prediction._features import Features, matrix_of, recurring
from lexkit_recipes.prediction._matrices import Matrix
from lexkit_recipes.prediction._phrases import Phrases, joined

_FUNCTION_ZIPF = 6.2  # "which" is commoner than this, and "person" is rarer


class Wording:
    """`known` has the clues of the given definitions."""

    def __init__(self, dataset: Dataset, words: pd.DataFrame, definitions: pd.Series) -> None:
        self._phrases, self._word_ids = Phrases(dataset, words), pd.Series(np.arange(len(words)))
        self._is_function = np.append(words["zipf"] >= _FUNCTION_ZIPF, False)  # the last is for no word
        features = self._features(definitions)
        self._columns = {name: recurring(features[name]) for name in ("terms", "edges", "opening")}
        self.known = self._matrices(features, len(definitions))

    def of(self, texts: pd.Series) -> dict[Clue, Matrix]:
        """Return the clues of other texts, in the same columns."""
        return self._matrices(self._features(texts), len(texts))

    def _features(self, texts: pd.Series) -> Features:
        # An opening aside, such as "(biology)", goes to the end, so that it is not taken for the head.
        tokens = self._phrases.tokens(texts.str.replace(r"^(\([^)]*\))(.*)", r"\2;\1", regex=True))
        words = self._phrases.words(tokens)
        heads = self._heads(words)
        tokens, words = (rows[~rows["ends_clause"]].set_index("text") for rows in (tokens, words))
        first, second = (words["key"].groupby("text").nth(place) for place in (0, 1))
        return {
            "terms": pd.concat([tokens["key"], words["key"]]),
            "mentions": words["word_id"],
            "edges": pd.concat([joined(own["key"], np.uint64(place)) for place, own in enumerate(heads)]),
            "opening": pd.concat([first, joined(first, second.reindex(first.index, fill_value=0))]),
            "heads": pd.concat([own["word_id"] for own in heads]),
        }

    def _heads(self, words: pd.DataFrame) -> list[pd.DataFrame]:
        """A definition tends to name its kind at either end of its first phrase, or last in that clause."""
        clause = words[words.groupby("text")["ends_clause"].cumsum() == 0]
        is_function = self._is_function[clause["word_id"]]
        content = clause.assign(phrase=is_function.cumsum())[~is_function]
        phrase = content[content["phrase"] == content.groupby("text")["phrase"].transform("first")]
        ends = [(phrase, "first"), (phrase, "last"), (clause, "last")]
        return [rows.drop_duplicates("text", keep=end).set_index("text") for rows, end in ends]

    def _matrices(self, features: Features, texts: int) -> dict[Clue, Matrix]:
        return {
            Clue(DEFINITIONS, name): matrix_of(own, self._columns.get(name, self._word_ids), texts)
            for name, own in features.items()
        }
