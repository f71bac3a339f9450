"""All that a dataset knows of a word."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

import pandas as pd

from lexkit._dataset import Dataset, StrPath, load
from lexkit._errors import InputError
from lexkit._folders import Json
from lexkit._spelling import near_spellings
from lexkit._text import normalize_word


def describe(dataset: Dataset | StrPath, word: str) -> Json:
    """Return a word's frequency, labels, definitions, senses and queries, as `lexkit show --json` does.

    A word that the dataset lacks raises `InputError`, which suggests near spellings.
    """
    return Lexicon(dataset if isinstance(dataset, Dataset) else load(dataset)).describe(word)


class Lexicon:
    """Looks words up, and reads each table only once."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._table = cache(dataset.table)

    def describe(self, word: str) -> Json:
        word = normalize_word(word, self._dataset.language)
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
        near = near_spellings(word, words["word"].tolist(), words["zipf"].tolist(), 5)
        return f" Did you mean: {', '.join(near)}?" if near else ""


def as_text(entry: Json) -> str:
    return "\n".join(_lines(entry))


def _lines(entry: Json) -> Iterator[str]:
    facts = [f"zipf {entry['zipf']:.2f}", entry["benchmark"] and "benchmark word"]
    yield f"{entry['word']}  ({_listed([*facts, entry['split'] and entry['split'] + ' split'])})"
    for name, rows in entry["labels"].items():
        labels = [row["label"] for row in rows]
        shown = " + ".join(filter(str.strip, labels)) if name == "morphemes" else _listed(labels)
        sources = _listed(row["source"] for row in rows)
        if rows and name == "categories":
            yield f"  {name}:  [{sources}]"
            for level, group in groupby(rows, lambda row: row["level"]):
                yield f"    level {level}: {_listed(row['label'] for row in group)}"
        else:
            yield f"  {name}: {shown}  [{sources}]" if rows else f"  {name}: -"
    sections = {"definitions": _definition, "senses": _sense, "queries": _query}
    for name, lines_of in sections.items():
        if entry[name]:
            yield f"  {name}:"
            yield from (f"    {line}" for row in entry[name] for line in lines_of(row))


def _definition(row: Json) -> Iterator[str]:
    yield f"{row['definition']}  [{_listed([row['pos'], row['source']])}]"


def _query(row: Json) -> Iterator[str]:
    yield f"{row['query']}  [{_listed([row['test_set'], row['source']])}]"


def _sense(sense: Json) -> Iterator[str]:
    yield "{pos} {rank}. {sense_id}  [{lexname}, {synset}, count {count}]".format(**sense)
    details = {name: [sense[name]] for name in ("gloss", "examples")} | {"synonyms": sense["synonyms"]}
    for link in sense["relations"]:
        details.setdefault(link["relation"], []).append("/".join(link["words"]) or link["target"])
    for name, values in details.items():
        if text := _listed(values):
            yield f"  {name}: {'; '.join(text.splitlines())}"


def _listed(values: Iterable[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, values)))
