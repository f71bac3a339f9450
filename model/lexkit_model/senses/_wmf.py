"""Weighted matrix factorisation by alternating least squares: equation 1 of Guo and Diab (2012).

With the other side's vectors `P` fixed, a row `x` whose observed cells have the vectors `O` gets

    q = (G + (1 - w) O'O)^-1 O'x,  where G = w P'P + lambda I  and `w` is the weight of a missing word.

`G` is the same for all rows, and becomes `I` in another basis. There a row of n cells needs only an n by n
system, by Woodbury's identity, and most definitions have under ten words. Each step is exact.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional as F

from lexkit_model.senses._run import SenseSettings
from lexkit_model.tensors import one_core_each

_CELLS = 8192  # in a batch, so that their vectors stay in the processor's cache
_GROWTH = 1.15  # rows are padded to the next of these steps in length

Batch = tuple[Tensor, Tensor, Tensor]  # the rows, and the columns and values [rows, cells]


def factorize(matrix: sparse.csr_array, settings: SenseSettings) -> Iterator[tuple[Tensor, Tensor, float]]:
    """Yield the rows' vectors, the columns' vectors and the objective, after each iteration."""
    by_row, by_column = _batches(matrix), _batches(matrix.T.tocsr())
    squares = float(np.square(matrix.data, dtype=np.float64).sum())
    generator = torch.Generator().manual_seed(settings.seed)
    columns = 0.1 * torch.randn(matrix.shape[1], settings.dimensions, generator=generator)
    for _ in range(settings.iterations):
        rows, _ = _solve(by_row, matrix.shape[0], columns, settings)
        columns, explained = _solve(by_column, matrix.shape[1], rows, settings)
        yield (
            rows,
            columns,
            squares - explained + settings.regularization * float(rows.square().sum(1).double().sum()),
        )


def _batches(matrix: sparse.csr_array) -> list[Batch]:
    """Group rows of about one length. Padding points past the last column, and has the value 0."""
    lengths = np.diff(matrix.indptr)
    steps = np.where(lengths > 0, np.log(lengths.clip(min=1)) // np.log(_GROWTH), -1)
    columns = np.append(matrix.indices, matrix.shape[1]).astype(np.int32)
    values, batches = np.append(matrix.data, np.float32(0)), []
    for step in np.unique(steps[steps >= 0]):
        group = np.flatnonzero(steps == step)
        places = np.arange(lengths[group].max())
        for rows in np.array_split(group, min(len(group), 1 + len(group) * len(places) // _CELLS)):
            cells = np.where(places < lengths[rows, None], matrix.indptr[rows, None] + places, -1)
            batches.append((torch.tensor(rows), torch.tensor(columns[cells]), torch.tensor(values[cells])))
    return batches


def _solve(batches: list[Batch], count: int, fixed: Tensor, settings: SenseSettings) -> tuple[Tensor, float]:
    """Return the best vectors, and by how much they lower the objective beside zeros."""
    gram = sum((part.T @ part).double() for part in torch.split(fixed, 1 << 16))
    shared = settings.missing_weight * gram + settings.regularization * torch.eye(fixed.shape[1])
    basis = torch.linalg.cholesky(shared).inverse().T.float()
    whitened, solved = F.pad(fixed @ basis, (0, 0, 0, 1)), torch.zeros(count, fixed.shape[1])
    with one_core_each() as pool:
        gains = list(pool.map(partial(_solve_batch, whitened, solved, 1 - settings.missing_weight), batches))
    return solved @ basis.T, sum(gains)


def _solve_batch(whitened: Tensor, solved: Tensor, weight: float, batch: Batch) -> float:
    rows, columns, values = batch
    observed, wanted = (
        F.embedding(columns, whitened),
        values[:, None],
    )  # [rows, cells, width], [rows, 1, cells]
    short = observed.shape[1] < observed.shape[2]
    system = (observed @ observed.mT if short else observed.mT @ observed).mul_(weight)
    system.diagonal(dim1=1, dim2=2).add_(1)
    projected = wanted @ observed
    solution = torch.linalg.solve_ex(system, (wanted if short else projected).mT).result.mT
    vectors = solution @ observed if short else solution
    solved[rows] = vectors[:, 0]
    return float((vectors * projected).sum())
