"""What annotation needs of a dataset, loaded once in a process."""

from functools import cached_property, lru_cache
from pathlib import Path

import lexkit
from lexkit import Dataset, InputError, load
from lexkit.lexicon._labels import predictable_tables
from lexkit.lexicon._matching import Lexicons
from lexkit.store._manifest import digest, read_manifest
from lexkit.store._places import StrPath
from lexkit.text import Analyzer
from lexkit.text._models import SenseChooser, choosers_of
from lexkit_recipes.annotation._labels import ConfidentPredictions, LabelCells, Predictions


class SenseRunFolder:
    """Stands for the `Disambiguator` of a run, which loads once in each process that uses it."""

    def __init__(self, folder: StrPath) -> None:
        self._version = digest(read_manifest(Path(folder), "wsd run"))
        self._folder = Path(folder).resolve()

    def load(self) -> SenseChooser:
        return _disambiguator(self._folder, self._version)


@lru_cache(1)
def _disambiguator(folder: Path, version: str) -> SenseChooser:
    return lexkit.Disambiguator(folder)


class LoadedDataset:
    """Each part loads when it is first needed."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer(self.dataset)

    @cached_property
    def labels(self) -> LabelCells:
        return LabelCells(self.dataset, self.analyzer.words)

    @cached_property
    def choosers(self) -> list[SenseChooser]:
        """The dataset's own models, which choose by context."""
        return choosers_of(self.dataset)

    @cached_property
    def lexicons(self) -> Lexicons:
        return Lexicons(self.dataset)

    def check_min_confidence(self, min_confidence: float | None) -> None:
        if min_confidence is None:
            return
        if not 0 <= min_confidence <= 1:
            raise InputError(f"min_confidence must be from 0 to 1, not {min_confidence}.")
        if not self._is_completed:  # The check reads a file, and a program may label one sentence at a time.
            self.dataset.check_completed(predictable_tables(self.dataset))

    @cached_property
    def _is_completed(self) -> bool:
        return set(predictable_tables(self.dataset)) <= set(self.dataset.completed_tables)

    def confident(self, min_confidence: float | None) -> ConfidentPredictions | None:
        return None if min_confidence is None else ConfidentPredictions(self._predictions, min_confidence)

    @cached_property
    def _predictions(self) -> Predictions:
        return Predictions(self.dataset, self.labels)


def loaded(dataset: Dataset) -> LoadedDataset:
    """A program may well annotate one sentence at a time."""
    return _loaded(dataset.path.resolve(), digest(dataset.manifest))


@lru_cache(2)
def _loaded(path: Path, version: str) -> LoadedDataset:
    return LoadedDataset(load(path))
