"""The results of slow stages, kept under `LEXKIT_HOME` by a digest of their inputs."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from lexkit.progress import warn
from lexkit.store._places import exists, home
from lexkit.store._replacing import replacing_file

if TYPE_CHECKING:
    import pandas as pd


def cached(name: str, key: str, compute: Callable[[], "pd.DataFrame"]) -> "pd.DataFrame":
    """Return the table that `compute` gives, from the cache if a stage of this name and key has run."""
    import pyarrow as pa  # A lookup opens its run through this package, and needs no Arrow.
    import pyarrow.parquet as pq

    path = _path(name, key)
    if is_cached(name, key):
        try:
            return pq.read_table(path, page_checksum_verification=True).to_pandas()
        except (pa.ArrowException, OSError):
            warn(f"the cached file {path} is damaged, and will be made again.")
    table = pa.Table.from_pandas(compute(), preserve_index=False)
    try:
        with replacing_file(path) as draft:
            pq.write_table(table, draft, compression="zstd", write_page_checksum=True)
    except OSError as error:
        warn(f"{name} could not be cached. {error}")
    return table.to_pandas()


def is_cached(name: str, key: str) -> bool:
    return exists(_path(name, key))


def _path(name: str, key: str) -> Path:
    return home() / "stages" / f"{name}-{key[:24]}.parquet"
