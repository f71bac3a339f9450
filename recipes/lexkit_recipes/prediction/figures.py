"""How well predictions agree with held-out labels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from lexkit.store import Json

CHOSEN = 0.35  # precision, recall and F1 count the likeliest label, and every other with this confidence
SURE = 0.8

_THRESHOLDS = [step / 20 for step in range(20)]
_BANDS = {"5 and up": 5, "4 to 5": 4, "3 to 4": 3, "2 to 3": 2, "under 2": 0}


@dataclass(frozen=True)
class HeldOut:
    """`predicted` and `true` have `row`, `label` and `level`. A `row` is in the index of `examples`."""

    examples: pd.DataFrame  # `word` and `zipf`
    predicted: pd.DataFrame  # with `confidence`, the surest first for each row
    true: pd.DataFrame

    def at_level(self, level: int) -> Self:
        predicted, true = (rows[rows["level"] == level] for rows in (self.predicted, self.true))
        return type(self)(
            self.examples.loc[true["row"].unique()], predicted[predicted["row"].isin(true["row"])], true
        )

    def summary(self) -> Json:
        """Precision, recall and F1 are means over the examples."""
        rows = self._judged
        is_first = ~rows["row"].duplicated()
        chosen = rows[is_first | (rows["confidence"] >= CHOSEN)].groupby("row")["right"]
        hits, given, wanted = chosen.sum(), chosen.size(), self.true.groupby("row").size()
        return {
            "words": int(self.examples["word"].nunique()),
            "first_right": _mean(rows["right"][is_first]),
            "precision": _mean(hits / given),
            "recall": _mean(hits / wanted),
            "f1": _mean(2 * hits / (given + wanted)),
            "sure": _calibration(rows[rows["confidence"] >= SURE]),
        }

    def report(self) -> Json:
        """Add to the summary a point for each threshold, and the sure predictions of each frequency band."""
        rows = self._judged
        sure = rows[rows["confidence"] >= SURE]
        floors = self.examples["zipf"].map(np.floor).clip(upper=5).replace(1, 0)
        report = self.summary() | {
            "curve": [self._point(rows[rows["confidence"] >= least], least) for least in _THRESHOLDS],
            "by_frequency": {
                band: _calibration(sure[sure["row"].map(floors) == floor])
                for band, floor in _BANDS.items()
                if (floors == floor).any()
            },
        }
        if len(levels := sorted(self.true["level"].unique().tolist())) > 1:
            report["levels"] = {str(level): self.at_level(level).summary() for level in levels}
        return report

    @cached_property
    def _judged(self) -> pd.DataFrame:
        rows = self.predicted.merge(self.true[["row", "label"]], "left", indicator="found")
        return rows.assign(right=rows["found"] == "both")

    def _point(self, rows: pd.DataFrame, confidence: float) -> Json:
        return {
            "confidence": confidence,
            "precision": _mean(rows["right"]),
            "recall": round(float(rows["right"].sum()) / len(self.true), 4),
            "coverage": round(rows["row"].nunique() / len(self.examples), 4),
        }


def _calibration(rows: pd.DataFrame) -> Json:
    return {
        "predictions": len(rows),
        "mean_confidence": _mean(rows["confidence"]),
        "precision": _mean(rows["right"]),
    }


def _mean(values: pd.Series) -> float | None:
    return round(float(values.mean()), 4) if len(values) else None
