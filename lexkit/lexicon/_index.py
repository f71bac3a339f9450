"""Finding a table's rows by a key, in microseconds."""

from bisect import bisect_left, bisect_right
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexkit.store import Json

# Hashing every key would take longer than reading the table. So a search goes through every so many keys,
# and then through those that lie between two of them.
_STRIDE = 8


class Index:
    """The rows of a table by the values of one column. Rows that share a key keep their order.

    >>> forms = pa.table({"form": ["saw", "mice", "saw"], "lemma": ["see", "mouse", "saw"]})
    >>> Index(forms, "form").rows("saw")
    [{'lemma': 'see'}, {'lemma': 'saw'}]
    """

    def __init__(self, table: pa.Table, key: str) -> None:
        if pc.any(pc.less(table[key][1:], table[key][:-1])).as_py():
            table = table.sort_by(key)
        self._columns = {name: _whole(table[name]) for name in table.column_names}
        self._keys = self._columns.pop(key)
        self._samples = self._keys.take(np.arange(0, len(table), _STRIDE)).to_pylist()

    def rows(self, key: str | int) -> list[Json]:
        """Return the rows that have a key, without the key's column."""
        start, count = self._span(key)
        if not count:
            return []
        columns = [column.slice(start, count).to_pylist() for column in self._columns.values()]
        return [dict(zip(self._columns, row, strict=True)) for row in zip(*columns, strict=True)]

    def values(self, key: str | int, column: str) -> list[Any]:
        """Return one column of the rows that have a key."""
        values: list[Any] = self._columns[column].slice(*self._span(key)).to_pylist()
        return values

    def _span(self, key: str | int) -> tuple[int, int]:
        start = max(bisect_left(self._samples, key) - 1, 0) * _STRIDE
        stop = bisect_right(self._samples, key) * _STRIDE
        keys = self._keys.slice(start, stop - start).to_pylist()
        first = bisect_left(keys, key)
        return start + first, bisect_right(keys, key) - first


def _whole(column: pa.ChunkedArray) -> pa.Array:
    """Arrow would copy even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
