"""The paper's search: every candidate is scored by the sum of the channels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from lexkit_model.reverse.data import Lexicon
from lexkit_model.reverse.scoring import (
    WORST_RANK,
    Candidates,
    Found,
    Prediction,
    barred,
    best,
    channel_parts,
)


@dataclass(frozen=True)
class ChannelSearch:
    lexicon: Lexicon
    candidates: Candidates
    predict: Callable[[Sequence[str]], Prediction]

    @torch.no_grad()
    def __call__(self, texts: Sequence[str], allowed: Tensor | None = None) -> Found:
        prediction = self.predict(texts)
        parts = channel_parts(prediction, self.lexicon, self.candidates)
        closed = barred(texts, self.lexicon, self.candidates, allowed)
        # One more than the worst rank, so that a tie at the cut still counts against the target.
        words = best(torch.stack(list(parts.values())).sum(0).masked_fill(closed, -torch.inf), WORST_RANK + 1)
        return Found(
            self.candidates.ids[words.cpu()],
            ~closed.gather(1, words).cpu(),
            {name: scores.gather(1, words).cpu() for name, scores in parts.items()},
            [scores.cpu() for scores in prediction.labels],
        )
