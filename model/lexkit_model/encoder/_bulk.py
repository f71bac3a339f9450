"""Encoding all the texts of a dataset: exactly, or by a sketch that takes a small part of the time."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional as F

from lexkit.progress import stage, track
from lexkit.store import cached
from lexkit.store._cache import is_cached
from lexkit.store._manifest import digest
from lexkit_model.arrays import Floats, Rows
from lexkit_model.encoder._encoder import MAX_TOKENS, Encoder
from lexkit_model.tensors import Sparse, device, first_goes_first, one_core_each

_CACHED = 5000  # texts in a file
_RIDGE = 0.1
_STEPS = 8
_CHUNK = 20_000


def encode_all(encoder: Encoder, texts: Sequence[str], what: str) -> Floats:
    """Return [texts, width] in float16. Each chunk is cached, so that a stopped call loses little."""
    vectors = np.empty((len(texts), encoder.width), np.float16)

    def compute(chunk: Sequence[str]) -> pd.DataFrame:
        rows = encoder(chunk).astype(np.float16)
        return pd.DataFrame({"vector": [row.tobytes() for row in rows]}, dtype=object)

    def fill(start: int) -> None:
        chunk = texts[start : start + _CACHED]
        rows = cached("encodings", _key(encoder, chunk), partial(compute, chunk))["vector"]
        vectors[start : start + _CACHED] = np.frombuffer(b"".join(rows), np.float16).reshape(len(chunk), -1)

    announced = stage(f"Encoding {len(texts):,} {what}") if uncached(encoder, texts) else nullcontext()
    with first_goes_first(), announced, one_core_each() as pool:
        jobs = [pool.submit(fill, start) for start in range(0, len(texts), _CACHED)]
        for job in track(jobs, "Encoding"):
            job.result()
    return vectors


def uncached(encoder: Encoder, texts: Sequence[str]) -> int:
    """Return how many of the texts `encode_all` has yet to encode."""
    chunks = (texts[start : start + _CACHED] for start in range(0, len(texts), _CACHED))
    return sum(len(chunk) for chunk in chunks if not is_cached("encodings", _key(encoder, chunk)))


def _key(encoder: Encoder, texts: Sequence[str]) -> str:
    return digest(encoder.graph.about, MAX_TOKENS, list(texts))


def sketch(
    encoder: Encoder, texts: Sequence[str], what: str, known: Sequence[str], vectors: Floats
) -> Floats:
    """Estimate vectors as sums of token vectors, which are learnt from the `vectors` of the `known` texts."""
    if not texts or not known:
        return encode_all(encoder, texts, what)
    with stage(f"Sketching {len(texts):,} {what}"):
        examples, bags = _bags(encoder, known), _bags(encoder, texts)
        used = np.unique(examples.indices)
        tokens = _regress(Sparse(examples[:, used]), torch.from_numpy(vectors).to(device(), torch.float32))
        parts = (Sparse(bags[start : start + _CHUNK][:, used]) for start in range(0, len(texts), _CHUNK))
        return torch.cat([F.normalize(part @ tokens).half().cpu() for part in parts]).numpy()


def _bags(encoder: Encoder, texts: Sequence[str]) -> sparse.csr_array:
    """Return texts by tokens, with rows of about unit length.

    Tokenising took most of a sketch's time, so what stands between spaces is tokenised once for all texts.
    """
    tokenizer, (frame,) = encoder.graph.tokenizer, encoder.tokens([""])
    split = pc.ascii_split_whitespace(pa.array(texts, pa.large_string()))
    pieces = split.flatten().dictionary_encode()
    distinct = pieces.dictionary.to_pylist()
    tokens_of = Rows.of(
        [
            encoding.ids
            for start in range(0, len(distinct), _CHUNK)
            for encoding in tokenizer.encode_batch_fast(
                distinct[start : start + _CHUNK], add_special_tokens=False
            )
        ]
    )
    places, tokens = tokens_of.take(pieces.indices.to_numpy())
    owners = pc.list_parent_indices(split).to_numpy()[places]
    counts = np.bincount(owners, minlength=len(texts))
    is_read = np.arange(len(owners)) - (counts.cumsum() - counts)[owners] < MAX_TOKENS - len(frame)
    rows = Rows.of_pairs(
        np.r_[np.repeat(np.arange(len(texts)), len(frame)), owners[is_read]],
        np.r_[np.tile(frame, len(texts)), tokens[is_read]],
        len(texts),
    )
    lengths = np.diff(rows.starts)
    parts = np.repeat(np.float32(lengths.clip(min=1) ** -0.5), lengths), rows.values, rows.starts
    return sparse.csr_array(parts, (len(texts), tokenizer.get_vocab_size()))


def _regress(bags: Sparse, targets: Tensor) -> Tensor:
    """Solve a ridge regression for each column of `targets`, by preconditioned conjugate gradients."""
    diagonal = torch.tensor(bags.matrix.power(2).sum(0)[:, None] + _RIDGE, device=device())
    residual = bags.transposed @ targets
    solution, direction = torch.zeros_like(residual), residual / diagonal
    size = (residual * direction).sum(0)
    for _ in range(_STEPS):
        image = bags.transposed @ (bags @ direction) + _RIDGE * direction
        step = (size / (direction * image).sum(0)).nan_to_num()
        solution, residual = solution + step * direction, residual - step * image
        size, before = (residual.square() / diagonal).sum(0), size
        direction = residual / diagonal + (size / before).nan_to_num() * direction
    return solution
