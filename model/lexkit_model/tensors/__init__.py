"""Where tensors live, and how they are batched, multiplied and stored."""

from lexkit_model.tensors._arrays import load_arrays, save_arrays, save_weights
from lexkit_model.tensors._batches import Indices, equal_length_batches
from lexkit_model.tensors._device import device, fast_dtype, one_core_each
from lexkit_model.tensors._products import (
    Sparse,
    linear,
    max_over_tokens,
    pooled_linear,
    row_dots,
    sparse_row_dots,
)

__all__ = [
    "Indices",
    "Sparse",
    "device",
    "equal_length_batches",
    "fast_dtype",
    "linear",
    "load_arrays",
    "max_over_tokens",
    "one_core_each",
    "pooled_linear",
    "row_dots",
    "save_arrays",
    "save_weights",
    "sparse_row_dots",
]
