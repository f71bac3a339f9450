"""Checking a dataset. Each check yields one line for each kind of problem that it finds."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexkit.dataset._columns import is_in, repeats
from lexkit.dataset._dataset import Dataset
from lexkit.dataset._schema import (
    MORPH_KINDS,
    PREDICTION_TABLES,
    SPLITS,
    SYNONYM_MARKS,
    is_built_in,
    schema_of,
)
from lexkit.dataset._splits import RULE_COLUMNS, safe_splits
from lexkit.progress import warn
from lexkit.store._manifest import MANIFEST, file_digest, flaw_of, read_unchecked
from lexkit.store._places import StrPath

Tables = dict[str, pd.DataFrame]
Problems = Iterator[str]

_SYNSET_COLUMNS = (
    ("senses", "synset"),
    ("relations", "synset"),
    ("relations", "target"),
    ("concept_counts", "synset"),
)
_CHOICES = (
    ("definitions", "split", SPLITS),
    ("morphology", "kind", MORPH_KINDS),
    ("synonym_groups", "mark", SYNONYM_MARKS),
)


def validate(dataset: Dataset | StrPath) -> list[str]:
    """Return the problems of a dataset, one line each. A valid dataset has none."""
    if not isinstance(dataset, Dataset):
        dataset = Dataset(Path(dataset), read_unchecked(Path(dataset), "dataset"))
    if flaw := flaw_of(dataset.manifest):
        return [f"{MANIFEST}: {flaw}"]
    problems = list(_digests(dataset))
    # The checks of content see only the tables that have the right columns.
    tables = {}
    for name in dataset.tables:
        try:
            table = pq.read_table(dataset.path / f"{name}.parquet")
        except (pa.ArrowException, OSError):
            problems.append(f"{name}: cannot be read")
            continue
        if table.num_rows != (rows := dataset.manifest["tables"][name]["rows"]):
            problems.append(f"{name}: has {table.num_rows:,} rows, and the manifest says {rows:,}")
        if wrong := list(_columns(name, table)):
            problems += wrong
        else:
            tables[name] = table
    return [*problems, *content_problems(tables), *_leaks(dataset, tables)]


def content_problems(tables: Mapping[str, pa.Table]) -> list[str]:
    """Return the problems of tables that have the right columns, but for leaks, which the writer prevents."""
    frames = {name: table.to_pandas() for name, table in tables.items()}
    ours = {name: rows for name, rows in frames.items() if is_built_in(name, rows.columns)}
    return [
        *_keys(tables),
        *_word_ids(frames),
        *_references(frames),
        *_splits(frames),
        *_choices(ours),
        *_pieces(ours),
        *_lemma_pairs(ours),
        *_label_names(ours, frames.keys()),
        *_predictions(ours, frames),
    ]


def _digests(dataset: Dataset) -> Problems:
    expected = {(f"{name}.parquet", table["digest"]) for name, table in dataset.manifest["tables"].items()}
    for name, digest in sorted(expected | set(dataset.manifest["files"].items()), key=str):
        if not (dataset.path / name).is_file():
            yield f"{name}: is missing"
        elif file_digest(dataset.path / name) != digest:
            yield f"{name}: its digest is not the manifest's, so it has changed since it was written"


def _columns(name: str, table: pa.Table) -> Problems:
    schema = schema_of(name, table.column_names).columns
    found, expected = (
        ", ".join(f"{field.name} {field.type}" for field in fields) for fields in (table.schema, schema)
    )
    if found != expected:
        yield f"{name}: has the columns ({found}), and should have ({expected})"
        return
    for field in schema:
        if not field.nullable and table[field.name].null_count:
            yield f"{name}: the required column {field.name} has nulls"


def _keys(tables: Mapping[str, pa.Table]) -> Problems:
    for name, table in tables.items():
        if key := schema_of(name, table.column_names).key:
            culprits = table["word" if "word_id" in table.column_names else key[0]].filter(
                repeats(table, key)
            )
            yield from _found(name, f"repeated key ({', '.join(key)})", culprits.to_pandas())


def _word_ids(tables: Tables) -> Problems:
    if "words" not in tables:
        return
    words = tables["words"]["word"]
    for name, rows in tables.items():
        if "word_id" in rows:
            ids = rows["word_id"].to_numpy()
            if name == "words":
                wrong = ids != np.arange(len(ids))
            else:
                ids = np.where((ids >= 0) & (ids < len(words)), ids, -1)
                wrong = rows["word"] != words.array.take(ids, allow_fill=True)
            yield from _found(name, "word_id is not the word's row in words", rows["word"][wrong])


def _references(tables: Tables) -> Problems:
    for name, column in _SYNSET_COLUMNS:
        if name in tables and "synsets" in tables:
            dangling = _absent(tables[name][column], tables["synsets"]["synset"])
            yield from _found(name, f"{column} is not in synsets", dangling)
    if "definitions" in tables and "senses" in tables:
        # Other dictionaries number their senses in their own ways.
        keys = tables["definitions"]["sense_id"][tables["definitions"]["source"] == "wordnet"].dropna()
        yield from _found(
            "definitions", "sense_id is not in senses", _absent(keys, tables["senses"]["sense_id"])
        )


def _splits(tables: Tables) -> Problems:
    if "definitions" not in tables:
        return
    rows = tables["definitions"]
    rows = rows[["word_id", "word", "split"]][rows["split"] != "withheld"]
    firsts = rows[~rows.duplicated(["word_id", "split"])]
    yield from _found(
        "definitions", "word is in several splits", firsts["word"][firsts.duplicated("word_id")]
    )
    if "queries" in tables:
        queries = tables["queries"]
        unseen = queries["word"][queries["test_set"] == "unseen"].drop_duplicates()
        used = firsts["word"][firsts["split"].isin(["train", "dev"])]
        yield from _found(
            "queries", "leak: unseen target has a train or dev definition", unseen[is_in(unseen, used)]
        )


def _choices(tables: Tables) -> Problems:
    for name, column, allowed in _CHOICES:
        if name in tables:
            yield from _found(
                name, f"{column} is none of {', '.join(allowed)}", _absent(tables[name][column], allowed)
            )


def _pieces(tables: Tables) -> Problems:
    for name, column in (("morphemes", "label"), ("morphology", "surface")):
        if name in tables:
            rows = tables[name][["word_id", "position", "word", column]].sort_values(["word_id", "position"])
            starts = np.flatnonzero(~rows.duplicated("word_id"))
            labels = pa.table({column: rows[column]})[column].cast(pa.string()).combine_chunks()
            pieces = pa.ListArray.from_arrays(np.append(starts, len(rows)), labels)
            words = rows["word"].iloc[starts]
            wrong = words != pc.binary_join(pieces, "").to_pandas().array
            yield from _found(name, "pieces do not concatenate to the word", words[wrong])


def _lemma_pairs(tables: Tables) -> Problems:
    if "relations" not in tables:
        return
    rows = tables["relations"]
    ours, theirs = (
        rows[column].str.count("; ").fillna(-1) if column in rows else -1
        for column in ("word", "target_word")
    )
    unpaired = pd.Series(ours != theirs, rows.index)
    yield from _found("relations", "word and target_word do not pair up", rows["synset"][unpaired])


def _label_names(tables: Tables, names: Collection[str]) -> Problems:
    if "label_names" not in tables:
        return
    rows = tables["label_names"]
    yield from _found("label_names", "table is not in the dataset", _absent(rows["table"], tuple(names)))
    children = rows.dropna(subset="parent")
    parents = _absent(children["table"] + "=" + children["parent"], rows["table"] + "=" + rows["label"])
    yield from _found("label_names", "parent has no row", parents)


def _predictions(ours: Tables, tables: Tables) -> Problems:
    for name in filter(ours.__contains__, PREDICTION_TABLES):
        rows = ours[name]
        yield from _found(
            name, "confidence is not from 0 to 1", rows["word"][~rows["confidence"].between(0, 1)]
        )
        for table, labels in rows.groupby("table")["label"]:
            known = tables[table].get("label", ()) if table in tables else ()
            yield from _found(name, f"label is not in {table}", _absent(labels, known))
        senses = ours["senses"]["sense_id"] if "senses" in ours else ()
        yield from _found(name, "sense_id is not in senses", _absent(rows["sense_id"].dropna(), senses))


def _leaks(dataset: Dataset, tables: Mapping[str, pa.Table]) -> Problems:
    if "definitions" not in tables:
        return
    frames = {name: tables[name].to_pandas() for name in RULE_COLUMNS if name in tables}
    rows = frames["definitions"]
    leaking = rows["word"][rows["split"] != safe_splits(frames)["split"]]
    for problem in _found("definitions", "leak: a definition gives away held-out text", leaking):
        if dataset.manifest["format_version"] >= 3:
            yield problem
        else:  # Earlier formats have no split for such rows, and their datasets stay valid.
            warn(f"{problem}. lexkit withholds these when it trains or exports. For other uses, build again.")


def _absent(values: pd.Series, allowed: pd.Series | tuple[str, ...]) -> pd.Series:
    return values[~is_in(values, allowed)]


def _found(table: str, problem: str, culprits: pd.Series) -> Problems:
    if len(culprits):
        examples = ", ".join(map(repr, culprits.drop_duplicates().head(3)))
        yield f"{table}: {problem} ({len(culprits):,} in all, such as {examples})"
