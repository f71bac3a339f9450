"""A pretrained encoder that turns texts into unit vectors."""

import hashlib
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional as F

from lexkit.progress import stage, track
from lexkit.store import cached, digest, is_cached
from lexkit_model.encoder._transformer import Transformer
from lexkit_model.tensors import equal_length_batches, one_core_each
from lexkit_model.tensors.processes import first_goes_first

MAX_TOKENS = 64
_CHUNK = 5000
_BATCH = 64
_FEW = 16  # texts, which seldom share a length
_MAX_SENTENCE = 256


class Encoder:
    """The mean of a transformer's last layer."""

    def __init__(self, model: Transformer) -> None:
        self.model = model
        self.width: int = model.config["hidden_size"]

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return self.model.tokens(texts, MAX_TOKENS)

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> Tensor:
        """Return [texts, width] in float32, on the CPU."""
        tokens = self.tokens(texts)
        if 0 < len(tokens) <= _FEW:
            return F.normalize(
                torch.stack([states.float().mean(0) for states in self.model.ragged_states(tokens)]).cpu()
            )
        vectors = torch.empty(len(tokens), self.width)
        for batch in equal_length_batches(np.array(list(map(len, tokens))), _BATCH):
            vectors[batch] = self.model.states([tokens[index] for index in batch]).float().mean(1).cpu()
        return F.normalize(vectors)

    def encode_all(self, texts: Sequence[str], what: str) -> Tensor:
        """Return [texts, width] in float16. Each chunk is cached, so that a stopped call loses little."""
        key, vectors = self._key(texts), torch.empty(len(texts), self.width, dtype=torch.float16)

        def compute(start: int) -> pd.DataFrame:
            rows = self(texts[start : start + _CHUNK]).half().numpy()
            return pd.DataFrame({"vector": [row.tobytes() for row in rows]}, dtype=object)

        def fill(start: int) -> None:
            rows = cached(f"encodings-{start}", key, partial(compute, start))["vector"]
            vectors[start : start + _CHUNK] = torch.frombuffer(
                bytearray().join(rows), dtype=torch.float16
            ).view(-1, self.width)

        announced = stage(f"Encoding {len(texts):,} {what}") if _uncached(key, len(texts)) else nullcontext()
        with first_goes_first(), announced, one_core_each() as pool:
            jobs = [pool.submit(fill, start) for start in range(0, len(texts), _CHUNK)]
            for index in track(range(len(jobs)), "Encoding"):
                jobs[index].result()
        return vectors

    @torch.no_grad()
    def in_context(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Return the unit vectors [words, width] of each sentence's words. Those past the limit are zero."""
        encodings = self.model.tokenizer.encode_batch(list(sentences), is_pretokenized=True)
        tokens = [encoding.ids[:_MAX_SENTENCE] for encoding in encodings]
        vectors: dict[int, np.ndarray] = {}
        for batch in equal_length_batches(np.array(list(map(len, tokens))), _BATCH):
            for index, states in zip(batch, self.model.states([tokens[row] for row in batch]), strict=True):
                spare = len(sentences[index])  # the row of the marks around the sentence
                words = [
                    spare if word is None else word for word in encodings[index].word_ids[:_MAX_SENTENCE]
                ]
                sums = torch.zeros(spare + 1, self.width).index_add(
                    0, torch.tensor(words), states.float().cpu()
                )
                vectors[index] = F.normalize(sums[:spare]).numpy()
        return [vectors[index] for index in range(len(sentences))]

    def uncached(self, texts: Sequence[str]) -> int:
        """Return how many of the texts `encode_all` has yet to encode."""
        return _uncached(self._key(texts), len(texts))

    def _key(self, texts: Sequence[str]) -> str:
        """The key holds the weights themselves, since a name may come to mean another model."""
        weights = hashlib.sha256()
        for tensor in self.model.weights.values():
            weights.update(tensor.detach().cpu().flatten().view(torch.uint8).numpy().data)
        return digest(weights.hexdigest(), MAX_TOKENS, list(texts))


def _uncached(key: str, count: int) -> int:
    starts = range(0, count, _CHUNK)
    return sum(min(_CHUNK, count - start) for start in starts if not is_cached(f"encodings-{start}", key))
