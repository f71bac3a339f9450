"""The tables of a dataset: their columns, their keys and the order of their rows."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import pyarrow as pa

from lexkit._errors import InputError

SPLITS = ("train", "dev", "unseen", "withheld")
# Hugging Face `datasets` takes a split only from a file of its own, so these repeat `definitions`.
SPLIT_FILES = {split: f"definitions.{split}.parquet" for split in SPLITS}
MODEL_PREFIX = "model."  # of the files that hold the trained text models
MORPH_KINDS = ("prefix", "root", "suffix", "inflection")
SYNONYM_MARKS = ("=", "#", "@")  # Cilin's: synonyms, related words, and a word alone
# What `lexkit complete` writes: its best predictions, and those that a reverse dictionary may be tested with.
PREDICTED, GLOSS_FREE = PREDICTION_TABLES = ("predicted_labels", "gloss_free_labels")
CORRECTIONS, CORRECTIONS_SOURCE = "corrections", "user-corrections"
LEXICON_ENTRIES = "lexicon_entries"  # of users' lexicons, as running text is matched with them


@dataclass(frozen=True)
class TableSchema:
    """No two rows share a `key`. Rows are sorted by `order`, and ties stay in the recipe's order.

    `additions` are columns of text that a table may have after its `columns`, or may lack.
    """

    columns: pa.Schema
    key: tuple[str, ...]
    order: tuple[str, ...]
    additions: tuple[str, ...] = ()
    holds_labels: bool = False


def _required(name: str, kind: pa.DataType | None = None) -> pa.Field:
    return pa.field(name, kind or pa.string(), nullable=False)


def _optional(name: str) -> pa.Field:
    return pa.field(name, pa.string())


def _labels(key: tuple[str, ...], *extra: pa.Field) -> TableSchema:
    return TableSchema(
        pa.schema([*_WORD, _required("label"), _required("source"), *extra]), key, key, holds_labels=True
    )


_WORD = (_required("word_id", pa.int32()), _required("word"))
_PLAIN_LABELS = _labels(("word_id", "label"))
_SENSE_LABELS = _labels(("word_id", "sense_id", "label"), _optional("sense_id"))
_RANKED_LABELS = replace(_labels(("word_id", "pos", "label"), _optional("pos")), order=("word_id",))
_PREDICTIONS = TableSchema(
    pa.schema(
        [
            *_WORD,
            *map(_required, ["table", "label"]),
            _required("confidence", pa.float64()),
            _optional("sense_id"),
        ]
    ),
    key=("word_id", "table", "sense_id", "label"),
    order=("word_id", "table", "sense_id"),
)

SCHEMAS = {
    "words": TableSchema(
        pa.schema([*_WORD, _required("zipf", pa.float32()), _required("benchmark", pa.bool_())]),
        key=("word",),
        order=("word_id",),
        additions=("display", "traditional", "pinyin", "added_by"),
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
        additions=("language", "usage", "spelling"),
    ),
    "queries": TableSchema(
        pa.schema(map(_required, ["test_set", "word", "query", "source"])),
        key=(),
        order=("test_set",),
        additions=("kind",),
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
        additions=("ili",),
    ),
    "relations": TableSchema(
        pa.schema(map(_required, ["synset", "relation", "target"])),
        key=("synset", "relation", "target"),
        order=("synset", "relation", "target"),
        additions=("word", "target_word"),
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
    "sememes": _SENSE_LABELS,
}
# Format 1 let users give these names to their own label tables, so the columns tell which a table is.
_LATER_SCHEMAS = {
    "translations": TableSchema(
        pa.schema([*_WORD, *map(_required, ["language", "translation", "source"])]),
        key=("word_id", "language", "translation"),
        order=("word_id",),
    ),
    "antonyms": TableSchema(
        pa.schema([*_WORD, *map(_required, ["antonym", "source"])]),
        key=("word_id", "antonym"),
        order=("word_id",),
    ),
    "label_names": TableSchema(
        pa.schema(
            [
                *map(_required, ["table", "label", "name"]),
                _optional("parent"),
                _required("words", pa.int32()),
                _required("source"),
            ]
        ),
        key=("table", "label"),
        order=("table", "label"),
    ),
    "morphology": TableSchema(
        pa.schema(
            [*_WORD, _required("position", pa.int16()), *map(_required, ["surface", "canonical", "kind"])]
        ),
        key=("word_id", "position"),
        order=("word_id", "position"),
    ),
    "word_parts": TableSchema(
        pa.schema(
            [
                *_WORD,
                _required("position", pa.int16()),
                *map(_required, ["surface", "canonical"]),
                *map(_optional, ["kind", "meaning"]),
                _required("confidence", pa.float64()),
            ]
        ),
        key=("word_id", "position"),
        order=("word_id", "position"),
    ),
    "synonym_groups": TableSchema(
        pa.schema([*_WORD, *map(_required, ["group", "mark"])]),
        key=("word_id", "group"),
        order=("word_id", "group"),
    ),
    LEXICON_ENTRIES: TableSchema(
        pa.schema(
            map(_required, ["table", "layout", "entry", "spelling", "pos", "condition", "labels", "source"])
        ),
        key=("table", "entry", "spelling", "pos", "condition"),
        order=("table", "entry"),
    ),
    CORRECTIONS: TableSchema(
        pa.schema(
            [
                *_WORD,
                *map(_required, ["table", "label", "action"]),
                _optional("sense_id"),
                _required("source"),
            ]
        ),
        key=("word_id", "table", "sense_id", "label"),
        order=("word_id", "table", "sense_id", "label"),
    ),
    **dict.fromkeys(PREDICTION_TABLES, _PREDICTIONS),
}
# The names of tables, and those that `--channels`, `lookup --explain` and `annotate` use.
_TAKEN = {*SCHEMAS, "lexnames", "pos", "none", "word", "zipf", "dictionary", LEXICON_ENTRIES}
_TAKEN |= {"vector", "dense", "lexical", "prior", "spelling", "speller"}


def check_table_name(name: str) -> None:
    """Refuse a name that a user's own label table cannot have."""
    if name in _TAKEN or not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
        raise InputError(
            f"A label table cannot be called {name!r}. Choose a name that lexkit does not use itself, of "
            "up to 40 lower-case letters, digits, _ and -."
        )


def is_built_in(table: str, columns: Collection[str]) -> bool:
    """Say whether a table with these columns is one that lexkit defines, and not a plain label table."""
    if later := _LATER_SCHEMAS.get(table):
        required = {column.name for column in later.columns if not column.nullable}
        return required - {"word_id"} <= set(columns)
    return table in SCHEMAS


def schema_of(table: str, columns: Collection[str]) -> TableSchema:
    """Return the schema of a table that has these columns. Users' labels may be tied to senses or to tags."""
    if not is_built_in(table, columns):
        own = () if table in _TAKEN else columns
        return _SENSE_LABELS if "sense_id" in own else _RANKED_LABELS if "pos" in own else _PLAIN_LABELS
    schema = (SCHEMAS | _LATER_SCHEMAS)[table]
    added = [_optional(name) for name in schema.additions if name in columns]
    return replace(schema, columns=pa.schema([*schema.columns, *added]))
