"""The results of slow stages, kept under `LEXKIT_HOME` by a digest of their inputs."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from lexkit.progress import warn

if TYPE_CHECKING:
    import pandas as pd


def home() -> Path:
    return Path(os.environ.get("LEXKIT_HOME") or platformdirs.user_cache_dir("lexkit")).expanduser()


def cached(name: str, key: str, compute: Callable[[], "pd.DataFrame"]) -> "pd.DataFrame":
    """Return the table that `compute` gives, from the cache if a stage of this name and key has run."""
    import pyarrow as pa  # A lookup opens its run through this package, and needs no Arrow.
    import pyarrow.parquet as pq

    path = _path(name, key)
    if path.exists():
        try:
            return pq.read_table(path, page_checksum_verification=True).to_pandas()
        except (pa.ArrowException, OSError):
            warn(f"the cached file {path} is damaged, and will be made again.")
    table = pa.Table.from_pandas(compute(), preserve_index=False)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            pq.write_table(table, draft, compression="zstd", write_page_checksum=True)
            draft.replace(path)
    except OSError as error:
        warn(f"{name} could not be cached in {path.parent} ({error}). LEXKIT_HOME moves the cache.")
    return table.to_pandas()


def is_cached(name: str, key: str) -> bool:
    return _path(name, key).exists()


def _path(name: str, key: str) -> Path:
    return home() / "stages" / f"{name}-{key[:24]}.parquet"
