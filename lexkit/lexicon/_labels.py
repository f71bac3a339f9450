"""What may stand in `TABLE=LABEL`, and the words that it leads to."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from lexkit._errors import InputError
from lexkit.lexicon._morphs import COLUMNS, KINDS, morph_labels
from lexkit.lexicon._tables import Tables, did_you_mean
from lexkit.lexicon._taxonomy import Taxonomy
from lexkit.reports._names import named

# Cilin's codes spell out their paths, so they have a hierarchy even where `label_names` gives none.
_CILIN_CODE = re.compile(r"[A-Z][a-z](\d\d([A-Z](\d\d)?)?)?")
_PARENT_LENGTHS = {2: 1, 4: 2, 5: 4, 7: 5}


class Labels:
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
