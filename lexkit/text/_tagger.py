"""The part-of-speech tagger: its features, its choice in context, and its training on tagged text.

Features are worked out once for a form. Training takes some seconds, so its result is kept in the cache.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from lexkit.dataset._dataset import Dataset
from lexkit.progress import stage
from lexkit.store import cached, digest, file_digest
from lexkit.text._forms import FormIndex, Readings
from lexkit.text._grammar import AUXILIARY, CLASSES, FUNCTION, NOUN, VERB, Grammar
from lexkit.text._tokenizer import ACRONYM, CAPITAL, Tokenizer, telling_capitals

_FEATURES = 1 << 18  # are hashed to this many columns
_PRIOR_TOKENS = 2  # a form's weights in the tables are worth this many of its uses in the corpus
_NAME_WEIGHT = 0.5
_ODDS = np.array([0, 0.01, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97], np.float32)
_MIXER = np.uint32(2654435761)  # Knuth's multiplicative hash

# Each feature joins attributes of the tokens at some distances.
_TEMPLATES: list[list[tuple[str, int]]] = [
    *([(f"odds {kind}", 0)] for kind in range(len(CLASSES))),
    [("form", 0), ("capital", 0)],
    [("ending", 0), ("choice", 0)],
    [("suffix", 0)],
    [("capital", -1), ("capital", 0), ("capital", 1), ("choice", 0)],
    *([("form", gap)] for gap in (-2, -1, 1, 2)),
    *([("form", gap), ("choice", 0)] for gap in (-1, 1)),
    *([("form", gap), ("form", 0)] for gap in (-1, 1)),
    *([("ending", gap), ("best", gap)] for gap in (-1, 1)),
    *([("choice", gap), ("choice", 0)] for gap in (-1, 1)),
    [("role", -1), ("ending", 0)],
    [("role", 1), ("ending", 0)],
    [("role", -1), ("role", 1)],
    [("role", -2), ("role", -1)],
    [("role", 1), ("role", 2)],
    [("best", -1), ("best", 1), ("choice", 0)],
]

_CUE_ODDS = 5

_INPUTS = ("tagged_text", "words", "senses", "pos", "inflections")
_FEWEST_TOKENS = 10_000  # with fewer, the grammar's cues do better
_LOWER_CASED = 8  # one sentence in so many is learnt without its capitals, as people type
_COHESION = 2  # a term must be one token this many times as often as its words just meet
_UNKNOWN = -1
_SETTINGS = {"loss": "hinge", "alpha": 3e-6, "max_iter": 2, "average": True}


@dataclass(frozen=True)
class Tokens:
    """Token `i` has the form `forms[kinds[i]]`, whose readings are `readings[kinds[i]]`."""

    forms: list[str]
    readings: list[Readings]
    kinds: np.ndarray
    capitals: np.ndarray
    sentences: np.ndarray
    weights: np.ndarray  # [tokens, classes], and 0 where a token cannot be of a class

    @classmethod
    def of(cls, forms: pd.Series, capitals: np.ndarray, sentences: np.ndarray, index: FormIndex) -> Self:
        kinds, distinct = pd.factorize(forms)
        distinct = distinct.tolist()
        readings = list(map(index.readings, distinct))
        weights = np.array([own.weights for own in readings], np.float32).reshape(-1, len(CLASSES))[kinds]
        is_word = np.array(list(map(index.may_be_name, distinct)), bool)[kinds]
        weights[is_word & (capitals > 0), NOUN] += _NAME_WEIGHT
        for nouns, capital in ((index.grammar.names, CAPITAL), (index.grammar.acronyms, ACRONYM)):
            is_noun = forms.isin(nouns.split()).to_numpy() & (capitals == capital)
            weights[is_noun] = np.arange(len(CLASSES)) == NOUN
        return cls(distinct, readings, kinds, capitals, sentences, weights)

    @property
    def cased_kinds(self) -> np.ndarray:
        """Each token's row in a table of all forms without a capital, and then of all with one."""
        return np.asarray(self.kinds + len(self.forms) * (self.capitals > 0))

    @property
    def cased_forms(self) -> list[str]:
        """The names of those rows."""
        return [*self.forms, *(f"^ {form}" for form in self.forms)]

    def chances(self, counts: np.ndarray) -> np.ndarray:
        """Return [tokens, classes], given how often the corpus has each token's form in each class."""
        seen = counts * (self.weights > 0) + _PRIOR_TOKENS * self.weights
        return np.asarray(seen / seen.sum(1, keepdims=True), np.float32)

    def features(self, chances: np.ndarray, wanted: np.ndarray) -> sparse.csr_array:
        """Return the tokens at the places `wanted`, by features."""
        attributes = self._attributes(chances)
        near: dict[tuple[str, int], np.ndarray] = {}
        for name, gap in {part for template in _TEMPLATES for part in template}:
            places = (wanted + gap) % len(self.kinds)
            is_inside = (self.sentences[places] == self.sentences[wanted]) & (places == wanted + gap)
            near[name, gap] = (attributes[name][places].astype(np.uint32) + 1) * is_inside
        columns = np.empty((len(wanted), len(_TEMPLATES)), np.int32)
        for number, template in enumerate(_TEMPLATES):
            mixed = np.full(len(wanted), number + 1, np.uint32) * _MIXER
            for part in template:
                mixed = (mixed ^ (mixed >> 15) ^ near[part]) * _MIXER
            columns[:, number] = (mixed >> 8) % _FEATURES
        ends = np.arange(0, columns.size + 1, len(_TEMPLATES), dtype=np.int32)
        ones = np.ones(columns.size, np.float32)
        return sparse.csr_array((ones, columns.ravel(), ends), (len(wanted), _FEATURES))

    def _attributes(self, chances: np.ndarray) -> dict[str, np.ndarray]:
        def hashed(texts: list[str]) -> np.ndarray:
            return np.take(np.array([crc32(text.encode()) for text in texts], np.uint32), self.kinds)

        best, odds = chances.argmax(1), np.searchsorted(_ODDS, chances).astype(np.uint8)
        forms = hashed(["0" if form[0].isdigit() else form for form in self.forms])
        is_likely = chances > _ODDS[2]
        return {
            "form": forms,
            "ending": hashed([form[-1:] if form.endswith("s") else form[-2:] for form in self.forms]),
            "suffix": hashed([form[-3:] for form in self.forms]),
            "capital": self.capitals,
            "best": best,
            "choice": np.packbits(is_likely, axis=1)[:, 0] * np.uint32(len(CLASSES)) + best,
            # A function word itself, and of a content word only its class.
            "role": np.where(best < AUXILIARY, best, forms),
            **{f"odds {kind}": odds[:, kind] for kind in range(len(CLASSES))},
        }


@dataclass(frozen=True)
class LinearTagger:
    """`counts` says how often the corpus has each of `Tokens.cased_forms` in each class."""

    counts: pd.DataFrame
    weights: np.ndarray  # [features, classes]

    def __call__(self, tokens: Tokens) -> np.ndarray:
        counts = self.counts.reindex(tokens.cased_forms, fill_value=0).to_numpy(np.float32)
        chances = tokens.chances(counts[tokens.cased_kinds])
        classes = chances.argmax(1)
        ambiguous = np.flatnonzero(np.count_nonzero(chances, axis=1) > 1)
        scores = tokens.features(chances, ambiguous) @ self.weights
        classes[ambiguous] = np.where(chances[ambiguous] > 0, scores, -np.inf).argmax(1)
        return np.asarray(classes)


@dataclass(frozen=True)
class CueTagger:
    """For a dataset with no tagged text: a form's likeliest class, unless a neighbour suggests another."""

    grammar: Grammar

    def __call__(self, tokens: Tokens) -> np.ndarray:
        weights, forms = tokens.weights.copy(), pd.Series(tokens.forms, dtype="str")
        for gap, cues in ((1, self.grammar.after), (-1, self.grammar.before)):
            for name, words in cues.items():
                cued = np.flatnonzero(forms.isin(words.split()).to_numpy()[tokens.kinds]) + gap
                cued = cued[(cued >= 0) & (cued < len(weights))]
                cued = cued[tokens.sentences[cued] == tokens.sentences[cued - gap]]
                weights[cued, CLASSES.index(name)] *= _CUE_ODDS
        return np.asarray(weights.argmax(1))


class TaggerTraining:
    """What the corpus teaches. Its sense keys are not read, and the test sets are no part of it."""

    def __init__(self, dataset: Dataset, index: FormIndex, tokenizer: Tokenizer) -> None:
        self._dataset, self._index, self._tokenizer = dataset, index, tokenizer
        self._has_corpus = bool(index.grammar.corpus) and dataset.has("tagged_text")

    def tagger(self) -> LinearTagger | CueTagger:
        if self._has_corpus:
            counts = cached("tagger-counts", self._key, self._counts).set_index("key")
            if counts.to_numpy().sum() >= _FEWEST_TOKENS:
                return LinearTagger(
                    counts, cached("tagger-weights", self._key, self._weights).to_numpy().copy("C")
                )
        return CueTagger(self._index.grammar)

    def cohesion(self) -> dict[str, bool]:
        """Say of each term in the corpus whether its words are mostly one token there, or just meet."""
        if not self._has_corpus:
            return {}
        rows = cached("term-cohesion", self._key, self._cohesion)
        return dict(zip(rows["term"].tolist(), rows["coheres"].tolist(), strict=True))

    @cached_property
    def _key(self) -> str:
        tables = [self._dataset.path / f"{name}.parquet" for name in _INPUTS if self._dataset.has(name)]
        code = sorted(file for file in Path(__file__).parent.iterdir() if file.is_file())
        return digest(list(map(file_digest, [*tables, *code])))

    @cached_property
    def _corpus(self) -> pd.DataFrame:
        columns = ["corpus", "document", "position", "text", "tag", "lemma", "pos"]
        rows = self._dataset.table("tagged_text", columns)
        rows = rows[(rows["corpus"] == self._index.grammar.corpus) & (rows["text"].str.strip() != "")]
        sentences = (rows["position"].diff() <= 0).cumsum()
        return rows.assign(sentence=sentences).reset_index(drop=True)

    @cached_property
    def _examples(self) -> tuple[Tokens, np.ndarray]:
        """Return the corpus as our tokens, and their classes. In a term only the head's class is known."""
        rows, index = self._corpus, self._index
        names = rows["tag"].str[:2].map(index.grammar.corpus_tags).fillna("function")
        classes = pd.Index(CLASSES).get_indexer(names)
        classes[(classes == VERB) & rows["pos"].isna()] = AUXILIARY
        # Tags are surest on words with senses, which in half of the documents only verbs have.
        is_whole = (rows["pos"] == "adj").groupby(rows["document"]).transform("any")
        is_trusted = rows["pos"].notna() | (classes == AUXILIARY) | ((classes == FUNCTION) & is_whole)
        classes[~is_trusted] = _UNKNOWN
        words = pc.utf8_split_whitespace(pa.array(rows["text"].str.strip()))
        texts = pd.Series(pc.list_flatten(words).to_pandas().array, pc.list_parent_indices(words).to_numpy())
        classes, is_first, is_last = (
            classes[texts.index],
            ~texts.index.duplicated(),
            ~texts.index.duplicated("last"),
        )
        is_head = (is_first & is_last) | (is_first & (classes == VERB)) | (is_last & (classes == NOUN))
        sentences = rows["sentence"].take(texts.index).reset_index(drop=True)
        texts = texts.reset_index(drop=True)
        forms = self._forms(texts)
        capitals = telling_capitals(texts, forms, sentences) * (sentences % _LOWER_CASED > 0).to_numpy()
        tokens = Tokens.of(forms, capitals, sentences.to_numpy(), index)
        # The corpus tags each word of an idiom as the whole, which gives "of" as a verb.
        is_possible = tokens.weights[np.arange(len(classes)), classes] > 0
        return tokens, np.where(is_head & is_possible, classes, _UNKNOWN)

    def _forms(self, texts: pd.Series) -> pd.Series:
        kinds, distinct = pd.factorize(texts)
        forms = pd.Series(map(self._tokenizer.form, distinct.tolist()), dtype="str")
        return forms.take(kinds).reset_index(drop=True)

    def _tally(self, among: np.ndarray) -> np.ndarray:
        """Return [forms without a capital and then with one, classes]."""
        tokens, classes = self._examples
        counts = np.zeros((2 * len(tokens.forms), len(CLASSES)), np.float32)
        among = among & (classes != _UNKNOWN)
        np.add.at(counts, (tokens.cased_kinds[among], classes[among]), 1)
        return counts

    def _counts(self) -> pd.DataFrame:
        with stage("Counting parts of speech, once for these tables"):
            tokens, classes = self._examples
        counts = pd.DataFrame(self._tally(np.ones(len(classes), bool)), columns=CLASSES)
        return counts.assign(key=pd.Series(tokens.cased_forms, dtype="str"))[counts.any(axis=1)]

    def _weights(self) -> pd.DataFrame:
        with stage("Training the tagger, once for these tables"):
            from sklearn.linear_model import SGDClassifier

            tokens, classes = self._examples
            # Each half sees only the other's counts, so the model learns how far to trust them.
            is_early = np.arange(len(classes)) < len(classes) // 2
            early, late = (self._tally(half)[tokens.cased_kinds] for half in (is_early, ~is_early))
            chances = tokens.chances(np.where(is_early[:, None], late, early))
            wanted = np.flatnonzero((classes != _UNKNOWN) & (np.count_nonzero(chances, axis=1) > 1))
            model = SGDClassifier(**_SETTINGS, tol=None, fit_intercept=False, random_state=0)
            model.fit(tokens.features(chances, wanted), classes[wanted])
        weights = np.zeros((_FEATURES, len(CLASSES)), np.float32)
        # With two classes, scikit-learn keeps only the second one's weights.
        weights[:, model.classes_[-len(model.coef_) :]] = model.coef_.T
        return pd.DataFrame(weights, columns=CLASSES)

    def _cohesion(self) -> pd.DataFrame:
        rows = self._corpus
        forms = rows["text"].str.lower()
        heads = rows["lemma"].where(rows["pos"] == "verb", forms)
        pairs = heads + " " + forms.shift(-1)
        triples = pairs + " " + forms.shift(-2)
        known = pd.Series(sorted(self._index.terms), dtype="str")
        together, apart = (
            phrases.value_counts().reindex(known, fill_value=0)
            for phrases in (heads, pd.concat([pairs, triples]))
        )
        is_seen = (together > 0) | (apart > 1)
        return (together >= _COHESION * apart)[is_seen].rename("coheres").rename_axis("term").reset_index()
