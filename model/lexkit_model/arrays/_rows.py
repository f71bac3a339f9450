"""Rows of different lengths."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Rows:
    """Row `i` is `values[starts[i] : starts[i + 1]]`.

    >>> rows = Rows.of([[7, 8], [], [9]])
    >>> [part.tolist() for part in rows.take(np.array([2, 1, 0]))]
    [[0, 2, 2], [9, 7, 8]]
    """

    starts: Indices
    values: Indices

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Self:
        return cls(_starts(map(len, rows)), np.fromiter(chain.from_iterable(rows), np.int32))

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> Self:
        encoded = [text.encode() for text in texts]
        return cls(_starts(map(len, encoded)), np.frombuffer(b"".join(encoded), np.uint8))

    @classmethod
    def of_pairs(cls, rows: Indices, values: Indices, count: int) -> Self:
        """Put each value into its row, of `count` rows. They keep their order there."""
        order = np.argsort(rows, kind="stable")
        return cls(_starts(np.bincount(rows, minlength=count).tolist()), values[order].astype(np.int32))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Indices:
        return self.values[self.starts[row] : self.starts[row + 1]]

    def text(self, row: int) -> str:
        return self[row].tobytes().decode()

    def lengths(self, rows: Indices) -> Indices:
        return self.starts[rows + 1] - self.starts[rows]

    def take(self, rows: Indices) -> tuple[Indices, Indices]:
        """Return the values of some rows, after the place in `rows` that each belongs to."""
        owners, places = spans(self.starts, rows)
        return owners, self.values[places]


def spans(starts: Indices, rows: Indices) -> tuple[Indices, Indices]:
    """Return the places from each row's start to the next one's, after the place in `rows` of each."""
    first = starts[rows]
    lengths = starts[rows + 1] - first
    owners = np.repeat(np.arange(len(rows)), lengths)
    return owners, (first - lengths.cumsum() + lengths)[owners] + np.arange(len(owners))


def union(*groups: Indices) -> Indices:
    """Return the distinct numbers of some groups, sorted. On so few it is quicker than `np.unique`."""
    joined = np.sort(np.concatenate(groups))
    return joined[np.diff(joined, prepend=-1) > 0]


def _starts(lengths: Iterable[int]) -> Indices:
    starts = np.fromiter(chain([0], lengths), np.int64).cumsum()
    return starts.astype(np.int32) if starts[-1] < 2**31 else starts
