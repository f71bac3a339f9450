"""Label channels: predict a word's labels from a query, and score each word by its own labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from lexkit import Dataset, InputError, LabelMatrix
from lexkit_model._batches import Indices
from lexkit_model._device import device
from lexkit_model._products import Sparse, linear, pooled_linear
from lexkit_model.reverse._settings import Settings

Wanted = list[Tensor] | None  # the numbers of some labels of each channel


@dataclass(frozen=True)
class Channel:
    """How a label table is used.

    A `token` channel predicts labels at each token and keeps the highest score; a `sentence` channel predicts
    them once. Labels that fewer than `min_words` benchmark words have are dropped. With `fills`, a word with
    no label gets the channel's mean score. In a table with levels, a label of level k (from 1) weighs
    `level_decay ** (k - 1)`.
    """

    table: str
    pooling: Literal["sentence", "token"] = "sentence"
    weight: float = 1.0
    min_words: int = 1
    fills: bool = True
    level_decay: float = 1.0


_PAPER_CHANNELS = {
    "pos": Channel("pos", fills=False),
    "morphemes": Channel("morphemes", "token", min_words=20),
    "categories": Channel("categories", weight=1 / 3, level_decay=0.6),
    "sememes": Channel("sememes", "token"),
}


def channel_of(table: str) -> Channel:
    return _PAPER_CHANNELS.get(table, Channel(table))


def pick_channels(dataset: Dataset, settings: Settings) -> tuple[str, ...]:
    """Return the tables that the settings name or, by default, those that the model has a use for."""
    tables, names = dataset.label_tables, settings.channels
    if settings.model in ("bow", "rnn"):
        if names:
            raise InputError(f"The model {settings.model} has no channels. Leave --channels out.")
        return ()
    if names is None and settings.model == "rdweci":
        return tuple(name for name in tables if name in ("lexnames", "categories"))
    if names is None:
        # Lexnames hold the part of speech, so the paper has no POS channel beside them.
        return tuple(name for name in tables if name != "pos" or "lexnames" not in tables)
    if unknown := [name for name in names if name not in tables]:
        raise InputError(
            f"{unknown[0]!r} is not a label table of {dataset.path}. "
            f"Give --channels some of {','.join(tables)}, or none."
        )
    return tuple(dict.fromkeys(names))


class LabelPredictor(nn.Module):
    """Equations 6, 8, 9, 11, 13 and 14: one perceptron a channel."""

    def __init__(self, width: int, channels: Mapping[Channel, LabelMatrix]) -> None:
        super().__init__()
        self.channels = list(channels)
        self.layers = nn.ModuleList(nn.Linear(width, len(table.labels)) for table in channels.values())

    def forward(self, sentence: Tensor, tokens: Tensor | None = None, wanted: Wanted = None) -> list[Tensor]:
        """Map [queries, width] and any [queries, tokens, width] to each channel's [queries, labels].

        Where only some labels are `wanted`, the scores of the others mean nothing.
        """
        predicted = []
        for index, (channel, layer) in enumerate(zip(self.channels, self.layers, strict=True)):
            every, bias = layer.parameters()
            labels = wanted[index] if wanted else torch.arange(len(bias), device=bias.device)
            weight = every.index_select(0, labels) if wanted else every
            if channel.pooling == "token" and tokens is not None:
                scores = pooled_linear(tokens, weight)
            else:
                scores = linear(sentence, weight)
            predicted.append(bias.expand(len(scores), -1).index_add(1, labels, scores.to(bias.dtype)))
        return predicted


class LabelSets:
    """Equations 7, 10, 12 and 15 for one channel.

    Words with the same labels have the same score, so each distinct set of labels is scored once.
    """

    def __init__(
        self, channel: Channel, sets: sparse.csr_array, set_of_word: Indices, counted: Indices
    ) -> None:
        """`sets` is [sets, labels]. The mean score is that of the `counted` sets, which may repeat."""
        self.channel, self.sets, self.set_of_word = channel, Sparse(sets), set_of_word
        share = np.bincount(counted, minlength=sets.shape[0]) / max(len(counted), 1)
        self.share = torch.tensor(share, dtype=torch.float32, device=device())
        self.unlabelled = torch.tensor(
            np.flatnonzero((np.diff(sets.indptr) == 0) & channel.fills), device=device()
        )

    @classmethod
    def of(cls, channel: Channel, matrix: sparse.csr_array, benchmark: Tensor) -> Self:
        """Group the rows of a words-by-labels matrix. The mean is taken over the `benchmark` rows."""
        signatures = matrix @ np.random.default_rng(0).random(matrix.shape[1])
        _, first, set_of_word = np.unique(signatures, return_index=True, return_inverse=True)
        return cls(channel, matrix[first], set_of_word, set_of_word[benchmark.numpy()])

    def subset(self, words: Indices) -> "LabelSets":
        """Keep a random sample of the words, whose mean then stands in for that of all."""
        used, set_of_word = np.unique(self.set_of_word[words], return_inverse=True)
        return LabelSets(self.channel, self.sets.matrix[used], set_of_word, set_of_word)

    def labels(self) -> Tensor:
        """Return the labels that these words have, and a few more: kernels are reused at the same size."""
        unused = np.bincount(self.sets.matrix.indices, minlength=self.sets.matrix.shape[1]) == 0
        count = (len(unused) - unused.sum()) // 64 * 64 + 64
        return torch.tensor(unused.argsort(kind="stable")[:count], device=device())

    def scores(self, predicted: Tensor) -> Tensor:
        """Map label scores [queries, labels] to [sets, queries], in float32."""
        with torch.autocast(device().type, enabled=False):
            by_set = self._own(predicted)
            return by_set.index_put((self.unlabelled,), self.share @ by_set)

    def mean(self, predicted: Tensor) -> Tensor:
        """Return the score [queries] that a word with no label is filled with."""
        return self.share @ self._own(predicted)

    def _own(self, predicted: Tensor) -> Tensor:
        return (self.sets @ (self.channel.weight * predicted.float().T)).relu()
