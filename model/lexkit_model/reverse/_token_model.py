"""A reverse dictionary that reads a query as fixed word vectors, as the paper's does."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from sys import intern
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional as F

from lexkit._folders import Json, write_json
from lexkit._text import MASK, tokenize
from lexkit_model._arrays import save_weights
from lexkit_model._batches import equal_length_batches
from lexkit_model._device import device
from lexkit_model.reverse._baselines import BagOfWords, CategoryInference, Recurrent
from lexkit_model.reverse._bilstm import BiLSTM
from lexkit_model.reverse._candidates import Candidates, Prediction
from lexkit_model.reverse._fit import fit
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._journal import Journal
from lexkit_model.reverse._lexicon import Lexicon
from lexkit_model.reverse._loss import rank_loss, softmax_loss
from lexkit_model.reverse._material import Material
from lexkit_model.reverse._metrics import ranks, summarize
from lexkit_model.reverse._pairs import Pairs
from lexkit_model.reverse._search import WORST_RANK, Found, Scope, barred, best, channel_parts
from lexkit_model.reverse._settings import Settings
from lexkit_model.reverse._step import Batch, Task
from lexkit_model.reverse._vectors import word_vectors

MAX_TRAINING_TOKENS = 32
_NETWORKS = {"bilstm": BiLSTM, "bow": BagOfWords, "rnn": Recurrent, "rdweci": CategoryInference}


class TokenModel:
    """`vectors` has a row for each word, then for each of the other `tokens`, then zeros for all the rest."""

    def __init__(self, lexicon: Lexicon, tokens: list[str], vectors: Tensor, settings: Settings) -> None:
        self.lexicon, self.tokens, self.vectors, self.settings = lexicon, tokens, vectors, settings
        self.network = _NETWORKS[settings.model](vectors.shape[1], lexicon, settings).to(device()).eval()
        self._rows = {token: row for row, token in enumerate([*lexicon.words, *tokens])}

    def search(self, scope: Scope) -> "TokenSearch":
        return TokenSearch(
            self, Candidates.of(self.lexicon, self.vectors, benchmark_only=scope is Scope.BENCHMARK)
        )

    def task(self, texts: Sequence[list[str]], words: Sequence[str], dev: Mapping[str, Pairs]) -> Task:
        """Return the task of finding the `words` from their tokenized `texts`."""
        search = self.search(Scope.BENCHMARK)
        settings, objective = self.settings, softmax_loss if isinstance(self.network, BiLSTM) else rank_loss
        rows = [self.token_rows(tokens[:MAX_TRAINING_TOKENS]) for tokens in texts]
        targets = self.lexicon.ids_of(words)

        def loss(batch: Batch) -> Tensor:
            tokens = torch.tensor([rows[index] for index in batch.own])  # [queries, tokens]
            rivals = search.candidates.sample(targets[batch.rows], settings.negatives, batch.rng)
            wanted = [sets.labels() for sets in rivals.label_sets] if settings.negatives else None
            prediction = self.network(batch.dropout(self.embed(tokens), settings.dropout), wanted)
            return objective(
                prediction, rivals, targets[batch.own], tokens.clamp(max=len(self.lexicon.words))
            )

        def summaries() -> dict[str, Json]:
            return {name: summarize(ranks(search, self.lexicon, pairs)) for name, pairs in dev.items()}

        return Task(settings.model, self.network, np.array(list(map(len, rows))), loss, summaries)

    def embed(self, tokens: Tensor) -> Tensor:
        return F.embedding(tokens, self.vectors).to(device(), torch.float32)

    def token_rows(self, tokens: list[str]) -> list[int]:
        unknown = len(self.vectors) - 1
        return [self._rows.get(token, unknown) for token in tokens] or [unknown]

    def save(self, folder: Path) -> None:
        write_json(folder / "tokens.json", self.tokens)
        save_file({"vectors": self.vectors}, folder / "vectors.safetensors")
        save_weights(folder / "network.safetensors", self.network)

    @classmethod
    def load(cls, folder: Path, lexicon: Lexicon, glosses: Glosses, settings: Settings) -> Self:
        tokens = json.loads((folder / "tokens.json").read_bytes())
        model = cls(lexicon, tokens, load_file(folder / "vectors.safetensors")["vectors"], settings)
        model.network.load_state_dict(load_file(folder / "network.safetensors"))
        return model


@dataclass
class TokenSearch:
    model: TokenModel
    candidates: Candidates

    @torch.no_grad()
    def __call__(self, texts: Sequence[str], allowed: Tensor | None = None) -> Found:
        model = self.model
        rows = [model.token_rows(tokenize(text, model.lexicon.language)) for text in texts]
        batches = equal_length_batches(np.array(list(map(len, rows))), len(rows))
        vectors, labels = zip(
            *(model.network(model.embed(torch.tensor([rows[i] for i in batch]))) for batch in batches),
            strict=True,
        )
        order = np.concatenate(batches).argsort()
        prediction = Prediction(
            torch.cat(vectors)[order], [torch.cat(it)[order] for it in zip(*labels, strict=True)]
        )
        parts = channel_parts(prediction, model.lexicon, self.candidates)
        closed = barred(texts, model.lexicon, self.candidates, allowed)
        # One more than the worst rank, so that a tie at the cut still counts against the target.
        words = best(torch.stack(list(parts.values())).sum(0).masked_fill(closed, -torch.inf), WORST_RANK + 1)
        return Found(
            self.candidates.ids[words.cpu()],
            ~closed.gather(1, words).cpu(),
            {name: scores.gather(1, words).cpu() for name, scores in parts.items()},
            [scores.cpu() for scores in prediction.labels],
        )


@dataclass(frozen=True)
class Reading:
    """The training texts as tokens, those `tokens` that are no headwords, and a `TokenModel`'s vectors."""

    texts: list[list[str]]
    tokens: list[str]
    vectors: Tensor

    @classmethod
    def of(cls, material: Material, settings: Settings) -> Self:
        lexicon = material.lexicon
        texts = [list(map(intern, tokenize(text, lexicon.language))) for text in material.train.texts]
        tokens = sorted({token for text in texts for token in text} - lexicon.ids.keys() - {MASK})
        return cls(texts, tokens, F.pad(word_vectors(lexicon, tokens, settings), (0, 0, 0, 1)))


def train_token_model(
    material: Material, settings: Settings, journal: Journal, reading: Reading | None = None
) -> tuple[TokenModel, Json]:
    """Trainings on the same material and vectors may share a `reading`."""
    reading = reading or Reading.of(material, settings)
    torch.manual_seed(settings.seed)
    model = TokenModel(material.lexicon, reading.tokens, reading.vectors, settings)
    return model, fit(model.task(reading.texts, material.train.words, material.dev), settings, journal)
