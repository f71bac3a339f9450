"""What annotation needs of a dataset, loaded once in a process."""

from functools import cached_property, lru_cache
from pathlib import Path

from lexkit import Dataset, load
from lexkit.lexicon._matching import Lexicons
from lexkit.store import digest
from lexkit.text import Analyzer
from lexkit.text._models import SenseChooser, choosers_of
from lexkit_recipes.annotation._labels import LabelCells, Predictions, Wanted


class LoadedDataset:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self.analyzer = dataset, Analyzer(dataset)

    @cached_property
    def labels(self) -> LabelCells:
        return LabelCells(self._dataset, self.analyzer.words)

    @cached_property
    def choosers(self) -> list[SenseChooser]:
        """The dataset's own models, which choose by context."""
        return choosers_of(self._dataset)

    @cached_property
    def lexicons(self) -> Lexicons:
        return Lexicons(self._dataset)

    def wanted(self, min_confidence: float | None) -> Wanted | None:
        return None if min_confidence is None else Wanted(self._predictions, min_confidence)

    @cached_property
    def _predictions(self) -> Predictions:
        return Predictions(self._dataset, self.labels)


def loaded(dataset: Dataset) -> LoadedDataset:
    """A program may well annotate one sentence at a time."""
    return _loaded(dataset.path.resolve(), digest(dataset.manifest))


@lru_cache(2)
def _loaded(path: Path, version: str) -> LoadedDataset:
    return LoadedDataset(load(path))
