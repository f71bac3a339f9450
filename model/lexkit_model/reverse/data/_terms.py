"""Lexical matching: texts as TF-IDF vectors of hashed terms."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

_MOST_BUCKETS = 1 << 21
_STEM = 6
_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_UNIT = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]+")

Terms = Callable[[str], list[str]]


def phrase_terms(text: str) -> list[str]:
    """Return the units and the pairs of units. A unit is a Chinese character, or the start of a word.

    >>> phrase_terms("Travelling fast"), phrase_terms("银河")
    (['travel', 'fast', 'travel fast'], ['银', '河', '银 河'])
    """
    units = [unit[:_STEM] for unit in _UNIT.findall(text.lower())]
    return [*units, *map(" ".join, pairwise(units))]


def spelling_terms(text: str) -> list[str]:
    """Return the runs of four letters, and the Chinese characters.

    >>> spelling_terms("road"), spelling_terms("银河")
    (['<roa', 'road', 'oad>'], ['<银>', '<河>'])
    """
    units = (f"<{unit}>" for unit in _UNIT.findall(text.lower()))
    return [unit[start : start + 4] for unit in units for start in range(max(1, len(unit) - 3))]


def spelling_vectors(words: Sequence[str]) -> NDArray[np.float32]:
    """Return [words, 256]: each spelling term has a random direction, and a word has the sum of its own."""
    present = _present(spelling_terms, words, _MOST_BUCKETS)
    terms, columns = np.unique(present.indices, return_inverse=True)
    rows = unit_rows(
        sparse.csr_array((present.data, columns, present.indptr)), np.ones(len(terms), np.float32)
    )
    return np.asarray(rows @ np.random.default_rng(0).standard_normal((len(terms), 256), np.float32) / 16)


@dataclass(frozen=True)
class TermIndex:
    terms: Terms
    idf: NDArray[np.float32]
    postings: sparse.csr_array  # [buckets, texts]

    @classmethod
    def of(cls, terms: Terms, texts: Sequence[str], counted: NDArray[np.bool_]) -> Self:
        """Index all `texts`. Only those that are `counted` decide how rare a term is."""
        present = _present(terms, texts, min(_MOST_BUCKETS, 1024 * max(1, int(counted.sum()))))
        frequency = np.bincount(present[counted].indices, minlength=present.shape[1])
        idf = np.log((2 + counted.sum()) / (1 + frequency)).astype(np.float32)
        return cls(terms, idf, unit_rows(present, idf).T.tocsr())

    def only(self, texts: np.ndarray) -> Self:
        return replace(self, postings=self.postings[:, texts])

    def similarities(self, queries: Sequence[str]) -> NDArray[np.float32]:
        """Return the cosines [queries, texts]."""
        rows = unit_rows(_present(self.terms, queries, len(self.idf)), self.idf)
        # A product of two sparse matrices is slower, since common terms make it nearly dense.
        spans = map(slice, rows.indptr, rows.indptr[1:])
        return np.stack([self.postings[rows.indices[span]].T @ rows.data[span] for span in spans])


def _present(terms: Terms, texts: Iterable[str], size: int) -> sparse.csr_array:
    buckets, ends = array("i"), array("i", [0])
    for text in texts:
        buckets.extend(sorted({crc32(term.encode()) % size for term in terms(text)}))
        ends.append(len(buckets))
    return sparse.csr_array((np.ones(len(buckets), np.float32), buckets, ends), (len(ends) - 1, size))


def unit_rows(matrix: sparse.csr_array, weights: NDArray[np.float32]) -> sparse.csr_array:
    """Give each entry its column's weight, and each row unit length."""
    rows, data = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr)), weights[matrix.indices]
    data /= np.sqrt(np.bincount(rows, data**2))[rows]
    return sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)
