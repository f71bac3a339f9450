"""Estimating an encoder's vectors as sums of token vectors, in a small part of the time."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional as F

from lexkit.progress import stage
from lexkit_model.encoder._encoder import Encoder
from lexkit_model.tensors import Sparse, device

_RIDGE = 0.1
_STEPS = 12
_CHUNK = 20_000


def sketch(
    encoder: Encoder, texts: Sequence[str], what: str, known: Sequence[str], vectors: Tensor
) -> Tensor:
    """Return what `encode_all` might for `texts`, having learnt from the `vectors` of the `known` texts."""
    if not texts or not known:
        return encoder.encode_all(texts, what)
    with stage(f"Sketching {len(texts):,} {what}"):
        examples, bags = _bags(encoder, known), _bags(encoder, texts)
        used = np.unique(examples.indices)
        tokens = _regress(Sparse(examples[:, used]), vectors.to(device(), torch.float32))
        parts = (Sparse(bags[start : start + _CHUNK][:, used]) for start in range(0, len(texts), _CHUNK))
        return torch.cat([F.normalize(part @ tokens).half().cpu() for part in parts])


def _bags(encoder: Encoder, texts: Sequence[str]) -> sparse.csr_array:
    """Return texts by tokens, with rows of about unit length."""
    blocks = []
    for start in range(0, len(texts), _CHUNK):
        tokens = encoder.tokens(texts[start : start + _CHUNK])
        lengths = np.array(list(map(len, tokens)))
        parts = (
            np.repeat(lengths**-0.5, lengths),
            np.fromiter(chain(*tokens), int),
            np.r_[0, lengths.cumsum()],
        )
        blocks.append(sparse.csr_array(parts, (len(tokens), encoder.model.tokenizer.get_vocab_size()), "f"))
    return sparse.vstack(blocks, "csr")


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
