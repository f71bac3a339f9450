"""A masked language model that spells the word which a description asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from lexkit_model.arrays import Floats, Indices
from lexkit_model.encoder import Graph, token_ids

SLOTS = 4
_MAX_TOKENS = 48


@dataclass(frozen=True)
class Speller:
    """It reads `[MASK][MASK][MASK][MASK]: description`. A word is its first `pieces`, and then padding."""

    graph: Graph
    pieces: Indices  # [words, SLOTS]

    def __call__(self, text: str) -> Floats:
        """Return each word's log probability."""
        slots = self.graph("slots", prompts(self.graph.tokenizer, [text], _MAX_TOKENS))[
            0
        ]  # [SLOTS, vocabulary]
        return np.asarray(slots[np.arange(SLOTS), self.pieces].sum(1))


def prompts(tokenizer: Tokenizer, texts: Sequence[str], limit: int) -> list[list[int]]:
    return token_ids(tokenizer, [f"{'[MASK]' * SLOTS}: {text}" for text in texts], limit)
