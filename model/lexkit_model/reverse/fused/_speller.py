"""A masked language model that spells the word which a description asks for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lexkit import InputError
from lexkit.store import Json
from lexkit_model.encoder import Transformer
from lexkit_model.reverse.data import Lexicon, Pairs
from lexkit_model.reverse.fused._settings import FusedSettings
from lexkit_model.reverse.training import Batch, Checkpoints, Task, fit
from lexkit_model.tensors import device, equal_length_batches

SLOTS = 4
TRAINING_TOKENS = 28
_MAX_TOKENS = 48


class Speller:
    """It reads `[MASK][MASK][MASK][MASK]: description`. A word is its first pieces, and then padding."""

    def __init__(self, model: Transformer) -> None:
        if not model.is_bert:
            raise InputError(f"A speller must be a BERT model, not {model.config['model_type']}.")
        self.model = model

    def pieces(self, words: Sequence[str]) -> Tensor:
        """Return [words, SLOTS]."""
        padding = [self.model.config["pad_token_id"]] * SLOTS
        return torch.tensor([[*ids[1:-1], *padding][:SLOTS] for ids in self.model.tokens(words, SLOTS + 2)])

    @torch.no_grad()
    def __call__(self, texts: Sequence[str], pieces: Tensor) -> Tensor:
        """Return the log-probability [texts, words] of the words that have these `pieces`."""
        tokens = self._tokens(texts, _MAX_TOKENS)
        scores = torch.empty(len(texts), len(pieces), device=device())
        for batch in equal_length_batches(np.array(list(map(len, tokens))), 64):
            scores[batch] = self._scores([tokens[index] for index in batch], pieces)
        return scores

    def tune(self, lexicon: Lexicon, train: Pairs, settings: FusedSettings, checkpoints: Checkpoints) -> Json:
        """Learn to pick a definition's word among the benchmark's."""
        ids = lexicon.ids_of(train.words)
        # People ask for frequent words, and a word with many definitions must not crowd out the others.
        chances = (1 + lexicon.zipf[ids]) / ids.bincount()[ids]
        rows = chances.multinomial(
            min(settings.speller_pairs, len(train)), generator=torch.manual_seed(settings.seed)
        )
        tokens = self._tokens([train.texts[row] for row in rows], TRAINING_TOKENS)
        targets = (lexicon.benchmark.cumsum(0) - 1)[ids[rows]].to(device())
        pieces = self.pieces(lexicon.words)[lexicon.benchmark]

        def loss(batch: Batch) -> Tensor:
            scores = self._scores([tokens[index] for index in batch.own], pieces)
            return F.cross_entropy(scores, targets[batch.own], reduction="sum")

        with self.model.upper_half_learning() as network:
            task = Task("speller", network, np.array(list(map(len, tokens))), loss)
            return fit(
                task,
                replace(settings, epochs=1, batch_size=48, learning_rate=1e-4, bfloat16=True),
                checkpoints,
            )

    def _tokens(self, texts: Sequence[str], limit: int) -> list[list[int]]:
        return self.model.tokens([f"{'[MASK]' * SLOTS}: {text}" for text in texts], limit)

    def _scores(self, tokens: list[list[int]], pieces: Tensor) -> Tensor:
        logits = self.model.fill(self.model.states(tokens)[:, 1 : 1 + SLOTS])
        slots = logits.float().log_softmax(2).permute(1, 2, 0).contiguous()  # [SLOTS, vocabulary, texts]
        scores = (
            slot.index_select(0, piece) for slot, piece in zip(slots, pieces.to(device()).T, strict=True)
        )
        return sum(scores, torch.zeros((), device=device())).T
