"""Indegree, of Sinha and Mihalcea (2007): a sense's summed similarity to all senses of the words near it."""

from collections.abc import Callable

import numpy as np

from lexkit_model.senses._document import Document

WINDOW = 6  # content words on either side
_BLOCK = 24  # words whose similarities are found at a time

Similarity = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from senses and senses to a matrix


def indegree(similarity: Similarity, document: Document) -> np.ndarray:
    """A word does not vote for another occurrence of itself."""
    count, scores = len(document.words), []
    for first in range(0, count, _BLOCK):
        edges = np.clip([first, first + _BLOCK, first - WINDOW, first + _BLOCK + WINDOW], 0, count)
        own, near = (slice(*document.starts[pair]) for pair in (edges[:2], edges[2:]))
        these, those = document.owners[own, None], document.owners[near]
        linked = (abs(these - those) <= WINDOW) & (document.lemmas[these] != document.lemmas[those])
        scores.append((similarity(document.senses[own], document.senses[near]) * linked).sum(1))
    return np.concatenate(scores)
