"""Senses, synsets and the links between them."""

import re
from functools import cached_property

from lexkit.lexicon._index import Index
from lexkit.lexicon._tables import Tables
from lexkit.store import Json

_POS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}  # in WordNet's order
_SYNSET_NAME = re.compile(r"(.+)\.([nvasr])\.(\d{1,3})")
_HYPERNYMS = ("hypernym", "instance_hypernym")


class WordNet:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._members: dict[str, list[str]] = {}

    def senses(self, word_id: int, word: str) -> list[Json]:
        return [self._sense(row, word) for row in self._tables.rows("senses", "word_id", word_id)]

    def sense(self, key: str) -> Json | None:
        """Return the sense that has a key such as `car%1:06:00::`."""
        key = key.strip().lower()
        if "%" not in key:
            return None
        for word_id, word in self._tables.readings(key.rpartition("%")[0]):
            for row in self._tables.rows("senses", "word_id", word_id):
                if row["sense_id"].lower() == key:
                    return {"word": word} | self._sense(row, word)
        return None

    def synset_named(self, name: str) -> str | None:
        """Return the synset of a name such as `car.n.01`. As in nltk, any of its words will do."""
        name = "_".join(name.lower().split())
        if self._tables.rows("synsets", "synset", name):
            return name
        if parts := _SYNSET_NAME.fullmatch(name):
            word_id = self._tables.word_id(self._tables.spell(parts[1]))
            for row in [] if word_id is None else self._tables.rows("senses", "word_id", word_id):
                if (row["pos"], row["rank"]) == (_POS[parts[2]], int(parts[3])):
                    return str(row["synset"])
        return None

    def synset(self, synset: str) -> Json:
        (row,) = self._tables.rows("synsets", "synset", synset)
        return {"synset": synset, **row, "words": self.members(synset), "relations": self._relations(synset)}

    def synsets(self, word_id: int, pos: str | None) -> list[str]:
        """Return a word's synsets: nouns, verbs, adjectives and adverbs, each by rank."""
        rows = self._tables.rows("senses", "word_id", word_id)
        places = {tag: place for place, tag in enumerate(_POS.values())}
        rows.sort(key=lambda row: places.get(row["pos"], len(_POS)))
        return [row["synset"] for row in rows if pos in (None, row["pos"])]

    def members(self, synset: str) -> list[str]:
        if synset not in self._members:
            self._members[synset] = self._words.values(synset, "word") if self._tables.has("senses") else []
        return self._members[synset].copy()

    def hypernym_paths(self, synset: str, below: tuple[str, ...] = ()) -> list[list[str]]:
        """Return each path from a root to a synset. WordNet 3.0 has a cycle of verbs, where a path stops."""
        path = (synset, *below)
        links = self._tables.rows("relations", "synset", synset)
        above = [link["target"] for link in links if link["relation"] in _HYPERNYMS]
        longer = [found for top in above if top not in path for found in self.hypernym_paths(top, path)]
        return longer or [list(path)]

    @cached_property
    def _words(self) -> Index:
        return Index(self._tables.read("senses", ["synset", "word"]), "synset")

    def _sense(self, row: Json, word: str) -> Json:
        synset = row["synset"]
        about = next(iter(self._tables.rows("synsets", "synset", synset)), {})
        return row | {
            "gloss": about.get("gloss"),
            "examples": about.get("examples"),
            "synonyms": [member for member in self.members(synset) if member != word],
            "relations": self._relations(synset, word),
        }

    def _relations(self, synset: str, word: str | None = None) -> list[Json]:
        """Return the links of a synset. With a word, those that join its synonyms' lemmas are left out."""
        relations = []
        for link in self._tables.rows("relations", "synset", synset):
            if link.get("word"):
                pairs = zip(link["word"].split("; "), link["target_word"].split("; "), strict=True)
                words = list(dict.fromkeys(target for own, target in pairs if word in (None, own)))
                if not words:
                    continue
            else:
                words = self.members(link["target"])
            relations.append({"relation": link["relation"], "target": link["target"], "words": words})
        return relations
