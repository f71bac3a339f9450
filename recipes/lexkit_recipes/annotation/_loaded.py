"""What annotation needs of a dataset, loaded once in a process, and the models that a build stores for it."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import Protocol

import pandas as pd

import lexkit
from lexkit import Dataset, load
from lexkit.store import digest
from lexkit.text import Analyzer
from lexkit.text._categories import CategoryModel
from lexkit.text._senses import SenseModel
from lexkit.text._trained import collecting
from lexkit_recipes.annotation._labels import LabelCells, Predictions, Wanted


class SenseChooser(Protocol):
    """`lexkit_model.senses.Disambiguator` is one."""

    def choose(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """Return a table from `lexkit.text.Analyzer` with each row's `sense_id` and `sense_confidence`."""


class LoadedDataset:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self.analyzer = dataset, Analyzer(dataset)

    @cached_property
    def labels(self) -> LabelCells:
        return LabelCells(self._dataset, self.analyzer.words)

    @cached_property
    def choosers(self) -> list[SenseChooser]:
        """The dataset's own models, which choose by context."""
        dataset = self._dataset
        choosers: list[SenseChooser] = [SenseModel(dataset)] if dataset.has("senses") else []
        if dataset.has("categories") and dataset.manifest["tables"]["categories"]["rows"]:
            choosers.append(CategoryModel(dataset))
        return choosers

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


def with_text_models(dataset: Dataset) -> Dataset:
    """Train the models that running text needs, and store them in the dataset."""
    with collecting() as files:
        tools = LoadedDataset(dataset)
        tokens = next(tools.analyzer.analyze_documents(["Any text loads them."]))
        for chooser in tools.choosers:
            tokens = chooser.choose(tokens)
    return lexkit.extend_dataset(dataset, {}, files) if files else dataset
