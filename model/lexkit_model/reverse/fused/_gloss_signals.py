"""What speaks for a shortlisted word, from glosses."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lexkit_model.arrays import Floats, Indices, softmax, union, unit
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.fused._matcher import Match
from lexkit_model.reverse.fused._query import Query, Votes, spread
from lexkit_model.reverse.fused._signals import Signals, tally

_SHARPNESS = 15.0  # of soft maxima over cosines
_VOTERS = 24
_ALIKE = 0.3  # Words with a lower cosine have nothing to do with each other.


@dataclass(frozen=True)
class Neighbours:
    """The glosses that match best, and the words that they and those of the query's words point to."""

    gloss_centre: Floats
    word_centre: Floats
    votes: dict[tuple[str, str], Votes]

    @classmethod
    def of(cls, model: Components, query: Query, match: Match, rows: Indices, scores: Floats) -> Self:
        rows, shares = rows[:_VOTERS], softmax(_SHARPNESS * scores[:_VOTERS])
        voters = model.glosses.word_ids[rows]
        words, weights = query.terms
        owners, own = match.glosses_of(words)
        # Of a word's many senses, those that fit the query count most.
        fitting = weights[owners] * np.exp(_SHARPNESS / 3 * (match.dense(own) - 1))
        votes = {
            ("neighbours", "mention it"): spread(model.gloss_words, rows, shares),
            ("neighbours", "synonyms"): spread(model.relatives["synonyms"], voters, shares),
            ("relations", "defines a word"): spread(model.gloss_words, own, fitting),
        }
        return cls(
            unit(shares @ model.gloss_vectors.exact[rows]), unit(shares @ model.word_vectors[voters]), votes
        )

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
    weights = model.wording.weights[words]
    size = np.bincount(owners, weights, len(rows))
    return {
        ("lexical", "query covered"): covered @ query.shares,
        ("lexical", "query touched"): np.sqrt(np.maximum(covered, headwords - _ALIKE)) @ query.shares,
        ("lexical", "first word covered"): covered[:, :1].sum(1),
        ("lexical", "gloss covered"): np.bincount(owners, weights * alike.max(1, initial=0), len(rows))
        / (1 + size),
        ("prior", "gloss length"): np.log1p(size),
    }
