"""The arrays that a lookup reads. They need only numpy, and are mapped from their files."""

from lexkit_model.arrays._batches import equal_length_batches
from lexkit_model.arrays._files import Tree, map_arrays, write_arrays
from lexkit_model.arrays._rows import Floats, Indices, Mask, Rows, spans, union
from lexkit_model.arrays._vectors import Projection, Signs, Vectors, best, chunks, softmax, unit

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
    "softmax",
    "spans",
    "union",
    "unit",
    "write_arrays",
]
