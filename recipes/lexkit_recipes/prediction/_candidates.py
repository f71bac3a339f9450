"""The labels that voters nominate for an item, each with the signals by which it is scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from lexkit_recipes.prediction._clues import Clues
from lexkit_recipes.prediction._matrices import (
    Floats,
    Indices,
    Mask,
    Matrix,
    best,
    of_pairs,
    scale_rows,
    trimmed,
)
from lexkit_recipes.prediction._voters import Voter

_CANDIDATES = 16  # for an item, shared among the levels of its table
_FEWEST_AT_LEVEL = 5
_COMPANIONS = 16  # the labels that most often go with a label, for which a leading candidate votes too
_PLAINLY = 0.75  # the chance that an item is of one group, and not of an equally large other
_FAINT = 1e-6  # the vote for the commonest labels, which fill the places that no voter claims


@dataclass(frozen=True)
class Candidates:
    labels: Indices  # [items, candidates]
    signals: Floats  # [items, candidates, signals]

    def right(self, truth: Matrix) -> Mask:
        """Mark the candidates that are among their item's labels."""
        marks: Mask = _gathered([truth], self.labels)[..., 0] > 0
        return marks

    def unlike(self, others: Self) -> Mask:
        """Mark the items that their signals tell plainly apart from other items."""
        profiles = np.vstack([own.signals.max(1) for own in (self, others)])
        is_ours = np.arange(len(profiles)) < len(self.labels)
        judge = LogisticRegression(C=0.1, class_weight="balanced", max_iter=300).fit(profiles, is_ours)
        marks: Mask = judge.predict_proba(profiles[is_ours])[:, 1] > _PLAINLY
        return marks


class Nominator:
    """Every item gets as many candidates, in the order of their `levels`."""

    def __init__(self, truth: Matrix, levels: Indices) -> None:
        size = len(levels)
        self._priors = np.bincount(truth.indices, minlength=size) / truth.shape[0]
        commonest_first = np.argsort(-self._priors, kind="stable")
        groups = [commonest_first[levels[commonest_first] == level] for level in np.unique(levels)]
        self._filters = [of_pairs(labels, labels, (size, size)) for labels in groups]
        fillers = [labels[: max(_CANDIDATES // len(groups), _FEWEST_AT_LEVEL)] for labels in groups]
        self._places, filling = list(map(len, fillers)), np.concatenate(fillers)
        self._fillers = of_pairs(np.zeros_like(filling), filling, (1, size), _FAINT)
        self.levels: Indices = levels[filling]
        together = (truth.T @ truth).tocsr()
        holders = together.diagonal()
        together.setdiag(0)
        self._companions = trimmed(scale_rows(together, 1 / (holders + 1)), _COMPANIONS)

    def __call__(self, items: Clues, voters: Sequence[Voter]) -> Candidates:
        votes = [vote(items) for vote in voters]
        strengths = np.stack([own.strength for own in votes], 1)  # [items, voters]
        total = self._total([own.shares for own in votes], strengths)
        chosen = [best(total, only, places) for only, places in zip(self._filters, self._places, strict=True)]
        labels = np.hstack([own.indices.reshape(len(items), -1) for own in chosen])
        leaders = sum(own.power(2) for own in chosen)
        shares = _gathered([*(own.shares for own in votes), total, leaders @ self._companions], labels)
        by_level = np.split(shares, np.cumsum(self._places)[:-1], 1)
        blocks = [
            np.sqrt(shares),
            np.hstack([own / (own.max(1, keepdims=True) + 1e-3) for own in by_level]),
            np.column_stack([np.log1p(strengths), *items.traits.values()])[:, None],
            self.levels[:, None] == np.unique(self.levels),
            np.log(self._priors[labels])[..., None] / 4,
        ]
        wide = [np.broadcast_to(block, (*labels.shape, block.shape[-1])) for block in blocks]
        return Candidates(labels, np.concatenate(wide, 2, dtype=np.float32))

    def _total(self, shares: list[Matrix], strengths: Floats) -> Matrix:
        """Return the mean of the voters' shares, in which a voter with little to go on counts for less."""
        weights = strengths.clip(max=1)
        weights /= weights.sum(1, keepdims=True) + 0.1
        items, voters = weights.shape
        rows = np.tile(np.arange(items), voters)
        mean = of_pairs(rows, np.arange(len(rows)), (items, len(rows)), weights.T.ravel())
        return mean @ sparse.vstack(shares, "csr") + self._fillers[np.zeros(items, int)]


def _gathered(matrices: list[Matrix], labels: Indices) -> Floats:
    """Return [items, candidates, matrices], with what each matrix has for each of an item's labels."""
    items, width = labels.shape
    slots = np.full(matrices[0].shape, width, np.uint8)  # A label that is no candidate goes to a spare slot.
    np.put_along_axis(slots, labels, np.arange(width), 1)
    values = np.zeros((items, width + 1, len(matrices)), np.float32)
    for place, entries in enumerate(matrix.tocoo(copy=False) for matrix in matrices):
        values[entries.row, slots[entries.row, entries.col], place] = entries.data
    return values[:, :width]
