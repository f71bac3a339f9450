"""The corpus that sense vectors are learnt from: definitions as lists of lemmas."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit_model.senses._inventory import POS, Inventory

_FUNCTION_WORDS = """
    a about above after against all also am among an and any are as at be because been before being below
    between both but by can could did do does during e each either eg especially etc for from g had has have
    having he her hers herself him himself his how i if in into is it its itself may me might must my myself
    neither no nor not of off on one oneself onto or other our ours out over s shall she should so some
    someone something such t than that the their theirs them themselves then there these they this those
    through to under until up upon us very was we were what when where whether which while who whom whose why
    will with within without would you your yours yourself
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
_LETTERS = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Corpus:
    """Text `i` is the `lemmas` with the numbers `tokens[ends[i]:ends[i + 1]]`. The synsets' come first."""

    lemmas: list[str]
    tokens: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, inventory: Inventory, others: Iterable[str] = ()) -> Self:
        """A synset's text is its words, its gloss and its examples. Function words are left out."""
        synsets, lemmatizer, numbers = inventory.synsets, inventory.lemmatizer, dict[str, int]()
        texts = (
            synsets["gloss"]
            + " "
            + synsets["examples"].fillna("")
            + " "
            + list(map(" ".join, inventory.synonyms))
        )

        @cache
        def number(form: str) -> int:
            lemmas = [
                (lemmatizer.frequency(lemma, pos), lemma)
                for pos in POS
                if (lemma := lemmatizer.lemma(form, pos))
            ]
            return numbers.setdefault(max(lemmas)[1] if lemmas else form, len(numbers))

        tokens, ends = array("i"), array("i", [0])
        for text in (*texts.tolist(), *others):
            tokens.extend(
                number(form) for form in _LETTERS.findall(text.lower()) if form not in FUNCTION_WORDS
            )
            ends.append(len(tokens))
        return cls(list(numbers), np.array(tokens), np.array(ends))

    def counts(self) -> sparse.csr_array:
        """Return texts by lemmas."""
        parts = (np.ones(len(self.tokens), np.float32), self.tokens, self.ends)
        counts = sparse.csr_array(parts, (len(self.ends) - 1, len(self.lemmas)), copy=True)
        counts.sum_duplicates()
        return counts

    def tfidf(self) -> sparse.csr_array:
        """Return texts by lemmas. A lemma of only one text links it to no other, and is left out."""
        matrix = self.counts()
        texts = np.bincount(matrix.indices)
        matrix.data *= (np.log(matrix.shape[0] / texts) * (texts > 1))[matrix.indices].astype(np.float32)
        matrix.eliminate_zeros()
        return matrix


def other_definitions(definitions: pd.DataFrame) -> list[str]:
    """Return the texts of the definitions that are not WordNet's, each with its headword."""
    rows = definitions[definitions["source"] != "wordnet"]
    return list((rows["definition"] + " " + rows["word"]).tolist())
