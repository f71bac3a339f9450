"""Gloss matching: a rough pass over all glosses, and then an exact one over the few that matter."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lexkit_model.arrays import Floats, Indices, Mask, Signs, Tree, Vectors, best, smallest, spans, union
from lexkit_model.reverse.lexicon import Glosses

_ROUGH = 2500  # glosses that the signs choose
_BY_TERMS = 300
_SAME_TEXT = 0.999


@dataclass(frozen=True)
class GlossVectors:
    exact: Vectors
    signs: Signs

    @classmethod
    def of(cls, exact: Vectors) -> Self:
        return cls(exact, Signs.of(exact))

    @classmethod
    def stored(cls, arrays: Tree) -> Self:
        return cls(Vectors(**arrays["exact"]), Signs(**arrays["signs"]))


class Matcher:
    """It matches the glosses that are `readable`. The others change nothing."""

    def __init__(self, glosses: Glosses, vectors: GlossVectors, readable: Mask) -> None:
        self.glosses, self.vectors, self.readable = glosses, vectors.exact, readable
        self.rows: Indices = np.flatnonzero(readable)
        self.signs = vectors.signs.only(readable)


class Match:
    """A query beside the glosses. In learning, its copies and the `hidden` words' glosses are left out."""

    def __init__(self, matcher: Matcher, text: str, vector: Floats, hidden: Mask | None = None) -> None:
        self._matcher, self._vector, self._hidden = matcher, vector, hidden
        self._distances = matcher.signs.distances(vector)
        self.terms = matcher.glosses.index.overlap(text)

    def dense(self, rows: Indices) -> Floats:
        return self._matcher.vectors.dots(rows, self._vector)

    def __call__(self, rows: Indices) -> Floats:
        return self.dense(rows) + self.terms.cosines(rows) / 2

    def nearest(self, allowed: Mask | None = None, count: int = 0) -> tuple[Indices, Floats]:
        """Return the best glosses of the `allowed` words and their scores, the best first."""
        matcher, distances, rows = self._matcher, self._distances, self._matcher.rows
        sharing = np.flatnonzero((self.terms.shared > 0) & matcher.readable)
        if allowed is not None:
            kept = allowed[matcher.glosses.word_ids]
            distances, rows, sharing = distances[kept[rows]], rows[kept[rows]], sharing[kept[sharing]]
        by_terms = sharing[best(self.terms.cosines(sharing), _BY_TERMS)]
        rows = union(rows[smallest(distances, max(_ROUGH, 8 * count))], by_terms)
        rows = rows[self._visible(rows)]
        scores = self(rows)
        order = np.argsort(-scores, kind="stable")
        return rows[order], scores[order]

    def glosses_of(self, word_ids: Indices) -> tuple[Indices, Indices]:
        """Return the words' glosses, after the place in `word_ids` that each belongs to."""
        owners, rows = spans(self._matcher.glosses.starts, word_ids)
        kept = self._matcher.readable[rows] & self._visible(rows)
        return owners[kept], rows[kept]

    def _visible(self, rows: Indices) -> Mask:
        if self._hidden is None:
            return np.ones(len(rows), bool)
        return ~self._hidden[self._matcher.glosses.word_ids[rows]] & (self.terms.cosines(rows) < _SAME_TEXT)
