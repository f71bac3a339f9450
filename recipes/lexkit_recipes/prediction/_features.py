"""The features of words and senses: their spelling, definitions, synsets, other labels and translations."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexkit import Dataset, Language
from lexkit.lexicon._graph import HYPERNYMS, HYPONYMS, SynsetGraph
from lexkit.lexicon._labels import predictable_tables
from lexkit.text._lemmatizer import lemmas_by_form
from lexkit_recipes.prediction._matrices import (
    Floats,
    Mask,
    Matrix,
    binary,
    keep_rows,
    matrix_of,
    of_pairs,
    places,
    recurring,
)

# The sources that are no table of labels. No table can have a capital in its name.
SPELLING, FREQUENCY, DEFINITIONS = "Spelling", "Frequency", "Definitions"
SENSES, TRANSLATIONS = "Senses", "Translations"
LABELS = "labels"  # the name of the one feature that a label table gives

Values = Mapping[str, pd.Series]  # by a feature's name, its values for some rows, each indexed by its row

_LONGEST_PART = 14

# "which" is commoner than this, and "person" is rarer. It is below the core's `FUNCTION_ZIPF`, because the
# classifiers that datasets store were fitted to the heads of definitions that this threshold finds.
_FUNCTION_ZIPF = 6.2

Keys = NDArray[np.uint64]

_CLAUSE_END = ";"
_LONGEST_WORD = 4  # tokens in a word
_MIX = np.uint64(0x9E3779B97F4A7C15)

# An adjective's nearest thing to a hypernym is the head of its cluster, or the noun that it pertains to.
_UPWARD = (*HYPERNYMS, "similar_to", "pertainym")
_GENERATIONS = 5
_ANCESTOR_DECAY = 0.6  # what an ancestor counts for, beside its child


class Feature(NamedTuple):
    """One kind of evidence. Its matrix has a column for each of its values."""

    source: str
    name: str


MENTIONS = Feature(DEFINITIONS, "mentions")  # the words of a definition


@dataclass(frozen=True)
class Features:
    """Each matrix has a row for each item. `traits` describe an item without pointing to any label."""

    matrices: Mapping[Feature, Matrix]
    traits: Mapping[Feature, Floats]

    def __len__(self) -> int:
        return int(next(iter(self.matrices.values())).shape[0])

    def of_sources(self, sources: Collection[str]) -> Self:
        return type(self)(
            {feature: rows for feature, rows in self.matrices.items() if feature.source in sources},
            {feature: values for feature, values in self.traits.items() if feature.source in sources},
        )

    def as_new(self, spelt: Mask, defined: Mask) -> Self:
        """Forget all but the spelling of some items and the definitions of some, as if they were new."""
        kept, nobody = {SPELLING: spelt, DEFINITIONS: defined}, np.zeros_like(spelt)
        return type(self)(
            {
                feature: keep_rows(rows, kept.get(feature.source, nobody))
                for feature, rows in self.matrices.items()
            },
            {feature: values * kept.get(feature.source, nobody) for feature, values in self.traits.items()},
        )


class SpellingFeatures:
    """`known` has the features of a dataset's words. `morphemes` are indexed by the places of their words."""

    def __init__(self, language: Language, words: pd.Series, morphemes: pd.Series) -> None:
        self._words = words
        # A Chinese character says as much as several letters.
        self._edge_sizes = range(1, 3) if language.character_morphemes else range(2, 8)
        self._shortest_part = 1 if language.character_morphemes else 3
        pieces = self._pieces(words, morphemes)
        self._columns = {name: recurring(own) for name, own in pieces.items()}
        self.known = self._matrices(words, pieces)

    def of(self, words: pd.Series, morphemes: pd.Series) -> dict[Feature, Matrix]:
        """Return the features of other words, in the same columns."""
        return self._matrices(words, self._pieces(words, morphemes))

    def _pieces(self, words: pd.Series, morphemes: pd.Series) -> Values:
        lengths = words.str.len()
        long_enough = {size: words[lengths >= size] for size in self._edge_sizes}
        return {
            "starts": pd.concat([own.str[:size] for size, own in long_enough.items()]),
            "ends": pd.concat([own.str[-size:] for size, own in long_enough.items()]),
            "morphemes": morphemes[~morphemes.isin([" ", "-"])],
        }

    def _matrices(self, words: pd.Series, pieces: Values) -> dict[Feature, Matrix]:
        lengths, morphemes = words.str.len(), pieces["morphemes"]
        longer = {size: words[lengths > size] for size in range(_LONGEST_PART, self._shortest_part - 1, -1)}
        whole_words = {
            "word": words,
            "first part": self._first_word(pd.concat([own.str[:size] for size, own in longer.items()])),
            "last part": self._first_word(pd.concat([own.str[-size:] for size, own in longer.items()])),
            "parts": morphemes[morphemes.str.len() >= self._shortest_part],
        }
        return {
            Feature(SPELLING, name): matrix_of(own, self._columns.get(name, self._words), len(words))
            for name, own in {**pieces, **whole_words}.items()
        }

    def _first_word(self, parts: pd.Series) -> pd.Series:
        """Keep for each row the first part that is a word itself."""
        words = parts[places(parts, self._words) >= 0]
        return words[~words.index.duplicated()]


class DefinitionFeatures:
    """`known` has the features of the given definitions."""

    def __init__(self, dataset: Dataset, words: pd.DataFrame, definitions: pd.Series) -> None:
        self._phrases, self._word_ids = Phrases(dataset, words), pd.Series(np.arange(len(words)))
        self._is_function = np.append(words["zipf"] >= _FUNCTION_ZIPF, False)  # the last is for no word
        values = self._values(definitions)
        self._columns = {name: recurring(values[name]) for name in ("terms", "edges", "opening")}
        self.known = self._matrices(values, len(definitions))

    def of(self, texts: pd.Series) -> dict[Feature, Matrix]:
        """Return the features of other texts, in the same columns."""
        return self._matrices(self._values(texts), len(texts))

    def _values(self, texts: pd.Series) -> Values:
        # An opening aside, such as "(biology)", goes to the end, so that it is not taken for the head.
        tokens = self._phrases.tokens(texts.str.replace(r"^(\([^)]*\))(.*)", r"\2;\1", regex=True))
        words = self._phrases.words(tokens)
        heads = self._heads(words)
        tokens, words = (rows[~rows["ends_clause"]].set_index("text") for rows in (tokens, words))
        first, second = (words["key"].groupby("text").nth(place) for place in (0, 1))
        return {
            "terms": pd.concat([tokens["key"], words["key"]]),
            "mentions": words["word_id"],
            "edges": pd.concat([joined(own["key"], np.uint64(place)) for place, own in enumerate(heads)]),
            "opening": pd.concat([first, joined(first, second.reindex(first.index, fill_value=0))]),
            "heads": pd.concat([own["word_id"] for own in heads]),
        }

    def _heads(self, words: pd.DataFrame) -> list[pd.DataFrame]:
        """A definition tends to name its kind at either end of its first phrase, or last in that clause."""
        clause = words[words.groupby("text")["ends_clause"].cumsum() == 0]
        is_function = self._is_function[clause["word_id"]]
        content = clause.assign(phrase=is_function.cumsum())[~is_function]
        phrase = content[content["phrase"] == content.groupby("text")["phrase"].transform("first")]
        ends = [(phrase, "first"), (phrase, "last"), (clause, "last")]
        return [rows.drop_duplicates("text", keep=end).set_index("text") for rows, end in ends]

    def _matrices(self, values: Values, texts: int) -> dict[Feature, Matrix]:
        return {
            Feature(DEFINITIONS, name): matrix_of(own, self._columns.get(name, self._word_ids), texts)
            for name, own in values.items()
        }


def joined(first: Keys, second: Keys | np.uint64) -> Keys:
    return first * _MIX + second


class Phrases:
    """Finds a dataset's words in very many texts at once, several times as fast as `Language.tokenize`.

    A token is a lemma or, where no space separates words, a character. Each is known by a hash, its key.
    """

    def __init__(self, dataset: Dataset, words: pd.DataFrame) -> None:
        self._is_unspaced = bool(Language.of(dataset.language).segmenter)
        self._lemmas = lemmas_by_form(dataset)
        tokens = self.tokens(words["word"])
        word_ids, starts, lengths = np.unique(tokens["text"], return_index=True, return_counts=True)
        short = lengths <= _LONGEST_WORD
        keys = np.stack(_runs(tokens["key"].to_numpy()))[lengths[short] - 1, starts[short]]
        keyed = words.assign(is_form=places(words["word"], self._lemmas.index.astype("str")) >= 0)
        keyed = keyed.take(word_ids[short]).assign(key=keys)
        # "arms" and "arm" have one key, which stands for the lemma.
        keyed = keyed.sort_values(["is_form", "zipf"], ascending=[True, False]).drop_duplicates("key")
        self._keys, self._word_ids = pd.Index(keyed["key"]), np.append(keyed.index, -1)

    def tokens(self, texts: pd.Series) -> pd.DataFrame:
        """Return each token's `text` by its place, its `key`, and whether it `ends_clause`."""
        lowered = pc.utf8_lower(pa.array(texts, pa.large_string()))
        spaced = pc.replace_substring_regex(lowered, "[;:.，；：。]", f" {_CLAUSE_END} ")
        spaced = pc.replace_substring_regex(spaced, rf"[^\pL\pM\pN {_CLAUSE_END}]+", " ")
        if self._is_unspaced:
            spaced = pc.replace_substring_regex(spaced, r"[^\x00-\x{024f}]", r" \0 ")
        lists = pc.ascii_split_whitespace(spaced)
        codes, forms = pd.factorize(pd.array(pc.list_flatten(lists), "str"))
        forms = pd.Series(forms)
        lemmas = forms.map(self._lemmas).astype("str").fillna(forms)
        keys = pd.util.hash_array(lemmas.to_numpy(object), categorize=False)
        tokens = {
            "text": np.asarray(pc.list_parent_indices(lists), np.int32),
            "key": keys[codes],
            "ends_clause": (forms == _CLAUSE_END).to_numpy()[codes],
        }
        return pd.DataFrame(tokens)[(forms != "").to_numpy()[codes]].reset_index(drop=True)

    def words(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """Join the tokens that make a word, and add its `word_id` or -1. A word inside another is dropped."""
        texts, keys = tokens["text"].to_numpy(), tokens["key"].to_numpy(copy=True)
        word_ids, ends = np.full(len(keys), -1), np.arange(len(keys))
        for length, runs in enumerate(_runs(keys.copy()), 1):
            found = self._word_ids[self._keys.get_indexer(runs)]
            starts = np.flatnonzero(
                (found >= 0) & (texts == np.append(texts, [-1] * length)[length - 1 : -1])
            )
            word_ids[starts], keys[starts], ends[starts] = found[starts], runs[starts], starts + length - 1
        reaches_further = np.diff(np.maximum.accumulate(ends), prepend=-1) > 0
        return tokens.assign(key=keys, word_id=word_ids)[reaches_further]


def _runs(keys: Keys) -> list[Keys]:
    """Return the keys of the one, two and more tokens that start at each place."""
    runs = [keys]
    for length in range(1, _LONGEST_WORD):
        runs.append(joined(runs[-1], np.roll(keys, -length)))
    return runs


def synset_features(dataset: Dataset, senses: pd.DataFrame, members: Matrix) -> dict[Feature, Matrix]:
    """`members` is synsets by words, in the order in which `senses` first has the synsets."""
    synsets = senses.drop_duplicates("synset").set_index("synset")
    size = len(synsets)
    graph = SynsetGraph.of(dataset, synsets.index)

    def linked(relations: Collection[str]) -> Matrix:
        starts, ends = graph.links(relations).nonzero()
        return of_pairs(starts, ends, (size, size))

    parents, related = linked(_UPWARD), linked(graph.relations - {*_UPWARD, *HYPONYMS})
    itself = of_pairs(np.arange(size), np.arange(size), (size, size))
    lineage, hypernyms = itself, linked(HYPERNYMS)
    for _ in range(_GENERATIONS):
        lineage = itself + _ANCESTOR_DECAY * hypernyms @ lineage
    lexnames, names = pd.factorize(synsets["lexname"])
    matrices = {
        "synset": itself,
        "parents": parents,
        "children": linked(HYPONYMS),
        "lineage": parents @ lineage,
        "related": related,
        "lexname": of_pairs(np.arange(size), lexnames, (size, len(names))),
        "synonyms": members,
        "parents' words": binary(parents @ members),
    }
    return {Feature(SENSES, name): matrix.astype(np.float32) for name, matrix in matrices.items()}


def label_features(dataset: Dataset) -> dict[Feature, Matrix]:
    # Not `word_labels`: for stored classifiers, a label that recurs in only one word still has a column.
    columns = dict.fromkeys(predictable_tables(dataset), "label")
    if dataset.has("synonym_groups"):
        columns["synonym_groups"] = "group"
    return {
        Feature(name, LABELS): _by_word(dataset, _column(dataset, name, column))
        for name, column in columns.items()
    }


def translation_features(dataset: Dataset) -> dict[Feature, Matrix]:
    if not dataset.has("translations"):
        return {}
    texts = _column(dataset, "translations", "translation").str.lower()
    phrases = (
        texts.str.replace(r"\([^)]*\)", "", regex=True).str.split(";").explode().astype("str").str.strip()
    )
    terms = texts.str.findall(r"\w+").explode().dropna().astype("str")
    return {
        Feature(TRANSLATIONS, "terms"): _by_word(dataset, terms),
        Feature(TRANSLATIONS, "phrases"): _by_word(dataset, phrases[phrases != ""]),
    }


def _column(dataset: Dataset, table: str, column: str) -> pd.Series:
    return dataset.table(table, ["word_id", column]).set_index("word_id")[column]


def _by_word(dataset: Dataset, values: pd.Series) -> Matrix:
    return matrix_of(values, recurring(values), dataset.manifest["tables"]["words"]["rows"])
