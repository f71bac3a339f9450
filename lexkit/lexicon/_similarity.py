"""How alike two words are, by their labels.

A sense is its labels and those above them, and two senses are as alike as the share of weight that they
have in common. A label weighs the information that it adds to its parent, which gives Lin's (1998) measure.
Cilin's levels weigh the same, which gives Wu and Palmer's (1994): by information, the words of two small
lines in one category would be further apart than those of two large categories.
"""

from collections import defaultdict
from math import fsum, log

from lexkit.lexicon._tables import Tables
from lexkit.lexicon._taxonomy import Taxonomy

Sense = dict[str, float]  # the weight of each label


def likeness(first: Sense, second: Sense) -> float:
    """
    >>> likeness({"animal": 1.0, "dog": 3.0}, {"animal": 1.0, "cat": 3.0})
    0.25
    """
    shared = fsum(weight for label, weight in first.items() if label in second)
    return 2 * shared / (fsum(first.values()) + fsum(second.values()))


def senses_of(tables: Tables, table: str, taxonomy: Taxonomy, word_id: int) -> list[Sense]:
    """Return a word's senses in a label table. Where the table does not tell them apart, it has one."""
    if table in ("categories", "synonym_groups") and tables.has(table):
        return _cilin_senses(tables, taxonomy, word_id)
    labels = defaultdict(list)
    for row in tables.index(table, "word_id").rows(word_id):
        labels[row.get("sense_id")].append(row["label"] if "label" in row else row["canonical"])
    return [_sense(taxonomy, own) for own in labels.values()]


def _cilin_senses(tables: Tables, taxonomy: Taxonomy, word_id: int) -> list[Sense]:
    """Each finest category is a sense. Related words, unlike synonyms, share only half of their line."""
    marks = {row["group"]: row["mark"] for row in tables.rows("synonym_groups", "word_id", word_id)}
    labels = marks.keys() or set(tables.values("categories", "word_id", word_id, "label"))
    senses = []
    for label in labels - {taxonomy.parents.get(label) for label in labels}:
        sense = dict.fromkeys(taxonomy.lineage(label), 1.0)
        if marks.get(label) == "#":
            sense |= {label: 0.5, f"{label} {word_id}": 0.5}
        senses.append(sense)
    return senses


def _sense(taxonomy: Taxonomy, labels: list[str]) -> Sense:
    return {above: _information(taxonomy, above) for label in labels for above in taxonomy.lineage(label)}


def _information(taxonomy: Taxonomy, label: str) -> float:
    parent = taxonomy.parents.get(label)
    # One more, so that even a label that every word has says something.
    among = taxonomy.count(parent) if parent else taxonomy.word_count + 1
    return log(among / taxonomy.count(label))
