"""All that a dataset knows of a word, a sense, a synset or a label."""

import re
from functools import cached_property

from lexkit._errors import InputError
from lexkit.dataset._schema import PREDICTED, SPLITS
from lexkit.language import Language
from lexkit.lexicon._tables import Index, Tables, did_you_mean
from lexkit.lexicon._taxonomy import Taxonomies
from lexkit.store._manifest import Json

_POS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}  # in WordNet's order
_SYNSET_NAME = re.compile(r"(.+)\.([nvasr])\.(\d{1,3})")
_HYPERNYMS = ("hypernym", "instance_hypernym")

_LISTED = 20
_NAMING_MEMBERS = 3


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


def word_entry(tables: Tables, labels: Taxonomies, wordnet: WordNet, text: str) -> Json:
    """Return the entry of a word. An inflected form that is no word itself gets that of its lemma."""
    typed = tables.headword(text)
    lemmas = tables.lemmas(typed)
    is_noun = text.strip()[:1].isupper()
    if tables.language.capitalises_nouns:
        fitting = [row for row in lemmas if (row["pos"] == "noun") == is_noun]
        is_own_noun = is_noun and tables.word_id(typed) is not None  # "Haus" is no form of "hausen"
        lemmas = fitting if fitting or is_own_noun else lemmas
    word = lemmas[0]["lemma"] if lemmas and tables.word_id(typed) is None else typed
    if not (found := tables.rows("words", "word", word)):
        raise InputError(
            f"{tables.dataset.path} has no word {word!r}.{did_you_mean(tables.near_words(word))}"
        )
    row, word_id = found[0], found[0]["word_id"]
    definitions = tables.rows("definitions", "word_id", word_id)
    splits = {definition["split"] for definition in definitions}  # the word's own, and perhaps `withheld`
    entry = {
        "kind": "word",
        "word": word,
        "word_id": word_id,
        **{column: row.get(column) for column in ("display", "traditional", "pinyin")},
        "form": typed,
        "lemmas": lemmas,
        "zipf": round(row["zipf"], 2),
        "benchmark": row["benchmark"],
        "split": min(splits, key=SPLITS.index, default=None),
        "labels": {name: tables.index(name, "word_id").rows(word_id) for name in tables.label_tables},
        "predicted_labels": tables.rows(PREDICTED, "word_id", word_id),
        "morphology": tables.rows("morphology", "word_id", word_id),
        "synonym_groups": synonym_groups(tables, word_id),
        "translations": tables.rows("translations", "word_id", word_id),
        "definitions": definitions,
        "senses": wordnet.senses(word_id, word),
        "queries": tables.rows("queries", "word", word),
    }
    if tables.language.capitalises_nouns and not text.isupper():
        entry = _in_one_case(entry, tables.language, is_noun)
    return entry | {"names": _names(labels, entry)}


def _in_one_case(entry: Json, language: Language, is_noun: bool) -> Json:
    """Keep the noun "Essen" or the verb "essen", where one word is both. `homograph` names the other."""

    def fitting(rows: list[Json], column: str) -> list[Json]:
        return [row for row in rows if (row[column] or "").startswith("noun") == is_noun]

    def of_senses(rows: list[Json]) -> list[Json]:
        return [row for row in rows if row.get("sense_id") not in other_senses]

    definitions, senses = fitting(entry["definitions"], "pos"), fitting(entry["senses"], "pos")
    if len(definitions) in (0, len(entry["definitions"])):
        return entry
    other_senses = {row["sense_id"] for row in entry["senses"] if row not in senses}
    labels = {
        name: fitting(rows, "label") if name in ("pos", "lexnames") else of_senses(rows)
        for name, rows in entry["labels"].items()
    }
    predicted = of_senses(entry["predicted_labels"])
    display = entry["display"] or entry["word"]
    noun, other = language.written(display, "noun"), language.written(display, None)
    return entry | {
        "display": noun if is_noun else other,
        "homograph": other if is_noun else noun,
        "definitions": definitions,
        "senses": senses,
        "labels": labels,
        "predicted_labels": [
            row for row in predicted if row["table"] != "lexnames" or fitting([row], "label")
        ],
    }


def synonym_groups(tables: Tables, word_id: int) -> list[Json]:
    """Return a word's lines in Cilin, each with its other words, the commonest first."""
    groups = tables.rows("synonym_groups", "word_id", word_id)
    for group in groups:
        members = _members(tables, group["group"])
        group["words"] = [member["word"] for member in members if member["word_id"] != word_id]
    return groups


def label_entry(tables: Tables, labels: Taxonomies, table: str, label: str) -> Json:
    taxonomy = labels.taxonomy(table)

    def about(label: str) -> Json:
        name = taxonomy.names.get(label) or _line_name(tables, label)
        return {"label": label, "name": name, "words": taxonomy.count(label)}

    words = tables.commonest_first(taxonomy.word_ids([label]))
    return {
        "kind": "label",
        "table": table,
        **about(label),
        "ancestors": [about(above) for above in taxonomy.lineage(label)[:0:-1]],
        "children": [about(child) for child in taxonomy.children.get(label, ())],
        "commonest": words["word"][:_LISTED].to_pylist(),
    }


def _members(tables: Tables, line: str) -> list[Json]:
    members = tables.rows("synonym_groups", "group", line)
    return sorted(members, key=lambda member: -tables.zipf[member["word_id"]])


def _line_name(tables: Tables, label: str) -> str | None:
    """No source names Cilin's lines, so their commonest words do."""
    return " ".join(member["word"] for member in _members(tables, label)[:_NAMING_MEMBERS]) or None


def _names(labels: Taxonomies, entry: Json) -> dict[str, dict[str, str]]:
    used = {table: [row["label"] for row in rows] for table, rows in entry["labels"].items()}
    for table, column in (("morphology", "canonical"), ("synonym_groups", "group")):
        used.setdefault(table, [row[column] for row in entry[table]])
    for row in entry["predicted_labels"]:
        used[row["table"]].append(row["label"])
    names = {}
    for table, own in used.items():
        known = labels.names(table)
        if found := {label: known[label] for label in own if label in known}:
            names[table] = found
    return names
