"""The paper's channels on top of a sentence encoder's vector."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from lexkit.store import Json
from lexkit_model.reverse.data import Lexicon
from lexkit_model.reverse.fused._settings import FusedSettings
from lexkit_model.reverse.scoring import Candidates, LabelPredictor, Prediction, rank_among, summarize
from lexkit_model.reverse.training import Batch, Checkpoints, Task, fit, softmax_loss
from lexkit_model.tensors import device

_SCALE = 16.0  # of vectors of unit length, for the layers and for the softmax


class Head(nn.Module):
    """It starts as the cosine of query and word, where the two have one width."""

    def __init__(self, query_width: int, word_width: int, lexicon: Lexicon, settings: FusedSettings) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(query_width, settings.hidden), nn.GELU())
        self.dropout = settings.dropout
        self.direct = nn.Linear(query_width, word_width, bias=False)
        self.word = nn.Linear(settings.hidden, word_width)
        nn.init.eye_(self.direct.weight)
        self.labels = LabelPredictor(settings.hidden, lexicon.channels)

    def forward(self, encoded: Tensor, batch: Batch | None = None) -> Prediction:
        """Read [queries, width], with dropout if they are a `batch` to learn from."""
        state = self.hidden(encoded * _SCALE)
        state = batch.dropout(state, self.dropout) if batch else state
        return Prediction(self.direct(encoded * _SCALE) + self.word(state), self.labels(state))


def train_head(
    lexicon: Lexicon,
    words: Tensor,
    train: tuple[Tensor, Tensor],
    dev: Mapping[str, tuple[Tensor, Tensor]],
    settings: FusedSettings,
    checkpoints: Checkpoints,
) -> tuple[Head, Json]:
    """`train` and each of `dev` hold encoded texts and the ids of their words."""
    candidates = Candidates.of(lexicon, words, benchmark_only=True)
    queries, targets = train[0].to(device()), train[1]
    head = Head(queries.shape[1], words.shape[1], lexicon, settings).to(device())

    def loss(batch: Batch) -> Tensor:
        rivals = candidates.sample(targets[batch.rows], settings.negatives, batch.rng)
        own = targets[batch.own]
        return softmax_loss(head(queries[batch.own].float(), batch), rivals, own, own[:, None])

    @torch.no_grad()
    def summary(encoded: Tensor, ids: Tensor) -> Json:
        batches = zip(torch.split(encoded.to(device()).float(), 256), torch.split(ids, 256), strict=True)
        return summarize(
            np.concatenate(
                [rank_among(candidates.scores(head(x)).T.cpu(), candidates.ids[None], y) for x, y in batches]
            )
        )

    def summaries() -> dict[str, Json]:
        return {name: summary(*pair) for name, pair in dev.items()}

    return head, fit(
        Task("head", head, np.zeros(len(queries), np.int64), loss, summaries), settings, checkpoints
    )
