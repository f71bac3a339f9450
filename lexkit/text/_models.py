"""The models that choose by context, and storing all the text models in a dataset."""

from typing import Protocol

import pandas as pd

from lexkit.dataset._dataset import Dataset
from lexkit.text._analyzer import Analyzer
from lexkit.text._categories import CategoryModel
from lexkit.text._senses import SenseModel
from lexkit.text._trained import collecting

_WORTH_TWO_PROCESSES = 50_000  # senses


class SenseChooser(Protocol):
    """`lexkit_model.senses.Disambiguator` is one."""

    def choose(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """Return a table from `lexkit.text.Analyzer` with each row's `sense_id` and `sense_confidence`."""


def choosers_of(dataset: Dataset) -> list[SenseChooser]:
    choosers: list[SenseChooser] = [SenseModel(dataset)] if dataset.has("senses") else []
    if dataset.has("categories") and dataset.manifest["tables"]["categories"]["rows"]:
        choosers.append(CategoryModel(dataset))
    return choosers


def with_text_models(dataset: Dataset) -> Dataset:
    """Train the models that running text needs, and store them in the dataset."""
    from lexkit._background import in_background  # Annotating would import these for nothing.
    from lexkit.dataset._writer import extend_dataset

    if dataset.manifest["tables"].get("senses", {}).get("rows", 0) < _WORTH_TWO_PROCESSES:
        files = _analyzer_files(dataset) | _chooser_files(dataset)
    else:
        with in_background(_chooser_files, dataset) as chooser_files:
            files = _analyzer_files(dataset) | chooser_files()
    return extend_dataset(dataset, {}, files) if files else dataset


def _analyzer_files(dataset: Dataset) -> dict[str, bytes]:
    with collecting() as files:
        next(Analyzer(dataset).analyze_documents(["Any text loads them."]))
    return files


def _chooser_files(dataset: Dataset) -> dict[str, bytes]:
    with collecting() as files:
        choosers_of(dataset)
    return files
