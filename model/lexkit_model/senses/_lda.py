"""ldavec, the paper's baseline: the sum of the topic distributions of a definition's words."""

from itertools import pairwise

import numpy as np

from lexkit.progress import track
from lexkit_model.senses._corpus import Corpus
from lexkit_model.senses._settings import Settings

_PRIOR = 0.05  # the paper's alpha and beta
_AVERAGED = 10  # last samples


def topics_of_lemmas(corpus: Corpus, settings: Settings) -> np.ndarray:
    """Return P(topic | lemma), as [lemmas, topics], by Gibbs sampling."""
    import tomotopy

    model = tomotopy.LDAModel(k=settings.dimensions, alpha=_PRIOR, eta=_PRIOR, seed=settings.seed)
    model.optim_interval = 0
    for start, end in pairwise(corpus.ends):
        model.add_doc([corpus.lemmas[token] for token in corpus.tokens[start:end].tolist()])
    joint = 0
    for done in track(range(settings.lda_iterations), "Sampling"):
        model.train(1, workers=1)  # with more workers, the seed would not fix the result
        if done >= settings.lda_iterations - _AVERAGED:
            topics = range(settings.dimensions)
            joint += np.stack([model.get_topic_word_dist(topic, normalize=False) for topic in topics], 1)
    rows = {lemma: row for row, lemma in enumerate(model.used_vocabs)}
    ordered = np.asarray(joint)[[rows[lemma] for lemma in corpus.lemmas]]
    return np.asarray(ordered / ordered.sum(1, keepdims=True), np.float32)
