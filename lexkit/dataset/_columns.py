"""Column operations for which pandas is too slow on a whole table of text."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def is_in(texts: pd.Series | Sequence[str], allowed: pd.Series | Collection[str]) -> Mask:
    return np.asarray(
        pc.is_in(pa.array(texts, pa.large_string()), pa.array(allowed, pa.large_string())), bool
    )


def repeats(table: pa.Table, key: Sequence[str]) -> Mask:
    """Mark the rows whose key an earlier row has. On nearly sorted text, sorting is faster than hashing."""
    repeated = np.zeros(len(table), bool)
    if key:
        order = pc.sort_indices(table, [(column, "ascending") for column in key]).to_numpy()
        earlier, later = order[:-1], order[1:]
        for column in key:
            a, b = table[column].take(earlier), table[column].take(later)
            same = np.asarray(pc.coalesce(pc.equal(a, b), pc.and_(a.is_null(), b.is_null())), bool)
            earlier, later = earlier[same], later[same]
        repeated[later] = True
    return repeated
