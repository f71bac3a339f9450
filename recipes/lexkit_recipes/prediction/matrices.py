"""Sparse matrices of single precision, and the few things that are done to them."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

Matrix: TypeAlias = sparse.csr_matrix  # and not an array, which sparse_dot_topn does not take
Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

_BATCH = 2048


def of_pairs(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike = 1) -> Matrix:
    """Return a matrix with a value at each row and column. Repeats add up, and a place of -1 is skipped."""
    rows, columns = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    placed = (rows >= 0) & (columns >= 0)
    weights = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    return Matrix((weights[placed], (rows[placed], columns[placed])), shape)


def places(values: ArrayLike, among: ArrayLike) -> Indices:
    """Return the place of each value among others, or -1. Arrow does this far more quickly than pandas.

    >>> places(["b", "z"], ["a", "b"]).tolist()
    [1, -1]
    """
    known = pa.array(among)
    found: Indices = pc.index_in(pa.array(values).cast(known.type), known).fill_null(-1).to_numpy()
    return found


def batches(rows: Indices) -> list[Indices]:
    return [rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)]


def best(left: Matrix, right: Matrix, most: int) -> Matrix:
    """Return the product of two matrices, with only the `most` greatest values of each row."""
    return sp_matmul_topn(left, right, most, sort=True)


def trimmed(matrix: Matrix, most: int) -> Matrix:
    """Keep only the `most` greatest values of each row."""
    is_long = np.diff(matrix.indptr) > most
    long = np.flatnonzero(is_long)  # The library spends as much on an empty row as on a full one.
    tops = best(matrix[long], sparse.identity(matrix.shape[1], np.float32, "csr"), most).tocoo()
    return keep_rows(matrix, ~is_long) + of_pairs(long[tops.row], tops.col, matrix.shape, tops.data)


def with_values(matrix: Matrix, values: ArrayLike) -> Matrix:
    """The result shares no places with `matrix`, since SciPy may sort them where they are."""
    return Matrix((np.asarray(values, np.float32), matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)


def binary(matrix: Matrix) -> Matrix:
    return with_values(matrix, np.ones(matrix.nnz))


def row_sums(matrix: Matrix) -> Floats:
    sums: Floats = matrix @ np.ones(matrix.shape[1], np.float32)
    return sums


def scale_rows(matrix: Matrix, factors: Floats) -> Matrix:
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def scale_columns(matrix: Matrix, factors: Floats) -> Matrix:
    return with_values(matrix, matrix.data * factors[matrix.indices])


def keep_rows(matrix: Matrix, kept: Mask) -> Matrix:
    """Empty the other rows."""
    matrix = scale_rows(matrix, kept.astype(np.float32))
    matrix.eliminate_zeros()
    return matrix


def has_values(matrix: Matrix) -> Mask:
    lengths: Indices = np.diff(matrix.indptr)
    return lengths > 0


def unit_rows(matrix: Matrix) -> Matrix:
    lengths = np.sqrt(row_sums(with_values(matrix, matrix.data**2)))
    return scale_rows(matrix, 1 / lengths.clip(min=1e-9))
