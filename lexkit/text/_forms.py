"""What a form can be, before its context is known."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import pandas as pd
import pyarrow.compute as pc
import regex

from lexkit.dataset._corrections import Corrections
from lexkit.dataset._dataset import Dataset
from lexkit.dataset._sorted import SortedWords
from lexkit.language import Language
from lexkit.text._grammar import (
    AUXILIARY,
    CLASSES,
    CONTENT,
    FUNCTION,
    NOUN,
    VERB,
    by_word,
    commonest_forms,
    grammar_of,
)
from lexkit.text._lemmatizer import CACHED_FORMS, Lemmatizer
from lexkit.text._treebank import load_treebank

_NUMBER = regex.compile(r"\p{N}[\p{N}.,:/]*")
_WORD = regex.compile(r"(?!www\.)[\p{L}\p{N}][^@:/]*")  # and so no address
# A word that a dictionary also lists as a function word is mostly that.
_FUNCTION_ODDS = 1.5
_USUAL_ODDS = 3
_DOUBTED_ODDS = 1 / 2  # of a usual tag that the tables deny: jieba calls 工资 a verb


class Readings(NamedTuple):
    """A form's weight and lemma in each of the `CLASSES`, and its tag as a function word."""

    weights: tuple[float, ...]
    lemmas: tuple[str, ...]
    function_tag: str


class FormIndex:
    """`usual_tag` gives the likeliest part of speech of some words, by its English name."""

    def __init__(self, dataset: Dataset, words: SortedWords, usual_tag: Callable[[str], str] | None) -> None:
        self.language, self.words = Language.of(dataset.language), words
        self.grammar = grammar = grammar_of(self.language)
        self._usual_tags, self.usual_tag = by_word(grammar.usual_tags), usual_tag
        self.lemmatizer = Lemmatizer(
            self.language,
            senses=_table(dataset, "senses", ["word", "pos", "count"]),
            pos=_table(dataset, "pos", ["word", "label"]),
            inflections=_table(dataset, "inflections", ["form", "pos", "lemma"]),
        )
        self.content_tags = [self.tag(name) for name in CONTENT]
        self.treebank = load_treebank(dataset, self.lemmatizer, words)
        self._function_words = by_word(grammar.function_words)
        if self.treebank and not (self._function_words or usual_tag):
            self._function_words = self.treebank.function_words()
        elif not (self._function_words or usual_tag):
            self._function_words = dict.fromkeys(commonest_forms(self.language), "particle")
        self._archaic_forms = set(grammar.archaic_forms.split())
        self._auxiliaries = by_word(grammar.auxiliaries)
        self._content_uses = [set(grammar.content_uses.get(name, "").split()) for name in CONTENT]
        self.readings = lru_cache(CACHED_FORMS)(self._readings)
        self.may_be_name = lru_cache(CACHED_FORMS)(self._may_be_name)
        self._corrections = Corrections(dataset)
        self.has_removed_tags = self._corrections.remove_from("pos")

    def removed_classes(self, form: str) -> list[bool]:
        """Mark the classes that the builder's corrections took from a form, or from its lemma there."""
        lemmas, removed = self.readings(form).lemmas, [False] * len(CLASSES)
        for kind, tag in enumerate(self.content_tags):
            removed[kind] = self._corrections.forbid("pos", lemmas[kind], tag)
        return removed

    @cached_property
    def terms(self) -> SortedWords:
        """The words that have a space."""
        return SortedWords(self.words.array.filter(pc.match_substring(self.words.array, " ")))

    def tag(self, name: str) -> str:
        return self.language.tags.get(name, name)

    def knows(self, form: str) -> bool:
        return form in self.words or any(self.lemmatizer.lemma(form, tag) for tag in self.content_tags)

    def accented(self, form: str) -> str:
        """Give a form that the tables lack the accents of a word that they have."""
        if form in self.words or self.is_grammatical(form):
            return form
        return self._accented.get(form, form)

    @cached_property
    def _accented(self) -> dict[str, str]:
        # Of two that differ only in accents, the later wins: a word over a form, and else the one with none.
        words = [*sorted(self.lemmatizer.listed_forms(), reverse=True), *sorted(self.words, reverse=True)]
        return {self.language.without_accents(word): word for word in [*words, *self._function_words]}

    def term_lemma(self, term: str, kind: int) -> str | None:
        """Return a term's lemma in a class. One that the tables give no part of speech is a noun."""
        if lemma := self.lemmatizer.lemma(term, self.content_tags[kind]):
            return lemma
        has_tag = any(self.lemmatizer.lemma(term, tag) for tag in self.content_tags)
        return term if kind == NOUN and not has_tag else None

    def stated_lemmas(self, form: str, tag: str) -> list[str]:
        """Return the further lemmas that a form has once its part of speech is certain."""
        if self.is_grammatical(form):  # Only as a noun: "would" has none of the senses of the verb "will".
            return list(self.lemmatizer.listed_lemmas(form, tag)) if tag == self.content_tags[NOUN] else []
        if tag != self.content_tags[VERB]:
            return []
        rules = (rule.split(":") for rule in self.grammar.conjugations.split())
        stems = [form.removesuffix(ending) + base for ending, base in rules if form.endswith(ending)]
        frequencies = {stem: self.lemmatizer.frequency(stem, tag) for stem in stems}
        return sorted(filter(frequencies.get, stems), key=frequencies.__getitem__, reverse=True)

    def is_grammatical(self, form: str) -> bool:
        """Say whether the grammar lists a form as a function word or an auxiliary."""
        return form in self._function_words or form in self._auxiliaries

    def learnt_lemma(self, form: str, kind: int) -> str:
        """Return a form's lemma in any class, even one that the tables deny it."""
        is_auxiliary = kind in (VERB, AUXILIARY) and form in self._auxiliaries
        if not self.treebank or self.language.segmenter or is_auxiliary or kind == FUNCTION:
            return self.readings(form).lemmas[kind]
        return self.treebank.lemma(form, VERB if kind == AUXILIARY else kind)

    def _may_be_name(self, form: str) -> bool:
        return not self.is_grammatical(form) and bool(_WORD.fullmatch(form))

    def _readings(self, form: str) -> Readings:
        weights, lemmas = [0.0] * len(CLASSES), [form] * len(CLASSES)
        is_number = bool(_NUMBER.fullmatch(form))
        if self.is_grammatical(form):
            function_tag = self._add_grammatical(form, weights, lemmas)
        elif is_number or not _WORD.fullmatch(form):
            weights[FUNCTION], function_tag = 1, self.tag("num") * is_number
        elif listed := self._inflected_from(form):
            function_tag = self._add_grammatical(listed, weights, lemmas)
        else:
            function_tag = self._add_lexical(form, weights, lemmas)
        if self.treebank and not self.usual_tag:
            function_tag = self.treebank.function_tag(form) or function_tag
        total = sum(weights)
        return Readings(tuple(weight / total for weight in weights), tuple(lemmas), function_tag)

    def _inflected_from(self, form: str) -> str | None:
        """Return the listed pronoun, determiner or auxiliary behind a form: "który" for Polish "którymi"."""
        if self.treebank or not self.language.has_lemmatizer or form in self.words:
            return None
        lemma = self.lemmatizer.guesses(form, "")[0]
        is_closed = (
            self._function_words.get(lemma) in ("pron", "det") or self._auxiliaries.get(lemma) == lemma
        )
        return lemma if is_closed and not any(lemma in uses for uses in self._content_uses) else None

    def _add_grammatical(self, form: str, weights: list[float], lemmas: list[str]) -> str:
        weights[AUXILIARY] = form in self._auxiliaries
        weights[FUNCTION] = _FUNCTION_ODDS * (form in self._function_words)
        lemmas[AUXILIARY] = lemmas[VERB] = self._auxiliaries.get(form, form)
        for kind, uses in enumerate(self._content_uses):
            weights[kind] = (form in uses) / 2
        return self.tag(self._function_words.get(form, ""))

    def _add_lexical(self, form: str, weights: list[float], lemmas: list[str]) -> str:
        for kind, tag in enumerate(self.content_tags):
            if lemma := self.lemmatizer.lemma(form, tag):
                weights[kind], lemmas[kind] = self.lemmatizer.frequency(lemma, tag) or 0.5, lemma
        if form in self._archaic_forms:
            lemmas[VERB] = form
        other_tags = (tag for tag in self.lemmatizer.frequencies(form) if tag not in self.content_tags)
        if function_tag := next(other_tags, ""):
            weights[FUNCTION] = _FUNCTION_ODDS * sum(weights) or 1
        if usual := self._usual_tags.get(form) or (self.usual_tag and self.usual_tag(form)):
            kind = CONTENT.index(usual) if usual in CONTENT else FUNCTION
            is_doubted = kind != FUNCTION and not weights[kind] and any(weights[:AUXILIARY])
            weights[kind] = (_DOUBTED_ODDS if is_doubted else _USUAL_ODDS) * max(weights) or 1
            function_tag = function_tag if usual in CONTENT else self.tag(usual)
        if not any(weights):
            self._add_unknown(form, weights, lemmas)
        return function_tag

    def _add_unknown(self, form: str, weights: list[float], lemmas: list[str]) -> None:
        """Its stem may yet be a word, as with "texted" where the tables have "text" only as a noun."""
        stems = [
            next(filter(self._is_attested, self.lemmatizer.stems(form, tag)), None)
            for tag in self.content_tags
        ]
        for kind, (name, stem) in enumerate(zip(CONTENT, stems, strict=True)):
            if stem or not any(stems):
                weights[kind], lemmas[kind] = self.grammar.unknown.get(name, 0), stem or form
        weights[FUNCTION], lemmas[FUNCTION] = not any(weights), next(filter(None, stems), form)

    def _is_attested(self, word: str) -> bool:
        return word in self.words or word in self._words_of_terms

    @cached_property
    def _words_of_terms(self) -> set[str]:
        return set(pc.utf8_split_whitespace(self.terms.array).flatten().unique().to_pylist())


def _table(dataset: Dataset, name: str, columns: list[str]) -> pd.DataFrame | None:
    return dataset.table(name, columns) if dataset.has(name) else None
