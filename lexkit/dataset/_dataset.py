"""Reading a dataset."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexkit._errors import InputError
from lexkit.dataset._schema import GLOSS_FREE, PREDICTED, TableSchema, is_built_in, schema_of
from lexkit.progress import warn
from lexkit.store._manifest import Json, file_digest, read_manifest
from lexkit.store._places import StrPath, recover

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True)
class LabelMatrix:
    """A label table as a sparse matrix of ones. Row `i` is the word whose `word_id` is `i`."""

    matrix: "sparse.csr_array"
    labels: list[str]


@dataclass(frozen=True)
class Dataset:
    """A folder of Parquet tables and its manifest. `load` opens one."""

    path: Path
    manifest: Json

    @property
    def language(self) -> str:
        """The code of the dataset's language, such as `en`."""
        return str(self.manifest["language"])

    @property
    def tables(self) -> list[str]:
        """The names of all tables."""
        return list(self.manifest["tables"])

    @property
    def label_tables(self) -> list[str]:
        """The names of the tables that give words labels."""
        return [name for name in self.tables if stored_schema(self, name).holds_labels]

    @property
    def completed_tables(self) -> list[str]:
        """The names of the label tables that `lexkit complete` has completed."""
        if not self.has(PREDICTED):
            return []
        names = set(read_arrow(self, PREDICTED, ["table"])["table"].unique().to_pylist())
        names.update(held_out_figures(self))  # A table with no gaps has figures, and no predictions.
        return [name for name in self.label_tables if name in names]

    @property
    def notes(self) -> list[str]:
        """What every report on this dataset must say, such as which sources are missing."""
        return list(self.manifest["notes"])

    def has(self, name: str) -> bool:
        """Say whether the dataset has lexkit's table of this name, and not a user's table in its place."""
        return name in self.tables and (
            name in ("lexnames", "pos") or is_built_in(name, _columns(self, name))
        )

    def table(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """Read a table, or some of its columns. An optional column that this dataset lacks reads as null."""
        return read_arrow(self, name, columns).to_pandas()

    def label_matrix(
        self, name: str, *, min_words: int = 1, min_confidence: float | None = None, glosses: bool = True
    ) -> LabelMatrix:
        """Return a label table as a sparse matrix, with a row for each word and a column for each label.

        Labels that fewer than `min_words` words have are left out. With `min_confidence`, predicted labels
        count too, and `glosses` chooses them as it does for `predictions`.
        """
        from scipy import sparse  # slow to import, and no question about a word needs it

        if name not in self.label_tables:
            raise InputError(
                f"{name!r} is not a label table; {self.path} has {', '.join(self.label_tables)}."
            )
        rows = self.table(name, ["word_id", "label"])
        if min_confidence is not None:
            predicted = self.predictions(min_confidence, glosses=glosses)
            self.check_completed([name])
            rows = pd.concat([rows, predicted.loc[predicted["table"] == name, rows.columns]])
        rows = rows.drop_duplicates()
        rows = rows[rows.groupby("label")["word_id"].transform("size") >= min_words]
        columns, labels = pd.factorize(rows["label"], sort=True)
        shape = (self.manifest["tables"]["words"]["rows"], len(labels))
        ones = np.ones(len(rows), np.float32)
        return LabelMatrix(sparse.csr_array((ones, (rows["word_id"], columns)), shape), list(labels))

    def predictions(self, min_confidence: float = 0, *, glosses: bool = True) -> pd.DataFrame:
        """Return the labels that `lexkit complete` predicted with at least this confidence.

        With `glosses=False`, they are the predictions that were made without reading any definition. Use
        those in a model that is tested on definitions.
        """
        if not 0 <= min_confidence <= 1:
            raise InputError(f"The minimum confidence must be from 0 to 1, as in 0.8, not {min_confidence}.")
        if not self.has(name := PREDICTED if glosses else GLOSS_FREE):
            raise InputError(f"{self.path} has no predicted labels. Run: lexkit complete {self.path}")
        rows = read_arrow(self, name)
        return rows.filter(pc.field("confidence") >= min_confidence).to_pandas()

    def check_completed(self, tables: Iterable[str]) -> None:
        """Warn of the tables among these that have no predictions, and raise an error if none has any."""
        asked = [name for name in dict.fromkeys(tables) if name != "morphemes"]  # They are never predicted.
        completed = self.completed_tables
        if not (missing := [name for name in asked if name not in completed]):
            return
        options = "".join(f" --table {name}" for name in missing)
        problem = (
            f"{self.path} has no predictions for {', '.join(missing)}, so a minimum confidence adds nothing "
            f"there. Run: lexkit complete {self.path}{options}"
        )
        if missing == asked:
            raise InputError(problem)
        warn(problem)


def load(path: StrPath) -> Dataset:
    """Open the dataset in a folder. Tables are read when they are asked for."""
    return Dataset(Path(path), read_manifest(Path(path), "dataset"))


def as_dataset(dataset: Dataset | StrPath) -> Dataset:
    return dataset if isinstance(dataset, Dataset) else load(dataset)


def held_out_figures(dataset: Dataset) -> Json:
    """Return what `lexkit complete` measured, by table."""
    file = dataset.path / "predictions.json"
    if file.name not in dataset.manifest["files"]:
        return {}
    try:
        return dict(json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):
        raise InputError(f"{file} is missing or damaged; build the dataset again.") from None


def read_arrow(dataset: Dataset, name: str, columns: Sequence[str] | None = None) -> pa.Table:
    if name not in dataset.tables:
        raise InputError(f"{dataset.path} has no table {name!r}; it has {', '.join(dataset.tables)}.")
    file, digest = dataset.path / f"{name}.parquet", dataset.manifest["tables"][name]["digest"]
    try:
        try:
            rows, stored, count = _read_checked(file, digest, columns)
        except FileNotFoundError:  # A writer, such as `complete`, may be between its two renames.
            recover(dataset.path)
            rows, stored, count = _read_checked(file, digest, columns)
    except (pa.ArrowException, OSError):
        raise InputError(f"{file} is missing or damaged; build the dataset again.") from None
    if count != dataset.manifest["tables"][name]["rows"]:
        raise InputError(f"{file} has {count:,} rows, and its manifest says otherwise. Undo that edit.")
    for column in set(columns or ()).difference(stored):
        if column not in stored_schema(dataset, name).additions:
            raise InputError(f"{file} has no column {column!r}; it has {', '.join(stored)}.")
        rows = rows.append_column(column, pa.nulls(len(rows), pa.string()))
    return rows.select(columns) if columns else rows


def _read_checked(file: Path, digest: str, columns: Sequence[str] | None) -> tuple[pa.Table, list[str], int]:
    """Return the columns, the names of all that are stored, and the number of rows."""
    status = file.stat()
    _check_digest(file, digest, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    with pq.ParquetFile(file, page_checksum_verification=True) as parquet:
        return parquet.read(columns), parquet.schema_arrow.names, parquet.metadata.num_rows


@lru_cache(256)
def _check_digest(file: Path, digest: str, version: tuple[int, ...]) -> None:
    """Check each `version` of a file once. Checksums leave out headers, and early tables have none."""
    if file_digest(file) != digest:
        raise InputError(
            f"{file} is damaged, or has changed since its manifest was written or read; build the dataset "
            "again. To change it, build with --corrections, --dictionary or --labels."
        )


def stored_schema(dataset: Dataset, table: str) -> TableSchema:
    return schema_of(table, _columns(dataset, table))


def _columns(dataset: Dataset, table: str) -> list[str]:
    """Format 1 lists no columns, and has neither additions nor later tables."""
    return list(dataset.manifest["tables"][table].get("columns", ()))
