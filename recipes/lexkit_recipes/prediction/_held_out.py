"""Rounds in which some labels are hidden, so that predicting them can be learnt and measured."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lexkit_recipes.prediction._matrices import Indices, Mask
from lexkit_recipes.prediction._target import Target

_HIDDEN_SHARE = 0.06  # of the labelled words in one round; more would make it harder than the real task
_MOST_ROUNDS = 10
_SYNSET_STRIDE = 16  # one synset in so many is hidden while its words keep their other senses


@dataclass(frozen=True)
class Round:
    asked: Mask  # of the teachers
    heard: Mask  # of the teachers
    hides_words: bool


def rounds(target: Target, most_words: int) -> Iterator[Round]:
    """Hide whole words, together with the words that share a synset with them."""
    evidence, labelled = target.evidence, np.unique(target.evidence.word_ids[target.teachers])
    owners = evidence.word_ids[target.teachers]
    hashes = [zlib.crc32(word.encode()) for word in evidence.words["word"].array[labelled].tolist()]
    chosen = labelled[np.argsort(hashes, kind="stable")[:most_words]]

    def marked(word_ids: Indices) -> Mask:
        return np.bincount(word_ids, minlength=len(evidence.words)) > 0

    hidden_share = evidence.with_synonyms(marked(chosen))[owners].mean()
    count = min(int(np.ceil(hidden_share / _HIDDEN_SHARE)), _MOST_ROUNDS, len(chosen))
    for words in map(marked, np.array_split(chosen, count)):
        yield Round(words[owners], ~evidence.with_synonyms(words)[owners], hides_words=True)
    if target.has_senses:
        # Many gaps are senses of a word whose other senses have labels, and those may or may not carry over.
        synsets = np.concatenate([np.full(len(evidence.words), -1), evidence.synsets])[target.teachers]
        if (asked := synsets % _SYNSET_STRIDE == 0).any():
            yield Round(asked, ~asked, hides_words=False)
