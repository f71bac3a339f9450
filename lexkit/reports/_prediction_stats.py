"""What predictions add to a table's coverage, and how often they were right on held-out words."""

import numpy as np
import pandas as pd

from lexkit.dataset._columns import Mask
from lexkit.dataset._coverage import coverage_of, percent, rows_per_word
from lexkit.dataset._dataset import Dataset, held_out_figures
from lexkit.dataset._schema import PREDICTED
from lexkit.store import Json

ACCURACY_HEADER = (
    "Predicted for",
    "Count",
    "Held-out words",
    "Likeliest right",
    "F1",
    "Right at 0.8 or more",
)
COVERAGE_HEADER = ("Confidence", "All words", "Benchmark words", "Held-out precision", "Held-out recall")
BAND_HEADER = ("Zipf frequency", "Predictions of 0.8 or more", "Mean confidence", "Right")

_THRESHOLDS = (0, 0.5, 0.8)
# The groups of a table that is predicted sense by sense, by their keys in the held-out figures.
_SENSE_GROUPS = {
    "words_without_senses": "Words outside the wordnet",
    "usual": "Senses of words with no label",
    "further_senses": "Further senses of labelled words",
}
_METHOD = (
    "No source has the true labels of the predicted words. Each figure is therefore measured on labelled "
    "words whose labels were hidden, with those of their synonyms, and which kept only the evidence that the "
    "predicted words have. Count is the number of words or senses that were really predicted. Likeliest "
    "right is the share of words or senses whose likeliest label is one of the source's. F1 is a mean over "
    "them, for that label and every other of confidence 0.35 or more. The other figures count single labels."
)


def prediction_stats(dataset: Dataset, benchmark: Mask) -> Json:
    """Return `accuracy`, `method`, `coverage` and `held_out` for each table that has been completed."""
    if not dataset.has(PREDICTED):
        return {}
    rows, report = dataset.table(PREDICTED, ["word_id", "table", "confidence", "sense_id"]), {}
    for name, held_out in held_out_figures(dataset).items():
        own, is_labelled, coverage = rows[rows["table"] == name], rows_per_word(dataset, name) > 0, {}
        for threshold in _THRESHOLDS:
            covered = is_labelled.copy()
            covered[own["word_id"][own["confidence"] >= threshold]] = True
            coverage[str(threshold)] = {
                "all": coverage_of(covered, np.ones_like(covered)),
                "benchmark": coverage_of(covered, benchmark),
            }
        report[name] = {
            "accuracy": _accuracy(own, is_labelled, held_out),
            "method": _method(held_out),
            "coverage": coverage,
            "held_out": held_out,
        }
    return report


def _accuracy(rows: pd.DataFrame, is_labelled: Mask, held_out: Json) -> list[Json]:
    """Give each group of the words and senses that were predicted its own figures, level by level."""
    items = rows.drop_duplicates(["word_id", "sense_id"])
    names, groups = {"usual": "Words with no label"}, np.full(len(items), "usual")
    if "words_without_senses" in held_out:
        tests = [items["sense_id"].isna(), is_labelled[items["word_id"]]]
        names, groups = _SENSE_GROUPS, np.select(tests, ["words_without_senses", "further_senses"], "usual")
    by_group = {"usual": held_out} | held_out  # In format 2, the outermost figures are the usual group's.
    accuracy = []
    for group, name in names.items():
        if not (count := int(np.count_nonzero(groups == group))):
            continue
        figures = by_group.get(group, {})
        for level, own in figures.get("levels", {None: figures}).items():
            accuracy.append(
                {
                    "group": name,
                    "level": level and int(level),
                    "predicted": count,
                    "held_out_words": own.get("words", 0),
                    "first_right": own.get("first_right"),
                    "f1": own.get("f1"),
                    "sure_precision": own.get("sure", {}).get("precision"),
                }
            )
    return accuracy


def _method(held_out: Json) -> str:
    if "matched" in held_out:
        weighting = (
            "The held-out words are weighted to match the predicted words in group, in frequency band and in "
            f"having a definition. Of the predicted, {held_out['matched']:.0%} have ten or more such matches."
        )
    else:
        weighting = (
            "The held-out words are not weighted to match the predicted words, which are rarer. Run lexkit "
            "complete again for figures that are."
        )
        if "words_without_senses" in held_out:
            weighting += " The figures by confidence and by frequency are for senses of words with no label."
    pooling = "The figures by confidence and by frequency count all levels together." * ("levels" in held_out)
    return f"{_METHOD} {weighting} {pooling}".strip()


def accuracy_rows(table: Json) -> list[list[str]]:
    return [
        [
            own["group"] if own["level"] is None else f"{own['group']}, level {own['level']}",
            f"{own['predicted']:,}",
            f"{own['held_out_words']:,}",
            *(percent({"share": own[key]}) for key in ("first_right", "f1", "sure_precision")),
        ]
        for own in table["predicted"]["accuracy"]
    ]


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
