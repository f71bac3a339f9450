"""The best method: WordNet's sense counts, weighed against how well each sense fits the context."""

import numpy as np
from scipy import sparse

from lexkit_model.arrays import unit
from lexkit_model.senses._document import Document
from lexkit_model.senses._run import Run

# Chosen on SemCor, by benchmarks/tune_best.py.
WEIGHTS = {
    "count": 0.8,
    "synonyms": 0.2,
    "word": 4.0,
    "sentence": 3.7,
    "passage": 3.5,
    "senses": 2.7,
    "wmfvec": 1.7,
}
_REACH, _DECAY = 12, 4  # in words or sentences


class Best:
    def __init__(self, run: Run) -> None:
        self.inventory, self.encoder, self.encoded = run.inventory, run.encoder, run.arrays("best")
        self.wmfvec = unit(run.vectors("wmfvec"))
        self.synonyms = np.log(np.bincount(self.inventory.synset_of))

    def __call__(self, document: Document) -> np.ndarray:
        senses = document.senses
        ranks = 1 + np.arange(len(senses)) - document.starts[document.owners]
        signals = self.signals(document, self.inventory.counts[senses], ranks)
        return np.asarray(sum(WEIGHTS[name] * values for name, values in signals.items()))

    def signals(self, document: Document, counts: np.ndarray, ranks: np.ndarray) -> dict[str, np.ndarray]:
        """Return what speaks for each node, whose sense has these `counts` and `ranks`."""
        synsets, owners, encoded = self.inventory.synset_of[document.senses], document.owners, self.encoded
        meaning, wmfvec = encoded["meaning"][synsets].astype(np.float32), self.wmfvec[synsets]
        tokens = self.encoder.in_context(document.sentences)
        words = unit(
            np.stack([tokens[word.sentence][word.position] for word in document.words]) - encoded["mean word"]
        )
        sentences = unit(unit(np.stack([sentence.mean(0) for sentence in tokens])) - encoded["mean gloss"])
        own = np.array([word.sentence for word in document.words])[owners]
        prior = counts + ranks**-0.5
        shares = (prior / np.bincount(owners, prior)[owners]).astype(np.float32)
        expected = sparse.csr_array((shares, np.arange(len(owners)), document.starts))  # words by nodes
        return {
            "count": np.log(prior),
            "synonyms": self.synonyms[synsets],
            "word": np.vecdot(meaning, words[owners]),
            "sentence": np.vecdot(meaning, sentences[own]),
            "passage": np.vecdot(encoded["field"][synsets], _around(sentences, np.arange(len(tokens)))[own]),
            "senses": np.vecdot(meaning, _around(expected @ meaning, document.lemmas)[owners]),
            "wmfvec": np.vecdot(wmfvec, _around(expected @ wmfvec, document.lemmas)[owners]),
        }


def _around(rows: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Return the direction of the rows near each row, without those of its own kind."""
    sums = np.zeros_like(rows)
    for gap in range(1, _REACH + 1):
        weights = (kinds[gap:] != kinds[:-gap])[:, None] * np.float32(np.exp(-gap / _DECAY))
        sums[gap:] += weights * rows[:-gap]
        sums[:-gap] += weights * rows[gap:]
    return unit(sums)
