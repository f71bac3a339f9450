"""The fusion: a sum of the signals, with weights that a small network sets for each query and word."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from lexkit.store import write_json
from lexkit_model.arrays import Floats, map_arrays, write_arrays
from lexkit_model.reverse.fused._retriever import Evidence
from lexkit_model.reverse.fused._signals import Signal

EXTREME = 8.0  # standard deviations; past them the network has seen nothing


@dataclass(frozen=True)
class Fusion:
    """Its inputs are the signals and then the context. Since the score is a sum, each part has its share."""

    signals: list[Signal]
    mean: Floats
    spread: Floats
    hidden: Floats  # [inputs + 1, hidden], with the bias last
    gates: Floats  # [hidden + 1, signals]

    def weighted(self, inputs: Floats) -> Floats:
        """Map [words, signals + context] to [words, signals]."""
        standard = (inputs - self.mean) / self.spread
        state = np.tanh(standard.clip(-EXTREME, EXTREME) @ self.hidden[:-1] + self.hidden[-1])
        return np.asarray(standard[:, : len(self.signals)] * (state @ self.gates[:-1] + self.gates[-1]))

    def parts(self, evidence: Evidence) -> dict[str, Floats]:
        """Return what each part gives each shortlisted word."""
        weighted = self.weighted(inputs_of(evidence, self.signals))
        parts: dict[str, Floats] = {}
        for (part, _), scores in zip(self.signals, weighted.T, strict=True):
            parts[part] = parts[part] + scores if part in parts else scores
        return parts

    def save(self, folder: Path) -> None:
        write_arrays(folder, {name: getattr(self, name) for name in ("mean", "spread", "hidden", "gates")})
        write_json(folder / "signals.json", self.signals)

    @classmethod
    def load(cls, folder: Path) -> Self:
        signals = [(part, name) for part, name in json.loads((folder / "signals.json").read_bytes())]
        return cls(signals, **map_arrays(folder))


def inputs_of(evidence: Evidence, signals: list[Signal]) -> Floats:
    """Return [words, signals + context]."""
    values = np.array([evidence.signals[signal] for signal in signals], np.float32).T
    return np.hstack([values, np.broadcast_to(evidence.context, (len(values), len(evidence.context)))])
