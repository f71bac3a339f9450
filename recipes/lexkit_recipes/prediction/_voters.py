"""Voters: each reads some clues of an item, and says which labels the items with such clues have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from lexkit_recipes.prediction._clues import DEFINITIONS, LABELS, SENSES, SPELLING, TRANSLATIONS, Clue, Clues
from lexkit_recipes.prediction._matrices import (
    Floats,
    Mask,
    Matrix,
    best,
    keep_rows,
    row_sums,
    scale_columns,
    scale_rows,
    trimmed,
    unit_rows,
    with_values,
)

_NEIGHBOURS = 30
_SEARCHED = 14  # the weightiest features of an item
_POSTINGS = 150  # for a feature, only the items in which it weighs most are searched
_SHARPNESS = 3  # the power of a neighbour's cosine that is its weight
_VOTES = 32  # the most labels that one voter names
_SMOOTHING = 1.5  # as if so many more holders of a feature had no label, so that a rare one counts for less
_NAME_WEIGHT = 0.1  # of a word in a label's name, where a feature that foretells one label has nearly 1

_WORD = Clue(SPELLING, "word")
_SYNSET = Clue(SENSES, "synset")
_SPELT = [Clue(SPELLING, name) for name in ("starts", "ends", "morphemes")]
_WORDED = [Clue(DEFINITIONS, name) for name in ("terms", "edges")]
_TRANSLATED = [Clue(TRANSLATIONS, name) for name in ("terms", "phrases")]
_PLACED = [Clue(SENSES, name) for name in ("parents", "lineage", "related", "lexname")]
_NAMING = [
    Clue(SPELLING, "parts"),
    Clue(DEFINITIONS, "mentions"),
    Clue(SENSES, "synonyms"),
    Clue(SENSES, "parents' words"),
]
# An item's clue, and the clue of a labelled item that it has to meet.
_LINKS = [
    *((Clue(SPELLING, name), _WORD) for name in ("word", "first part", "last part", "parts")),
    *((_WORD, Clue(SPELLING, name)) for name in ("first part", "last part")),
    *((Clue(DEFINITIONS, name), _WORD) for name in ("mentions", "heads")),
    (_WORD, Clue(DEFINITIONS, "mentions")),
    *((Clue(SENSES, name), _SYNSET) for name in ("parents", "children", "lineage", "related")),
    (Clue(SENSES, "parents' words"), _WORD),
    (Clue(DEFINITIONS, "opening"),) * 2,
]


@dataclass(frozen=True)
class Votes:
    shares: Matrix  # items by labels
    strength: Floats  # how much each item's shares rest on


Voter = Callable[[Clues], Votes]


class Electorate:
    """Makes the voters that learn from labelled items, or from only some of them."""

    def __init__(self, teachers: Clues, truth: Matrix, names: Matrix) -> None:
        self._truth, clues = truth, teachers.matrices
        labelled = [clue for clue in clues if clue.name == LABELS]
        shared = [*_SPELT, *_WORDED, *_TRANSLATED, *_PLACED, *labelled]
        links = [*_LINKS, *((clue, clue) for clue in shared)]
        self._links = [(asked, offered) for asked, offered in links if {asked, offered} <= clues.keys()]
        self._holders = {offered: clues[offered].T.tocsr() for _, offered in self._links}
        groups = [_SPELT, _WORDED, _TRANSLATED, labelled, shared]
        present = dict.fromkeys(tuple(clue for clue in group if clue in clues) for group in groups)
        self._spaces = [_Space(teachers, group) for group in present if group]
        self._namers = [
            partial(_by_profile, clue, names, np.full(names.shape[0], _NAME_WEIGHT, np.float32))
            for clue in _NAMING
            if clue in clues
        ]

    def voters(self, heard: Mask) -> list[Voter]:
        """Return the voters that know the labels of only the `heard` items."""
        truth = keep_rows(self._truth, heard)
        profiles = {clue: _profiles(holders, truth, heard) for clue, holders in self._holders.items()}
        return [
            *(partial(_by_profile, asked, *profiles[offered]) for asked, offered in self._links),
            *(space.voter(truth, heard) for space in self._spaces),
            *self._namers,
        ]


class _Space:
    """Some clues side by side as TF-IDF, in which each source weighs alike."""

    def __init__(self, teachers: Clues, clues: Sequence[Clue]) -> None:
        self._clues, self._idf = clues, {}
        for clue in clues:
            rows = teachers.matrices[clue]
            holders = np.bincount(rows.indices, minlength=rows.shape[1])
            self._idf[clue] = np.log((1 + len(teachers)) / (0.5 + holders), dtype=np.float32)
        holders = self._vectors(teachers).T.tocsr()
        self._postings = trimmed(holders, _POSTINGS)

    def voter(self, truth: Matrix, heard: Mask) -> Voter:
        postings = scale_columns(self._postings, heard.astype(np.float32))

        def vote(items: Clues) -> Votes:
            cosines = best(trimmed(self._vectors(items), _SEARCHED), postings, _NEIGHBOURS)
            weights = with_values(cosines, cosines.data**_SHARPNESS)
            total = row_sums(weights)
            shares = best(scale_rows(weights, 1 / total.clip(min=1e-9)), truth, _VOTES)
            return Votes(shares, total ** (1 / _SHARPNESS))

        return vote

    def _vectors(self, items: Clues) -> Matrix:
        by_source: dict[str, list[Matrix]] = {}
        for clue in self._clues:
            by_source.setdefault(clue.source, []).append(scale_columns(items.matrices[clue], self._idf[clue]))
        parts = [unit_rows(sparse.hstack(own, "csr")) for own in by_source.values()]
        return unit_rows(sparse.hstack(parts, "csr"))


def _profiles(holders: Matrix, truth: Matrix, heard: Mask) -> tuple[Matrix, Floats]:
    """Return the share of each feature's holders that have each label, and how telling the feature is."""
    support = holders @ heard.astype(np.float32)
    shares = scale_rows(trimmed(holders @ truth, _VOTES), 1 / (support + _SMOOTHING))
    purity = row_sums(with_values(shares, shares.data**2)) / row_sums(shares).clip(min=1e-9)
    return shares, purity**2


def _by_profile(clue: Clue, shares: Matrix, weights: Floats, items: Clues) -> Votes:
    asked = scale_columns(items.matrices[clue], weights)
    total = row_sums(asked)
    return Votes(best(scale_rows(asked, 1 / total.clip(min=1e-9)), shares, _VOTES), np.sqrt(total))
