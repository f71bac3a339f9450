"""Multiword terms in tagged text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import pandas as pd

from lexkit.text._forms import FormIndex
from lexkit.text._grammar import ADJ, ADV, AUXILIARY, FUNCTION, NOUN, VERB
from lexkit.text._lemmatizer import CACHED_FORMS

_ELIDED = re.compile(r"\w+'")  # as in "coup d'état", where no space follows


class Term(NamedTuple):
    first: int
    last: int
    lemma: str
    kind: int  # its class


class _Token(NamedTuple):
    form: str
    lemma: str
    kind: int
    capital: int
    tag: str


class TermFinder:
    """`cohesion` says which terms to trust. The words of some, such as "go to", mostly just meet."""

    def __init__(self, index: FormIndex, cohesion: Mapping[str, bool]) -> None:
        self._index, self._cohesion = index, cohesion
        self._terms, self._beginnings = set[str](), set[str]()
        self._second_words = defaultdict[str, set[str]](set)
        self._load = lru_cache(CACHED_FORMS)(self._load_terms)

    def _load_terms(self, start: str) -> None:
        """Terms are read by their first word as it is met, since a short text needs few of them."""
        words, start = self._index.words, start.partition(" ")[0]
        for term in [*words.starting(f"{start} "), *words.starting(f"{start}'s ")]:
            if not self._cohesion.get(term, True):
                continue
            self._terms.add(term)
            first, second, *_ = term.replace("'s ", " 's ").split()
            self._second_words[first].update([second, *_ELIDED.findall(second)])
            self._beginnings.update(term[: elided.end()] for elided in _ELIDED.finditer(term))
            while term := term.rpartition(" ")[0]:
                self._beginnings.update((term, term.removesuffix("'s")))

    def find(self, rows: pd.DataFrame) -> Iterator[Term]:
        """Yield the longest terms from left to right. None spans two paragraphs."""
        columns = [rows[name].tolist() for name in _Token._fields]
        begins_paragraph, free = [*rows["begins_paragraph"].tolist(), True], 0
        for first in self._candidates(*columns[:2]):
            if first >= free and (term := self._longest(first, columns, begins_paragraph)):
                free = term.last + 1
                yield term

    def _candidates(self, forms: list[str], lemmas: list[str]) -> list[int]:
        """Return the places where the first two words of some term stand."""
        for word in {*forms, *lemmas}:
            self._load(word)
        seconds = self._second_words.get
        pairs = enumerate(zip(forms, lemmas, forms[1:], lemmas[1:], strict=False))
        return [
            place
            for place, (form, lemma, next_form, next_lemma) in pairs
            if next_form in (own := seconds(form, ())) or next_lemma in own or next_form in seconds(lemma, ())
        ]

    def _longest(self, first: int, columns: list[list[Any]], begins_paragraph: list[bool]) -> Term | None:
        forms, lemmas = columns[:2]
        written, uninflected, last, longest = forms[first], lemmas[first], first, None
        while not (self._beginnings.isdisjoint((written, uninflected)) or begins_paragraph[last + 1]):
            last += 1
            singular = f"{written} {lemmas[last]}"
            more = (
                forms[last]
                if forms[last] == "'s" or _ELIDED.fullmatch(forms[last - 1])
                else f" {forms[last]}"
            )
            written, uninflected = written + more, uninflected + more
            if not self._terms.isdisjoint((written, uninflected, singular)):
                tokens = [_Token(*(column[at] for column in columns)) for at in range(first, last + 1)]
                if reading := self._reading(tokens, written, uninflected, singular):
                    longest = Term(first, last, *reading)
        return longest

    def _reading(
        self, tokens: list[_Token], written: str, uninflected: str, singular: str
    ) -> tuple[str, int] | None:
        """Return a term's lemma and class, if the classes of its words allow it."""
        first, last = tokens[0], tokens[-1]
        # "The city" is seldom London's, while "the Hague" is a name.
        ends_as_noun = last.kind == NOUN and (first.kind < AUXILIARY or last.capital > 0)
        begins_as_noun = first.kind == NOUN and last.kind not in (VERB, AUXILIARY, FUNCTION)
        may_modify = any(token.kind < AUXILIARY for token in tokens) or written in self._cohesion
        is_untagged = not (first.tag and last.tag)
        choices = [
            (uninflected, VERB, first.kind == VERB),
            (written, NOUN, ends_as_noun or begins_as_noun),
            (singular, NOUN, ends_as_noun),
            (uninflected, NOUN, begins_as_noun),
            (written, ADV, may_modify),
            (written, ADJ, may_modify),
        ]
        for term, kind, fits in choices:
            if (
                (fits or is_untagged)
                and term in self._terms
                and (lemma := self._index.term_lemma(term, kind))
            ):
                return lemma, kind
        return None
