"""Tuning the pretrained networks: the encoder and the speller."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, groupby

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForMaskedLM

from lexkit import InputError
from lexkit.store._manifest import Json
from lexkit.store._places import StrPath
from lexkit_model.arrays import Indices
from lexkit_model.encoder import Graph, token_ids
from lexkit_model.encoder._pretrained import (
    Pretrained,
    checked,
    exported,
    load_tokenizer,
    loading,
    upper_half_learns,
)
from lexkit_model.reverse._fit import Batch, Checkpoints, Task, fit
from lexkit_model.reverse._glosses import phrase_terms
from lexkit_model.reverse._scoring import Pairs
from lexkit_model.reverse._words import CandidateWords
from lexkit_model.reverse.fused._components import SLOTS, prompts
from lexkit_model.reverse.fused._model import FusedSettings
from lexkit_model.tensors import device

_ENCODER_TOKENS = 24
_SHARPNESS = 20.0
_OVERLAP = (0.05, 0.5)  # below it two definitions are of different senses; above it one is a copy

_SPELLER_TOKENS = 28


def tune_encoder(model: Pretrained, train: Pairs, settings: FusedSettings, checkpoints: Checkpoints) -> Json:
    """Bring two definitions of one word near each other, and near the word."""
    triples = paraphrases(train)
    triples = [triples[index] for index in torch.randperm(len(triples))[: settings.tuning_pairs]]
    if not triples:
        return {}
    columns = [
        token_ids(model.tokenizer, [model.prefix + text for text in texts], _ENCODER_TOKENS)
        for texts in zip(*triples, strict=True)
    ]

    def encode(tokens: list[list[int]]) -> Tensor:
        ids = pad_sequence([torch.tensor(row) for row in tokens], True, -1).to(device())
        return F.normalize(model(ids.clamp(min=0), (ids >= 0).long())[0].float())

    def loss(batch: Batch) -> Tensor:
        torch.manual_seed(batch.rng.integers(1 << 62))  # for the encoder's own dropout
        word, short, long = (encode([column[index] for index in batch.own]) for column in columns)
        own = torch.arange(len(batch.own), device=device())
        pairs = ((short, long), (long, short), (short, word), (long, word))
        return torch.stack(
            [F.cross_entropy(_SHARPNESS * a @ b.T, own, reduction="sum") for a, b in pairs]
        ).mean()

    lengths = np.array(
        [len(short) // 6 * _ENCODER_TOKENS + len(long) // 6 for _, short, long in zip(*columns, strict=True)]
    )
    upper_half_learns(model.to(device()), model.layers)
    briefly = replace(settings, epochs=1, batch_size=128, learning_rate=1e-4)
    return fit(Task("encoder", model, lengths, loss), briefly, checkpoints)


def paraphrases(train: Pairs) -> list[tuple[str, str, str]]:
    """Return, for each word that has them, the word and two definitions that say one thing in other words.

    >>> texts = ["a small drinking bowl", "a prize", "a small open bowl for drinking tea"]
    >>> paraphrases(Pairs(["cup"] * 3, texts))
    [('cup', 'a small drinking bowl', 'a small open bowl for drinking tea')]
    """
    triples = []
    for word, rows in groupby(zip(train.words, train.texts, strict=True), key=lambda row: row[0]):
        terms = {text: set(phrase_terms(text)) for text in sorted((text for _, text in rows), key=len)}
        overlaps = (
            (len(terms[a] & terms[b]) / (len(terms[a] | terms[b]) or 1), a, b)
            for a, b in combinations(terms, 2)
        )
        if fitting := [overlap for overlap in overlaps if _OVERLAP[0] <= overlap[0] <= _OVERLAP[1]]:
            triples.append((word, *max(fitting)[1:]))
    return triples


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

    def tune(
        self, lexicon: CandidateWords, train: Pairs, settings: FusedSettings, checkpoints: Checkpoints
    ) -> Json:
        """Learn to pick a definition's word among the benchmark's."""
        ids = lexicon.ids_of(train.words)
        # People ask for frequent words, and a word with many definitions must not crowd out the others.
        chances = (1 + lexicon.zipf[ids]) / np.bincount(ids)[ids]
        count = min(settings.speller_pairs, len(train))
        rows = np.random.default_rng(settings.seed).choice(len(train), count, False, chances / chances.sum())
        tokens = prompts(self.tokenizer, [train.texts[row] for row in rows], _SPELLER_TOKENS)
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
        briefly = replace(settings, epochs=1, batch_size=48, learning_rate=1e-4)
        return fit(Task("speller", self, np.array(list(map(len, tokens))), loss), briefly, checkpoints)
