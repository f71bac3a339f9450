"""Predicted labels, for the cells that no source fills."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from lexkit import Dataset, InputError
from lexkit.progress import stage
from lexkit_recipes.annotation._labels import SEPARATOR, ByWord, Labels, Tags

if TYPE_CHECKING:
    from lexkit_recipes.prediction._guesser import Guesser

Guess = dict[str, dict[str, float]]  # the confidence by table and label, the surest first


class Predictions:
    """A dataset's predictions, held for quick answers, and what makes more for other words."""

    def __init__(self, dataset: Dataset, labels: Labels) -> None:
        self._dataset, self._labels = dataset, labels
        self._rows = ByWord(dataset, dataset.predictions(), ["label", "sense_id", "table", "confidence"])
        self._lacks_tables = not set(labels.confidence_columns) <= set(dataset.completed_tables)

    def check_completed(self) -> None:
        if self._lacks_tables:  # The check reads a file, and a program may annotate one sentence at a time.
            self._dataset.check_completed(self._labels.confidence_columns)

    def of(self, word: str, tags: Tags, sense_id: str | None = None) -> Guess:
        """Return the predictions that fit a part of speech or a sense, for a word of the dataset."""
        found: Guess = {}
        for table, own in groupby(self._rows[self._labels.ids[word]], itemgetter(2)):
            surest_first = sorted(own, key=itemgetter(3), reverse=True)
            for label, _, _, confidence in self._labels.fitting(table, surest_first, word, tags, sense_id):
                found.setdefault(table, {}).setdefault(label, float(confidence))
        return found

    def guess(self, questions: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Guess]:
        """Predict afresh for each word and definition, of which the latter may be ""."""
        if not (distinct := list(dict.fromkeys(questions))):
            return {}
        return dict(zip(distinct, self.guesser.guess(*zip(*distinct, strict=True)), strict=True))

    @cached_property
    def guesser(self) -> "Guesser":
        from lexkit_recipes.prediction._guesser import Guesser  # It imports slowly, and is seldom needed.

        with stage("Getting ready to predict"):
            return Guesser(self._dataset)


@dataclass(frozen=True)
class Wanted:
    """The predictions that a user has asked for."""

    predictions: Predictions
    min_confidence: float

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"min_confidence must be from 0 to 1, not {self.min_confidence}.")
        self.predictions.check_completed()

    def cells(self, confidence: Mapping[str, float]) -> tuple[str, str]:
        """Return the labels that are sure enough, and their confidences in the same order."""
        kept = {label: own for label, own in confidence.items() if own >= self.min_confidence}
        return SEPARATOR.join(kept), SEPARATOR.join(map(str, kept.values()))
