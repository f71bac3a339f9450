"""The arrays that a lookup reads: ragged rows and quantised vectors.

They need no torch, and are mapped from their files.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

_CHUNK = 20_000  # rows that are in float32 at a time, and whose signs stay in the processor's cache
_SAMPLE = 50_000

CSR_PARTS = ("data", "indices", "indptr", "shape")

Tree = dict[str, Any]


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


def equal_length_batches(
    lengths: Indices, size: int, rng: np.random.Generator | None = None
) -> list[Indices]:
    """Group the indices of `lengths` into batches of at most `size`, at random if `rng` is given.

    The texts of a batch have one length, so they need no padding and no masks.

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
        # Bytes add up more quickly. Of 256 signs, only a vector's exact negative differs in too many.
        kind: type[np.integer[Any]] = np.uint8 if len(self.bits) <= 4 else np.uint16
        distances, wanted = np.empty(self.bits.shape[1], kind), _packed(vector[None] > 0).T
        for start in range(0, len(distances), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            np.bitwise_count(self.bits[:, chunk] ^ wanted).sum(0, kind, distances[chunk])
        return distances


def _packed(signs: NDArray[np.bool_]) -> NDArray[np.uint64]:
    packed = np.packbits(signs, 1)
    return np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64)


def write_arrays(folder: Path, parts: Any) -> None:
    """Write a mapping or a dataclass, whose members are arrays or more of the same."""
    if not isinstance(parts, Mapping):
        parts = {field.name: getattr(parts, field.name) for field in fields(parts)}
    folder.mkdir(exist_ok=True)
    for name, part in parts.items():
        if isinstance(part, np.ndarray):
            np.save(folder / f"{name}.npy", part, allow_pickle=False)
        else:
            write_arrays(folder / name, part)


def map_arrays(folder: Path) -> Tree:
    """Return what `write_arrays` wrote, as dictionaries. Only the pages that are used are ever read."""
    arrays: Tree = {file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in folder.glob("*.npy")}
    return arrays | {inner.name: map_arrays(inner) for inner in folder.iterdir() if inner.is_dir()}


def load_arrays(file: Path) -> dict[str, Any]:
    """Return what `tensors.save_arrays` wrote."""
    from safetensors.numpy import load_file
    from scipy import sparse

    arrays: dict[str, Any] = load_file(file)
    for name in [name.removesuffix("/shape") for name in arrays if name.endswith("/shape")]:
        *parts, shape = (arrays.pop(f"{name}/{part}") for part in CSR_PARTS)
        arrays[name] = sparse.csr_array(tuple(parts), tuple(shape))
    return arrays


def one_blas_thread() -> AbstractContextManager[object]:
    """One query's products are small. On a machine in use, threads would mostly wait for each other."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
