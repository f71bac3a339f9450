"""How well predictions agree with held-out labels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from lexkit.store._manifest import Json

CHOSEN = 0.35  # precision, recall and F1 count the likeliest label, and every other with this confidence
SURE = 0.8

_THRESHOLDS = [step / 20 for step in range(20)]
_FEWEST_ALIKE = 10  # fewer examples count as this many, so that no single one decides a figure
_FAINT = 1e-6  # the weight of an example that is like no gap, so that a group of only those has figures too
_BANDS = {"5 and up": 5, "4 to 5": 4, "3 to 4": 3, "2 to 3": 2, "under 2": 0}


@dataclass(frozen=True)
class HeldOut:
    """`predicted` and `true` have `row`, `label` and `level`. A `row` is in the index of `examples`."""

    examples: pd.DataFrame  # `word`, `zipf` and the `weight` of each in every mean
    predicted: pd.DataFrame  # with `confidence`, the surest first for each row
    true: pd.DataFrame

    def of_rows(self, rows: pd.Index) -> Self:
        predicted, true = (own[own["row"].isin(rows)] for own in (self.predicted, self.true))
        return type(self)(self.examples.loc[rows], predicted, true)

    def at_level(self, level: int) -> Self:
        predicted, true = (rows[rows["level"] == level] for rows in (self.predicted, self.true))
        return type(self)(
            self.examples.loc[true["row"].unique()], predicted[predicted["row"].isin(true["row"])], true
        )

    def summary(self) -> Json:
        """Precision, recall and F1 are means over the examples. Each level has its own summary too."""
        rows, weights = self._judged, self.examples["weight"]
        is_first = ~rows["row"].duplicated()
        chosen = rows[is_first | (rows["confidence"] >= CHOSEN)].groupby("row")["right"]
        hits, given, wanted = chosen.sum(), chosen.size(), self.true.groupby("row").size()
        summary = {
            "words": int(self.examples["word"].nunique()),
            "first_right": _mean(rows["right"][is_first], rows["weight"]),
            "precision": _mean(hits / given, weights),
            "recall": _mean(hits / wanted, weights),
            "f1": _mean(2 * hits / (given + wanted), weights),
            "sure": _calibration(rows[rows["confidence"] >= SURE]),
        }
        if len(levels := sorted(self.true["level"].unique().tolist())) > 1:
            summary["levels"] = {str(level): self.at_level(level).summary() for level in levels}
        return summary

    def report(self) -> Json:
        """Add to the summary a point for each threshold, and the sure predictions of each frequency band."""
        rows = self._judged
        sure = rows[rows["confidence"] >= SURE]
        floors = band_floors(self.examples["zipf"])
        return self.summary() | {
            "curve": [self._point(rows[rows["confidence"] >= least], least) for least in _THRESHOLDS],
            "by_frequency": {
                band: _calibration(sure[sure["row"].map(floors) == floor])
                for band, floor in _BANDS.items()
                if (floors == floor).any()
            },
        }

    @cached_property
    def _judged(self) -> pd.DataFrame:
        rows = self.predicted.merge(self.true[["row", "label"]], "left", indicator="found")
        return rows.assign(right=rows["found"] == "both", weight=rows["row"].map(self.examples["weight"]))

    def _point(self, rows: pd.DataFrame, confidence: float) -> Json:
        weights = self.examples["weight"]
        found, wanted = rows["weight"][rows["right"]].sum(), self.true["row"].map(weights).sum()
        return {
            "confidence": confidence,
            "precision": _mean(rows["right"], rows["weight"]),
            "recall": round(float(found / wanted), 4),
            "coverage": round(float(weights.loc[rows["row"].unique()].sum() / weights.sum()), 4),
        }


def band_floors(zipf: pd.Series) -> pd.Series:
    """Return the lower end of each frequency's band."""
    return np.floor(zipf).clip(upper=5).replace(1, 0)


def weights_like(gaps: pd.DataFrame, examples: pd.DataFrame) -> tuple[pd.Series, float]:
    """Weight each example by the gaps that it stands for, which are those with the same row of values.

    Also return the share of the gaps that enough examples stand for.
    """
    wanted, found = gaps.value_counts(), examples.value_counts()
    each = wanted.reindex(found.index, fill_value=0) / found.clip(lower=_FEWEST_ALIKE)
    weights = examples.join(each.rename("weight"), on=list(examples))["weight"] + _FAINT
    matched = wanted[wanted.index.isin(found.index[found >= _FEWEST_ALIKE])].sum()
    return weights, round(float(matched / len(gaps)), 4) if len(gaps) else 1


def _calibration(rows: pd.DataFrame) -> Json:
    return {
        "predictions": len(rows),
        "mean_confidence": _mean(rows["confidence"], rows["weight"]),
        "precision": _mean(rows["right"], rows["weight"]),
    }


def _mean(values: pd.Series, weights: pd.Series) -> float | None:
    known = values.dropna()
    return round(float(np.average(known, weights=weights.loc[known.index])), 4) if len(known) else None
