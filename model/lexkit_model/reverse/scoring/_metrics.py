"""Ranks, and the paper's summary of them."""

import math
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lexkit.store import Json
from lexkit_model.reverse.data import Lexicon, Pairs
from lexkit_model.reverse.scoring._search import WORST_RANK, Search

MISSING = -1
CUTOFFS = (1, 10, 100)
_BATCH = 64

Ranks = NDArray[np.int64]
Agreement = Callable[[Tensor, Tensor], Tensor]  # marks the word ids [queries, any] that fit the targets


def ranks(search: Search, lexicon: Lexicon, pairs: Pairs, fits: Agreement | None = None) -> Ranks:
    """Return each target's rank from 0, or `MISSING` if it is no candidate.

    With `fits`, the first 1,000 answers are ranked again without those that do not fit, as in the paper.
    """
    targets = lexicon.ids_of(pairs.words)
    ranked = np.empty(len(pairs), np.int64)
    # Queries of about one length share a batch, and so the work of the network.
    order = np.argsort(list(map(len, pairs.texts)), kind="stable")
    for batch in np.split(order, range(_BATCH, len(pairs), _BATCH)):
        found = search([pairs.texts[index] for index in batch])
        ranked[batch] = rank_among(found.scores, found.word_ids, targets[batch])
        if fits:
            scores = found.scores.masked_fill(~fits(found.word_ids, targets[batch]), -torch.inf)
            sifted = rank_among(scores, found.word_ids, targets[batch])
            ranked[batch] = np.where(ranked[batch] < WORST_RANK, sifted, WORST_RANK)
    return np.where(search.candidates.position[targets].numpy() < 0, MISSING, ranked)


def rank_among(scores: Tensor, word_ids: Tensor, targets: Tensor) -> Ranks:
    """Rank each row's target. A tie counts against it, and so does NaN."""
    own = scores.masked_fill(word_ids != targets[:, None], -torch.inf).amax(1, keepdim=True)
    ahead = scores.shape[1] - 1 - (scores < own).sum(1)
    return torch.where(own[:, 0] > -torch.inf, ahead.clamp(max=WORST_RANK), WORST_RANK).numpy()


def summarize(found: Ranks) -> Json:
    """
    >>> summary = summarize(np.array([0, 9, 10, MISSING]))
    >>> summary["missing"], summary["median_rank"], summary["acc10"]
    (1, 9.5, 0.5)
    """
    counted = np.where(found == MISSING, WORST_RANK, found)
    return {
        "n": len(found),
        "missing": int((found == MISSING).sum()),
        "median_rank": float(np.median(counted)),
        **{f"acc{cutoff}": float((counted < cutoff).mean()) for cutoff in CUTOFFS},
        "rank_std": float(counted.std()),
        "intervals": {
            f"acc{cutoff}": _wilson(int((counted < cutoff).sum()), len(found)) for cutoff in CUTOFFS
        },
    }


def _wilson(hits: int, trials: int) -> list[float]:
    """Return Wilson's 95% interval of a share.

    >>> [round(end, 4) for end in _wilson(81, 263)]
    [0.2553, 0.3662]
    """
    z = 1.96
    centre, half = hits + z**2 / 2, z * math.sqrt(hits * (trials - hits) / trials + z**2 / 4)
    return [max(0.0, (centre - half) / (trials + z**2)), min(1.0, (centre + half) / (trials + z**2))]


def accuracies(summary: Json) -> str:
    """
    >>> accuracies({"acc1": 0.2, "acc10": 0.444, "acc100": 1})
    '.20/.44/1.00'
    """
    return "/".join(share(summary[f"acc{cutoff}"]) for cutoff in CUTOFFS)


def share(value: float) -> str:
    return f"{value:.2f}".removeprefix("0")
