"""The labels that voters nominate for an item, each with the signals by which it is scored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lexkit_recipes.prediction.clues import Clues
from lexkit_recipes.prediction.matrices import Floats, Indices, Matrix, best, of_pairs, scale_rows
from lexkit_recipes.prediction.voters import Voter

_CANDIDATES = 20  # for an item, shared among the levels of its table
_FAINT = 1e-6  # the vote for the commonest labels, which fill the places that no voter claims


@dataclass(frozen=True)
class Candidates:
    labels: Indices  # [items, candidates]
    signals: Floats  # [items, candidates, signals]


class Nominator:
    def __init__(self, truth: Matrix, levels: Indices) -> None:
        self._shares = np.bincount(truth.indices, minlength=len(levels)) / truth.shape[0]
        self._levels = [np.flatnonzero(levels == level) for level in np.unique(levels)]
        self._places = [min(len(labels), max(_CANDIDATES // len(self._levels), 6)) for labels in self._levels]
        size = len(levels)
        self._filters = [of_pairs(labels, labels, (size, size)) for labels in self._levels]
        commonest = np.concatenate([labels[np.argsort(-self._shares[labels], kind="stable")[:places]] for labels, places in zip(self._levels, self._places, strict=True)])
        self._fallback = of_pairs(np.zeros_like(commonest), commonest, (1, size), _FAINT)
        together = (truth.T @ truth).tocsr()
        holders = together.diagonal()
        together.setdiag(0)
        self._company = scale_rows(together, 1 / (holders + 1))

    def __call__(self, items: Clues, voters: Sequence[Voter]) -> Candidates:
        votes, count = [vote(items) for vote in voters], len(items)
        weighted = [scale_rows(own.shares, own.strength.clip(max=1)) for own in votes]
        stacked = sparse.hstack([*weighted, self._fallback[np.zeros(count, int)]], "csr")
        chosen = [
            best(stacked, sparse.vstack([only] * (len(votes) + 1), "csr"), places)
            for only, places in zip(self._filters, self._places, strict=True)
        ]
        labels = np.hstack([own.indices.reshape(count, -1) for own in chosen])
        total = np.hstack([own.data.reshape(count, -1) for own in chosen])
        total /= sum(own.strength.clip(max=1) for own in votes)[:, None] + 0.1
        rows = np.arange(count).repeat(labels.shape[1])
        shares = [np.asarray(own.shares[rows, labels.ravel()]).reshape(labels.shape) for own in votes]
        width = labels.shape[1]
        company = np.asarray(self._company[labels.repeat(width, 1).ravel(), np.tile(labels, width).ravel()]).reshape(count, width, width)
        leaders = total**2 / (total**2).sum(1, keepdims=True).clip(min=1e-20)
        absolute = np.stack([*shares, total, np.einsum("ia,iab->ib", leaders, company)], 2)  # [items, candidates, voters]
        parts = np.split(absolute, np.cumsum(self._places)[:-1], 1)
        relative = np.hstack([part / (part.max(1, keepdims=True) + 1e-3) for part in parts])
        of_item = np.stack([*(np.log1p(own.strength) for own in votes), *items.traits.values()], 1)
        of_level = np.eye(len(self._places)).repeat(self._places, 0)
        blocks = [np.sqrt(absolute), relative, of_item[:, None], of_level, np.log(self._shares[labels])[..., None] / 4]
        wide = [np.broadcast_to(block, (*labels.shape, block.shape[-1])) for block in blocks]
        return Candidates(labels, np.concatenate(wide, 2, dtype=np.float32))
