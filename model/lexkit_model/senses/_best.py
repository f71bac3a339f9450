"""The method `best`: a log-linear model over a few signals, of which the strongest is the encoder's."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from lexkit_model.arrays import Floats, unit
from lexkit_model.encoder import Encoder
from lexkit_model.senses._inventory import Document, Inventory
from lexkit_model.senses._windows import windows, word_vectors

# The weights of a run that has fitted none: one without SemCor, or of formats 1 and 2.
UNFITTED = {"count": 0.8, "synonyms": 0.3, "word": 4.2, "sentence": 3.4, "senses": 5.2}
WINDOW = 96  # pieces that a tuned encoder reads at a time

SHARPNESS = 10  # In tuning, `learnt` has this weight.
PRIOR = 0.5  # `count` has this one, so that the vectors learn what the counts do not say.

_REACH, _DECAY = 12, 4  # in words
_BLOCK = 128  # vectors, which stay in the processor's cache while they are worked on


@dataclass(frozen=True)
class Best:
    """`arrays` has each synset's `meaning` and, after tuning, its `learnt` vector, with their centres."""

    inventory: Inventory
    encoder: Encoder
    arrays: Mapping[str, Floats]
    weights: Mapping[str, float]
    window: int

    def __call__(self, document: Document) -> np.ndarray:
        senses = document.senses
        ranks = 1 + np.arange(len(senses)) - document.starts[document.owners]
        signals = self.signals(document, self.inventory.counts[senses], ranks)
        return np.asarray(sum(weight * signals[name] for name, weight in self.weights.items()))

    def signals(self, document: Document, counts: np.ndarray, ranks: np.ndarray) -> dict[str, np.ndarray]:
        """Return what speaks for each node, whose sense has these `counts` and `ranks`."""
        synsets, owners, arrays = self.inventory.synset_of[document.senses], document.owners, self.arrays
        distinct, rows = np.unique(synsets, return_inverse=True)
        meaning, words = self._vectors("meaning", distinct), self._words(document)
        _, firsts, sentence_of = np.unique(
            [word.sentence for word in document.words], return_index=True, return_inverse=True
        )
        sentences = unit(unit(np.add.reduceat(words, firsts)) - arrays["mean gloss"])
        signals = {
            "count": log_prior(counts, ranks),
            "synonyms": np.log(self.inventory.sizes[synsets]),
            "word": _dots(meaning, rows, unit(words - arrays["mean word"]), owners),
            "sentence": _dots(meaning, rows, sentences, sentence_of[owners]),
        }
        if "learnt" in arrays:
            queries = unit(words - arrays["centre"])
            signals["learnt"] = _dots(self._vectors("learnt", distinct), rows, queries, owners)
        # A first guess at each word's sense tells its neighbours what the text is about.
        guess = PRIOR * signals["count"] + SHARPNESS * signals.get("learnt", signals["word"])
        shares = document.softmax(guess).astype(np.float32)
        parts = meaning[rows]
        parts *= shares[:, None]
        expected = np.add.reduceat(parts, document.starts[:-1])
        return signals | {"senses": _dots(meaning, rows, _around(expected, document.lemmas), owners)}

    def _words(self, document: Document) -> Floats:
        parts = windows(self.encoder.graph.tokenizer, document, repeat(self.window))
        return np.concatenate([word_vectors(self.encoder, window) for window in parts])

    def _vectors(self, name: str, synsets: np.ndarray) -> Floats:
        vectors = self.arrays[name][synsets].astype(np.float32)
        vectors[synsets < 0] = 0  # a synset that WordNet lacks
        return np.asarray(vectors)


def log_prior(counts: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(counts + ranks**-0.5))


def _dots(vectors: Floats, rows: np.ndarray, others: Floats, other_rows: np.ndarray) -> np.ndarray:
    """Return the dot products of pairs of rows."""
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(rows), _BLOCK))
    return np.concatenate([np.vecdot(vectors[rows[own]], others[other_rows[own]]) for own in blocks])


def _around(rows: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Return the direction of the rows near each row, without those of its own kind."""
    sums = np.zeros_like(rows)
    for gap in range(1, _REACH + 1):
        weights = (kinds[gap:] != kinds[:-gap])[:, None] * np.float32(np.exp(-gap / _DECAY))
        sums[gap:] += weights * rows[:-gap]
        sums[:-gap] += weights * rows[gap:]
    return unit(sums)
