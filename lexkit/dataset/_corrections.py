"""The builder's corrections as a dataset stores them, for the labels that no table gives."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd
import pyarrow as pa

from lexkit.dataset._columns import is_in
from lexkit.dataset._dataset import Dataset
from lexkit.dataset._schema import CORRECTIONS, schema_of

UNCORRECTED_FILE = "uncorrected.json"  # the rows that corrections changed, as they were before


class Corrections:
    def __init__(self, dataset: Dataset) -> None:
        self._added = defaultdict[tuple[str, str], list[str]](list)
        self._removed = defaultdict[tuple[str, str], list[tuple[str, str]]](list)
        if not dataset.has(CORRECTIONS):
            return
        rows = dataset.table(CORRECTIONS, ["table", "word", "label", "action", "sense_id"]).fillna("")
        for table, word, label, action, sense_id in rows.to_numpy().tolist():
            if action == "add":
                self._added[table, word].append(label)
            else:
                self._removed[table, word].append((label, sense_id))

    def remove_from(self, table: str) -> bool:
        return any(own == table for own, _ in self._removed)

    def touch(self, table: str, word: str) -> bool:
        return (table, word) in self._added or (table, word) in self._removed

    def forbid(self, table: str, word: str, label: str, sense_id: str = "") -> bool:
        """Say whether a label was removed from this sense or, without one, from any sense of the word."""
        return any(
            # A category takes those below it along.
            (label.startswith(removed) if table == "categories" else label == removed)
            and (not sense_id or own in ("", sense_id))
            for removed, own in self._removed.get((table, word), ())
        )

    def allowed(self, predicted: pd.DataFrame) -> pd.DataFrame:
        """Return the rows of a table of predictions whose labels were not removed."""
        suspects = predicted[is_in(predicted["word"], {word for _, word in self._removed})]
        cells = suspects[["table", "word", "label", "sense_id"]].fillna("").to_numpy().tolist()
        return predicted.drop(suspects.index[[self.forbid(*row) for row in cells]])

    def applied(self, table: str, word: str, labels: Sequence[str]) -> list[str]:
        """Return the labels that were found for a word in some other way, as corrected."""
        kept = [label for label in labels if not self.forbid(table, word, label)]
        return list(dict.fromkeys([*kept, *self._added.get((table, word), ())]))


def uncorrected_json(before: Mapping[str, pd.DataFrame], changed: Mapping[str, set[str]]) -> str:
    """Return the content of `UNCORRECTED_FILE`. `changed` has each table's changed words, or labels."""
    content = {}
    for name, keys in changed.items():
        rows = before[name].filter(schema_of(name, before[name].columns).columns.names)
        rows = rows[is_in(rows[_key_column(name)], keys)].drop(columns="word_id", errors="ignore")
        cells = rows.astype(object).where(rows.notna(), None)
        content[name] = {"keys": sorted(keys), "rows": cells.to_dict("records")}
    return json.dumps(content, ensure_ascii=False, sort_keys=True)


def uncorrected(tables: Mapping[str, pd.DataFrame], content: bytes) -> dict[str, pd.DataFrame]:
    """Return a dataset's tables as they would be without its corrections."""
    from lexkit.dataset._writer import conform  # Annotating would import it for nothing.

    restored = {name: rows for name, rows in tables.items() if name != CORRECTIONS}
    words = pa.array(tables["words"]["word"], pa.string())
    for name, earlier in json.loads(content).items():
        others = tables[name][~is_in(tables[name][_key_column(name)], earlier["keys"])]
        rows = pd.concat([others, pd.DataFrame(earlier["rows"])], ignore_index=True)
        restored[name] = conform(name, rows, words).to_pandas()
    return restored


def _key_column(table: str) -> str:
    return "label" if table == "label_names" else "word"
