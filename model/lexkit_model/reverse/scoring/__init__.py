"""The search that every model offers, and the figures of its ranks."""

from lexkit_model.reverse.scoring._metrics import (
    CUTOFFS,
    MISSING,
    Agreement,
    Ranks,
    accuracies,
    rank_among,
    ranks,
    share,
    summarize,
)
from lexkit_model.reverse.scoring._pairs import Pairs, query_pairs
from lexkit_model.reverse.scoring._search import WORST_RANK, Found, Model, Scope, Search, Trained, barred

__all__ = [
    "CUTOFFS",
    "MISSING",
    "WORST_RANK",
    "Agreement",
    "Found",
    "Model",
    "Pairs",
    "Ranks",
    "Scope",
    "Search",
    "Trained",
    "accuracies",
    "barred",
    "query_pairs",
    "rank_among",
    "ranks",
    "share",
    "summarize",
]
