"""A reverse dictionary that reads a query as fixed word vectors, as the paper's does, and its training."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from sys import intern
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

from lexkit import Language
from lexkit.store._manifest import Json, write_json
from lexkit_model.arrays import Floats, equal_length_batches
from lexkit_model.encoder._bulk import encode_all
from lexkit_model.reverse._data import ReverseData
from lexkit_model.reverse._fit import Batch, Checkpoints, Task, fit
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._models import Architecture
from lexkit_model.reverse._scoring import Pairs, Scope, summaries
from lexkit_model.reverse._vectors import copied_spellings, encode, target_features, word_groups, word_vectors
from lexkit_model.reverse._words import CandidateWords, every_channel
from lexkit_model.reverse.paper._alignment import aligned
from lexkit_model.reverse.paper._candidates import Candidates, ChannelSearch, Prediction
from lexkit_model.reverse.paper._networks import (
    BILSTM_PRESETS,
    PAPER_PRESETS,
    BagOfWords,
    BiLSTM,
    CategoryInference,
    Network,
    PaperSettings,
    Recurrent,
    category_channels,
)
from lexkit_model.tensors import device, save_tensors, sent

MAX_TRAINING_TOKENS = 32


class TokenModel:
    """`vectors` has a row for each word, then for each of the other `tokens`, then zeros for all the rest.

    A query is read without its last columns, which describe a word as a target. They are the word's
    `features`, which follow the columns that are read, or its `alignment`, which replaces the first of those.
    """

    def __init__(
        self,
        network: type[Network],
        lexicon: CandidateWords,
        tokens: list[str],
        vectors: Tensor,
        settings: PaperSettings,
    ) -> None:
        self.lexicon, self.tokens, self.vectors, self.settings = lexicon, tokens, vectors, settings
        self._width = vectors.shape[1] - (settings.alignment or settings.features)
        self.network = network(self._width, lexicon, settings).to(device()).eval()
        self._rows = {token: row for row, token in enumerate([*lexicon.words, *tokens])}

    def targets(self) -> Tensor:
        """Return the vector that each word is scored by."""
        words, width = self.vectors[: len(self.lexicon.words)], self.settings.alignment
        return torch.cat([words[:, -width:], words[:, width:-width]], 1) if width else words

    def search(self, scope: Scope, *, glosses: bool = True) -> ChannelSearch:
        """It never reads a gloss."""
        words = scope.words(self.lexicon)
        candidates = Candidates.of(self.lexicon, self.targets(), words)
        return ChannelSearch(self.lexicon, words, candidates, self.predict, self.settings.frequency)

    def corrected(self, text: str) -> str:
        return text

    def predict(self, texts: Sequence[str]) -> Prediction:
        rows = [self.token_rows(self.lexicon.language.tokenize(text)) for text in texts]
        batches = equal_length_batches(np.array(list(map(len, rows))), len(rows))
        tokens = (torch.tensor([rows[index] for index in batch]) for batch in batches)
        vectors, labels = zip(*(self.network.read(own, self.embed(own)) for own in tokens), strict=True)
        order = np.concatenate(batches).argsort()
        by_channel = [torch.cat(scores)[order] for scores in zip(*labels, strict=True)]
        return Prediction(torch.cat(vectors)[order], by_channel)

    def embed(self, tokens: Tensor) -> Tensor:
        return sent(F.embedding(tokens, self.vectors)[..., : self._width]).float()

    def token_rows(self, tokens: list[str]) -> list[int]:
        unknown = len(self.vectors) - 1
        return [self._rows.get(token, unknown) for token in tokens] or [unknown]

    def save(self, folder: Path) -> None:
        write_json(folder / "tokens.json", self.tokens)
        save_tensors(folder / "vectors.safetensors", {"vectors": self.vectors})
        # On CUDA an LSTM's weights share one buffer, which safetensors refuses.
        weights = {name: values.cpu().clone() for name, values in self.network.state_dict().items()}
        save_tensors(folder / "network.safetensors", weights)

    @classmethod
    def load(
        cls,
        network: type[Network],
        folder: Path,
        lexicon: CandidateWords,
        glosses: Glosses,
        settings: PaperSettings,
    ) -> Self:
        tokens = json.loads((folder / "tokens.json").read_bytes())
        model = cls(network, lexicon, tokens, load_file(folder / "vectors.safetensors")["vectors"], settings)
        model.network.load_state_dict(load_file(folder / "network.safetensors"))
        return model


@dataclass(frozen=True)
class Tokenized:
    """The training texts as tokens, those `tokens` that are no headwords, and a `TokenModel`'s vectors."""

    texts: list[list[str]]
    tokens: list[str]
    vectors: Tensor

    @classmethod
    def of(cls, data: ReverseData, settings: PaperSettings) -> Self:
        lexicon = data.lexicon
        texts = [list(map(intern, lexicon.language.tokenize(text))) for text in data.train.texts]
        tokens = sorted({token for text in texts for token in text} - lexicon.ids.keys() - {Language.MASK})

        def encoded() -> Floats:
            from lexkit_model.encoder._exports import open_encoder  # A lookup does without it.

            encoder = open_encoder(settings.encoder, settings.encoder_layers, settings.prefix)
            words = encode(word_groups(lexicon, settings), encoder)
            return np.vstack([words, encode_all(encoder, tokens, "tokens")])

        vectors = word_vectors(lexicon, tokens, settings.vectors, encoded)
        described = np.zeros((len(lexicon.words), settings.features), np.float16)
        if settings.features:
            features = target_features(data, vectors, settings.features)
            described[:, -features.shape[1] :] = features
        if settings.alignment:
            row_of = lexicon.ids | {token: row for row, token in enumerate(tokens, len(lexicon.words))}
            rows = [[row_of[token] for token in text if token != Language.MASK] for text in texts]
            word_ids = lexicon.ids_of(data.train.words)
            vectors, described = aligned(vectors, described, rows, word_ids, settings.alignment)
        spellings = [copied_spellings(lexicon, tokens, settings.copying)] if settings.copying else []
        table = np.hstack([vectors, *spellings, np.pad(described, ((0, len(tokens)), (0, 0)))])
        return cls(texts, tokens, F.pad(torch.from_numpy(table), (0, 0, 0, 1)))

    def model(self, network: type[Network], lexicon: CandidateWords, settings: PaperSettings) -> TokenModel:
        """Return a model with the starting weights of the settings' seed."""
        torch.manual_seed(settings.seed)
        return TokenModel(network, lexicon, self.tokens, self.vectors, settings)


def train_token_model(
    network: type[Network], data: ReverseData, settings: PaperSettings, checkpoints: Checkpoints
) -> tuple[TokenModel, Json]:
    tokenized = Tokenized.of(data, settings)
    model = tokenized.model(network, data.lexicon, settings)
    return model, fit(token_task(model, tokenized.texts, data.train.words, data.dev), settings, checkpoints)


def token_task(
    model: TokenModel,
    texts: Sequence[list[str]],
    words: Sequence[str],
    dev: Mapping[str, Pairs],
    search_of: Callable[[Scope], ChannelSearch] | None = None,
) -> Task:
    """Return the task of finding the `words` from their tokenized `texts`."""
    lexicon, network, settings = model.lexicon, model.network, model.settings
    search = (search_of or model.search)(Scope.BENCHMARK)
    rows = [model.token_rows(tokens[:MAX_TRAINING_TOKENS]) for tokens in texts]
    targets = torch.from_numpy(lexicon.ids_of(words))

    def loss(batch: Batch) -> Tensor:
        tokens = torch.tensor([rows[index] for index in batch.own])  # [queries, tokens]
        rivals = search.candidates.sample(targets[batch.rows], settings.negatives, batch.rng)
        wanted = [sets.labels() for sets in rivals.label_sets] if settings.negatives else None
        prediction = network(batch.dropout(model.embed(tokens), settings.dropout), wanted)
        return network.loss(prediction, rivals, targets[batch.own], tokens.clamp(max=len(lexicon.words)))

    lengths = np.array(list(map(len, rows)))
    return Task(settings.model, network, lengths, loss, partial(summaries, search, lexicon, dev))


def token_architecture(
    network: type[Network], channels: Callable[[Sequence[str]], Sequence[str]] | None = None
) -> Architecture[PaperSettings]:
    return Architecture(
        settings=PaperSettings,
        presets=PAPER_PRESETS,
        channels=channels,
        train=partial(train_token_model, network),
        load=partial(TokenModel.load, network),
    )


BILSTM = replace(token_architecture(BiLSTM, every_channel), presets=BILSTM_PRESETS)

BOW = token_architecture(BagOfWords)

RNN = token_architecture(Recurrent)

RDWECI = token_architecture(CategoryInference, category_channels)
