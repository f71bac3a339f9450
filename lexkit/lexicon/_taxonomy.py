"""Labels as users name them: their codes, names and hierarchy, and the words that they lead to."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from lexkit._errors import InputError
from lexkit.lexicon._labels import named
from lexkit.lexicon._tables import Tables, did_you_mean

# Halves of a sememe or a lexname, and the meanings that a name lists.
_LABEL_PARTS = re.compile(r"[|.]")
_NAME_PARTS = re.compile(r"[,;/，；、]|(?<=[^\x00-\xff])\s|\bor\b")
# Dictionaries write affixes with hyphens, and Cilin's codes with a mark.
_ORNAMENTS = "-‐‑–=#@? "

# Cilin's codes spell out their paths, so they have a hierarchy even where `label_names` gives none.
_CILIN_CODE = re.compile(r"[A-Z][a-z](\d\d([A-Z](\d\d)?)?)?")
_PARENT_LENGTHS = {2: 1, 4: 2, 5: 4, 7: 5}

KINDS = ("prefix", "root", "suffix", "inflection")
COLUMNS = ("word_id", "surface", "canonical", "kind")
_LINKING_VOWEL = "o"
_SCHEMA = pa.schema({"word_id": pa.int32(), "label": pa.string()})


class Taxonomy:
    """`rows` has `word_id` and `label`. A label's words include those of the labels below it."""

    def __init__(
        self,
        rows: pa.Table,
        names: Mapping[str, str],
        parents: Mapping[str, str],
        spell: Callable[[str], str],
    ) -> None:
        self.names, self.parents, self._spell = names, parents, spell
        labels = rows["label"].combine_chunks().dictionary_encode()
        codes = labels.indices.to_numpy()
        self._codes = {label: code for code, label in enumerate(labels.dictionary.to_pylist())}
        # The words of the label with code `i` lie between `_starts[i]` and `_starts[i + 1]`.
        self._word_ids = rows["word_id"].to_numpy()[np.argsort(codes)]
        self._starts = np.append(0, np.bincount(codes).cumsum())
        self._counts: dict[str, int] = {}

    @cached_property
    def labels(self) -> set[str]:
        """The labels that words have, and those above them."""
        parents = {self.parents[label] for label in self.parents.keys() & self._codes}
        return {*self._codes, *(above for parent in parents for above in self.lineage(parent))}

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for label in sorted(self.labels.intersection(self.parents)):
            children[self.parents[label]].append(label)
        return dict(children)

    @cached_property
    def word_count(self) -> int:
        return int(np.count_nonzero(np.bincount(self._word_ids)))

    def lineage(self, label: str) -> list[str]:
        """Return a label, its parent, and so on to the root."""
        lineage = [label]
        while (parent := self.parents.get(lineage[-1])) and parent not in lineage:
            lineage.append(parent)
        return lineage

    def with_descendants(self, labels: Iterable[str]) -> set[str]:
        found, level = set[str](), set(labels)
        while level:
            found |= level
            level = {child for label in level for child in self.children.get(label, ())} - found
        return found

    def word_ids(self, labels: Iterable[str]) -> NDArray[np.intp]:
        """Return the words that have any of these labels, in order."""
        codes = [self._codes[label] for label in self.with_descendants(labels) if label in self._codes]
        parts = [self._word_ids[self._starts[code] : self._starts[code + 1]] for code in codes]
        return np.unique(np.concatenate(parts))

    def count(self, label: str) -> int:
        if label not in self._counts:
            self._counts[label] = len(self.word_ids([label]))
        return self._counts[label]

    def exactly(self, text: str) -> list[str]:
        return [text] if text in self.labels else []

    def by_code(self, text: str) -> list[str]:
        """Return the labels that are typed, in any letter case unless one is typed exactly."""
        return self.exactly(text) or self._by_code.get(self._key(text), [])

    def by_name(self, text: str) -> list[str]:
        """Return the labels that have this half or name, or else those whose name lists it."""
        key = self._key(text)
        return self._by_name.get(key) or self._by_part_of_name.get(key, [])

    def near(self, text: str) -> list[str]:
        """Return a few labels that mistyped text may stand for."""
        key, known = self._key(text), self._by_part_of_name | self._by_name | self._by_code
        # One wrong character costs a short text more of its likeness.
        cutoff = 70 if len(key) > 3 else 50
        close = process.extract(key, list(known), scorer=fuzz.ratio, score_cutoff=cutoff, limit=20)
        likeness = {label: score for other, score, _ in reversed(close) for label in known[other][:5]}
        return sorted(likeness, key=lambda label: (-likeness[label], -self.count(label), label))[:5]

    @cached_property
    def _by_code(self) -> dict[str, list[str]]:
        return self._grouped(lambda label: [label])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(lambda label: [*_halves(label), self.names.get(label, "")])

    @cached_property
    def _by_part_of_name(self) -> dict[str, list[str]]:
        return self._grouped(lambda label: _NAME_PARTS.split(self.names.get(label, "")))

    def _grouped(self, texts_of: Callable[[str], list[str]]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for label in sorted(self.labels):
            for key in {self._key(text) for text in texts_of(label) if text} - {""}:
                groups[key].append(label)
        return dict(groups)

    def _key(self, text: str) -> str:
        return self._spell(text).strip(_ORNAMENTS)


def _halves(label: str) -> list[str]:
    halves = _LABEL_PARTS.split(label)
    return halves if len(halves) > 1 else []


class Taxonomies:
    """The taxonomy of everything that may stand as the table in `TABLE=LABEL`."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._taxonomies: dict[str, Taxonomy] = {}
        self._names: dict[str, dict[str, str]] = {}
        self.tables = tables.label_tables + list(filter(tables.has, ["synonym_groups", "morphology"]))
        self._kinds = [kind for kind in KINDS if tables.has("morphology") and kind not in self.tables]

    def table_named(self, text: str) -> str | None:
        choices = self.tables + self._kinds
        return next((name for name in (text, text.strip().lower()) if name in choices), None)

    def check_table(self, text: str) -> str:
        if table := self.table_named(text):
            return table
        choices = ", ".join(self.tables + self._kinds) or "none"
        message = f"{self._tables.dataset.path} has no label table {text!r}; it has {choices}."
        if text.strip().lower() in ("morphology", "synonym_groups", *KINDS):
            message += " If an earlier lexkit built the dataset, build it again."
        raise InputError(message)

    def parse(self, condition: str) -> tuple[str, list[str]]:
        """Return the table and the labels that `TABLE=LABEL` stands for."""
        table, _, text = condition.replace("＝", "=").partition("=")
        if not text.strip():
            choices = ", ".join(self.tables + self._kinds) or "none"
            raise InputError(f"{condition!r} does not have the form TABLE=LABEL. The tables are: {choices}.")
        table = self.check_table(table)
        taxonomy = self.taxonomy(table)
        labels = taxonomy.by_code(text) or taxonomy.by_name(text)
        if not labels and table == "pos":
            labels = taxonomy.by_code(self._tables.language.tag(text) or "")
        if not labels:
            raise InputError(f"{table} has no label {text!r}.{self._advice(table, text)}")
        return table, labels

    def confidence(
        self, table: str, labels: list[str], predicted: pd.DataFrame | None
    ) -> NDArray[np.float64]:
        """Return how sure it is that each word has one of these labels, or one below. A source is sure."""
        taxonomy, confidence = self.taxonomy(table), np.zeros(len(self._tables.words))
        if predicted is not None:
            fitting = predicted["label"].isin(taxonomy.with_descendants(labels)) & (
                predicted["table"] == table
            )
            np.maximum.at(
                confidence, predicted["word_id"][fitting], predicted["confidence"][fitting].to_numpy()
            )
        confidence[taxonomy.word_ids(labels)] = 1
        return confidence

    def anywhere(self, text: str) -> list[tuple[str, str]]:
        """Return each table and label that has this code, or else this name."""
        # `categories` and `morphemes` take in the labels of the two other tables.
        for match in (Taxonomy.exactly, Taxonomy.by_code, Taxonomy.by_name):
            tables = self._tables.label_tables
            if found := [(table, label) for table in tables for label in match(self.taxonomy(table), text)]:
                return found
        return []

    def names(self, table: str) -> dict[str, str]:
        """Return the name of each of a table's labels that has one."""
        if table not in self._names:
            self._names[table] = self._about(table, "name")
        return self._names[table]

    def taxonomy(self, table: str) -> Taxonomy:
        if table not in self._taxonomies:
            rows, parents = self._rows(table), self._about(table, "parent")
            if table in ("categories", "synonym_groups"):
                parents = _cilin_parents(rows["label"].unique().to_pylist()) | parents
            self._taxonomies[table] = Taxonomy(rows, self.names(table), parents, self._tables.spell)
        return self._taxonomies[table]

    def _family(self, table: str) -> list[str]:
        """Return the tables that share their labels with this one."""
        for family in (["categories", "synonym_groups"], ["morphemes", "morphology"]):
            if table in family and self._tables.has(table):
                return list(filter(self._tables.has, family))
        return self._family("morphology") if table in self._kinds else [table]

    def _about(self, table: str, column: str) -> dict[str, str]:
        about: dict[str, str] = {}
        for name in self._family(table):
            labels, values = (
                self._tables.values("label_names", "table", name, own) for own in ("label", column)
            )
            about |= {label: value for label, value in zip(labels, values, strict=True) if value}
        return about

    def _rows(self, table: str) -> pa.Table:
        """Return `word_id` and `label` for every label that a word has under this name."""
        if table in self._tables.label_tables:
            finer = [self._rows(name) for name in self._family(table) if name != table]
            own = self._tables.read(table, ["word_id", "label"])
            return pa.concat_tables([own, *finer], promote_options="default")
        if table == "synonym_groups":
            return self._tables.read(table, ["word_id", "group"]).rename_columns(["word_id", "label"])
        return morph_labels(self._tables.read("morphology", COLUMNS), table if table in KINDS else None)

    def _advice(self, table: str, text: str) -> str:
        taxonomy = self.taxonomy(table)
        advice = did_you_mean([named(label, taxonomy.names.get(label)) for label in taxonomy.near(text)])
        if table in ("categories", "lexnames", "morphemes") and not self._tables.has("label_names"):
            advice += " To find labels by name, build the dataset again: it has no label_names."
        return advice


def _cilin_parents(codes: list[str]) -> dict[str, str]:
    parents = {}
    for code in codes:
        while _CILIN_CODE.fullmatch(code) and code not in parents:
            parents[code] = code[: _PARENT_LENGTHS[len(code)]]
            code = parents[code]
    return parents


def morph_labels(morphology: pa.Table, kind: str | None) -> pa.Table:
    """Return `word_id` and `label` for the surface and canonical forms of one kind, or of all."""
    rows = morphology.filter(pc.equal(morphology["kind"], kind)) if kind else morphology
    changed = rows.filter(pc.not_equal(rows["surface"], rows["canonical"]))
    forms = [rows.select(["word_id", "surface"]), changed.select(["word_id", "canonical"])]
    labels = [form.rename_columns(_SCHEMA.names).cast(_SCHEMA) for form in forms]
    if kind in (None, "suffix"):
        endings = [{"word_id": word_id, "label": label} for word_id, label in _combining_forms(morphology)]
        labels.append(pa.Table.from_pylist(endings, _SCHEMA))
    return pa.concat_tables(labels)


def _combining_forms(morphology: pa.Table) -> Iterator[tuple[int, str]]:
    """Yield the endings that dictionaries list though they span pieces: -ology and -logy for bio-log-y."""
    is_root = pc.equal(morphology["kind"], "root").to_numpy()
    is_linked = pc.ends_with(morphology["surface"], _LINKING_VOWEL).to_numpy()
    word_ids = morphology["word_id"].to_numpy()
    places = 1 + np.flatnonzero(is_linked[:-1] & is_root[1:] & (word_ids[:-1] == word_ids[1:]))
    following = np.minimum(places + 1, len(morphology) - 1)
    roots, afters = (morphology.take(own).to_pylist() for own in (places, following))
    for root, after in zip(roots, afters, strict=True):
        has_suffix = after["word_id"] == root["word_id"] and after["kind"] == "suffix"
        ending = root["surface"] + (after["canonical"] if has_suffix else "")
        yield root["word_id"], _LINKING_VOWEL + ending
        if has_suffix:
            yield root["word_id"], ending
