"""Sparse matrices of single precision, and the few things that are done to them."""

from copy import copy
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Matrix: TypeAlias = sparse.csr_matrix
Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

_BATCH = 4096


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
    return trimmed(left @ right, most)


def trimmed(matrix: Matrix, most: int) -> Matrix:
    """Keep only the `most` greatest values of each row. None may be negative, and the first of equals wins.

    >>> trimmed(Matrix([[1, 3, 1], [0, 0, 2]], dtype=np.float32), 2).toarray().tolist()
    [[1.0, 3.0, 0.0], [0.0, 0.0, 2.0]]
    """
    lengths = np.diff(matrix.indptr)
    if not len(long := np.flatnonzero(lengths > most)):
        return matrix
    kept = np.minimum(lengths, most)
    starts = np.concatenate([[0], np.cumsum(kept)])
    # A value's bits and then its column's make one integer, so that one partition selects both.
    keys = np.empty(matrix.nnz + 2 * lengths.max(), "<u8")
    halves = keys[: matrix.nnz].view("<u4")
    halves[1::2].view("<f4")[:] = matrix.data
    halves[0::2] = ~matrix.indices
    chosen = keys[np.arange(starts[-1]) + np.repeat(matrix.indptr[:-1] - starts[:-1], kept)]
    # Rows of like length are padded to a dense block, which NumPy partitions quickly.
    groups = np.log2(lengths[long]).astype(int)
    for rows in (long[groups == group] for group in np.unique(groups)):
        width = lengths[rows].max()
        block = sliding_window_view(keys, width)[matrix.indptr[rows]]
        block *= np.arange(width, dtype=lengths.dtype) < lengths[rows, None]
        block.partition(width - most, axis=1)
        # The order that a partition leaves differs between processors, and would change later sums.
        chosen[starts[rows, None] + np.arange(most)] = np.sort(block[:, -most:], axis=1)
    values, columns = chosen.view("<f4")[1::2], ~chosen.view("<i4")[0::2]
    return Matrix((values.copy(), columns, starts), matrix.shape)


def with_values(matrix: Matrix, values: ArrayLike) -> Matrix:
    """The result shares no places with `matrix`, since SciPy may sort them where they are."""
    result = copy(matrix)  # The constructor would check the places again, which takes longer than the rest.
    result.data = np.asarray(values, np.float32)
    result.indices, result.indptr = matrix.indices.copy(), matrix.indptr.copy()
    return result


def distinct_rows(matrix: Matrix) -> tuple[Matrix, Indices]:
    """Return each different row once, and the place of every row among those.

    >>> rows, places = distinct_rows(Matrix([[1, 2], [2, 1], [1, 2]], dtype=np.float32))
    >>> rows.toarray().tolist(), places.tolist()
    ([[1.0, 2.0], [2.0, 1.0]], [0, 1, 0])
    """
    entries = matrix.indices.astype(np.uint64) << 32 | matrix.data.view(np.uint32)
    sums = np.concatenate([np.zeros(1, np.uint64), pd.util.hash_array(entries).cumsum()])
    places = pd.factorize(np.diff(sums[matrix.indptr]))[0]
    return matrix[np.unique(places, return_index=True)[1]], places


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


def matrix_of(values: pd.Series, columns: pd.Series, rows: int) -> Matrix:
    """Return a one for each value of each row. A value that is not among the `columns` is skipped."""
    return binary(of_pairs(values.index, places(values, columns), (rows, len(columns))))


def recurring(values: pd.Series) -> pd.Series:
    """Return the values that occur at least twice, since no other can liken one row to another."""
    counts = values.value_counts(sort=False)
    return counts.index[counts > 1].to_series()
