"""Tuning the encoder, so that two definitions of one word lie near each other and near the word."""

from dataclasses import replace
from itertools import combinations, groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from lexkit.store import Json
from lexkit_model.encoder import token_ids
from lexkit_model.encoder._pretrained import Pretrained, upper_half_learns
from lexkit_model.reverse.fused._settings import FusedSettings
from lexkit_model.reverse.lexicon import phrase_terms
from lexkit_model.reverse.scoring import Pairs
from lexkit_model.reverse.training import Batch, Checkpoints, Task, fit
from lexkit_model.tensors import device

_MAX_TOKENS = 24
_SHARPNESS = 20.0
_OVERLAP = (0.05, 0.5)  # below it two definitions are of different senses; above it one is a copy


def tune_encoder(model: Pretrained, train: Pairs, settings: FusedSettings, checkpoints: Checkpoints) -> Json:
    triples = paraphrases(train)
    triples = [triples[index] for index in torch.randperm(len(triples))[: settings.tuning_pairs]]
    if not triples:
        return {}
    columns = [
        token_ids(model.tokenizer, [model.prefix + text for text in texts], _MAX_TOKENS)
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
        [len(short) // 6 * _MAX_TOKENS + len(long) // 6 for _, short, long in zip(*columns, strict=True)]
    )
    upper_half_learns(model.to(device()), model.layers)
    briefly = replace(settings, epochs=1, batch_size=128, learning_rate=1e-4, bfloat16=True)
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
