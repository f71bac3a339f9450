"""A user's file of corrections: reading it, and finding what each row means in the tables of a build."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from lexkit import InputError, Language
from lexkit.dataset._corrections import UNCORRECTED_FILE, uncorrected_json
from lexkit.dataset._schema import CORRECTIONS, CORRECTIONS_SOURCE, LEXICON_ENTRIES, is_built_in, schema_of
from lexkit.files import Hints, Skipped, read_table
from lexkit.lexicon._tables import did_you_mean
from lexkit.lexicon._taxonomy import Taxonomy
from lexkit.progress import say, warn
from lexkit_recipes.pipeline._label_edits import Correction, LabelEditor, NoMatchError

_ACTIONS = {"add": "add", "+": "add", "remove": "remove", "delete": "remove", "-": "remove"}
_NAMED_TABLES = ("lexnames", "pos", "sememes", "categories")  # whose labels are found as `find` finds them
# What a label must look like if no word has it yet.
_NEW_LABELS = {
    "lexnames": re.compile(r"(noun|verb|adj|adv)\.\w+"),
    "categories": re.compile(r"[A-Z]([a-z](\d\d([A-Z](\d\d)?)?)?)?"),
}

Tables = dict[str, pd.DataFrame]


def read_corrections(path: Path, language: Language, hints: Hints) -> tuple[pd.DataFrame, Skipped]:
    """Return line, word, table, action, label and sense_id. What can be refused before a build is."""
    rows, skipped = read_table(
        path, language, ["word", "table", "action", "label"], ["sense_id"], hints=hints
    )
    actions = rows["action"].str.normalize("NFKC").str.lower().str.rstrip(".").map(_ACTIONS)
    if actions.isna().any():
        line, action = rows.loc[actions.isna(), ["line", "action"]].iloc[0]
        raise InputError(f"{path}, line {line}: the action must be add or remove, not {action!r}.")
    tables = rows["table"].str.lower().str.removesuffix(".parquet")
    rows = rows.assign(action=actions, table=tables)
    _refuse_contradictions(path, _corrections_in(rows))
    return rows, skipped


def corrected(
    tables: Tables,
    path: Path,
    rows: pd.DataFrame,
    language: Language,
    name_labels: Callable[[Tables], pd.DataFrame],
) -> tuple[Tables, dict[str, str]]:
    """Return the corrected tables, and the file that lets a shareable export undo the corrections.

    `name_labels` makes `label_names` anew, given the tables that have changed.
    """
    editor = LabelEditor(tables, rows["word"])
    resolver, found = _Resolver(tables, editor, language), []
    problems: list[tuple[int, str]] = []
    for typed in _corrections_in(rows):
        try:
            found.append(own := resolver.resolve(typed))
        except NoMatchError as problem:
            problems.append((typed.line, f"{problem} The row is skipped."))
            continue
        if remark := resolver.remark(own):
            problems.append((own.line, remark))
    _refuse_contradictions(path, found)
    stored, idle = editor.apply(found)
    for line, message in sorted(problems + idle):
        warn(f"{path}, line {line}: {message}")
    effective = {own.line for own in found} - {line for line, _ in idle}
    say(f"{path}: applied {len(effective):,} of {rows['line'].nunique():,} corrections.")

    edited, changed = editor.tables(), editor.changed_words()
    if is_built_in("label_names", tables["label_names"].columns):
        edited["label_names"] = name_labels(edited)
        both = pd.concat([tables["label_names"], edited["label_names"]])
        changed["label_names"] = set(both.drop_duplicates(keep=False)["label"])
    record = pd.DataFrame(stored, columns=["line", "word", "table", "action", "label", "sense_id"])
    record = record.astype("str").replace({"sense_id": {"": None}}).assign(source=CORRECTIONS_SOURCE)
    return tables | edited | {CORRECTIONS: record}, {UNCORRECTED_FILE: uncorrected_json(tables, changed)}


def _corrections_in(rows: pd.DataFrame) -> list[Correction]:
    return [Correction(**row) for row in rows.to_dict("records")]


def _refuse_contradictions(path: Path, corrections: Iterable[Correction]) -> None:
    groups = defaultdict[tuple[str, str, str], list[Correction]](list)
    for own in corrections:
        groups[own.word, own.table, own.sense_id].append(own)
    messages = []
    for (word, table, sense_id), group in groups.items():
        added = {own.label: own for own in group if own.action == "add"}
        removed = {own.label: own for own in group if own.action == "remove"}
        for label, own in added.items():
            above = [label[:size] for size in range(1, len(label))] if table == "categories" else []
            if other := next(filter(None, map(removed.get, [label, *above])), None):
                messages.append(
                    f"{path}: line {own.line} adds {label} to {sense_id or word!r}, and line {other.line} "
                    f"removes {other.label}. Delete one of them."
                )
        if table == "lexnames" and sense_id and len(added) > 1:
            lines = " and ".join(f"line {own.line}" for own in added.values())
            messages.append(f"{path}: {lines} each give {sense_id} a lexname, and a sense has only one.")
    if messages:
        raise InputError("\n".join(messages))


class _Resolver:
    """Turns a row as it was typed into the tables' own word, sense and label."""

    def __init__(self, tables: Mapping[str, pd.DataFrame], editor: LabelEditor, language: Language) -> None:
        self._tables, self._editor, self._language = tables, editor, language
        self._label_tables = [name for name in tables if schema_of(name, tables[name].columns).holds_labels]
        lexicons = tables[LEXICON_ENTRIES]["table"].unique() if LEXICON_ENTRIES in tables else ()
        self._without_senses = {"pos", "categories", "morphemes", *lexicons}
        self._taxonomy, self._by_text = cache(self._taxonomy_of), cache(self._labels_by_text)

    def resolve(self, typed: Correction) -> Correction:
        if typed.table == "synonym_groups" and self._editor.has(typed.table):  # the lowest of `categories`
            typed = typed._replace(table="categories")
        if typed.table not in self._label_tables:
            raise NoMatchError(
                f"there is no label table {typed.table!r}; the dataset has {', '.join(self._label_tables)}."
            )
        if not self._editor.rows("words", typed.word):
            raise NoMatchError(f"the dataset has no word {typed.word!r}. Give a word as `show` lists it.")
        typed = typed._replace(sense_id=typed.sense_id and self._sense(typed))
        return typed._replace(label=self._label(typed))

    def remark(self, own: Correction) -> str:
        """A label that no word has may be meant, or be a slip."""
        if own.action == "remove" or own.table == "morphemes":
            return ""
        if (taxonomy := self._taxonomy(own.table)).exactly(own.label):
            return ""
        return (
            f"{own.label!r} is added as a new label of {own.table}.{did_you_mean(taxonomy.near(own.label))}"
        )

    def _sense(self, typed: Correction) -> str:
        if typed.table in self._without_senses:
            raise NoMatchError(f"the labels of {typed.table} belong to whole words. Leave sense_id empty.")
        senses = self._editor.rows("senses", typed.word)
        for sense in senses:
            if typed.sense_id.lower() in (sense["sense_id"].lower(), sense["synset"].lower()):
                return str(sense["sense_id"])
        known = ", ".join(sense["sense_id"] for sense in senses) or "none"
        raise NoMatchError(f"{typed.word!r} has no sense {typed.sense_id!r}; it has {known}.")

    def _label(self, typed: Correction) -> str:
        table, text = typed.table, typed.label
        if table == "morphemes":
            return self._language.normalize_word(text).strip("-") or text
        taxonomy = self._taxonomy(table)
        if table in _NAMED_TABLES:
            tag = self._language.tag(text) if table == "pos" else None
            labels = taxonomy.by_code(text) or ([tag] if tag else taxonomy.by_name(text))
        else:  # Signs may matter here, as in USAS's A9- and A9+.
            labels = taxonomy.exactly(text) or self._by_text(table).get(text.casefold(), [])
        if typed.action == "remove":
            own = {row["label"] for row in self._editor.rows(table, typed.word)}
            labels = [label for label in labels if label in own] or labels
        if len(labels) > 1:
            raise NoMatchError(f"{text!r} may be {' or '.join(labels[:10])}. Give one of those.")
        label, form = labels[0] if labels else text, _NEW_LABELS.get(table)
        if (not labels and typed.action == "remove") or (form and not form.fullmatch(label)):
            raise NoMatchError(f"{table} has no label {text!r}.{did_you_mean(taxonomy.near(text))}")
        return label

    def _taxonomy_of(self, table: str) -> Taxonomy:
        labels = self._tables[table]["label"].unique().tolist()
        if table == "categories" and self._editor.has("synonym_groups"):
            labels += self._tables["synonym_groups"]["group"].unique().tolist()
        rows = self._tables["label_names"].reindex(columns=["table", "label", "name"])
        rows = rows[rows["table"] == table]
        names = dict(zip(rows["label"], rows["name"], strict=True))
        members = pa.table({"word_id": np.arange(len(labels)), "label": pa.array(labels, pa.string())})
        return Taxonomy(members, names, {}, self._language.normalize_word)

    def _labels_by_text(self, table: str) -> dict[str, list[str]]:
        taxonomy, found = self._taxonomy(table), defaultdict(list)
        for label in sorted(taxonomy.labels):
            for text in {label.casefold(), taxonomy.names.get(label, label).casefold()}:
                found[text].append(label)
        return found
