"""The labels that scorers propose for an item, each with the signals that decide its confidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from lexkit.text._tfidf import document_frequency, idf
from lexkit_recipes.prediction._features import (
    DEFINITIONS,
    LABELS,
    MENTIONS,
    SENSES,
    SPELLING,
    TRANSLATIONS,
    Feature,
    Features,
)
from lexkit_recipes.prediction._matrices import (
    Floats,
    Indices,
    Mask,
    Matrix,
    best,
    distinct_rows,
    keep_rows,
    of_pairs,
    row_sums,
    scale_columns,
    scale_rows,
    trimmed,
    unit_rows,
    with_values,
)

_NEIGHBOURS = 30
_SEARCHED = 14  # the weightiest values of an item
_POSTINGS = 150  # for a value, only the items in which it weighs most are searched
_SHARPNESS = 3  # the power of a neighbour's cosine that is its weight
_MOST_LABELS = 32  # the most labels that one scorer names
_SMOOTHING = 1.5  # as if so many more holders of a value had no label, so that a rare one counts for less
_NAME_WEIGHT = 0.1  # of a word in a label's name, where a value that foretells one label has nearly 1

_WORD = Feature(SPELLING, "word")
_SYNSET = Feature(SENSES, "synset")
_SPELT = [Feature(SPELLING, name) for name in ("starts", "ends", "morphemes")]
_DEFINED = [Feature(DEFINITIONS, name) for name in ("terms", "edges")]
_TRANSLATED = [Feature(TRANSLATIONS, name) for name in ("terms", "phrases")]
_PLACED = [Feature(SENSES, name) for name in ("parents", "lineage", "related", "lexname")]
_NAMING = [
    Feature(SPELLING, "parts"),
    MENTIONS,
    Feature(SENSES, "synonyms"),
    Feature(SENSES, "parents' words"),
]
# An item's feature, and the feature of a labelled item that it has to meet.
_LINKS = [
    *((Feature(SPELLING, name), _WORD) for name in ("word", "first part", "last part", "parts")),
    *((_WORD, Feature(SPELLING, name)) for name in ("first part", "last part")),
    *((Feature(DEFINITIONS, name), _WORD) for name in ("mentions", "heads")),
    (_WORD, MENTIONS),
    *((Feature(SENSES, name), _SYNSET) for name in ("parents", "children", "lineage", "related")),
    (Feature(SENSES, "parents' words"), _WORD),
    (Feature(DEFINITIONS, "opening"),) * 2,
]

_CANDIDATES = 16  # for an item, shared among the levels of its table
_FEWEST_AT_LEVEL = 5
_COMPANIONS = 16  # the labels that most often go with a label, which a leading candidate supports too
_PLAINLY = 0.75  # the chance that an item is of one group, and not of an equally large other
_FAINT = 1e-6  # the score of the commonest labels, which fill the places that no scorer claims


@dataclass(frozen=True)
class Scores:
    shares: Matrix  # items by labels
    strength: Floats  # how much each item's shares rest on


# Reads some features of items, and says which labels the items with such features have.
Scorer = Callable[[Features], Scores]


class NeighbourIndex:
    """Makes the scorers that learn from labelled items, or from only some of them."""

    def __init__(self, training_items: Features, truth: Matrix, names: Matrix) -> None:
        self._truth, features = truth, training_items.matrices
        labelled = [feature for feature in features if feature.name == LABELS]
        shared = [*_SPELT, *_DEFINED, *_TRANSLATED, *_PLACED, *labelled]
        links = [*_LINKS, *((feature, feature) for feature in shared)]
        self._links = [(asked, offered) for asked, offered in links if {asked, offered} <= features.keys()]
        self._holders = {offered: features[offered].T.tocsr() for _, offered in self._links}
        groups = [_SPELT, _DEFINED, _TRANSLATED, labelled, shared]
        present = dict.fromkeys(
            tuple(feature for feature in group if feature in features) for group in groups
        )
        self._spaces = [_Space(training_items, group) for group in present if group]
        self._by_name = [
            partial(_by_profile, feature, names, np.full(names.shape[0], _NAME_WEIGHT, np.float32))
            for feature in _NAMING
            if feature in features
        ]

    def scorers(self, visible: Mask) -> list[Scorer]:
        """Return the scorers that know the labels of only the `visible` items."""
        truth = keep_rows(self._truth, visible)
        profiles = {feature: _profiles(holders, truth, visible) for feature, holders in self._holders.items()}
        return [
            *(partial(_by_profile, asked, *profiles[offered]) for asked, offered in self._links),
            *(space.scorer(truth, visible) for space in self._spaces),
            *self._by_name,
        ]


class _Space:
    """Some features side by side as TF-IDF, in which each source weighs alike."""

    def __init__(self, training_items: Features, features: Sequence[Feature]) -> None:
        self._features, self._idf = features, {}
        for feature in features:
            frequency = document_frequency(training_items.matrices[feature])
            self._idf[feature] = idf(frequency, len(training_items), smoothing=(1, 0.5), dtype=np.float32)
        holders = self._vectors(training_items).T.tocsr()
        self._postings = trimmed(holders, _POSTINGS)

    def scorer(self, truth: Matrix, visible: Mask) -> Scorer:
        postings = scale_columns(self._postings, visible.astype(np.float32))

        def score(items: Features) -> Scores:
            # Items with the same labels in other tables, or with one gloss, need only one search.
            queries, places = distinct_rows(trimmed(self._vectors(items), _SEARCHED))
            cosines = best(queries, postings, _NEIGHBOURS)
            weights = with_values(cosines, cosines.data**_SHARPNESS)
            total = row_sums(weights)
            shares = best(scale_rows(weights, 1 / total.clip(min=1e-9)), truth, _MOST_LABELS)
            return Scores(shares[places], total[places] ** (1 / _SHARPNESS))

        return score

    def _vectors(self, items: Features) -> Matrix:
        by_source: dict[str, list[Matrix]] = {}
        for feature in self._features:
            by_source.setdefault(feature.source, []).append(
                scale_columns(items.matrices[feature], self._idf[feature])
            )
        parts = [unit_rows(sparse.hstack(own, "csr")) for own in by_source.values()]
        return unit_rows(sparse.hstack(parts, "csr"))


def _profiles(holders: Matrix, truth: Matrix, visible: Mask) -> tuple[Matrix, Floats]:
    """Return the share of each value's holders that have each label, and how telling the value is."""
    support = holders @ visible.astype(np.float32)
    shares = scale_rows(trimmed(holders @ truth, _MOST_LABELS), 1 / (support + _SMOOTHING))
    purity = row_sums(with_values(shares, shares.data**2)) / row_sums(shares).clip(min=1e-9)
    return shares, purity**2


def _by_profile(feature: Feature, shares: Matrix, weights: Floats, items: Features) -> Scores:
    asked = scale_columns(items.matrices[feature], weights)
    total = row_sums(asked)
    return Scores(best(scale_rows(asked, 1 / total.clip(min=1e-9)), shares, _MOST_LABELS), np.sqrt(total))


@dataclass(frozen=True)
class LabelCandidates:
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


class CandidateGenerator:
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

    def __call__(self, items: Features, scorers: Sequence[Scorer]) -> LabelCandidates:
        scores = [scorer(items) for scorer in scorers]
        strengths = np.stack([own.strength for own in scores], 1)  # [items, scorers]
        total = self._total([own.shares for own in scores], strengths)
        chosen = [best(total, only, places) for only, places in zip(self._filters, self._places, strict=True)]
        labels = np.hstack([own.indices.reshape(len(items), -1) for own in chosen])
        leaders = sum(own.power(2) for own in chosen)
        shares = _gathered([*(own.shares for own in scores), total, leaders @ self._companions], labels)
        by_level = np.split(shares, np.cumsum(self._places)[:-1], 1)
        blocks = [
            np.sqrt(shares),
            np.hstack([own / (own.max(1, keepdims=True) + 1e-3) for own in by_level]),
            np.column_stack([np.log1p(strengths), *items.traits.values()])[:, None],
            self.levels[:, None] == np.unique(self.levels),
            np.log(self._priors[labels])[..., None] / 4,
        ]
        wide = [np.broadcast_to(block, (*labels.shape, block.shape[-1])) for block in blocks]
        return LabelCandidates(labels, np.concatenate(wide, 2, dtype=np.float32))

    def _total(self, shares: list[Matrix], strengths: Floats) -> Matrix:
        """Return the mean of the scorers' shares, in which a scorer with little to go on counts for less."""
        weights = strengths.clip(max=1)
        weights /= weights.sum(1, keepdims=True) + 0.1
        items, scorers = weights.shape
        rows = np.tile(np.arange(items), scorers)
        mean = of_pairs(rows, np.arange(len(rows)), (items, len(rows)), weights.T.ravel())
        return mean @ sparse.vstack(shares, "csr") + self._fillers[np.zeros(items, int)]


def _gathered(matrices: list[Matrix], labels: Indices) -> Floats:
    """Return [items, candidates, matrices], with what each matrix has for each of an item's labels."""
    items, width = labels.shape
    slots = np.full(matrices[0].shape, width, np.uint8)  # A label that is no candidate goes to a spare slot.
    np.put_along_axis(slots, labels, np.arange(width), 1)
    values = np.zeros((len(matrices), items * (width + 1)), np.float32)
    for own, matrix in zip(values, matrices, strict=True):
        # NumPy follows flat indices several times as fast as rows and columns.
        rows = np.repeat(np.arange(items), np.diff(matrix.indptr))
        own[rows * (width + 1) + slots.take(rows * slots.shape[1] + matrix.indices)] = matrix.data
    by_matrix = values.reshape(len(matrices), items, width + 1)[..., :width]
    return np.ascontiguousarray(by_matrix.transpose(1, 2, 0))
