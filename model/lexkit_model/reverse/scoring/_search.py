"""What every model offers: a search that gives the best candidates for each query, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Protocol

import torch
from torch import Tensor

from lexkit_model.reverse.data import Lexicon
from lexkit_model.reverse.scoring._candidates import Candidates, Prediction, WordSet
from lexkit_model.tensors import device

WORST_RANK = 1000
_BLOCK = 16


class Scope(Enum):
    """Evaluation searches the `BENCHMARK` words or `ALL`. Only a `LOOKUP` reads unseen words' definitions."""

    BENCHMARK = "benchmark"
    ALL = "all"
    LOOKUP = "lookup"


@dataclass(frozen=True)
class Found:
    """A shortlist for each query, in no order: tensors [queries, shortlist] on the CPU."""

    word_ids: Tensor
    valid: Tensor  # false where a place is not filled
    parts: dict[str, Tensor]  # what each channel, matcher and prior gives
    labels: list[Tensor]  # each channel's predicted [queries, labels]
    glosses: Tensor | None = None  # the similarity [queries, glosses], if the model matches glosses

    @property
    def scores(self) -> Tensor:
        return torch.stack(list(self.parts.values())).sum(0).masked_fill(~self.valid, -torch.inf)


class Search(Protocol):
    @property
    def candidates(self) -> WordSet: ...

    def __call__(self, texts: Sequence[str], allowed: Tensor | None = None) -> Found:
        """`allowed` marks the candidates that may be answers."""


class Model(Protocol):
    """A trained model."""

    def search(self, scope: Scope) -> Search: ...

    def save(self, folder: Path) -> None: ...


def barred(texts: Sequence[str], lexicon: Lexicon, candidates: WordSet, allowed: Tensor | None) -> Tensor:
    """Mark [queries, candidates] that are no answer: the words of the query, and those not `allowed`."""
    marks = torch.zeros(len(texts), len(candidates) + 1, dtype=torch.bool)  # position -1 is the spare column
    for row, text in zip(marks, texts, strict=True):
        tokens = lexicon.language.tokenize(text)
        whole = [lexicon.language.normalize_word(text), lexicon.language.join(tokens)]
        row[candidates.position[lexicon.ids_of([*tokens, *whole])]] = True
    return (marks[:, :-1] if allowed is None else marks[:, :-1] | ~allowed).to(device())


def best(scores: Tensor, count: int) -> Tensor:
    """Return the columns of each row's highest scores."""
    blocks = scores.shape[1] // _BLOCK
    if blocks < 4 * count:
        return scores.topk(min(count, scores.shape[1]), sorted=False).indices
    # They lie in the blocks with the highest maxima, or past the last block, and those are quick to find.
    tops = best(scores[:, : blocks * _BLOCK].view(len(scores), _BLOCK, blocks).amax(1), count)
    inside = (tops[..., None] + blocks * torch.arange(_BLOCK, device=device())).flatten(1)
    past = torch.arange(blocks * _BLOCK, scores.shape[1], device=device()).expand(len(scores), -1)
    columns = torch.cat([inside, past], 1)
    return columns.gather(1, scores.gather(1, columns).topk(count, sorted=False).indices)


def channel_parts(prediction: Prediction, lexicon: Lexicon, candidates: Candidates) -> dict[str, Tensor]:
    """Return [queries, candidates] for the word vectors and for each label table."""
    names = ["vector", *(channel.table for channel in lexicon.channels)]
    return {name: scores.T for name, scores in zip(names, candidates.channel_scores(prediction), strict=True)}
