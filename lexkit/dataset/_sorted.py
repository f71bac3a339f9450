"""Looking words up in sorted columns. Dicts of whole tables would take longer to make than a short job."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Set
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_BLOCK = 64  # words, which become Python's strings together once one of them is asked for
_LAST_CHARACTER = chr(0x10FFFF)

Cells = list[tuple[Any, ...]]


class SortedWords(Set[str]):
    """A set of words. `array` has them in order, and `starts` the first row of each in the sorted column."""

    def __init__(self, column: pa.Array | pa.ChunkedArray) -> None:
        column = pa.chunked_array(column).combine_chunks()
        changes = np.asarray(pc.not_equal(column[1:], column[:-1]), bool)
        self.starts = np.flatnonzero(np.r_[True, changes, True][: len(column) + 1])
        self.array = column if changes.all() else column.take(self.starts[:-1])
        self._firsts: list[str] = self.array[_BLOCK::_BLOCK].to_pylist() if len(self) > _BLOCK else []
        self._blocks: list[tuple[str, ...]] = [()] * (len(self._firsts) + 1)

    def place(self, word: str) -> int | None:
        number = bisect_right(self._firsts, word)
        block = self._blocks[number] or self._block(number)
        rank = bisect_left(block, word)
        return number * _BLOCK + rank if rank < len(block) and block[rank] == word else None

    def starting(self, prefix: str) -> list[str]:
        """Return the words that start with a prefix."""
        start, end = self._rank(prefix), self._rank(prefix + _LAST_CHARACTER)
        return self.array[start:end].to_pylist() if end > start else []

    def issuperset(self, words: Iterable[str]) -> bool:
        return all(word in self for word in words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.place(word) is not None

    def __iter__(self) -> Iterator[str]:
        yield from self.array.to_pylist()

    def __len__(self) -> int:
        return len(self.array)

    def _rank(self, word: str) -> int:
        number = bisect_right(self._firsts, word)
        return number * _BLOCK + bisect_left(self._blocks[number] or self._block(number), word)

    def _block(self, number: int) -> tuple[str, ...]:
        self._blocks[number] = tuple(self.array.slice(number * _BLOCK, _BLOCK).to_pylist())
        return self._blocks[number]


class ByWord:
    """The rows of each word, in some columns. Those of the word at place `i` begin at `starts[i]`."""

    def __init__(self, words: SortedWords, starts: np.ndarray, rows: pa.Table) -> None:
        self.words, self._starts = words, starts
        self._columns = [column.combine_chunks() for column in rows.columns]

    @classmethod
    def by_id(cls, words: SortedWords, rows: pa.Table) -> Self:
        """`words` are all of the dataset's, and the rows are in the order of their `word_id`."""
        sizes = np.bincount(rows["word_id"].to_numpy(), minlength=len(words))
        return cls(words, np.r_[0, sizes.cumsum()], rows.drop_columns("word_id"))

    @classmethod
    def by_text(cls, table: pd.DataFrame | None, key: str, columns: list[str]) -> Self:
        """The rows may be in any order, and a table of None has none."""
        if table is None or table.empty:
            table = pd.DataFrame(columns=[key, *columns], dtype="str")
        rows = pa.table({name: pa.array(table[name]) for name in (key, *columns)})
        if pc.any(pc.less(rows[key][1:], rows[key][:-1])).as_py():
            rows = rows.sort_by(key)
        words = SortedWords(rows[key])
        return cls(words, words.starts, rows.select(columns))

    def __getitem__(self, word: str) -> Cells:
        place = self.words.place(word)
        return [] if place is None else self.at(place)

    def at(self, place: int) -> Cells:
        start = self._starts.item(place)
        if not (size := self._starts.item(place + 1) - start):
            return []
        return list(zip(*[column.slice(start, size).to_pylist() for column in self._columns], strict=True))
