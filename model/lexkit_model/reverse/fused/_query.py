"""A query, as the fused model reads it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lexkit_model.arrays import Floats, Indices, Rows, unit
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.lexicon import Overlap

_MOST_WORDS = 16

Votes = tuple[Indices, Floats]  # words, which may repeat, and a weight for each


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
        words = np.array(model.wording.word_ids(text), np.int64)
        words = words[model.wording.weights[words] > 0][:_MOST_WORDS]
        weights, phrases = model.wording.weights[words], model.wording.phrase_ids(text)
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
