"""What both layouts do: take from the tables the rows that they have a place for."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from lexkit.language import Language

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Parts:
    """A row that is taken leaves the `rest`. The `originals` have the texts that tokenising changed."""

    language: Language
    rest: Tables
    originals: Tables = field(default_factory=dict)

    def targets(self, test_sets: Collection[str]) -> list[str]:
        """Return the benchmark words, and any other that the test sets ask for."""
        words, queries = self.rest["words"], self.rest["queries"]
        asked = queries.loc[queries["test_set"].isin(test_sets), "word"]
        return list(words.loc[words["benchmark"] | words["word"].isin(asked), "word"])

    def definitions(self, words: Collection[str]) -> pd.DataFrame:
        """Return the words' definitions. Those that are withheld stay in the `rest`."""
        rows = self.rest["definitions"]
        return rows[rows["word"].isin(words) & (rows["split"] != "withheld")]

    def take(self, name: str, rows: pd.DataFrame) -> None:
        self.rest[name] = self.rest[name].drop(rows.index)

    def take_texts(self, name: str, rows: pd.DataFrame, separator: str) -> pd.DataFrame:
        """Take those definitions or queries whose tokens are new for their word, and add `tokens` to them."""
        column = "query" if name == "queries" else "definition"
        tokens = [self.language.tokenize(text) for text in rows[column].tolist()]
        rows = rows.assign(
            tokens=pd.Series(tokens, rows.index, object), read=list(map(separator.join, tokens))
        )
        rows = rows[rows["read"] != ""]
        keys = ["test_set", "word", "read"] if name == "queries" else ["word", "read"]
        rows = rows.drop_duplicates(keys)
        self.take(name, rows)
        changed = rows.loc[rows["read"] != rows[column], [*keys, column]]
        self.originals[name] = changed.rename(columns={column: "original", "read": column})
        return rows

    def take_labels(
        self, name: str, words: Collection[str], labels: Collection[str] | None = None
    ) -> defaultdict[str, list[str]]:
        """Take a table's rows for these words, or those of them that have one of the `labels`."""
        by_word = defaultdict[str, list[str]](list)
        if name in self.rest:
            rows = self.rest[name][self.rest[name]["word"].isin(words)]
            rows = rows if labels is None else rows[rows["label"].isin(labels)]
            self.take(name, rows)
            rows = rows if name == "morphemes" else rows.drop_duplicates(["word", "label"])
            for word, label in zip(rows["word"].tolist(), rows["label"].tolist(), strict=True):
                by_word[word].append(label)
        return by_word


def write_value(file: Path, value: object) -> None:
    file.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")
