"""Losses over the candidate words, summed over a batch.

`targets` [queries] and `barred` [queries, any] are word ids. A barred word is not an answer to its query.
"""

from typing import Any

import torch
from torch import Tensor

from lexkit_model.reverse.paper._candidates import Candidates, Prediction
from lexkit_model.tensors import device

_MARGIN = 0.1


def softmax_loss(prediction: Prediction, candidates: Candidates, targets: Tensor, barred: Tensor) -> Tensor:
    """Cross-entropy, as in the paper's model."""
    scores = candidates.scores(prediction)
    loss: Tensor = _CrossEntropy.apply(scores, *_cells(candidates, targets, barred))  # type: ignore[no-untyped-call]
    return loss


def rank_loss(prediction: Prediction, candidates: Candidates, targets: Tensor, barred: Tensor) -> Tensor:
    """The baselines' hinge between the target and one random word, averaged over all such words."""
    scores = candidates.scores(prediction)
    right, closed = _cells(candidates, targets, barred)
    hinges = (_MARGIN + scores - scores[right]).relu()
    for cells in (right, closed):
        hinges = hinges.index_put(cells, hinges.new_zeros(()))
    return hinges.mean(0).sum()


Cells = tuple[Tensor, Tensor]


def _cells(candidates: Candidates, targets: Tensor, barred: Tensor) -> tuple[Cells, Cells]:
    """Return the rows and columns, in scores [words, queries], of the targets and of the barred words."""
    targets, barred = (candidates.position[ids].to(device()) for ids in (targets, barred))
    queries, slots = ((barred >= 0) & (barred != targets[:, None])).nonzero(as_tuple=True)
    return (targets, torch.arange(len(targets), device=device())), (barred[queries, slots], queries)


class _CrossEntropy(torch.autograd.Function):
    """It turns the scores into their own gradient, in place: they are the largest tensor of a step."""

    @staticmethod
    def forward(ctx: Any, scores: Tensor, right: Cells, closed: Cells) -> Tensor:
        scores = scores.detach()
        scores[closed] = -torch.inf
        own = scores.sub_(scores.amax(0))[right]
        sums = scores.clamp_(min=-50).exp_().sum(0)  # smaller values would be subnormal, and slow
        scores.div_(sums)[right] -= 1
        ctx.gradient = scores
        return (sums.log() - own).sum()

    @staticmethod
    def backward(ctx: Any, factor: Tensor) -> tuple[Tensor, None, None]:
        return ctx.gradient.mul_(factor), None, None
