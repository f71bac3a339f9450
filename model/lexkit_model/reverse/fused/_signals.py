"""What speaks for a shortlisted word, from the word alone: none of this reads a gloss.

`ids` is a sorted shortlist. A signal is known by its part and its name, which runs store.
"""

import numpy as np

from lexkit_model.arrays import Floats, Indices
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.fused._query import Query
from lexkit_model.reverse.lexicon import Labels

Signal = tuple[str, str]
Signals = dict[Signal, Floats]


def label_shares(table: Labels, ids: Indices) -> tuple[Indices, Indices, Floats]:
    """Return the places of some words, their labels, and what each label counts for in its word's target."""
    owners, labels = table.rows.take(ids)
    return (
        owners,
        labels,
        (table.weights[labels] * table.rows.lengths(ids)[owners] ** -0.5).astype(np.float32),
    )


def channel_signals(model: Components, query: Query, ids: Indices, highest: float) -> Signals:
    """Split the head's score into its channels. `highest` is that of the likeliest word."""
    signals: Signals = {}
    rest = model.head.targets.dots(ids, query.predicted) - highest
    for (channel, table), scores in zip(model.lexicon.channels.items(), query.labels, strict=True):
        owners, labels, shares = label_shares(table, ids)
        own = np.bincount(owners, shares * scores[labels], len(ids)).astype(np.float64)
        signals[channel.table, "predicted"] = own
        signals[channel.table, "labels"] = np.log1p(table.rows.lengths(ids))
        rest = rest - own
    return signals | {("vector", "predicted"): rest}


def vector_signals(query: Query, vectors: Floats, likeness: Floats) -> Signals:
    """`likeness` [words, query's words] tells a word that fits the whole from one that echoes a part."""
    return {
        ("vector", "direct"): vectors @ query.vector,
        ("vector", "mean likeness"): likeness @ query.shares,
        ("vector", "greatest likeness"): likeness.max(1, initial=0),
        ("vector", "likeness to the first"): likeness[:, :1].sum(1),
    }


def spelling_signals(query: Query, ids: Indices) -> Signals:
    signals = {
        ("spelling", "of the query"): query.spelling.of_query(ids),
        ("spelling", "of the word"): query.spelling.of_texts(ids),
    }
    if query.spelt is not None:
        signals["speller", "log probability"] = (query.spelt[ids] - query.spelt.max()).clip(min=-25)
    return signals


def tag_signal(model: Components, query: Query, ids: Indices) -> Signals:
    """Return how likely it is that the query asks for one of the word's parts of speech."""
    chances, table = dict(zip(model.glosses.tag_names, query.tags, strict=True)), model.lexicon.pos
    owners, tags = table.rows.take(ids)
    own = np.array([chances.get(tag, 0) for tag in table.labels])[tags]
    return {("pos", "asked for"): np.where(table.rows.lengths(ids), np.bincount(owners, own, len(ids)), 0.5)}


def relation_signals(query: Query, ids: Indices) -> Signals:
    return {("relations", kind): tally(ids, *votes) for kind, votes in query.relatives.items()}


def prior_signals(model: Components, ids: Indices) -> Signals:
    signals: Signals = {("prior", name): model.traits[name][ids] for name in sorted(model.traits)}
    return signals | {("prior", "rarity"): (3 - signals["prior", "zipf"]).clip(min=0)}


def tally(ids: Indices, words: Indices, weights: Floats) -> Floats:
    """Return the root of the sum of each shortlisted word's `weights`, of which `words` names the owners."""
    places = np.searchsorted(ids, words)
    listed = np.append(ids, -1)[places] == words
    return np.sqrt(np.bincount(places[listed], weights[listed], len(ids)))
