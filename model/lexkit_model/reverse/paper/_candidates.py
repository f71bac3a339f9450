"""The words that a model chooses among, the score that each channel gives them, and losses over them.

A loss is summed over a batch. Its `targets` [queries] and `barred` [queries, any] are word ids. A barred word
is not an answer to its query.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor, nn

from lexkit_model.arrays import Indices, Mask, best
from lexkit_model.reverse._scoring import WORST_RANK, Found, open_words
from lexkit_model.reverse._words import CandidateWords, Channel, LabelRows
from lexkit_model.tensors import Sparse, device, linear, pooled_linear, sent

Wanted = list[Tensor] | None  # the numbers of some labels of each channel

_MARGIN = 0.1
_COMMON = 4.5  # Past this Zipf frequency, a word is not asked for more often.


class LabelPredictor(nn.Module):
    """Equations 6, 8, 9, 11, 13 and 14: one perceptron a channel."""

    def __init__(self, width: int, channels: Mapping[Channel, LabelRows]) -> None:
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
            weight = every.index_select(0, wanted[index]) if wanted else every
            if channel.pooling == "token" and tokens is not None:
                scores = pooled_linear(tokens, weight).to(bias.dtype)
            else:
                scores = linear(sentence, weight).to(bias.dtype)
            if wanted:
                predicted.append(bias.expand(len(scores), -1).index_add(1, wanted[index], scores))
            else:
                predicted.append(bias + scores)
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
        self.share = sent(share.astype(np.float32))
        self.unlabelled = sent(np.flatnonzero((np.diff(sets.indptr) == 0) & channel.fills))

    @classmethod
    def of(cls, channel: Channel, matrix: sparse.csr_array, benchmark: Mask) -> Self:
        """Group the rows of a words-by-labels matrix. The mean is taken over the `benchmark` rows."""
        signatures = matrix @ np.random.default_rng(0).random(matrix.shape[1])
        _, first, set_of_word = np.unique(signatures, return_index=True, return_inverse=True)
        return cls(channel, matrix[first], set_of_word, set_of_word[benchmark])

    def subset(self, words: Indices) -> "LabelSets":
        """Keep a random sample of the words, whose mean then stands in for that of all."""
        used, set_of_word = np.unique(self.set_of_word[words], return_inverse=True)
        return LabelSets(self.channel, self.sets.matrix[used], set_of_word, set_of_word)

    def labels(self) -> Tensor:
        """Return the labels that these words have, and a few more: kernels are reused at the same size."""
        unused = np.bincount(self.sets.matrix.indices, minlength=self.sets.matrix.shape[1]) == 0
        count = (len(unused) - unused.sum()) // 64 * 64 + 64
        return sent(unused.argsort(kind="stable")[:count])

    def scores(self, predicted: Tensor) -> Tensor:
        """Map label scores [queries, labels] to [sets, queries], in float32."""
        with torch.autocast(device().type, enabled=False):
            by_set = (self.sets @ (self.channel.weight * predicted.float().T)).relu()
            return by_set.index_put((self.unlabelled,), self.share @ by_set)


class Prediction(NamedTuple):
    """The expected word vector [queries, width], and each channel's label scores [queries, labels]."""

    vector: Tensor
    labels: list[Tensor]


@dataclass(frozen=True)
class Candidates:
    """The words with these `ids`, of a lexicon that has `total`, and what the channels score them by."""

    ids: Tensor
    total: int
    vectors: Tensor
    label_sets: list[LabelSets]

    @classmethod
    def of(cls, lexicon: CandidateWords, vectors: Tensor, words: Mask) -> Self:
        label_sets = [
            LabelSets.of(channel, labels.matrix[words], lexicon.benchmark[words])
            for channel, labels in lexicon.channels.items()
        ]
        ids = torch.from_numpy(np.flatnonzero(words))
        return cls(ids, len(words), vectors.index_select(0, ids).to(device(), torch.float32), label_sets)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def position(self) -> Tensor:
        """Each word id's place among these, or -1. An unknown word's id, -1, has none either."""
        return torch.full((self.total + 1,), -1).index_put_((self.ids,), torch.arange(len(self)))

    def sample(self, targets: Tensor, negatives: int, rng: np.random.Generator) -> "Candidates":
        """Return the words with the ids `targets` and some random others or, for 0 `negatives`, all."""
        size = len(targets) + negatives  # the same at most steps, so that kernels are reused
        if not negatives or size >= len(self):
            return self
        drawn = rng.choice(len(self), size, replace=False)
        return self.subset(pd.unique(np.r_[self.position[targets].numpy(), drawn])[:size])

    def subset(self, words: Indices) -> "Candidates":
        """Keep the words at these places."""
        label_sets = [sets.subset(words) for sets in self.label_sets]
        return Candidates(self.ids[words], self.total, self.vectors.index_select(0, sent(words)), label_sets)

    def channel_scores(self, prediction: Prediction) -> list[Tensor]:
        """Return [words, queries] for the word vectors and then for each label channel."""
        by_word = (
            scores.index_select(0, sent(sets.set_of_word))
            for sets, scores in zip(self.label_sets, self._by_set(prediction), strict=True)
        )
        return [self._direct(prediction), *by_word]

    def scores(self, prediction: Prediction) -> Tensor:
        """Return [words, queries]: equation 16, the sum of `channel_scores`."""
        if not self.label_sets:
            return self._direct(prediction)
        return (self._members @ torch.cat(self._by_set(prediction))).add_(self._direct(prediction))

    def _direct(self, prediction: Prediction) -> Tensor:
        """Equation 5."""
        return linear(self.vectors, prediction.vector.to(self.vectors.dtype)).float()

    def _by_set(self, prediction: Prediction) -> list[Tensor]:
        return [sets.scores(scores) for sets, scores in zip(self.label_sets, prediction.labels, strict=True)]

    @cached_property
    def _members(self) -> Sparse:
        """Words by the label sets of all channels."""
        ones, rows = np.ones(len(self), np.float32), np.arange(len(self) + 1)
        blocks = [sparse.csr_array((ones, sets.set_of_word, rows)) for sets in self.label_sets]
        return Sparse(sparse.hstack(blocks, format="csr"))


@dataclass(frozen=True)
class ChannelSearch:
    """Every candidate is scored by the sum of the channels, and by `frequency` times its Zipf frequency."""

    lexicon: CandidateWords
    words: Mask
    candidates: Candidates
    predict: Callable[[Sequence[str]], Prediction]
    frequency: float = 0

    @torch.no_grad()
    def __call__(
        self, texts: Sequence[str], allowed: Mask | None = None, count: int = 0, senses: Mask | None = None
    ) -> list[Found]:
        prediction, ids = self.predict(texts), self.candidates.ids.numpy()
        names = ["vector", *(channel.table for channel in self.lexicon.channels)]
        channels = [scores.T for scores in self.candidates.channel_scores(prediction)]
        if self.frequency:
            names.append("prior")
            prior = self.frequency * self.lexicon.zipf[ids].clip(max=_COMMON)
            channels.append(sent(prior.astype(np.float32)).expand_as(channels[0]))
        by_channel = torch.stack(channels, 1)
        shortlists = []
        for row, (text, parts) in enumerate(zip(texts, by_channel.cpu().numpy(), strict=True)):
            is_open = open_words(text, self.lexicon, self.words if allowed is None else allowed)
            places = np.flatnonzero(is_open[ids])
            # One more than the worst rank, so that a tie at the boundary still counts against the target.
            places = places[best(parts.sum(0)[places], WORST_RANK + 1)]
            labels = [scores[row].cpu().numpy() for scores in prediction.labels]
            shortlists.append(Found(ids[places], dict(zip(names, parts[:, places], strict=True)), labels))
        return shortlists


def softmax_loss(prediction: Prediction, candidates: Candidates, targets: Tensor, barred: Tensor) -> Tensor:
    """Cross-entropy, as in the paper's model."""
    scores = candidates.scores(prediction)
    loss: Tensor = _CrossEntropy.apply(scores, *_cells(candidates, targets, barred))  # type: ignore[no-untyped-call]
    return loss


def rank_loss(prediction: Prediction, candidates: Candidates, targets: Tensor, barred: Tensor) -> Tensor:
    """The baselines' hinge between the target and one random word, averaged over all such words."""
    scores = candidates.scores(prediction)
    right, closed = _cells(candidates, targets, barred)
    return (_MARGIN + scores - scores.gather(0, right)).relu().scatter(0, closed, 0).mean(0).sum()


def _cells(candidates: Candidates, targets: Tensor, barred: Tensor) -> tuple[Tensor, Tensor]:
    """Return rows of scores [words, queries]: the targets' [1, queries], and the closed [any, queries].

    The target and the barred words are closed to rivals. Fixed shapes spare waiting for a GPU.
    """
    right, closed = candidates.position[targets[None]], candidates.position[barred.T]
    rows = sent(torch.cat([right, closed.where(closed >= 0, right)]))
    return rows[:1], rows


class _CrossEntropy(torch.autograd.Function):
    """It turns the scores into their own gradient, in place: they are the largest tensor of a step."""

    @staticmethod
    def forward(ctx: Any, scores: Tensor, right: Tensor, closed: Tensor) -> Tensor:
        scores = scores.detach()
        own = scores.gather(0, right)
        highest = scores.scatter_(0, closed, -torch.inf).scatter_(0, right, own).amax(0)
        sums = scores.sub_(highest).clamp_(min=-50).exp_().sum(0)  # less would be subnormal, and slow
        ctx.gradient = scores.div_(sums).scatter_add_(0, right, torch.full_like(own, -1))
        return (sums.log() - (own - highest)).sum()

    @staticmethod
    def backward(ctx: Any, factor: Tensor) -> tuple[Tensor, None, None]:
        return ctx.gradient.mul_(factor), None, None
