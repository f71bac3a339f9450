"""A stored run of sense vectors, and its settings."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from safetensors import SafetensorError

from lexkit import Dataset, InputError, SourceError
from lexkit.store._manifest import read_manifest
from lexkit.text import Analyzer
from lexkit_model.arrays import load_arrays, map_arrays
from lexkit_model.encoder import Encoder, load_encoder
from lexkit_model.senses._best import UNFITTED, Best
from lexkit_model.senses._inventory import Inventory

_MAX_DIMENSIONS = 1000

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
METHODS = ("random", "first-sense", "elesk", "ldavec", "wmfvec", "jcn+elesk", "jcn+wmfvec", "best")

KIND = "wsd run"
VECTORS = "sense_vectors.parquet"
REPORT, KEYS = "report.json", "keys"


@dataclass(frozen=True, kw_only=True)
class SenseSettings:
    """The first four are those of Guo and Diab (2012). `docs/reference/senses.md` says what each one does."""

    dimensions: int = 100
    regularization: float = 20
    missing_weight: float = 0.01
    iterations: int = 30
    lda_iterations: int = 100
    encoder: str = ENGLISH_ENCODER
    multilingual: bool = False
    layers: int = 0
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("dimensions", "regularization", "iterations", "lda_iterations"):
            if not 0 < getattr(self, name) < math.inf:
                raise InputError(f"{name} must be above 0, not {getattr(self, name)}.")
        if self.dimensions > _MAX_DIMENSIONS:
            raise InputError(f"dimensions must be at most {_MAX_DIMENSIONS:,}, not {self.dimensions}.")
        if not 0 <= self.missing_weight < 1:
            raise InputError(f"missing_weight must be at least 0 and below 1, not {self.missing_weight}.")
        if self.layers < 0:
            raise InputError(f"layers must be at least 0, not {self.layers}.")
        if not 0 <= self.seed < 2**31:
            raise InputError(f"seed must be from 0 to 2^31, not {self.seed}.")


class SenseRun:
    """It also holds the tables that disambiguation reads. Each part is read when it is first needed."""

    def __init__(self, path: Path) -> None:
        self.path, self.manifest = path, read_manifest(path, KIND)
        try:
            self.settings = SenseSettings(**self.manifest["settings"])
        except TypeError as error:
            raise InputError(f"The settings in the manifest of {path} are damaged ({error}).") from None
        # The run's copies of its dataset's tables serve as a dataset.
        tables = {name: about for name, about in self.manifest["dataset"]["tables"].items() if self.has(name)}
        self._dataset = Dataset(path, self.manifest | {"tables": tables})

    @property
    def methods(self) -> list[str]:
        return [name for name in METHODS if "jcn" not in name or self.has("concept_counts")]

    def check_method(self, name: str) -> None:
        if name not in self.methods:
            raise InputError(f"{name!r} is not a method of {self.path}, which has {', '.join(self.methods)}.")

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.table)

    def best(self, inventory: Inventory) -> Best:
        """Return the method `best` for the senses of any wordnet."""
        if not (about := self.manifest["training"].get("best")):  # Formats 1 and 2 learnt nothing.
            return Best(inventory, self.encoder, self.arrays("best"), UNFITTED, window=0)
        with self._reading():
            arrays = map_arrays(self.path / "best")
        return Best(inventory, self.encoder, arrays, about["weights"], about["window"])

    def has(self, table: str) -> bool:
        return f"{table}.parquet" in self.manifest["files"]

    def arrays(self, name: str) -> dict[str, Any]:
        with self._reading():
            return load_arrays(self.path / f"{name}.safetensors")

    def vectors(self, name: str) -> Any:
        """Return a dense or sparse matrix with a row for each synset."""
        if name != "wmfvec":
            return self.arrays(name)["vectors"]
        with self._reading():
            table = pq.read_table(self.path / VECTORS, columns=["vector"], page_checksum_verification=True)
        column = table["vector"].combine_chunks()
        _, first_senses = np.unique(self.inventory.synset_of, return_index=True)
        return column.flatten().to_numpy().reshape(len(column), -1)[first_senses]

    @cached_property
    def encoder(self) -> Encoder:
        with self._reading():
            return load_encoder(self.path / "encoder")

    @cached_property
    def analyzer(self) -> Analyzer:
        with self._reading():
            return Analyzer(self._dataset)

    def table(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        with self._reading():
            return self._dataset.table(name, columns)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            for name, digest in self.manifest["files"].items():
                if digest:
                    (self.path / name).stat()
            yield
        except (OSError, ValueError, pa.ArrowException, SafetensorError, SourceError) as error:
            raise InputError(f"{self.path} is damaged ({error}). Copy it again, or train it again.") from None
