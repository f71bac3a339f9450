"""The paper's search: every candidate is scored by the sum of the channels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from lexkit_model.arrays import Mask, best
from lexkit_model.reverse.lexicon import Lexicon
from lexkit_model.reverse.paper._candidates import Candidates, Prediction
from lexkit_model.reverse.scoring import WORST_RANK, Found, barred


@dataclass(frozen=True)
class ChannelSearch:
    lexicon: Lexicon
    words: Mask
    candidates: Candidates
    predict: Callable[[Sequence[str]], Prediction]

    @torch.no_grad()
    def __call__(self, texts: Sequence[str], allowed: Mask | None = None, count: int = 0) -> list[Found]:
        prediction, ids = self.predict(texts), self.candidates.ids.numpy()
        names = ["vector", *(channel.table for channel in self.lexicon.channels)]
        by_channel = torch.stack([scores.T for scores in self.candidates.channel_scores(prediction)], 1)
        shortlists = []
        for row, (text, parts) in enumerate(zip(texts, by_channel.cpu().numpy(), strict=True)):
            is_open = (self.words if allowed is None else allowed).copy()
            is_open[barred(text, self.lexicon)] = False
            places = np.flatnonzero(is_open[ids])
            # One more than the worst rank, so that a tie at the cut still counts against the target.
            places = places[best(parts.sum(0)[places], WORST_RANK + 1)]
            labels = [scores[row].cpu().numpy() for scores in prediction.labels]
            shortlists.append(Found(ids[places], dict(zip(names, parts[:, places], strict=True)), labels))
        return shortlists
