"""Linear classifiers on hashed features. Only their training needs more than numpy."""

from collections.abc import Iterable, Sequence
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

_MIXER = np.uint32(2654435761)  # Knuth's multiplicative hash


def hashes(texts: Iterable[str]) -> np.ndarray:
    return np.array([crc32(text.encode()) for text in texts], np.uint32)


def look_up(keys: np.ndarray, rows: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return the rows of some of the sorted `keys`, and zeros for those that are absent."""
    places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.asarray(rows[places] * (keys[places] == wanted)[:, None])


def nearby(values: np.ndarray, places: np.ndarray, gap: int, sentences: np.ndarray) -> np.ndarray:
    """Return 1 more than the value `gap` tokens from each place, or 0 if that is outside its sentence."""
    if not gap:
        return np.asarray(values[places].astype(np.uint32) + 1)
    others = (places + gap) % len(sentences)
    is_inside = (sentences[others] == sentences[places]) & (others == places + gap)
    return np.asarray((values[others].astype(np.uint32) + 1) * is_inside)


def feature_numbers(templates: Sequence[Sequence[np.ndarray]], size: int) -> np.ndarray:
    """Return [examples, templates]. A feature joins the values of one template's arrays."""
    numbers = np.empty((len(templates[0][0]), len(templates)), np.int32)
    for column, template in enumerate(templates):
        mixed = np.full(len(numbers), column + 1, np.uint32) * _MIXER
        for values in template:
            mixed = (mixed ^ (mixed >> 15) ^ values) * _MIXER
        numbers[:, column] = (mixed >> 8) % size
    return numbers


def scores(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return [examples, classes]."""
    return np.asarray(sum(weights.take(column, axis=0) for column in features.T))


def fit(
    model: Any, features: np.ndarray, classes: np.ndarray, importance: np.ndarray, *, shape: tuple[int, int]
) -> pd.DataFrame:
    """Train a linear classifier of scikit-learn, and return its weights as [features, classes]."""
    from scipy import sparse

    used = np.flatnonzero(np.bincount(features.ravel()))
    columns = np.zeros(shape[0], np.int32)
    columns[used] = np.arange(len(used))
    ends = np.arange(0, features.size + 1, features.shape[1], dtype=np.int32)
    examples = sparse.csr_array((np.ones(features.size, np.float32), columns[features.ravel()], ends))
    model.set_params(fit_intercept=False, random_state=0).fit(examples, classes, sample_weight=importance)
    weights = np.zeros(shape, np.float32)
    # With two classes, scikit-learn keeps only the second one's weights.
    weights[np.ix_(used, model.classes_[-len(model.coef_) :])] = model.coef_.T
    return pd.DataFrame(weights).rename(columns=str)
