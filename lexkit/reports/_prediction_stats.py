"""What predictions add to a table's coverage, and how often they were right on held-out words."""

import json

import numpy as np

from lexkit._errors import InputError
from lexkit.dataset._columns import Mask
from lexkit.dataset._coverage import coverage_of, percent, rows_per_word
from lexkit.dataset._dataset import Dataset
from lexkit.dataset._schema import PREDICTED
from lexkit.store import Json

COVERAGE_HEADER = ("Confidence", "All words", "Benchmark words", "Held-out precision", "Held-out recall")
BAND_HEADER = ("Zipf frequency", "Predictions of 0.8 or more", "Mean confidence", "Right")

_FIGURES = "predictions.json"
_THRESHOLDS = (0, 0.5, 0.8)


def prediction_stats(dataset: Dataset, benchmark: Mask) -> Json:
    """Return `coverage` by threshold and `held_out`, for each table that `lexkit complete` has completed."""
    if not dataset.has(PREDICTED) or _FIGURES not in dataset.manifest["files"]:
        return {}
    try:
        figures = json.loads((dataset.path / _FIGURES).read_bytes())
    except (OSError, ValueError):
        raise InputError(
            f"{dataset.path / _FIGURES} is missing or damaged; build the dataset again."
        ) from None
    rows, report = dataset.table(PREDICTED, ["word_id", "table", "confidence"]), {}
    for name, held_out in figures.items():
        own, coverage = rows[rows["table"] == name], {}
        for threshold in _THRESHOLDS:
            covered = rows_per_word(dataset, name) > 0
            covered[own["word_id"][own["confidence"] >= threshold]] = True
            coverage[str(threshold)] = {
                "all": coverage_of(covered, np.ones_like(covered)),
                "benchmark": coverage_of(covered, benchmark),
            }
        report[name] = {"coverage": coverage, "held_out": held_out}
    return report


def held_out_summary(table: Json) -> str:
    return (
        "On {words:,} held-out words, the likeliest label is right for {first_right:.1%}. "
        "Precision {precision:.1%}, recall {recall:.1%}, F1 {f1:.3f}."
    ).format(**table["predicted"]["held_out"])


def threshold_rows(table: Json) -> list[list[str]]:
    """Return the coverage from sources alone, and then with the predictions of each confidence or more."""
    curve = {point["confidence"]: point for point in table["predicted"]["held_out"]["curve"]}
    rows = [["Sources only", percent(table["all"]), percent(table["benchmark"]), "", ""]]
    for threshold, coverage in reversed(table["predicted"]["coverage"].items()):
        point = curve[float(threshold)]
        shares = [*coverage.values(), {"share": point["precision"]}, {"share": point["recall"]}]
        rows.append([f"{threshold} or more", *map(percent, shares)])
    return rows


def band_rows(table: Json) -> list[list[str]]:
    return [
        [
            band,
            f"{sure['predictions']:,}",
            *(percent({"share": sure[key]}) for key in ("mean_confidence", "precision")),
        ]
        for band, sure in table["predicted"]["held_out"]["by_frequency"].items()
    ]
