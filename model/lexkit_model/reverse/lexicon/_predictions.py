"""A dataset's predicted labels, as a run keeps them to be shown. No model scores with them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from lexkit_model.arrays import Floats, Rows, map_arrays, write_arrays

_FOLDER = "predictions"


@dataclass(frozen=True)
class Predictions:
    """Each word's row holds places in `labels`. `confidence` runs beside the values of the rows."""

    labels: list[tuple[str, str]]  # each with its table first
    rows: Rows
    confidence: Floats

    def of_word(self, word_id: int) -> dict[str, dict[str, float]]:
        """Return the confidence by table and label."""
        found: dict[str, dict[str, float]] = {}
        for place in np.arange(*self.rows.starts[word_id : word_id + 2]):
            table, label = self.labels[self.rows.values[place]]
            found.setdefault(table, {})[label] = float(self.confidence[place])
        return found

    def save(self, run: Path) -> None:
        write_arrays(run / _FOLDER, {"rows": self.rows, "confidence": self.confidence})
        (run / _FOLDER / "labels.json").write_text(json.dumps(self.labels))

    @classmethod
    def load(cls, run: Path) -> Self | None:
        """Return None for a run whose dataset had no predictions."""
        if not (folder := run / _FOLDER).is_dir():
            return None
        arrays, labels = map_arrays(folder), json.loads((folder / "labels.json").read_bytes())
        return cls(labels, Rows(**arrays["rows"]), arrays["confidence"])
