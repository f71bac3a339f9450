"""All that a dataset knows of a word."""

from functools import cache

import pandas as pd

from lexkit._errors import InputError
from lexkit.dataset._dataset import Dataset, as_dataset
from lexkit.language import Language
from lexkit.store import Json, StrPath


def describe(dataset: Dataset | StrPath, word: str) -> Json:
    """Return a word's frequency, labels, definitions, senses and queries, as `lexkit show --json` does.

    A word that the dataset lacks raises `InputError`, which suggests near spellings.
    """
    return Lexicon(as_dataset(dataset)).describe(word)


class Lexicon:
    """Looks words up, and reads each table only once."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._language = dataset, Language.of(dataset.language)
        self._table = cache(dataset.table)

    def describe(self, word: str) -> Json:
        word = self._language.normalize_word(word)
        if not (found := self._rows("words", "word", [word])):
            raise InputError(f"{self._dataset.path} has no word {word!r}.{self._suggestion(word)}")
        definitions = self._about("definitions", word)
        return {
            "word": word,
            "word_id": found[0]["word_id"],
            "zipf": round(found[0]["zipf"], 2),
            "benchmark": found[0]["benchmark"],
            "split": definitions[0]["split"] if definitions else None,
            "labels": {name: self._about(name, word) for name in self._dataset.label_tables},
            "definitions": definitions,
            "senses": self._senses(word),
            "queries": self._about("queries", word),
        }

    def _senses(self, word: str) -> list[Json]:
        senses = self._about("senses", word)
        own = [sense["synset"] for sense in senses]
        synsets = {row["synset"]: row for row in self._rows("synsets", "synset", own)}
        links = self._rows("relations", "synset", own)
        members: dict[str, list[str]] = {}
        for row in self._rows("senses", "synset", own + [link["target"] for link in links]):
            members.setdefault(row["synset"], []).append(row["word"])
        for sense, synset in zip(senses, own, strict=True):
            sense |= {column: synsets.get(synset, {}).get(column) for column in ("gloss", "examples")}
            sense["synonyms"] = [member for member in members[synset] if member != word]
            sense["relations"] = [
                {
                    "relation": link["relation"],
                    "target": link["target"],
                    "words": members.get(link["target"], []),
                }
                for link in links
                if link["synset"] == synset
            ]
        return senses

    def _about(self, table: str, word: str) -> list[Json]:
        rows = self._rows(table, "word", [word])
        return [
            {name: value for name, value in row.items() if name not in ("word_id", "word")} for row in rows
        ]

    def _rows(self, table: str, column: str, values: list[str]) -> list[Json]:
        if table not in self._dataset.tables:
            return []
        rows = self._table(table)
        records = rows[rows[column].isin(values)].to_dict("records")
        return [{name: None if pd.isna(value) else value for name, value in row.items()} for row in records]

    def _suggestion(self, word: str) -> str:
        words = self._table("words")
        near = self._language.near_spellings(word, words["word"].tolist(), words["zipf"].tolist(), 5)
        return f" Did you mean: {', '.join(near)}?" if near else ""
