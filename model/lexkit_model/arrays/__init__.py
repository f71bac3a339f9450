"""The arrays that a lookup reads. They need no torch, and are mapped from their files."""

from lexkit_model.arrays._batches import equal_length_batches
from lexkit_model.arrays._files import Tree, map_arrays, write_arrays
from lexkit_model.arrays._rows import Floats, Indices, Mask, Rows, spans, union
from lexkit_model.arrays._threads import one_blas_thread
from lexkit_model.arrays._vectors import Projection, Signs, Vectors, best, chunks, smallest, softmax, unit

__all__ = [
    "Floats",
    "Indices",
    "Mask",
    "Projection",
    "Rows",
    "Signs",
    "Tree",
    "Vectors",
    "best",
    "chunks",
    "equal_length_batches",
    "map_arrays",
    "one_blas_thread",
    "smallest",
    "softmax",
    "spans",
    "union",
    "unit",
    "write_arrays",
]
