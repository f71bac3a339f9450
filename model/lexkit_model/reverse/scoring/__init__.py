"""From a prediction to ranked words, and from ranks to figures."""

from lexkit_model.reverse.scoring._candidates import Candidates, Prediction, WordSet
from lexkit_model.reverse.scoring._labels import LabelPredictor, LabelSets, Wanted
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
from lexkit_model.reverse.scoring._search import (
    WORST_RANK,
    Found,
    Model,
    Scope,
    Search,
    barred,
    best,
    channel_parts,
)

__all__ = [
    "CUTOFFS",
    "MISSING",
    "WORST_RANK",
    "Agreement",
    "Candidates",
    "Found",
    "LabelPredictor",
    "LabelSets",
    "Model",
    "Prediction",
    "Ranks",
    "Scope",
    "Search",
    "Wanted",
    "WordSet",
    "accuracies",
    "barred",
    "best",
    "channel_parts",
    "rank_among",
    "ranks",
    "share",
    "summarize",
]
