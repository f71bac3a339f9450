"""TF-IDF weights of sparse matrices, whose rows are texts and whose columns are terms."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import DTypeLike

if TYPE_CHECKING:  # A lookup needs no SciPy.
    from scipy import sparse


def document_frequency(matrix: "sparse.csr_array") -> np.ndarray:
    """Return how many texts have each term."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def idf(
    frequency: np.ndarray, texts: int, smoothing: tuple[float, float] = (1, 1), dtype: DTypeLike = np.float64
) -> np.ndarray:
    """Return the inverse document frequency of terms that `frequency` of the `texts` have.

    `smoothing` is added to `texts` and to `frequency`. Callers differ in it, because the rankers and scorers
    that runs and datasets store were each fitted to their own weights.

    >>> idf(np.array([0, 3]), 3).round(2).tolist()
    [1.39, 0.0]
    """
    return np.asarray(np.log((texts + smoothing[0]) / (frequency + smoothing[1]), dtype=dtype))


def tfidf(counts: "sparse.csr_array") -> "sparse.csr_array":
    """Return `counts` times their unsmoothed IDF. A term of one text links it to no other, and is left out.

    >>> from scipy import sparse
    >>> tfidf(sparse.csr_array([[2.0, 1, 1], [1, 0, 1], [0, 0, 1]])).toarray().round(2).tolist()
    [[0.81, 0.0, 0.0], [0.41, 0.0, 0.0], [0.0, 0.0, 0.0]]
    """
    frequency = document_frequency(counts)
    weights = idf(frequency.clip(min=1), counts.shape[0], smoothing=(0, 0)) * (frequency > 1)
    matrix = counts.copy()
    matrix.data *= weights[matrix.indices].astype(matrix.dtype)
    matrix.eliminate_zeros()
    return matrix
