"""A query as the fused model reads it, and the signals that speak for each shortlisted word.

`ids` is a sorted shortlist. A signal is known by its part and its name, which runs store. Only `Neighbours`
and `gloss_signals` read glosses.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lexkit_model.arrays import Floats, Indices, Rows, softmax, union, unit
from lexkit_model.reverse._glosses import Overlap
from lexkit_model.reverse._words import LabelRows
from lexkit_model.reverse.fused._components import Components, Match

_MOST_WORDS = 16

Votes = tuple[Indices, Floats]  # words, which may repeat, and a weight for each

Signal = tuple[str, str]
Signals = dict[Signal, Floats]

_SHARPNESS = 15.0  # of soft maxima over cosines
_NEIGHBOURS = 24
_ALIKE = 0.3  # Words with a lower cosine have nothing to do with each other.


@dataclass(frozen=True)
class Query:
    text: str
    vector: Floats  # without the style of descriptions
    predicted: Floats  # the head's vector
    tags: Floats  # the probability of each of the glosses' parts of speech
    labels: list[Floats]  # each channel's score for each of its labels
    words: Indices  # the lemmas of its content words, in their order
    shares: Floats  # how much each says; they add up to 1
    word_vectors: Floats
    terms: Votes  # its words and phrases, and how much each says
    relatives: dict[str, Votes]  # of its words and phrases, by kind
    spelling: Overlap
    spelt: Floats | None  # the speller's log probability of each word

    @classmethod
    def of(cls, model: Components, text: str) -> Self:
        encoded = model.space(model.encoder([text])[0])  # alone, or it would vary with the others
        predicted, tags = model.head(encoded)
        words = np.array(model.content_words.word_ids(text), np.int64)
        words = words[model.content_words.weights[words] > 0][:_MOST_WORDS]
        weights, phrases = model.content_words.weights[words], model.content_words.phrase_ids(text)
        shares = weights / weights.sum()
        terms = np.r_[words, phrases], np.r_[shares, np.full(len(phrases), shares.max(initial=0))]
        return cls(
            text,
            unit(encoded - model.style),
            predicted,
            tags,
            [model.head.labels[channel.table] @ predicted for channel in model.lexicon.channels],
            words,
            shares,
            model.word_vectors[words],
            terms,
            {kind: spread(model.relatives[kind], *terms) for kind in sorted(model.relatives)},
            model.spelling.overlap(text),
            model.speller(text) if model.speller else None,
        )


def spread(links: Rows, rows: Indices, weights: Floats) -> Votes:
    """Give each row's weight to the words that it links to."""
    owners, words = links.take(rows)
    return words, weights[owners]


def label_shares(table: LabelRows, ids: Indices) -> tuple[Indices, Indices, Floats]:
    """Return the places of some words, their labels, and what each label counts for in its word's target."""
    owners, labels = table.rows.take(ids)
    shares = table.weights[labels] * table.rows.lengths(ids)[owners] ** -0.5
    return owners, labels, shares.astype(np.float32)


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


@dataclass(frozen=True)
class Neighbours:
    """The glosses that match best, and the words that they and those of the query's words point to."""

    gloss_centre: Floats
    word_centre: Floats
    votes: dict[tuple[str, str], Votes]

    @classmethod
    def of(cls, model: Components, query: Query, match: Match, rows: Indices, scores: Floats) -> Self:
        rows, shares = rows[:_NEIGHBOURS], softmax(_SHARPNESS * scores[:_NEIGHBOURS])
        headwords = model.glosses.word_ids[rows]
        words, weights = query.terms
        owners, own = match.glosses_of(words)
        # Of a word's many senses, those that fit the query count most.
        fitting = weights[owners] * np.exp(_SHARPNESS / 3 * (match.dense(own) - 1))
        votes = {
            ("neighbours", "mention it"): spread(model.gloss_words, rows, shares),
            ("neighbours", "synonyms"): spread(model.relatives["synonyms"], headwords, shares),
            ("relations", "defines a word"): spread(model.gloss_words, own, fitting),
        }
        gloss_centre = unit(shares @ model.gloss_vectors.exact[rows])
        return cls(gloss_centre, unit(shares @ model.word_vectors[headwords]), votes)

    def signals(self, ids: Indices, vectors: Floats) -> Signals:
        tallies: Signals = {signal: tally(ids, *votes) for signal, votes in self.votes.items()}
        return tallies | {("neighbours", "vector"): vectors @ self.word_centre}


def gloss_signals(
    model: Components, query: Query, match: Match, neighbours: Neighbours, ids: Indices, likeness: Floats
) -> Signals:
    """Pool the similarities of each word's glosses. A word with none gets zeros."""
    owners, rows = match.glosses_of(ids)
    dense, lexical = match.dense(rows), match.terms.cosines(rows)
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    defined, counts = owners[starts], np.diff(starts, append=len(rows))
    place = 1 + np.arange(len(rows)) - np.repeat(starts, counts)  # dictionaries put the main sense first
    closest = np.lexsort((-(dense + lexical / 4), owners))[starts]
    powers = np.exp(_SHARPNESS * dense)

    def soft_maximum(weights: Floats | float) -> Floats:
        return np.log(np.add.reduceat(powers * weights, starts)) / _SHARPNESS

    pooled = {
        ("dense", "maximum"): dense[closest],
        ("dense", "soft maximum"): soft_maximum(1),
        ("dense", "early senses"): soft_maximum(1 / place),
        ("dense", "mean"): np.add.reduceat(dense, starts) / counts,
        ("neighbours", "gloss"): model.gloss_vectors.exact.dots(rows[closest], neighbours.gloss_centre),
        ("lexical", "cosine"): np.maximum.reduceat(lexical, starts),
        ("lexical", "of the query"): np.maximum.reduceat(match.terms.of_query(rows), starts),
        ("lexical", "of the gloss"): match.terms.of_texts(rows[closest]),
        ("pos", "of the gloss"): query.tags[model.glosses.pos[rows[closest]]],
        ("prior", "glosses"): np.log1p(counts),
        ("prior", "has a gloss"): np.ones(len(defined)),
    } | _coverage(model, query, rows[closest], likeness[defined])
    for name in sorted(model.gloss_traits):
        marks = model.gloss_traits[name][rows]
        # Only one of an idiom's dictionaries may label it.
        pooled["prior", name] = np.maximum.reduceat(marks, starts) if name == "idiom" else marks[closest]
    filled = np.zeros((len(pooled), len(ids)), np.float32)
    filled[:, defined] = list(pooled.values())
    return dict(zip(pooled, filled, strict=True))


def _coverage(model: Components, query: Query, rows: Indices, headwords: Floats) -> Signals:
    """Give each word of the query its nearest in a gloss, so that no gloss wins by one of them alone."""
    owners, words = model.gloss_words.take(rows)
    distinct = union(words)
    cosines = (model.word_vectors[distinct] @ query.word_vectors.T)[np.searchsorted(distinct, words)]
    alike = ((cosines - _ALIKE) / (1 - _ALIKE)).clip(min=0)  # [words of the glosses, words of the query]
    covered, starts = np.zeros_like(headwords), np.flatnonzero(np.diff(owners, prepend=-1))
    covered[owners[starts]] = np.maximum.reduceat(alike, starts)
    weights = model.content_words.weights[words]
    size = np.bincount(owners, weights, len(rows))
    return {
        ("lexical", "query covered"): covered @ query.shares,
        ("lexical", "query touched"): np.sqrt(np.maximum(covered, headwords - _ALIKE)) @ query.shares,
        ("lexical", "first word covered"): covered[:, :1].sum(1),
        ("lexical", "gloss covered"): np.bincount(owners, weights * alike.max(1, initial=0), len(rows))
        / (1 + size),
        ("prior", "gloss length"): np.log1p(size),
    }
