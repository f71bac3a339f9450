"""What a form can be, before its context is known."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import pandas as pd
import regex

from lexkit.dataset._dataset import Dataset
from lexkit.language import Language
from lexkit.text._grammar import AUXILIARY, CLASSES, CONTENT, FUNCTION, NOUN, VERB, by_word, grammar_of
from lexkit.text._lemmatizer import Lemmatizer

CACHED_FORMS = 1 << 16
_NUMBER = regex.compile(r"\p{N}[\p{N}.,:/]*")
_WORD = regex.compile(r"(?!www\.)[\p{L}\p{N}][^@:/]*")  # and so no address
# A word that a dictionary also lists as a function word is mostly that.
_FUNCTION_ODDS = 1.5
_USUAL_ODDS = 3


class Readings(NamedTuple):
    """A form's weight and lemma in each of the `CLASSES`, and its tag as a function word."""

    weights: tuple[float, ...]
    lemmas: tuple[str, ...]
    function_tag: str


class Lexicon:
    """`usual_tags` has the likeliest part of speech of some words, by its English name."""

    def __init__(self, dataset: Dataset, words: set[str], usual_tags: Mapping[str, str]) -> None:
        self.language, self.words, self._usual_tags = Language.of(dataset.language), words, usual_tags
        self.grammar = grammar = grammar_of(self.language)
        pos = _table(dataset, "pos", ["word", "label"])
        self.lemmatizer = Lemmatizer(
            self.language,
            senses=_table(dataset, "senses", ["word", "pos", "count"]),
            pos=pos,
            inflections=_table(dataset, "inflections", ["form", "pos", "lemma"]),
        )
        self.content_tags = [self.tag(name) for name in CONTENT]
        self._function_words = by_word(grammar.function_words)
        self._auxiliaries = by_word(grammar.auxiliaries)
        self._content_uses = [set(grammar.content_uses.get(name, "").split()) for name in CONTENT]
        self._other_tags: dict[str, str] = {}
        if pos is not None:
            others = pos[~pos["label"].isin(self.content_tags)].drop_duplicates("word")
            self._other_tags = dict(zip(others["word"].tolist(), others["label"].tolist(), strict=True))
        self.readings = lru_cache(CACHED_FORMS)(self._readings)

    def tag(self, name: str) -> str:
        return self.language.tags.get(name, name)

    def knows(self, form: str) -> bool:
        return form in self.words or any(self.lemmatizer.lemma(form, tag) for tag in self.content_tags)

    def has_class(self, term: str, kind: int) -> bool:
        """Say whether a word of the tables is of a class. One that they give no part of speech is a noun."""
        has_tags = [self.lemmatizer.lemma(term, tag) is not None for tag in self.content_tags]
        return has_tags[kind] if any(has_tags) else kind == NOUN

    def is_grammatical(self, form: str) -> bool:
        """Say whether the grammar lists a form as a function word or an auxiliary."""
        return form in self._function_words or form in self._auxiliaries

    def capitals_of_name(self, form: str) -> int:
        """Return the least of the `telling_capitals` that may make a name of a form."""
        if not self.is_grammatical(form):
            return 1 if _WORD.fullmatch(form) else 3
        if not self.lemmatizer.frequency(form, self.content_tags[NOUN]):
            return 3
        # "May" and "Will" are names, and so are "WHO" and "US", but not "Who" or "In".
        return 1 if self._auxiliaries.get(form) == form else 2

    def _readings(self, form: str) -> Readings:
        weights, lemmas = [0.0] * len(CLASSES), [form] * len(CLASSES)
        is_number = bool(_NUMBER.fullmatch(form))
        if self.is_grammatical(form):
            function_tag = self._add_grammatical(form, weights, lemmas)
        elif is_number or not _WORD.fullmatch(form):
            weights[FUNCTION], function_tag = 1, self.tag("num") * is_number
        else:
            function_tag = self._add_lexical(form, weights, lemmas)
        total = sum(weights)
        return Readings(tuple(weight / total for weight in weights), tuple(lemmas), function_tag)

    def _add_grammatical(self, form: str, weights: list[float], lemmas: list[str]) -> str:
        weights[AUXILIARY], weights[FUNCTION] = form in self._auxiliaries, form in self._function_words
        lemmas[AUXILIARY] = lemmas[VERB] = self._auxiliaries.get(form, form)
        for kind, uses in enumerate(self._content_uses):
            weights[kind] = (form in uses) / 2
        return self.tag(self._function_words.get(form, ""))

    def _add_lexical(self, form: str, weights: list[float], lemmas: list[str]) -> str:
        for kind, tag in enumerate(self.content_tags):
            if lemma := self.lemmatizer.lemma(form, tag):
                weights[kind], lemmas[kind] = self.lemmatizer.frequency(lemma, tag) or 0.5, lemma
        if function_tag := self._other_tags.get(form, ""):
            weights[FUNCTION] = _FUNCTION_ODDS * sum(weights) or 1
        if usual := self._usual_tags.get(form):
            weights[CONTENT.index(usual) if usual in CONTENT else FUNCTION] = _USUAL_ODDS * max(weights) or 1
            function_tag = function_tag if usual in CONTENT else self.tag(usual)
        if not any(weights):
            self._add_unknown(form, weights, lemmas)
        return function_tag

    def _add_unknown(self, form: str, weights: list[float], lemmas: list[str]) -> None:
        """Its stem may yet be a word, as with "texted" where the tables have "text" only as a noun."""
        weights[FUNCTION] = not self.grammar.unknown
        for kind, (name, tag) in enumerate(zip(CONTENT, self.content_tags, strict=True)):
            weights[kind] = self.grammar.unknown.get(name, 0)
            lemmas[kind] = next(filter(self.words.__contains__, self.lemmatizer.stems(form, tag)), form)
        lemmas[FUNCTION] = lemmas[NOUN]


def _table(dataset: Dataset, name: str, columns: list[str]) -> pd.DataFrame | None:
    return dataset.table(name, columns) if dataset.has(name) else None
