"""The tables of a dataset: their columns, their keys and the order of their rows."""

import re
from dataclasses import dataclass

import pyarrow as pa

from lexkit._errors import InputError

SPLITS = ("train", "dev", "unseen")


@dataclass(frozen=True)
class TableSchema:
    """No two rows share a `key`. Rows are sorted by `order`, and ties stay in the recipe's order."""

    columns: pa.Schema
    key: tuple[str, ...]
    order: tuple[str, ...]


def _required(name: str, kind: pa.DataType | None = None) -> pa.Field:
    return pa.field(name, kind or pa.string(), nullable=False)


def _optional(name: str) -> pa.Field:
    return pa.field(name, pa.string())


def _labels(key: tuple[str, ...], *extra: pa.Field) -> TableSchema:
    return TableSchema(pa.schema([*_WORD, _required("label"), _required("source"), *extra]), key, key)


_WORD = (_required("word_id", pa.int32()), _required("word"))
_PLAIN_LABELS = _labels(("word_id", "label"))

SCHEMAS = {
    "words": TableSchema(
        pa.schema([*_WORD, _required("zipf", pa.float32()), _required("benchmark", pa.bool_())]),
        key=("word",),
        order=("word_id",),
    ),
    "definitions": TableSchema(
        pa.schema(
            [
                *_WORD,
                _required("definition"),
                _optional("pos"),
                _optional("sense_id"),
                _required("source"),
                _required("split"),
            ]
        ),
        key=("word_id", "definition"),
        order=("word_id",),
    ),
    "queries": TableSchema(
        pa.schema(map(_required, ["test_set", "word", "query", "source"])), key=(), order=("test_set",)
    ),
    "senses": TableSchema(
        pa.schema(
            [
                *_WORD,
                *map(_required, ["sense_id", "synset", "pos", "lexname"]),
                _required("rank", pa.int16()),
                _required("count", pa.int32()),
            ]
        ),
        key=("sense_id",),
        order=("word_id", "pos", "rank"),
    ),
    "synsets": TableSchema(
        pa.schema([*map(_required, ["synset", "pos", "lexname", "gloss"]), _optional("examples")]),
        key=("synset",),
        order=("synset",),
    ),
    "relations": TableSchema(
        pa.schema(map(_required, ["synset", "relation", "target"])),
        key=("synset", "relation", "target"),
        order=("synset", "relation", "target"),
    ),
    "inflections": TableSchema(
        pa.schema(map(_required, ["form", "pos", "lemma"])),
        key=("form", "pos", "lemma"),
        order=("form", "pos", "lemma"),
    ),
    "concept_counts": TableSchema(
        pa.schema(
            [*map(_required, ["corpus", "synset"]), _required("count", pa.float64()), _required("source")]
        ),
        key=("corpus", "synset"),
        order=("corpus", "synset"),
    ),
    "tagged_text": TableSchema(
        pa.schema(
            [
                *map(_required, ["corpus", "document"]),
                *(_required(name, pa.int32()) for name in ("sentence", "position")),
                *map(_required, ["text", "tag"]),
                *map(_optional, ["lemma", "pos", "instance", "senses"]),
                _required("source"),
            ]
        ),
        key=("corpus", "document", "sentence", "position"),
        order=("corpus", "document", "sentence", "position"),
    ),
    "morphemes": _labels(("word_id", "position"), _required("position", pa.int16())),
    "categories": _labels(("word_id", "level", "label"), _required("level", pa.int8())),
    "sememes": _labels(("word_id", "sense_id", "label"), _optional("sense_id")),
}
# The names of tables, and those that `--channels`, `lookup --explain` and `annotate` use.
_TAKEN = {*SCHEMAS, "lexnames", "pos", "none", "word", "zipf", "dictionary"}
_TAKEN |= {"vector", "dense", "lexical", "prior", "spelling", "speller"}


def check_table_name(name: str) -> None:
    """Refuse a name that a user's own label table cannot have."""
    if name in _TAKEN or not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
        raise InputError(
            f"A label table cannot be called {name!r}. Choose a name that lexkit does not use itself, of "
            "up to 40 lower-case letters, digits, _ and -."
        )


def schema_of(table: str) -> TableSchema:
    """Return a table's schema. Any name that `SCHEMAS` lacks, such as `lexnames`, is a plain label table."""
    return SCHEMAS.get(table, _PLAIN_LABELS)


def is_label_table(table: str) -> bool:
    return "label" in schema_of(table).columns.names
