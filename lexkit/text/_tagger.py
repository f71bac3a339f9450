"""The part-of-speech tagger: its features, its choice in context, and its training on tagged text.

Features are worked out once for a form.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from lexkit.dataset._columns import is_in
from lexkit.progress import stage
from lexkit.text._corpus import INPUTS, UNKNOWN, TrainingCorpus
from lexkit.text._form_features import ATTRIBUTES, FormFeatures
from lexkit.text._forms import FormIndex, Readings
from lexkit.text._grammar import ADV, AUXILIARY, CLASSES, NOUN, VERB, Grammar
from lexkit.text._linear import feature_numbers, fit, hashes, look_up, nearby, scores
from lexkit.text._tokenizer import ACRONYM, CAPITAL, telling_capitals
from lexkit.text._trained import Parts, trained

_FEATURES = 1 << 18  # are hashed to this many columns
_PRIOR_TOKENS = 2  # a form's weights in the tables are worth this many of its uses in the corpus
_NAME_WEIGHT = 0.5
_ODDS = np.array([0, 0.01, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97], np.float32)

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
    [("role", 0), ("ahead", 0)],
    [("role", 0), ("role", 1), ("ahead", 1)],
    [("choice", 0), ("ending", 0), ("behind", 0)],
    [("choice", -1), ("choice", 0), ("choice", 1)],
]

# A treebank is small, and its language's tables are less sure, so spelling and lemmas must say more.
_TREEBANK_TEMPLATES: list[list[tuple[str, int]]] = [
    *_TEMPLATES,
    *([(name, 0)] for name in ATTRIBUTES),
    *([(name, gap)] for name in ("lemmas", "last 2", "last 1", "tables") for gap in (-1, 1)),
    *([("role", gap), (name, 0)] for name in ("lemmas", "change") for gap in (-1, 1)),
    *([("best", gap)] for gap in (-2, -1, 1, 2)),
    [("last 1", -1), ("last 1", 0), ("best", -1)],
    [("last 1", 1), ("last 1", 0), ("best", 1)],
    [("capital", 0), ("opens", 0)],
    [("behind", 0)],
]

_CUE_ODDS = 5

_LOWER_CASED = 8  # one sentence in so many is learnt without its capitals, as people type
_TREEBANK_WEIGHT = 2  # it is small, and the only text from the web
_SETTINGS = {"loss": "hinge", "alpha": 3e-6, "max_iter": 2, "tol": None, "average": True}
_TREEBANK_SETTINGS = _SETTINGS | {"alpha": 3e-4, "max_iter": 10}
_FOLDS, _TREEBANK_FOLDS = 2, 10
_UNLISTED_WEIGHT = 0.005  # of a class that only a treebank allows


@dataclass(frozen=True)
class Tokens:
    """Token `i` has the form `forms[kinds[i]]`, whose readings are `readings[kinds[i]]`."""

    forms: list[str]
    readings: list[Readings]
    kinds: np.ndarray
    capitals: np.ndarray
    sentences: np.ndarray
    weights: np.ndarray  # [tokens, classes], and 0 where a token cannot be of a class
    more: FormFeatures | None  # where the tagger learns from a treebank alone

    @classmethod
    def of(
        cls,
        forms: pd.Series,
        capitals: np.ndarray,
        sentences: np.ndarray,
        index: FormIndex,
        more: FormFeatures | None,
    ) -> Self:
        kinds, distinct = pd.factorize(forms)
        distinct = distinct.tolist()
        readings = list(map(index.readings, distinct))
        weights = np.array([own.weights for own in readings], np.float32).reshape(-1, len(CLASSES))[kinds]
        if more:
            weights += _UNLISTED_WEIGHT * more.possible_classes(distinct)[kinds]
        is_word = np.array(list(map(index.may_be_name, distinct)), bool)[kinds]
        weights[is_word & (capitals > 0), NOUN] += _NAME_WEIGHT
        for nouns, capital in ((index.grammar.names, CAPITAL), (index.grammar.acronyms, ACRONYM)):
            is_noun = is_in(forms, nouns.split()) & (capitals == capital)
            weights[is_noun] = np.arange(len(CLASSES)) == NOUN
        return cls(distinct, readings, kinds, capitals, sentences, weights, more)

    def as_corrected(self, index: FormIndex) -> Self:
        """Rule out the parts of speech that corrections removed, unless a token then has none."""
        if not index.has_removed_tags:
            return self
        removed = np.array(list(map(index.removed_classes, self.forms)), bool).reshape(-1, len(CLASSES))
        weights = self.weights * ~removed[self.kinds]
        return replace(self, weights=np.where(weights.any(1, keepdims=True), weights, self.weights))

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

    def features(self, chances: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Return the features of the tokens at the places `wanted`."""
        attributes = self._attributes(chances)
        templates = _TREEBANK_TEMPLATES if self.more else _TEMPLATES
        if self.more:
            attributes |= {name: values[self.kinds] for name, values in self.more.of(self.forms).items()}
        parts = {part for template in templates for part in template}
        near = {(name, gap): nearby(attributes[name], wanted, gap, self.sentences) for name, gap in parts}
        return feature_numbers([[near[part] for part in template] for template in templates], _FEATURES)

    def _beyond_adverbs(self, values: np.ndarray, best: np.ndarray, step: int) -> np.ndarray:
        """Return the value of the next token in a direction, past up to two adverbs: "has not yet gone"."""
        places = np.arange(len(values))
        near, middle, far = (nearby(values, places, gap * step, self.sentences) for gap in (1, 2, 3))
        is_adverb = [nearby(best, places, gap * step, self.sentences) == ADV + 1 for gap in (1, 2)]
        return np.where(is_adverb[0], np.where(is_adverb[1], far, middle), near)

    def _attributes(self, chances: np.ndarray) -> dict[str, np.ndarray]:
        def hashed(texts: list[str]) -> np.ndarray:
            return hashes(texts).take(self.kinds)

        best, odds = chances.argmax(1), np.searchsorted(_ODDS, chances).astype(np.uint8)
        forms = hashed(["0" if form[0].isdigit() else form for form in self.forms])
        is_likely = chances > _ODDS[2]
        endings = hashed([form[-1:] if form.endswith("s") else form[-2:] for form in self.forms])
        # A function word itself, and of a content word only its class.
        roles = np.where(best < AUXILIARY, best, forms)
        verb_odds = np.where(best < AUXILIARY, odds[:, VERB] + endings * is_likely[:, VERB], forms)
        return {
            "form": forms,
            "ending": endings,
            "suffix": hashed([form[-3:] for form in self.forms]),
            "capital": self.capitals,
            "opens": np.diff(self.sentences, prepend=-1) != 0,
            "best": best,
            "choice": np.packbits(is_likely, axis=1)[:, 0] * np.uint32(len(CLASSES)) + best,
            "role": roles,
            "ahead": self._beyond_adverbs(verb_odds, best, 1),
            "behind": self._beyond_adverbs(roles, best, -1),
            **{f"odds {kind}": odds[:, kind] for kind in range(len(CLASSES))},
        }


class LinearTagger:
    """Its `counts` say how often the corpus has each of `Tokens.cased_forms` in each class."""

    def __init__(self, parts: Parts) -> None:
        self._keys, self._counts = (
            parts["counts"]["key"].to_numpy(),
            parts["counts"][list(CLASSES)].to_numpy(),
        )
        self._weights = parts["weights"].to_numpy().copy("C")

    def __call__(self, tokens: Tokens) -> np.ndarray:
        counts = look_up(self._keys, self._counts, hashes(tokens.cased_forms))
        chances = tokens.chances(counts[tokens.cased_kinds])
        classes = chances.argmax(1)
        ambiguous = np.flatnonzero(np.count_nonzero(chances, axis=1) > 1)
        fits = scores(tokens.features(chances, ambiguous), self._weights)
        classes[ambiguous] = np.where(chances[ambiguous] > 0, fits, -np.inf).argmax(1)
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


def load_tagger(corpus: TrainingCorpus, more: FormFeatures | None) -> LinearTagger | CueTagger:
    parts = trained(corpus.dataset, "tagger", INPUTS, lambda: _train(corpus, more))
    return LinearTagger(parts) if "weights" in parts else CueTagger(corpus.index.grammar)


def _train(corpus: TrainingCorpus, more: FormFeatures | None) -> Parts:
    """With nothing to learn from, the one part is empty, so that the build can store that answer too."""
    nothing = {"counts": pd.DataFrame({"key": hashes([])})}
    if not corpus.is_enough:
        return nothing
    with stage("Training the tagger"):
        from sklearn.linear_model import SGDClassifier

        tokens, classes = _examples(corpus, more)
        tally = _tally(tokens, classes)
        chances = tokens.chances(_counts_elsewhere(tokens, classes, _TREEBANK_FOLDS if more else _FOLDS))
        wanted = np.flatnonzero((classes != UNKNOWN) & (np.count_nonzero(chances, axis=1) > 1))
        if len(np.unique(classes[wanted])) < 2:
            return nothing
        importance = np.where(corpus.words["is_treebank"], _TREEBANK_WEIGHT, 1)[wanted]
        model, features = (
            SGDClassifier(**_TREEBANK_SETTINGS if more else _SETTINGS),
            tokens.features(chances, wanted),
        )
        weights = fit(model, features, classes[wanted], importance, shape=(_FEATURES, len(CLASSES)))
    counts = pd.DataFrame(tally, columns=CLASSES)
    counts = counts.assign(key=hashes(tokens.cased_forms))[counts.any(axis=1)]
    return {"counts": counts.sort_values("key"), "weights": weights}


def _examples(corpus: TrainingCorpus, more: FormFeatures | None) -> tuple[Tokens, np.ndarray]:
    words = corpus.words
    sentences, classes = words["sentence"].to_numpy(), words["kind"].to_numpy()
    capitals = telling_capitals(words["text"], words["form"], words["sentence"], corpus.index.language)
    if not corpus.index.language.capitalises_nouns:
        capitals *= sentences % _LOWER_CASED > 0
    tokens = Tokens.of(words["form"], capitals, sentences, corpus.index, more)
    # SemCor tags each word of an idiom as the whole, which gives "of" as a verb.
    is_possible = tokens.weights[np.arange(len(classes)), classes] > 0
    return tokens, np.where(is_possible, classes, UNKNOWN)


def _counts_elsewhere(tokens: Tokens, classes: np.ndarray, count: int) -> np.ndarray:
    """Each part of the corpus sees only the others' counts, so the model learns how far to trust them."""
    counts = _tally(tokens, classes)[tokens.cased_kinds]
    folds = (np.arange(1, len(classes) + 1) * count - 1) // len(classes)
    for is_own in folds == np.arange(count)[:, None]:
        counts[is_own] -= _tally(tokens, np.where(is_own, classes, UNKNOWN))[tokens.cased_kinds[is_own]]
    return np.asarray(counts)


def _tally(tokens: Tokens, classes: np.ndarray) -> np.ndarray:
    """Return [forms without a capital and then with one, classes]."""
    counts = np.zeros((2 * len(tokens.forms), len(CLASSES)), np.float32)
    is_known = classes != UNKNOWN
    np.add.at(counts, (tokens.cased_kinds[is_known], classes[is_known]), 1)
    return counts
