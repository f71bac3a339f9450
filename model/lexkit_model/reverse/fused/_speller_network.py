"""The speller in torch: tuning it, and exporting it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import AutoModelForMaskedLM

from lexkit import InputError
from lexkit.store import Json, StrPath
from lexkit_model.arrays import Indices
from lexkit_model.encoder import Graph, token_ids
from lexkit_model.encoder._pretrained import checked, exported, load_tokenizer, loading, upper_half_learns
from lexkit_model.reverse.fused._settings import FusedSettings
from lexkit_model.reverse.fused._speller import SLOTS, prompts
from lexkit_model.reverse.lexicon import Lexicon
from lexkit_model.reverse.scoring import Pairs
from lexkit_model.reverse.training import Batch, Checkpoints, Task, fit
from lexkit_model.tensors import device

_TRAINING_TOKENS = 28


class SpellerNetwork(nn.Module):
    def __init__(self, name: StrPath) -> None:
        super().__init__()
        self.name = str(name)
        with loading(self.name):
            self.model = checked(AutoModelForMaskedLM, self.name)
            self.tokenizer = load_tokenizer(self.name)
        if (kind := self.model.config.model_type) != "bert":
            raise InputError(f"A speller must be a BERT model, not {kind}.")

    def forward(self, ids: Tensor) -> Tensor:
        """Map [texts, tokens] to log probabilities [texts, SLOTS, vocabulary]."""
        states = self.model.bert(input_ids=ids).last_hidden_state[:, 1 : 1 + SLOTS]
        return F.log_softmax(self.model.cls(states).float(), 2)

    def pieces(self, words: Sequence[str]) -> Indices:
        padding = [self.model.config.pad_token_id] * SLOTS
        return np.array(
            [[*ids[1:-1], *padding][:SLOTS] for ids in token_ids(self.tokenizer, words, SLOTS + 2)], np.int32
        )

    def export(self) -> Graph:
        with loading(self.name):
            return exported(self.cpu().eval(), self.tokenizer, ["slots"], {})

    def tune(self, lexicon: Lexicon, train: Pairs, settings: FusedSettings, checkpoints: Checkpoints) -> Json:
        """Learn to pick a definition's word among the benchmark's."""
        ids = lexicon.ids_of(train.words)
        # People ask for frequent words, and a word with many definitions must not crowd out the others.
        chances = (1 + lexicon.zipf[ids]) / np.bincount(ids)[ids]
        count = min(settings.speller_pairs, len(train))
        rows = np.random.default_rng(settings.seed).choice(len(train), count, False, chances / chances.sum())
        tokens = prompts(self.tokenizer, [train.texts[row] for row in rows], _TRAINING_TOKENS)
        targets = torch.tensor((lexicon.benchmark.cumsum() - 1)[ids[rows]], device=device())
        pieces = torch.tensor(self.pieces(lexicon.words)[lexicon.benchmark], device=device())

        def loss(batch: Batch) -> Tensor:
            torch.manual_seed(batch.rng.integers(1 << 62))  # for the network's own dropout
            slots = self(torch.tensor([tokens[index] for index in batch.own], device=device()))
            by_piece = slots.permute(1, 2, 0).contiguous()  # [SLOTS, vocabulary, texts]
            scores = torch.stack(
                [slot.index_select(0, piece) for slot, piece in zip(by_piece, pieces.T, strict=True)]
            )
            return F.cross_entropy(scores.sum(0).T, targets[batch.own], reduction="sum")

        upper_half_learns(self.to(device()), self.model.config.num_hidden_layers)
        task = Task("speller", self, np.array(list(map(len, tokens))), loss)
        return fit(
            task, replace(settings, epochs=1, batch_size=48, learning_rate=1e-4, bfloat16=True), checkpoints
        )
