"""A query, as the fused model reads it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lexkit_model.arrays import Floats, Indices, unit
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.lexicon import Overlap

_MOST_WORDS = 16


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
    spelling: Overlap
    spelt: Floats | None  # the speller's log probability of each word

    @classmethod
    def of(cls, model: Components, text: str) -> Self:
        encoded = model.space(model.encoder([text])[0])  # alone, or it would vary with the others
        predicted, tags = model.head(encoded)
        words = np.array(model.wording.word_ids(text), np.int64)
        words = words[model.wording.weights[words] > 0][:_MOST_WORDS]
        weights = model.wording.weights[words]
        return cls(
            text,
            unit(encoded - model.style),
            predicted,
            tags,
            [model.head.labels[channel.table] @ predicted for channel in model.lexicon.channels],
            words,
            weights / weights.sum(),
            model.word_vectors[words],
            model.spelling.overlap(text),
            model.speller(text) if model.speller else None,
        )
