"""A logistic regression that says, between any two letters of a word, whether a morph ends there."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexkit_recipes.morphology._features import FEATURE_BITS, Features
from lexkit_recipes.morphology._settings import Settings

LONGEST_TOKEN = 64  # letters; a longer run is no word, and stays whole
_BATCH = 2048
_SCALE = 100  # Weights are saved as whole hundredths.
_SMALLEST_WEIGHT = 2


class Example(NamedTuple):
    token: str
    cuts: set[int]
    weight: float


class Cutter:
    def __init__(self, features: Features, weights: Mapping[str, int], settings: Settings) -> None:
        self._features, self._threshold = features, settings.threshold * _SCALE
        self._weights = np.zeros(2**FEATURE_BITS, np.int16)
        self._weights[list(map(int, weights))] = list(weights.values())

    def cuts(self, tokens: Sequence[str]) -> list[set[int]]:
        """Return the places whose odds pass the threshold, in each run of letters."""
        found: list[set[int]] = [set() for _ in tokens]
        for rows, features in _batches(tokens, self._features):
            odds = self._weights[features].sum(axis=-1)
            for row, place in np.argwhere(odds > self._threshold).tolist():
                cuts = found[rows[row]]
                # Few single letters are morphs, so of the two cuts around another, the likelier stays.
                if place in cuts and tokens[rows[row]][place] not in "aiosy":
                    if odds[row, place] <= odds[row, place - 1]:
                        continue
                    cuts.remove(place)
                cuts.add(place + 1)
        return found


def fit_weights(examples: list[Example], features: Features, settings: Settings, seed: int) -> dict[str, int]:
    """Return weights by feature number. The dual solver uses no BLAS, whose sums vary with its threads."""
    # Slow to import, and segmenting needs none of it.
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    batches = list(_batches([example.token for example in examples], features))
    ordered = [examples[row] for rows, _ in batches for row in rows]
    is_cut = [place in cuts for token, cuts, _ in ordered for place in range(1, len(token))]
    if len(set(is_cut)) < 2:
        return {}
    numbers = np.concatenate([batch.reshape(-1, batch.shape[-1]) for _, batch in batches])
    starts = np.arange(0, numbers.size + 1, numbers.shape[1], dtype=np.int32)
    matrix = sparse.csr_array(
        (np.ones(numbers.size), numbers.ravel(), starts), (len(numbers), 2**FEATURE_BITS)
    )
    model = LogisticRegression(
        C=settings.inverse_penalty,
        solver="liblinear",
        dual=True,
        fit_intercept=False,
        max_iter=settings.passes,
        random_state=seed % 2**32,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(matrix, is_cut, [weight for token, _, weight in ordered for _ in token[1:]])
    weights = np.round(model.coef_[0] * _SCALE).astype(int)
    return {str(number): int(weights[number]) for number in np.flatnonzero(abs(weights) >= _SMALLEST_WEIGHT)}


def _batches(tokens: Sequence[str], features: Features) -> Iterator[tuple[list[int], np.ndarray]]:
    """Yield the rows of some tokens of one length, and their features."""
    sizes = list(map(len, tokens))
    for size, group in groupby(sorted(range(len(tokens)), key=sizes.__getitem__), sizes.__getitem__):
        rows = list(group) if 1 < size <= LONGEST_TOKEN else []
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            yield batch, features.of([tokens[row] for row in batch])
