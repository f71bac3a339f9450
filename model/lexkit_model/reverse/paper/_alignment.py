"""A space in which the sum of a definition's word vectors lies near its word, found in closed form.

It comes from a canonical correlation analysis of the two. A network then only has to correct a good linear
model, and reads one narrow vector however many sources stand side by side.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lexkit_model.arrays import Floats, Indices, Rows, chunks, unit

_PAIRS = 60_000  # More would barely change a linear map.
_COMMON = 0.002  # A token with this share of all counts half.
_RIDGE = 0.1  # of the mean variance
_TARGET_LENGTH = 2.0  # so that the softmax is sharp enough from the first step


def aligned(
    vectors: Floats, features: Floats, texts: Sequence[list[int]], word_ids: Indices, width: int
) -> tuple[Floats, Floats]:
    """Return float16 [rows of `vectors`, width] to read queries with, and [words, width] to score words with.

    Each of the `texts` holds rows of `vectors`, and defines one of the `word_ids`. The first rows are the
    words, which have `features` too. A vector to read is longer the more its token tells, and 1 on average.
    """
    chosen = np.random.default_rng(0).permutation(len(texts))[:_PAIRS]
    tokens, ids = Rows.of([texts[pair] for pair in chosen]), word_ids[chosen]
    shares = np.bincount(tokens.values, minlength=len(vectors)) / len(tokens.values)
    weights = (_COMMON / (_COMMON + shares)).astype(np.float32)
    sums = _sums(vectors, weights, tokens)
    targets = np.hstack([vectors[ids], features[ids]], dtype=np.float32)
    mean = targets.mean(0)
    to_query, to_target = _canonical_maps(sums - sums.mean(0), targets - mean, width)
    read = np.vstack([part @ to_query for part in chunks(vectors)])
    read *= weights[:, None]
    read /= shares @ np.linalg.norm(read, axis=1) or 1
    words = zip(chunks(vectors[: len(features)]), chunks(features), strict=True)
    scored = [_TARGET_LENGTH * unit((np.hstack(parts) - mean) @ to_target) for parts in words]
    return read.astype(np.float16), np.vstack(scored, dtype=np.float16)


def _sums(vectors: Floats, weights: Floats, texts: Rows) -> Floats:
    used, columns = np.unique(texts.values, return_inverse=True)
    bags = sparse.csr_array((weights[texts.values], columns, texts.starts), (len(texts), len(used)))
    return unit(bags @ vectors[used].astype(np.float32))


def _canonical_maps(first: Floats, second: Floats, width: int) -> list[Floats]:
    """Return [own width, width] for each of two centred samples. A direction weighs by its correlation."""
    one, other = _whitening(first), _whitening(second)
    left, correlations, right = np.linalg.svd(one.T @ (first.T @ second / len(first)) @ other, False)
    weights = np.sqrt(correlations)[:, None] * np.eye(len(correlations), width, dtype=np.float32)
    # A random turn spreads the variance evenly, so that dropout takes as much from each column.
    turn = np.linalg.qr(np.random.default_rng(0).standard_normal((width, width), np.float32)).Q
    return [one @ (left @ weights @ turn), other @ (right.T @ weights @ turn)]


def _whitening(sample: Floats) -> Floats:
    variances, directions = np.linalg.eigh(sample.T @ sample / len(sample))
    return np.asarray(directions / np.sqrt(variances + _RIDGE * variances.mean() + 1e-12), np.float32)
