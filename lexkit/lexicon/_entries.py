"""All that a dataset knows of a word or of a label."""

from lexkit._errors import InputError
from lexkit.dataset._schema import PREDICTED, SPLITS
from lexkit.lexicon._tables import Tables, did_you_mean
from lexkit.lexicon._taxonomy import Taxonomies
from lexkit.lexicon._wordnet import WordNet
from lexkit.store import Json

_LISTED = 20
_NAMING_MEMBERS = 3


def word_entry(tables: Tables, labels: Taxonomies, wordnet: WordNet, text: str) -> Json:
    """Return the entry of a word. An inflected form that is no word itself gets that of its lemma."""
    typed = tables.headword(text)
    lemmas = tables.lemmas(typed)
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
    return entry | {"names": _names(labels, entry)}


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
