"""The second stage in Chinese: a masked language model guesses the characters of the word that is described.

It needs no tuning and reads no glosses. One pass of it scores every word, so it also adds to the shortlist.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
import regex

from lexkit_model.arrays import Floats, Indices, Rows
from lexkit_model.encoder import LazyGraph
from lexkit_model.reverse._scoring import Found, with_parts
from lexkit_model.reverse._words import CandidateWords

PART = "speller"

# "XX refers to ...". Two masks serve for words of every length nearly as well as a prompt for each length.
_PROMPT = "{mask}{mask}是指{text}。"
_MOST_CHARACTERS = 48
_HAN = regex.compile(r"\p{Han}")

_WEIGHT = 0.45
_BASELINE = 0.9  # Common characters are likely whatever the description, which says nothing for a word.
_UNKNOWN = 0  # the token of a character that the model lacks, which is padding in any other use
_UNKNOWN_GAIN = -2.0
_COMMON = 4  # Up to this Zipf frequency, a commoner word is proposed sooner.
_LIKELY = 0.01  # probability


class Cloze:
    def __init__(self, graph: LazyGraph, lexicon: CandidateWords) -> None:
        self.graph, self._lexicon = graph, lexicon

    @staticmethod
    def reads(text: str) -> bool:
        """The model cannot read a description in another language."""
        return bool(_HAN.search(text))

    def __call__(self, text: str, search: Callable[[Floats], Found]) -> Found:
        """`search` ranks a shortlist to which it has added the words with the highest of some scores."""
        tokens, guesses = self._tokens, self._guesses(text[:_MOST_CHARACTERS].rstrip("。？！.?! "))
        gains = guesses - _BASELINE * self._baseline
        gains[_UNKNOWN], guesses[_UNKNOWN] = _UNKNOWN_GAIN, -np.inf
        # A lone character fills only one of the masks, or it would outscore every word that it is part of.
        scores = np.add.reduceat(gains[tokens.values], tokens.starts[:-1]) / np.diff(tokens.starts).clip(2)
        found = search(scores + self._lexicon.zipf.clip(max=_COMMON))
        ids = found.word_ids
        owners, own = tokens.take(ids)
        likely = np.bincount(owners, guesses[own] >= np.log(_LIKELY), len(ids))
        return replace(
            found,
            parts=with_parts(found.parts, {PART: _WEIGHT * scores[ids]}),
            true_of=found.true_of | {PART: ids[2 * likely > tokens.lengths(ids)]},
        )

    def _guesses(self, text: str) -> Floats:
        """Return the logarithm of how often each token is expected under the two masks."""
        graph = self.graph()
        ids = graph.tokenizer.encode(_PROMPT.format(mask=graph.about["mask"], text=text)).ids
        logits = graph("logits", [ids])[0, 1:3]
        return np.asarray(np.logaddexp(*(logits - np.logaddexp.reduce(logits, 1, keepdims=True))))

    @cached_property
    def _baseline(self) -> Floats:
        return self._guesses(4 * self.graph().about["mask"])

    @cached_property
    def _tokens(self) -> Rows:
        """Return the token of each character of each word."""
        words = self._lexicon.words
        token_of: Indices = np.full(sys.maxunicode + 1, _UNKNOWN, np.int32)
        for piece, token in self.graph().tokenizer.get_vocab().items():
            if len(piece) == 1:
                token_of[ord(piece)] = token
        characters = np.frombuffer("".join(words).encode("utf-32-le"), "<u4")
        return Rows(np.cumsum([0, *map(len, words)]), token_of[characters])
