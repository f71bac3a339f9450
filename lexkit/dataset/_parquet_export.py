"""Writing an export as a dataset of its own."""

from pathlib import Path

import pandas as pd

from lexkit.dataset._card import licence_text
from lexkit.dataset._contents import Contents, sources_of
from lexkit.dataset._dataset import Dataset
from lexkit.dataset._licences import LICENCE_FILE
from lexkit.dataset._writer import Draft, write_dataset


def write_parquet(out: Path, contents: Contents, dataset: Dataset, *, with_licence: bool) -> None:
    tables = {
        name: _with_sources(rows, sources_of(name, rows, contents, dataset))
        for name, rows in (contents.tables | contents.predicted).items()
    }
    files: dict[str, str | bytes] = dict(contents.files)
    if with_licence:
        files[LICENCE_FILE] = licence_text(contents.sources)
    seed, options = dataset.manifest.get("seed", 0), dataset.manifest.get("options", {})
    if with_licence:  # That option tells how the builder's own dictionaries were read.
        options = {name: value for name, value in options.items() if name != "clean"}
    write_dataset(
        Draft(dataset.language, tables, contents.sources, seed, options, contents.notes, files), out
    )


def _with_sources(rows: pd.DataFrame, sources: list[str]) -> pd.DataFrame:
    """Name the sources of a table that stores none, in repeats of a row. The writer drops the repeats."""
    if "source" in rows or rows.empty or not sources:
        return rows
    return pd.concat([rows, rows.iloc[[0] * len(sources)].assign(source=sources)], ignore_index=True)
