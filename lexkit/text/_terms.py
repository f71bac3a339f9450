"""Finding multiword terms among tagged tokens."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from lexkit.text._grammar import ADJ, ADV, AUXILIARY, FUNCTION, NOUN, VERB
from lexkit.text._lexicon import Lexicon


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


class TermFinder:
    """`cohesion` says which terms to trust. WordNet has some, such as "go to", whose words mostly just meet."""

    def __init__(self, lexicon: Lexicon, terms: set[str], cohesion: Mapping[str, bool]) -> None:
        self._lexicon, self._cohesion = lexicon, cohesion
        self._terms = {term for term in terms if cohesion.get(term, True)}
        self._beginnings = set[str]()
        for term in self._terms:
            while term := term.rpartition(" ")[0]:
                self._beginnings.update((term, term.removesuffix("'s")))

    def find(self, rows: pd.DataFrame) -> Iterator[Term]:
        """Yield the longest terms from left to right. None spans two paragraphs."""
        columns = [rows[name].tolist() for name in _Token._fields]
        forms, lemmas, begins_paragraph = *columns[:2], [*rows["begins_paragraph"].tolist(), True]
        terms, beginnings, free = self._terms, self._beginnings, 0
        for first, (form, lemma) in enumerate(zip(forms, lemmas, strict=True)):
            if first < free:
                continue
            written, uninflected, last, longest = form, lemma, first, None
            while (written in beginnings or uninflected in beginnings) and not begins_paragraph[last + 1]:
                last += 1
                singular = f"{written} {lemmas[last]}"
                more = forms[last] if forms[last] == "'s" else f" {forms[last]}"
                written, uninflected = written + more, uninflected + more
                if written in terms or uninflected in terms or singular in terms:
                    tokens = [_Token(*(column[at] for column in columns)) for at in range(first, last + 1)]
                    reading = self._reading(tokens, written, uninflected, singular)
                    longest = Term(first, last, *reading) if reading else longest
            if longest:
                free = longest.last + 1
                yield longest

    def _reading(self, tokens: list[_Token], written: str, uninflected: str, singular: str) -> tuple[str, int] | None:
        """Return a term's lemma and class, if the classes of its words allow it. "The city" is not London's."""
        first, last = tokens[0], tokens[-1]
        ends_as_noun = last.kind == NOUN and (first.kind < AUXILIARY or last.capital > 0)
        begins_as_noun = first.kind == NOUN and last.kind not in (VERB, AUXILIARY, FUNCTION)
        may_modify = any(token.kind < AUXILIARY for token in tokens) or written in self._cohesion
        choices = [
            (uninflected, VERB, first.kind == VERB),
            (written, NOUN, ends_as_noun or begins_as_noun),
            (singular, NOUN, ends_as_noun),
            (uninflected, NOUN, begins_as_noun),
            (written, ADV, may_modify),
            (written, ADJ, may_modify),
        ]
        for term, kind, fits in choices:
            if fits and term in self._terms and self._lexicon.has_class(term, kind):
                return term, kind
        return None
