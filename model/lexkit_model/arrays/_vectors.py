"""Many vectors in little room."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lexkit_model.arrays._rows import Floats, Indices, Mask

_CHUNK = 20_000  # rows that are in float32 at a time, and whose signs stay in the processor's cache
_SAMPLE = 50_000


def unit(rows: Floats) -> Floats:
    """Scale each row to the length 1, in float32. A row of zeros stays."""
    rows = rows.astype(np.float32)
    rows /= np.sqrt(np.vecdot(rows, rows))[..., None].clip(min=1e-12)
    return rows


def best(scores: Floats, count: int) -> Indices:
    """Return the places of the highest scores, in no order."""
    return np.arange(len(scores)) if count >= len(scores) else np.argpartition(-scores, count)[:count]


def smallest(distances: Indices, count: int) -> Indices:
    """Return the places of about `count` of the smallest. A sample gives the limit without a sort."""
    step = 1 + len(distances) // (20 * count)
    limit = np.searchsorted(np.bincount(distances[::step]).cumsum(), count / step)
    return np.flatnonzero(distances <= int(limit))


def chunks(rows: NDArray[Any]) -> list[NDArray[Any]]:
    return np.split(rows, range(_CHUNK, len(rows), _CHUNK))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(initial=-np.inf))
    return np.asarray(powers / powers.sum())


@dataclass(frozen=True)
class Projection:
    """It centres vectors, and keeps their main directions."""

    mean: Floats
    basis: Floats  # [width, kept]

    @classmethod
    def of(cls, vectors: Floats, typical_rows: Indices, kept: int) -> Self:
        sample = vectors[typical_rows[:: 1 + len(typical_rows) // _SAMPLE]].astype(np.float32)
        # Without the 1, a dataset with a single row would lose it.
        mean = sample.sum(0) / (len(sample) + 1)
        sample -= mean
        main = np.linalg.eigh(sample.T @ sample).eigenvectors[:, -kept:]
        # A random turn spreads the variance evenly, so that each byte and each sign says as much.
        turn = np.linalg.qr(np.random.default_rng(0).standard_normal((main.shape[1],) * 2)).Q
        return cls(mean, (main @ turn).astype(np.float32))

    def __call__(self, vectors: Floats) -> Floats:
        return unit((vectors - self.mean) @ self.basis)


@dataclass(frozen=True)
class Vectors:
    """Each row is a byte for each dimension, and one scale."""

    codes: NDArray[np.int8]
    scales: Floats

    @classmethod
    def of(cls, parts: Iterable[Floats]) -> Self:
        """The rows come in parts, so that not all are in float32 at once."""
        codes, scales = [], []
        for part in parts:
            rows = part.astype(np.float32)
            scales.append(np.abs(rows).max(1).clip(min=1e-12) / 127)
            codes.append(np.rint(rows / scales[-1][:, None]).astype(np.int8))
        return cls(np.concatenate(codes), np.concatenate(scales))

    def __getitem__(self, rows: Indices) -> Floats:
        vectors = self.codes.take(rows, 0).astype(np.float32)
        vectors *= self.scales[rows, None]
        return vectors

    def dots(self, rows: Indices, vector: Floats) -> Floats:
        return np.asarray(np.einsum("ij,j->i", self.codes.take(rows, 0), vector) * self.scales[rows])


@dataclass(frozen=True)
class Signs:
    """The signs of vectors, as bits. Two vectors differ in the fewer of them, the nearer they are."""

    bits: NDArray[np.uint64]  # [width / 64, vectors]

    @classmethod
    def of(cls, vectors: Vectors, rows: Indices | slice = slice(None)) -> Self:
        return cls(np.ascontiguousarray(_packed(vectors.codes[rows] > 0).T))

    def only(self, kept: Mask) -> "Signs":
        return self if kept.all() else Signs(self.bits.compress(kept, 1))

    def distances(self, vector: Floats) -> Indices:
        distances, wanted = np.empty(self.bits.shape[1], np.uint16), _packed(vector[None] > 0).T
        for start in range(0, len(distances), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            np.bitwise_count(self.bits[:, chunk] ^ wanted).sum(0, np.uint16, distances[chunk])
        return distances


def _packed(signs: NDArray[np.bool_]) -> NDArray[np.uint64]:
    packed = np.packbits(signs, 1)
    return np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64)
