"""Reading a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from lexkit._errors import InputError
from lexkit.dataset._schema import is_label_table
from lexkit.store import Json, StrPath, read_manifest


@dataclass(frozen=True)
class LabelMatrix:
    """A label table as a sparse matrix of ones. Row `i` is the word whose `word_id` is `i`."""

    matrix: sparse.csr_array
    labels: list[str]


@dataclass(frozen=True)
class Dataset:
    """A folder of Parquet tables and its manifest. `load` opens one."""

    path: Path
    manifest: Json

    @property
    def language(self) -> str:
        return str(self.manifest["language"])

    @property
    def tables(self) -> list[str]:
        """The names of all tables."""
        return list(self.manifest["tables"])

    @property
    def label_tables(self) -> list[str]:
        """The names of the tables that give words labels."""
        return [name for name in self.tables if is_label_table(name)]

    @property
    def notes(self) -> list[str]:
        """What every report on this dataset must say, such as which sources are missing."""
        return list(self.manifest["notes"])

    def table(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """Read a table, or some of its columns."""
        if name not in self.tables:
            raise InputError(f"{self.path} has no table {name!r}; it has {', '.join(self.tables)}.")
        file = self.path / f"{name}.parquet"
        try:
            return pq.read_table(file, columns=columns).to_pandas()
        except (pa.ArrowException, OSError):
            raise InputError(f"{file} is missing or damaged; build the dataset again.") from None

    def label_matrix(self, name: str, *, min_words: int = 1) -> LabelMatrix:
        """Return words by labels, without the labels that fewer than `min_words` words have."""
        if name not in self.label_tables:
            raise InputError(
                f"{name!r} is not a label table; {self.path} has {', '.join(self.label_tables)}."
            )
        rows = self.table(name, ["word_id", "label"]).drop_duplicates()
        rows = rows[rows.groupby("label")["word_id"].transform("size") >= min_words]
        columns, labels = pd.factorize(rows["label"], sort=True)
        shape = (self.manifest["tables"]["words"]["rows"], len(labels))
        ones = np.ones(len(rows), np.float32)
        return LabelMatrix(sparse.csr_array((ones, (rows["word_id"], columns)), shape), list(labels))


def load(path: StrPath) -> Dataset:
    """Open the dataset in a folder. Tables are read when they are asked for."""
    return Dataset(Path(path), read_manifest(Path(path), "dataset"))


def as_dataset(dataset: Dataset | StrPath) -> Dataset:
    return dataset if isinstance(dataset, Dataset) else load(dataset)
