"""Training a `TokenModel`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from sys import intern
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lexkit import Language
from lexkit.store import Json
from lexkit_model.arrays import Floats
from lexkit_model.encoder._bulk import encode_all
from lexkit_model.reverse.data import (
    TrainingData,
    copied_spellings,
    encode,
    target_features,
    word_groups,
    word_vectors,
)
from lexkit_model.reverse.lexicon import Lexicon
from lexkit_model.reverse.paper._model import TokenModel
from lexkit_model.reverse.paper._network import Network
from lexkit_model.reverse.paper._search import ChannelSearch
from lexkit_model.reverse.paper._settings import PaperSettings
from lexkit_model.reverse.scoring import Pairs, Scope, ranks, summarize
from lexkit_model.reverse.training import Batch, Checkpoints, Task, fit

MAX_TRAINING_TOKENS = 32


@dataclass(frozen=True)
class Tokenized:
    """The training texts as tokens, those `tokens` that are no headwords, and a `TokenModel`'s vectors."""

    texts: list[list[str]]
    tokens: list[str]
    vectors: Tensor

    @classmethod
    def of(cls, data: TrainingData, settings: PaperSettings) -> Self:
        lexicon = data.lexicon
        texts = [list(map(intern, lexicon.language.tokenize(text))) for text in data.train.texts]
        tokens = sorted({token for text in texts for token in text} - lexicon.ids.keys() - {Language.MASK})

        def encoded() -> Floats:
            from lexkit_model.encoder._pretrained import open_encoder  # It is slow to import.

            encoder = open_encoder(settings.encoder, settings.encoder_layers, settings.prefix)
            return np.vstack(
                [encode(word_groups(lexicon, settings), encoder), encode_all(encoder, tokens, "tokens")]
            )

        vectors = word_vectors(lexicon, tokens, settings.vectors, encoded)
        blocks = [torch.from_numpy(vectors)]
        if settings.copying:
            blocks.append(torch.from_numpy(copied_spellings(lexicon, tokens, settings.copying)))
        if settings.features:
            features = torch.from_numpy(target_features(data, vectors, settings.features))
            blocks.append(F.pad(features, (0, settings.features - features.shape[1], 0, len(tokens))))
        return cls(texts, tokens, F.pad(torch.cat(blocks, 1), (0, 0, 0, 1)))

    def model(self, network: type[Network], lexicon: Lexicon, settings: PaperSettings) -> TokenModel:
        """Return a model with the starting weights of the settings' seed."""
        torch.manual_seed(settings.seed)
        return TokenModel(network, lexicon, self.tokens, self.vectors, settings)


def train_token_model(
    network: type[Network],
    data: TrainingData,
    settings: PaperSettings,
    checkpoints: Checkpoints,
    tokenized: Tokenized | None = None,
) -> tuple[TokenModel, Json]:
    """Trainings on the same data and vectors may share what is `tokenized`."""
    tokenized = tokenized or Tokenized.of(data, settings)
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

    def summaries() -> dict[str, Json]:
        return {name: summarize(ranks(search, lexicon, pairs)) for name, pairs in dev.items()}

    return Task(settings.model, network, np.array(list(map(len, rows))), loss, summaries)
