"""The second stage in Chinese: a masked language model guesses the characters of the word that is described.

It needs no tuning and reads no glosses, and one pass of it rescores the whole shortlist.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
import regex

from lexkit_model.arrays import Floats, Rows
from lexkit_model.encoder import LazyGraph
from lexkit_model.reverse._scoring import Found
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.fused._retriever import Shortlist

PART = "speller"

# "XX refers to ...". Two masks serve for words of every length nearly as well as a prompt for each length.
_PROMPT = "{mask}{mask}是指{text}。"
_MOST_CHARACTERS = 48
_HAN = regex.compile(r"\p{Han}")

_WEIGHT = 0.8
_BASELINE = 0.6  # Common characters are likely whatever the description, which says nothing for a word.
_BY_LENGTH = np.array([0.0, 0.0, 0.5, 1.0])  # Two masks favour words of two characters.
_LEAST = -8.0  # for a character that the model does not know
_LIKELY = 0.01  # probability


class Cloze:
    def __init__(self, graph: LazyGraph) -> None:
        self.graph = graph

    def applies(self, text: str, evidence: Shortlist) -> bool:
        """The model cannot read a description in another language."""
        return bool(_HAN.search(text))

    def __call__(self, model: Components, text: str, found: Found, evidence: Shortlist) -> Found:
        """Return the same shortlist, with what the model says of each word's characters."""
        words = [model.lexicon.words[word] for word in found.word_ids.tolist()]
        token_of = self.graph().tokenizer.token_to_id
        characters = Rows.of([[token_of(character) or 0 for character in word] for word in words])
        owners, tokens = characters.take(places := np.arange(len(words)))
        lengths, is_known = characters.lengths(places), tokens > 0
        guessed = self._guesses(text[:_MOST_CHARACTERS].rstrip("。？！.?! "))[tokens]
        gains = np.where(is_known, guessed - _BASELINE * self._baseline[tokens], _LEAST)
        scores = _WEIGHT * np.bincount(owners, gains, len(words)) / lengths
        scores += _BY_LENGTH[lengths.clip(max=len(_BY_LENGTH)) - 1]
        likely = np.bincount(owners, is_known & (guessed >= np.log(_LIKELY)), len(words))
        return replace(
            found,
            parts=found.parts | {PART: found.parts.get(PART, 0) + scores},  # A run may have a tuned one too.
            true_of=found.true_of | {PART: found.word_ids[2 * likely > lengths]},
            second_stage=None,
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
