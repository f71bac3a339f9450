"""The questions that a dataset answers."""

import fnmatch
import re
import weakref
from collections import defaultdict
from math import fsum, log

import numpy as np

from lexkit._errors import InputError
from lexkit.dataset._dataset import Dataset
from lexkit.lexicon._entries import WordNet, label_entry, synonym_groups, word_entry
from lexkit.lexicon._tables import Tables
from lexkit.lexicon._taxonomy import Taxonomies, Taxonomy
from lexkit.lexicon._word_parts import with_word_parts
from lexkit.progress import warn
from lexkit.store._manifest import Json
from lexkit.store._places import StrPath

_MAX_PATTERN = 64
_WILDCARDS = str.maketrans("？＊", "?*")

Sense = dict[str, float]  # the weight of each label


class Lexicon:
    """Answers questions about a dataset's words and labels. It keeps the tables that it reads in memory."""

    def __init__(self, dataset: Dataset | StrPath) -> None:
        self._tables = Tables(dataset.path if isinstance(dataset, Dataset) else dataset)
        self._labels, self._wordnet = Taxonomies(self._tables), WordNet(self._tables)

    def describe(self, word: str) -> Json:
        """Return all that the dataset knows of a word. See `lexkit.describe`."""
        return with_word_parts(self._tables, word_entry(self._tables, self._labels, self._wordnet, word))

    def show(self, text: str) -> list[Json]:
        """Return the entry of a word, a sense key, a synset or a label, as `lexkit show --json` does.

        The first of these that fits wins, and `TABLE=LABEL` is always a label. Only a label can give several
        entries, where several have that name.
        """
        tables, labels = self._tables, self._labels
        table, equals, _ = text.partition("=")
        if equals and labels.table_named(table):
            return self._label_entries(text)
        if tables.readings(text):
            return [self.describe(text)]
        if sense := self._wordnet.sense(text):
            return [{"kind": "sense"} | sense]
        if synset := self._wordnet.synset_named(text):
            return [{"kind": "synset"} | self._wordnet.synset(synset)]
        if found := labels.anywhere(text):
            return [label_entry(tables, labels, table, label) for table, label in found]
        # Nothing fits, so either call raises the error that suits the text.
        return self._label_entries(text) if equals else [self.describe(text)]

    def find(
        self, *conditions: str, pattern: str | None = None, min_confidence: float | None = None
    ) -> list[Json]:
        """Return the words that meet every condition, the commonest first. See `lexkit.find`."""
        if not conditions and pattern is None:
            raise InputError("Give a condition TABLE=LABEL, as in sememes=animal, or a pattern.")
        matches = None if pattern is None else self._glob(pattern).match
        predicted = None if min_confidence is None else self._tables.predictions(min_confidence)
        confidence = np.ones(len(self._tables.words))  # that a word meets its least certain condition
        wanted = list(map(self._labels.parse, conditions))
        if predicted is not None:
            self._tables.dataset.check_completed(table for table, _ in wanted)
        for table, labels in wanted:
            confidence = np.minimum(confidence, self._labels.confidence(table, labels, predicted))
            if table == "sememes" and not self._tables.has("label_names"):
                warn("Sememes below that one are not included. For their hierarchy, build the dataset again.")
        found = self._tables.commonest_first(np.flatnonzero(confidence > 0))
        words = zip(*(found[column].to_pylist() for column in ("word_id", "word", "zipf")), strict=True)
        return [
            {"word": word, "zipf": round(zipf, 2)}
            | ({} if predicted is None else {"confidence": float(confidence[word_id])})
            for word_id, word, zipf in words
            if not matches or matches(word)
        ]

    def synonyms(self, word: str, *, pos: str | None = None) -> list[list[str]]:
        """Return a word's synonyms in each of its senses, as nltk's `wordnet.synonyms` does.

        The senses are WordNet's synsets and Cilin's lines of synonyms. `pos` keeps the synsets of one part of
        speech. A word with no senses has those of its lemma, and an unknown word has none.
        """
        self._need("synonyms", "senses", "synonym_groups")
        if pos is not None:
            self._need("a part of speech for its synonyms", "senses")
        tag = self._tag(pos)
        for word_id, lemma in self._tables.readings(word):
            senses = [self._wordnet.members(synset) for synset in self._wordnet.synsets(word_id, tag)]
            lines = [] if tag else synonym_groups(self._tables, word_id)
            senses += [line["words"] if line["mark"] == "=" else [] for line in lines]
            if senses:
                return [[other for other in sense if other != lemma] for sense in senses]
        return []

    def hypernym_paths(self, text: str, *, pos: str | None = None) -> list[list[str]]:
        """Return each path of synsets from a root down to a synset, as nltk's `hypernym_paths` does.

        `text` is a synset, a sense key or a word. A word gives the paths of each of its senses in turn.
        """
        self._need("hypernyms", "relations")
        tag = self._tag(pos)
        of_words = (self._wordnet.synsets(word_id, tag) for word_id, _ in self._tables.readings(text))
        if not (synsets := next(filter(None, of_words), [])):
            sense = self._wordnet.sense(text)
            synset = sense["synset"] if sense else self._wordnet.synset_named(text)
            synsets = [synset] if synset else []
        return [path for synset in synsets for path in self._wordnet.hypernym_paths(synset)]

    def similarity(self, first: str, second: str, *, by: str = "sememes") -> float | None:
        """Say from 0 to 1 how alike the closest senses of two words are, or None if either has no label.

        `by` is a label table: `sememes` for HowNet, `categories` for Cilin, or any other.
        """
        if (table := self._labels.check_table(by)) not in self._labels.tables:
            raise InputError(f"Similarity needs a whole table; give by='morphology' in place of {by!r}.")
        taxonomy, both = self._labels.taxonomy(table), []
        for word in (first, second):
            senses = (senses_of(self._tables, table, taxonomy, own) for own, _ in self._tables.readings(word))
            both.append(next(filter(None, senses), []))
        return max((likeness(one, other) for one in both[0] for other in both[1]), default=None)

    def _label_entries(self, condition: str) -> list[Json]:
        table, labels = self._labels.parse(condition)
        return [label_entry(self._tables, self._labels, table, label) for label in labels]

    def _glob(self, pattern: str) -> re.Pattern[str]:
        if not 0 < len(pattern) <= _MAX_PATTERN:
            raise InputError(f"A pattern must have from 1 to {_MAX_PATTERN} characters, as in 'b??k*'.")
        return re.compile(fnmatch.translate(self._tables.spell(pattern.translate(_WILDCARDS))))

    def _tag(self, pos: str | None) -> str | None:
        tag = None if pos is None else self._tables.language.tag(pos)
        if pos is not None and tag is None:
            raise InputError(f"{pos!r} is not a part of speech; give noun, verb, adj or adv.")
        return tag

    def _need(self, what: str, *tables: str) -> None:
        if not any(map(self._tables.has, tables)):
            raise InputError(
                f"{self._tables.dataset.path} cannot give {what}: it has no table {' or '.join(tables)}. "
                "It needs a build by this lexkit, from a source that has them."
            )


def describe(dataset: Dataset | StrPath, word: str) -> Json:
    """Return a word's frequency, labels, definitions, senses and queries, as `lexkit show --json` does.

    An inflected form that is no word gives its lemma. Any other word that the dataset lacks raises
    `InputError`, which suggests near spellings. A loaded dataset keeps its tables for the next call.
    """
    return _lexicon_of(dataset).describe(word)


def find(
    dataset: Dataset | StrPath,
    *conditions: str,
    pattern: str | None = None,
    min_confidence: float | None = None,
) -> list[Json]:
    """Return `word` and `zipf` for the words that meet every `TABLE=LABEL`, as `lexkit find --json` does.

    A label is given by its code, its name or either half of a sememe, and includes the labels below it.
    `pattern` is a glob for the spelling. The commonest words come first. With `min_confidence`, predicted
    labels count too, and each word has the `confidence` of its least certain one, or 1 if it needs none.
    """
    return _lexicon_of(dataset).find(*conditions, pattern=pattern, min_confidence=min_confidence)


# By the `id` of a loaded dataset, which cannot be hashed and should stay light to pickle.
_LEXICONS: dict[int, Lexicon] = {}


def _lexicon_of(dataset: Dataset | StrPath) -> Lexicon:
    if not isinstance(dataset, Dataset):
        return Lexicon(dataset)
    if id(dataset) not in _LEXICONS:
        _LEXICONS[id(dataset)] = Lexicon(dataset)
        weakref.finalize(dataset, _LEXICONS.pop, id(dataset), None)
    return _LEXICONS[id(dataset)]


def likeness(first: Sense, second: Sense) -> float:
    """Say from 0 to 1 how alike two senses are.

    A sense is its labels and those above them, and two senses are as alike as the share of weight that they
    have in common. A label weighs the information that it adds to its parent, which gives Lin's (1998)
    measure. Cilin's levels weigh the same, which gives Wu and Palmer's (1994): by information, the words of
    two small lines in one category would be further apart than those of two large categories.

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
