"""The text models' trained parts: the build stores them in the dataset, and otherwise they are cached."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import resources

import pandas as pd
import pyarrow as pa

from lexkit import __version__
from lexkit._errors import InputError
from lexkit.dataset._dataset import Dataset
from lexkit.dataset._schema import MODEL_PREFIX
from lexkit.store import cached
from lexkit.store._manifest import digest

Parts = Mapping[str, pd.DataFrame]

_PACKAGES = ("lexkit.text", "lexkit.language", "lexkit.lexicon", "lexkit.dataset")  # all that training runs
_collected: ContextVar[dict[str, bytes] | None] = ContextVar("collected", default=None)


def trained(dataset: Dataset, name: str, inputs: Iterable[str], train: Callable[[], Parts]) -> Parts:
    """Return the tables that `train` makes from the dataset's tables `inputs`, without their indexes.

    Stored parts are named by a digest of those inputs and of the code that reads text, so that they are
    never used once either has changed.
    """
    tables = {table: dataset.manifest["tables"][table]["digest"] for table in inputs if dataset.has(table)}
    key = digest(__version__, _code_digest(), dataset.language, tables)
    prefix = f"{MODEL_PREFIX}{name}.{key[:12]}."
    if files := [file for file in dataset.manifest.get("files", ()) if file.startswith(prefix)]:
        parts: Parts = {file.split(".")[-2]: _read(dataset, file) for file in files}
    else:
        parts = _cached_parts(name, key, cache(train))
    if (collected := _collected.get()) is not None:
        collected |= {f"{prefix}{part}.arrow": _as_bytes(rows) for part, rows in parts.items()}
    return parts


@contextmanager
def collecting() -> Iterator[dict[str, bytes]]:
    """Gather the parts of every model that is loaded meanwhile, as files for a dataset."""
    token = _collected.set(files := dict[str, bytes]())
    try:
        yield files
    finally:
        _collected.reset(token)


@cache
def _code_digest() -> str:
    """Digest the files that are installed, which need not be source. The models share most of them."""
    files = (file for package in _PACKAGES for file in resources.files(package).iterdir() if file.is_file())
    return digest(sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files))


def _cached_parts(name: str, key: str, train: Callable[[], Parts]) -> Parts:
    names = cached(name, key, lambda: pd.DataFrame({"part": list(train())}, dtype="str"))["part"]
    return {part: cached(f"{name}-{part}", key, lambda: train()[part]) for part in names}  # noqa: B023


def _read(dataset: Dataset, name: str) -> pd.DataFrame:
    file = dataset.path / name
    content = file.read_bytes() if file.is_file() else b""
    if hashlib.sha256(content).hexdigest() != dataset.manifest["files"][name]:
        raise InputError(f"{file} is missing or damaged; build the dataset again.")
    return pa.ipc.open_file(content).read_all().to_pandas(split_blocks=True)


def _as_bytes(rows: pd.DataFrame) -> bytes:
    """Arrow's own format needs no decoding, which in Parquet took a fifth of the time of a short job."""
    sink, table = pa.BufferOutputStream(), pa.Table.from_pandas(rows, preserve_index=False).combine_chunks()
    with pa.ipc.new_file(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())
