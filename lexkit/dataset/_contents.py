"""What an export holds, before it is written in any format."""

from dataclasses import dataclass, field

import pandas as pd

from lexkit._errors import InputError
from lexkit.dataset._card import CARD
from lexkit.dataset._dataset import Dataset
from lexkit.dataset._schema import PREDICTED, PREDICTION_TABLES, SPLIT_FILES
from lexkit.store import Json

Tables = dict[str, pd.DataFrame]
PREDICTION_FILES = ("predictions.json", "predictors.json")


@dataclass(frozen=True)
class Contents:
    """`predicted` holds the tables of predictions, and `files` what lies beside the tables."""

    tables: Tables
    predicted: Tables
    files: dict[str, bytes]
    sources: dict[str, Json]
    notes: list[str]
    left_out: list[Json] = field(default_factory=list)


def read_contents(dataset: Dataset, min_confidence: float | None, *, with_files: bool) -> Contents:
    """Read all of a dataset. Its predictions, and the files about them, need a `min_confidence`."""
    predicted = {
        name: dataset.predictions(min_confidence, glosses=name == PREDICTED)
        for name in PREDICTION_TABLES
        if min_confidence is not None
    }
    if predicted:
        dataset.check_completed(dataset.label_tables)
    tables = {
        name: dataset.table(name)
        for name in dataset.tables
        if not (name in PREDICTION_TABLES and dataset.has(name))
    }
    unwanted = {
        CARD,
        *SPLIT_FILES.values(),
        *(f"{name}.parquet" for name in dataset.tables),
        *(() if predicted else PREDICTION_FILES),
    }
    names = [name for name in dataset.manifest["files"] if with_files and name not in unwanted]
    files = {name: _read_file(dataset, name) for name in names}
    return Contents(tables, predicted, files, dataset.manifest["sources"], dataset.notes)


def sources_of(name: str, rows: pd.DataFrame, contents: Contents, dataset: Dataset) -> list[str]:
    """Return the sources of an exported table. Only the manifest knows them if it has no such column."""
    if "source" in rows:
        return sorted(rows["source"].unique())
    left_out = dataset.manifest["sources"].keys() - contents.sources.keys()
    return [source for source in dataset.manifest["tables"][name]["sources"] if source not in left_out]


def _read_file(dataset: Dataset, name: str) -> bytes:
    file = dataset.path / name
    if file.name != name or not file.is_file():
        raise InputError(f"{file} is missing or damaged; build the dataset again.")
    return file.read_bytes()
