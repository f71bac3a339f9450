"""Ranks, and the paper's summary of them."""

import math
from collections.abc import Callable

import numpy as np

from lexkit.progress import track
from lexkit.store import Json
from lexkit_model.arrays import Floats, Indices, Mask
from lexkit_model.reverse.lexicon import Lexicon
from lexkit_model.reverse.scoring._pairs import Pairs
from lexkit_model.reverse.scoring._search import WORST_RANK, Search

MISSING = -1
CUTOFFS = (1, 10, 100)
_BATCH = 64

Ranks = Indices
Agreement = Callable[[Indices, int], Mask]  # marks the word ids that fit a target


def ranks(search: Search, lexicon: Lexicon, pairs: Pairs, fits: Agreement | None = None) -> Ranks:
    """Return each target's rank from 0, or `MISSING` if it is no candidate.

    With `fits`, the first 1,000 answers are ranked again without those that do not fit, as in the paper.
    """
    targets, ranked = lexicon.ids_of(pairs.words), np.empty(len(pairs), np.int64)
    # Queries of about one length share a batch, and so the work of the network.
    order = np.argsort(list(map(len, pairs.texts)), kind="stable")
    for batch in track(np.split(order, range(_BATCH, len(pairs), _BATCH)), "Ranking"):
        shortlists = search([pairs.texts[row] for row in batch], count=WORST_RANK if fits else 0)
        for row, found in zip(batch, shortlists, strict=True):
            scores, ids, target = found.scores, found.word_ids, targets[row]
            ranked[row] = rank_among(scores, ids, target)
            if fits and ranked[row] < WORST_RANK:
                fitting = fits(ids, target)
                ranked[row] = rank_among(scores[fitting], ids[fitting], target)
    return np.where((targets >= 0) & search.words[targets], ranked, MISSING)


def rank_among(scores: Floats, word_ids: Indices, target: int) -> int:
    """A tie counts against the target, and so does NaN."""
    own = scores[word_ids == target]
    return min(len(scores) - 1 - int((scores < own[0]).sum()), WORST_RANK) if len(own) else WORST_RANK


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
