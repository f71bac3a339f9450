"""The fusion: a weighted sum of the evidence, whose weights vary a little with the kind of query."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional as F

from lexkit.progress import track
from lexkit.store import write_json
from lexkit_model.reverse.data import Pairs
from lexkit_model.reverse.fused._retriever import Evidence, Retriever
from lexkit_model.reverse.fused._signals import Signal
from lexkit_model.tensors import device

CONTEXT = 5
_BATCH = 64
_STEPS = 50
_DROP = 0.05
_STIFFNESS = 0.03
_STORED_SLOPES = "lean"  # their key in a run


class Fusion(nn.Module):
    def __init__(self, signals: Sequence[Signal]) -> None:
        super().__init__()
        self.signals = list(signals)
        # Evidence may not count against a word: such weights fit dev data, and fail on other wording.
        self.signed = nn.Buffer(torch.tensor([part == "prior" or name == "bias" for part, name in signals]))
        self.raw = nn.Parameter(torch.where(self.signed, 0.0, -1.0))
        self.slopes = nn.Parameter(torch.zeros(CONTEXT, len(signals)))
        self.typical = nn.Buffer(torch.zeros(CONTEXT))
        self.spread = nn.Buffer(torch.ones(CONTEXT))

    @property
    def weights(self) -> Tensor:
        return torch.where(self.signed, self.raw, F.softplus(self.raw))

    def forward(self, context: Tensor) -> Tensor:
        """Return the weights [queries, signals]. None changes sign, however odd the query."""
        standard = ((context - self.typical) / self.spread).clamp(-2, 2)
        return self.weights * (1 + (standard @ self.slopes).tanh())

    def parts(self, evidence: Evidence) -> dict[str, Tensor]:
        """Return what each part gives each shortlisted word."""
        parts: dict[str, Tensor] = {}
        for signal, weights in zip(self.signals, self(evidence.context).T, strict=True):
            parts[signal[0]] = parts.get(signal[0], 0) + weights[:, None] * evidence.signals[signal]
        return parts

    def save(self, folder: Path) -> None:
        write_json(folder / "fusion.json", self.signals)
        weights = {name: values.cpu() for name, values in self.state_dict().items()}
        weights[_STORED_SLOPES] = weights.pop("slopes")
        save_file(weights, folder / "fusion.safetensors")

    @classmethod
    def load(cls, folder: Path) -> Self:
        fusion = cls([(part, name) for part, name in json.loads((folder / "fusion.json").read_bytes())])
        weights = load_file(folder / "fusion.safetensors")
        weights["slopes"] = weights.pop(_STORED_SLOPES)
        fusion.load_state_dict(weights)
        return fusion.to(device())


@dataclass(frozen=True)
class Examples:
    """Queries whose target reached the shortlist. The target is first.

    The whole shortlist follows it. To keep only strong rivals would teach that weak words are targets.
    """

    signals: list[Signal]
    values: Tensor  # [queries, words, signals]
    valid: Tensor  # [queries, words]
    context: Tensor  # [queries, features]
    share: float  # of the loss, however many examples there are

    @classmethod
    def of(cls, retriever: Retriever, pairs: Pairs, drop_target: float, share: float) -> Self:
        """A word loses its glosses with the chance `_DROP`, and the target with `drop_target`."""
        candidates = retriever.candidates
        targets = retriever.model.lexicon.ids_of(pairs.words)
        batches = torch.split(torch.tensor(list(map(len, pairs.texts))).argsort(stable=True), _BATCH)
        pieces = []
        for index in track(range(len(batches)), "Gathering evidence"):
            batch = batches[index]
            dropped = torch.rand(len(batch), len(candidates)) < _DROP
            dropped[torch.arange(len(batch)), candidates.position[targets[batch]]] = (
                torch.rand(len(batch)) < drop_target
            )
            evidence = retriever([pairs.texts[row] for row in batch], dropped=dropped.to(device()))
            values, valid = torch.stack(list(evidence.signals.values()), 2).cpu(), evidence.valid.cpu()
            is_target = valid & (evidence.word_ids == targets[batch, None])
            rows = is_target.any(1).nonzero()
            words = is_target[rows[:, 0]].byte().argsort(descending=True, stable=True)
            pieces.append((values[rows, words], valid[rows, words], evidence.context.cpu()[rows[:, 0]]))
        values, valid, context = map(torch.cat, zip(*pieces, strict=True))
        return cls(list(evidence.signals), values, valid, context, share)


def fit_fusion(signals: Sequence[Signal], sets: Sequence[Examples]) -> Fusion:
    """Learn to rank each target first."""
    fusion = Fusion(signals)
    if not (sets := [examples for examples in sets if len(examples.values)]):
        return fusion.to(device())
    fusion.typical.copy_(torch.stack([examples.context.mean(0) for examples in sets]).mean(0))
    fusion.spread.copy_(
        torch.cat([examples.context for examples in sets]).std(0, correction=0).clamp(min=0.01)
    )
    values = [
        examples.values[..., [examples.signals.index(signal) for signal in signals]] for examples in sets
    ]
    start = fusion.weights.detach()
    optimizer = torch.optim.LBFGS(fusion.parameters(), max_iter=_STEPS, line_search_fn="strong_wolfe")

    def objective() -> Tensor:
        optimizer.zero_grad()
        # With few examples the penalties lead, and the weights stay near their start.
        drift = (fusion.weights - start).square().sum() / sum(map(len, values))
        loss = _STIFFNESS * fusion.slopes.square().sum() + drift
        for examples, chosen in zip(sets, values, strict=True):
            scores = (chosen @ fusion(examples.context)[..., None])[..., 0]
            chances = scores.masked_fill(~examples.valid, -torch.inf).log_softmax(1)
            loss = loss - examples.share * chances[:, 0].mean()
        loss.backward()  # type: ignore[no-untyped-call]
        return loss

    optimizer.step(objective)  # type: ignore[no-untyped-call]
    return fusion.to(device())
