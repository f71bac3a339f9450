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

from lexkit._cache import cached, digest, is_cached
from lexkit._console import stage, track
from lexkit_model._batches import equal_length_batches
from lexkit_model._device import one_core_each
from lexkit_model._processes import first_goes_first
from lexkit_model._transformer import Transformer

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
                torch.stack([it.float().mean(0) for it in self.model.ragged_states(tokens)]).cpu()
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

        announced = stage(f"Encoding {len(texts):,} {what}") if self.uncached(texts) else nullcontext()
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
            for index, states in zip(batch, self.model.states([tokens[it] for it in batch]), strict=True):
                spare = len(sentences[index])  # the row of the marks around the sentence
                words = [spare if it is None else it for it in encodings[index].word_ids[:_MAX_SENTENCE]]
                sums = torch.zeros(spare + 1, self.width).index_add(
                    0, torch.tensor(words), states.float().cpu()
                )
                vectors[index] = F.normalize(sums[:spare]).numpy()
        return [vectors[index] for index in range(len(sentences))]

    def uncached(self, texts: Sequence[str]) -> int:
        """Return how many of the texts `encode_all` has yet to encode."""
        key, starts = self._key(texts), range(0, len(texts), _CHUNK)
        return sum(min(_CHUNK, len(texts) - it) for it in starts if not is_cached(f"encodings-{it}", key))

    def _key(self, texts: Sequence[str]) -> str:
        """The key holds the weights themselves, since a name may come to mean another model."""
        weights = hashlib.sha256()
        for tensor in self.model.weights.values():
            weights.update(tensor.detach().cpu().flatten().view(torch.uint8).numpy().data)
        return digest(weights.hexdigest(), MAX_TOKENS, list(texts))
