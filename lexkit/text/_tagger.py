"""Choosing the class of each token in its context."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lexkit.text._features import Tokens
from lexkit.text._grammar import CLASSES, Grammar

_CUE_ODDS = 5


@dataclass(frozen=True)
class LinearTagger:
    """`counts` says how often the corpus has each of `Tokens.cased_forms` in each class."""

    counts: pd.DataFrame
    weights: np.ndarray  # [features, classes]

    def __call__(self, tokens: Tokens) -> np.ndarray:
        counts = self.counts.reindex(tokens.cased_forms, fill_value=0).to_numpy(np.float32)
        chances = tokens.chances(counts[tokens.cased_kinds])
        classes = chances.argmax(1)
        ambiguous = np.flatnonzero(np.count_nonzero(chances, axis=1) > 1)
        scores = tokens.features(chances, ambiguous) @ self.weights
        classes[ambiguous] = np.where(chances[ambiguous] > 0, scores, -np.inf).argmax(1)
        return np.asarray(classes)


@dataclass(frozen=True)
class CueTagger:
    """For a dataset with no tagged text: a form's likeliest class, unless a neighbour speaks for another."""

    grammar: Grammar

    def __call__(self, tokens: Tokens) -> np.ndarray:
        weights, forms = tokens.weights.copy(), pd.Series(tokens.forms, dtype="str")
        for gap, cues in ((1, self.grammar.after), (-1, self.grammar.before)):
            for name, words in cues.items():
                is_cue = pd.Series(forms.isin(words.split()).to_numpy()[tokens.kinds])
                weights[is_cue.shift(gap, fill_value=False).to_numpy(), CLASSES.index(name)] *= _CUE_ODDS
        return np.asarray(weights.argmax(1))
