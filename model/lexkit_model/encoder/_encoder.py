"""A sentence encoder, run by ONNX Runtime."""

from collections.abc import Sequence

import numpy as np

from lexkit_model.arrays import Floats, equal_length_batches, unit
from lexkit_model.encoder._graph import Graph

MAX_TOKENS = 64
_BATCH = 16  # larger ones leave the processor's cache
_MAX_SENTENCE = 256


class Encoder:
    """It gives unit vectors in float32."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.width: int = graph.about["width"]

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return self.graph.tokens([self.graph.about["prefix"] + text for text in texts], MAX_TOKENS)

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Return [texts, width]."""
        tokens, vectors = self.tokens(texts), np.empty((len(texts), self.width), np.float32)
        for batch in equal_length_batches(np.array(list(map(len, tokens))), _BATCH):
            vectors[batch] = self.graph("sentence", [tokens[index] for index in batch])
        return unit(vectors)

    def in_context(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """Return the vectors [words, width] of each sentence's words. Those past the limit are zero."""
        encodings = self.graph.tokenizer.encode_batch(list(sentences), is_pretokenized=True)
        return [
            self._word_vectors(encoding.ids, encoding.word_ids, len(words))
            for encoding, words in zip(encodings, sentences, strict=True)
        ]

    def _word_vectors(self, tokens: list[int], word_of_token: list[int | None], words: int) -> Floats:
        states = self.graph("tokens", [tokens[:_MAX_SENTENCE]])[0]
        rows = [words if word is None else word for word in word_of_token[:_MAX_SENTENCE]]
        sums = np.zeros((words + 1, states.shape[1]), np.float32)  # The last row takes the marks.
        np.add.at(sums, rows, states)
        return unit(sums[:words])
