"""Sparse matrices of single precision, and the few things that are done to them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count, repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

Matrix: TypeAlias = sparse.csr_matrix  # and not an array, which sparse_dot_topn does not take
Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def of_pairs(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike = 1) -> Matrix:
    """Return a matrix with a value at each row and column. Repeats add up, and a place of -1 is skipped."""
    rows, columns = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    placed = (rows >= 0) & (columns >= 0)
    weights = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    return Matrix((weights[placed], (rows[placed], columns[placed])), shape)


def numbered(rows: Iterable[Iterable[str]]) -> dict[str, int]:
    """Give each distinct string a column."""
    return dict(zip(dict.fromkeys(chain.from_iterable(rows)), count()))


def counts(rows: Sequence[Sequence[str]], columns: Mapping[str, int]) -> Matrix:
    """Count each row's strings. Those that have no column are skipped.

    >>> counts([["a", "b", "a"], ["c"]], {"a": 0, "b": 1}).toarray().tolist()
    [[2.0, 1.0], [0.0, 0.0]]
    """
    places = np.fromiter(map(columns.get, chain.from_iterable(rows), repeat(-1)), np.int32)
    owners = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), int))
    return of_pairs(owners, places, (len(rows), len(columns)))


def best(left: Matrix, right: Matrix, most: int) -> Matrix:
    """Return the product of two matrices, with only the `most` greatest values of each row."""
    return sp_matmul_topn(left, right, most, sort=True)


def with_values(matrix: Matrix, values: ArrayLike) -> Matrix:
    return Matrix((np.asarray(values, np.float32), matrix.indices.copy(), matrix.indptr), matrix.shape)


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
    matrix = scale_rows(matrix, kept.astype(np.float32)).copy()
    matrix.eliminate_zeros()
    return matrix


def has_values(matrix: Matrix) -> Mask:
    return np.diff(matrix.indptr) > 0


def unit_rows(matrix: Matrix) -> Matrix:
    lengths = np.sqrt(row_sums(with_values(matrix, matrix.data**2)))
    return scale_rows(matrix, 1 / lengths.clip(min=1e-9))
