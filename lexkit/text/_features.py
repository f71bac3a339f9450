"""What the tagger sees of each token. All is worked out once for a form, and then spread by arrays."""

from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit.text._grammar import AUXILIARY, CLASSES, NOUN
from lexkit.text._lexicon import Lexicon, Readings
from lexkit.text._tokenizer import ACRONYM, CAPITAL

FEATURES = 1 << 18  # are hashed to this many columns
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
    def of(cls, forms: pd.Series, capitals: np.ndarray, sentences: np.ndarray, lexicon: Lexicon) -> Self:
        kinds, distinct = pd.factorize(forms)
        distinct = distinct.tolist()
        readings = list(map(lexicon.readings, distinct))
        weights = np.array([own.weights for own in readings], np.float32).reshape(-1, len(CLASSES))[kinds]
        is_word = np.array(list(map(lexicon.may_be_name, distinct)), bool)[kinds]
        weights[is_word & (capitals > 0), NOUN] += _NAME_WEIGHT
        for nouns, capital in ((lexicon.grammar.names, CAPITAL), (lexicon.grammar.acronyms, ACRONYM)):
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
            columns[:, number] = (mixed >> 8) % FEATURES
        ends = np.arange(0, columns.size + 1, len(_TEMPLATES), dtype=np.int32)
        ones = np.ones(columns.size, np.float32)
        return sparse.csr_array((ones, columns.ravel(), ends), (len(wanted), FEATURES))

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
