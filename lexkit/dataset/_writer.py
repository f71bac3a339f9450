"""Writing a dataset."""

import shutil
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexkit._errors import InputError
from lexkit.dataset._card import CARD, card, terms_of
from lexkit.dataset._columns import repeats
from lexkit.dataset._dataset import Dataset, as_dataset, load, read_arrow
from lexkit.dataset._schema import SPLIT_FILES, schema_of
from lexkit.dataset._splits import RULE_COLUMNS, safe_splits
from lexkit.dataset._validate import content_problems
from lexkit.store import replacing
from lexkit.store._manifest import FORMAT_VERSION, Json, file_digest, write_manifest
from lexkit.store._places import StrPath

# A dictionary makes any other column larger and slower to write.
_REPETITIVE = [
    "corpus",
    "document",
    "kind",
    "label",
    "language",
    "lexname",
    "pos",
    "relation",
    "source",
    "split",
    "table",
    "tag",
    "usage",
]


@dataclass(frozen=True)
class Draft:
    """What a recipe hands over.

    Tables need no `word_id`, and may hold repeated rows or words that `words` lacks: the writer numbers the
    words, and keeps the first row of each key. `sources` gives each source's `version`, `digest`, `terms` and
    `citation`, or under `missing` why it was left out. `files` are texts or bytes to save beside the tables.
    """

    language: str
    tables: Mapping[str, pd.DataFrame]
    sources: Mapping[str, Json] = field(default_factory=dict)
    seed: int = 0
    options: Json = field(default_factory=dict)
    notes: Sequence[str] = ()
    files: Mapping[str, str | bytes] = field(default_factory=dict)


def write_dataset(draft: Draft, out: StrPath) -> Dataset:
    """Write a draft and its card to `out`, whole or not at all. A draft that is not valid is refused.

    A definition that would give away held-out text is written with the split `withheld`.
    """
    out = Path(out)
    with replacing(out, "dataset") as folder:
        tables, problems = _write_tables(folder, draft)
        if problems:
            raise InputError("\n  ".join([f"{out} was not written, because of its content:", *problems]))
        manifest: Json = {
            "language": draft.language,
            "seed": draft.seed,
            "options": draft.options,
            "notes": list(draft.notes),
            "sources": dict(draft.sources),
            "tables": tables,
            "files": {},
        }
        written = _finish(folder, manifest, draft.files)
    return Dataset(out, written)


def extend_dataset(
    dataset: Dataset | StrPath, tables: Mapping[str, pd.DataFrame], files: Mapping[str, str | bytes]
) -> Dataset:
    """Write tables and files into a dataset, whole or not at all. They replace any of the same names.

    The tables are given as in a `Draft`, but are not validated. Definitions are withheld as they are there.
    """
    dataset = as_dataset(dataset)
    with replacing(dataset.path, "dataset") as folder:
        manifest = load(dataset.path).manifest
        if manifest != dataset.manifest:
            raise InputError(f"{dataset.path} was written again in the meantime, and is left so. Try again.")
        for name in manifest["files"]:
            shutil.copy2(dataset.path / name, folder / name)
        words = pa.array(dataset.table("words", ["word"])["word"], pa.string())
        conformed = {name: conform(name, rows, words) for name, rows in tables.items()}
        if tables.keys() & RULE_COLUMNS:
            unchanged = RULE_COLUMNS.keys() & dataset.tables - tables.keys()
            conformed |= _withheld({name: read_arrow(dataset, name) for name in unchanged} | conformed)
            manifest["format_version"] = FORMAT_VERSION
        for name, table in conformed.items():
            manifest["tables"][name] = _write_table(folder, name, table, tables.get(name, pd.DataFrame()))
        written = _finish(folder, manifest, files)
    return Dataset(dataset.path, written)


def _finish(folder: Path, manifest: Json, files: Mapping[str, str | bytes]) -> Json:
    """Write the files, the card and the manifest beside the tables, and return the manifest as it is read."""
    tables = manifest["tables"]
    for name, table in tables.items():
        table["terms"] = terms_of(name, tables, manifest["sources"])
        manifest["files"][f"{name}.parquet"] = table["digest"]
    for name in SPLIT_FILES.values():
        manifest["files"].pop(name, None)
        if (folder / name).exists():
            manifest["files"][name] = file_digest(folder / name)
    manifest["files"] |= {name: _write_file(folder / name, content) for name, content in files.items()}
    manifest["files"][CARD] = _write_file(folder / CARD, card(Dataset(folder, manifest)))
    write_manifest(folder, "dataset", manifest)
    return load(folder).manifest  # now, while no other writer can be replacing the dataset


def _write_file(file: Path, content: str | bytes) -> str:
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file_digest(file)


def _write_tables(folder: Path, draft: Draft) -> tuple[dict[str, Json], list[str]]:
    """Return each table's entry in the manifest, and the problems of their content."""
    words = pa.array(draft.tables["words"]["word"].dropna().drop_duplicates().sort_values(), pa.string())
    # Arrow releases the GIL, so threads use both cores.
    with ThreadPoolExecutor(2) as pool:
        jobs = {name: pool.submit(conform, name, rows, words) for name, rows in draft.tables.items()}
        tables = {name: job.result() for name, job in jobs.items()}
        problems = pool.submit(content_problems, tables)
        tables = tables | _withheld(tables)
        jobs = {
            name: pool.submit(_write_table, folder, name, table, draft.tables[name])
            for name, table in tables.items()
        }
        return {name: job.result() for name, job in jobs.items()}, problems.result()


def _withheld(tables: Mapping[str, pa.Table]) -> dict[str, pa.Table]:
    """Return `definitions`, if there is that table, with splits that are safe."""
    if (rows := tables.get("definitions")) is None:
        return {}
    frames = {
        name: tables[name].select(own).to_pandas() for name, own in RULE_COLUMNS.items() if name in tables
    }
    splits = pa.array(safe_splits(frames)["split"]).cast(pa.string())
    return {"definitions": rows.set_column(rows.column_names.index("split"), rows.field("split"), splits)}


def conform(name: str, rows: pd.DataFrame, words: pa.Array) -> pa.Table:
    """Give rows the columns, the key and the order of their table."""
    schema = schema_of(name, rows.columns)
    fields = [column for column in schema.columns if column.name != "word_id"]
    rows = rows.reindex(columns=[column.name for column in fields])
    table = pa.table({column.name: pa.array(rows[column.name]).cast(column.type) for column in fields})
    if "word_id" in schema.columns.names:
        ids = pc.index_in(table["word"], words)
        table = table.add_column(0, "word_id", ids)
        table = table.filter(ids.is_valid()) if ids.null_count else table
    if gaps := [column.name for column in fields if not column.nullable and table[column.name].null_count]:
        raise InputError(f"Every row of the table {name} needs a value for {', '.join(gaps)}.")
    order = pc.sort_indices(table, [(column, "ascending") for column in schema.order]).to_numpy()
    return table.take(order[~repeats(table, schema.key)[order]]).cast(schema.columns).combine_chunks()


def _write_table(folder: Path, name: str, table: pa.Table, drafted: pd.DataFrame) -> Json:
    """A table that stores no `source` still carries the terms of those that its draft names."""
    file = folder / f"{name}.parquet"
    _write_parquet(table, file)
    if name == "definitions":
        _write_splits(folder, table)
    if "source" in table.column_names:
        sources = sorted(table["source"].unique().to_pylist())
    else:
        sources = sorted(drafted["source"].dropna().unique()) if "source" in drafted else []
    return {
        "rows": len(table),
        "columns": table.column_names,
        "digest": file_digest(file),
        "sources": sources,
    }


def _write_splits(folder: Path, definitions: pa.Table) -> None:
    """Hugging Face `datasets` refuses an empty split, so it gets no file."""
    for split, name in SPLIT_FILES.items():
        file = folder / name
        file.unlink(missing_ok=True)
        if rows := definitions.filter(pc.field("split") == split):
            _write_parquet(rows, file)


def _write_parquet(table: pa.Table, file: Path) -> None:
    pq.write_table(table, file, compression="zstd", use_dictionary=_REPETITIVE, write_page_checksum=True)
