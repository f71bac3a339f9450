"""The models that choose by context, and storing all the text models in a dataset."""

from typing import Protocol

import pandas as pd

from lexkit.dataset._dataset import Dataset
from lexkit.text._analyzer import Analyzer
from lexkit.text._categories import CategoryModel
from lexkit.text._senses import SenseModel
from lexkit.text._trained import collecting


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
    from lexkit.dataset._writer import extend_dataset  # Annotating would import it for nothing.

    with collecting() as files:
        tokens = next(Analyzer(dataset).analyze_documents(["Any text loads them."]))
        for chooser in choosers_of(dataset):
            tokens = chooser.choose(tokens)
    return extend_dataset(dataset, {}, files) if files else dataset
