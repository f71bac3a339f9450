"""Batches of texts of one length, which need no padding and no masks."""

import numpy as np

from lexkit_model.arrays._rows import Indices


def equal_length_batches(
    lengths: Indices, size: int, rng: np.random.Generator | None = None
) -> list[Indices]:
    """Group the indices of `lengths` into batches of at most `size`, at random if `rng` is given.

    >>> [batch.tolist() for batch in equal_length_batches(np.array([3, 1, 3, 3]), size=2)]
    [[1], [0, 2], [3]]
    """
    order = np.arange(len(lengths)) if rng is None else rng.permutation(len(lengths))
    order = order[np.argsort(lengths[order], kind="stable")]
    groups = np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1)
    batches: list[Indices] = [
        group[start : start + size] for group in groups for start in range(0, len(group), size)
    ]
    return batches if rng is None else [batches[index] for index in rng.permutation(len(batches))]
