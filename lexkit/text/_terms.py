"""Multiword terms in tagged text."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lexkit.dataset._columns import is_in
from lexkit.text._corpus import INPUTS, TrainingCorpus
from lexkit.text._forms import FormIndex
from lexkit.text._grammar import ADJ, ADV, AUXILIARY, FUNCTION, NOUN, VERB, by_word
from lexkit.text._lemmatizer import CACHED_FORMS
from lexkit.text._phrases import Phrases
from lexkit.text._trained import Parts, trained

_ELIDED = re.compile(r"\w+'")  # as in "coup d'état", where no space follows
_COHESION = 2  # a term must be one token this many times as often as its words just meet
_CACHED_TERMS = 1 << 14
_LONGEST_OBJECT = 3  # words between a verb and its particle
# One letter for each word: a determiner, a possessive, a pronoun, a modifier or a noun.
_OBJECT = re.compile(r"[pPd]|[dP]?d?[an]*n|[dP]?nsn")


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

    def __init__(self, index: FormIndex, cohesion: Mapping[str, bool], phrases: Phrases) -> None:
        self._index, self._cohesion, self.phrases = index, cohesion, phrases
        self._terms, self._beginnings = set[str](), set[str]()
        self._second_words = defaultdict[str, set[str]](set)
        self._load = lru_cache(CACHED_FORMS)(self._load_terms)
        self._lemma = lru_cache(_CACHED_TERMS)(index.term_lemma)

    def _load_terms(self, start: str) -> None:
        """Terms are read by their first word as it is met, since a short text needs few of them."""
        words, start = self._index.words, start.partition(" ")[0]
        for term in [*words.starting(f"{start} "), *words.starting(f"{start}'s ")]:
            if term in self.phrases.apart or not self._cohesion.get(term, True):
                continue
            self._terms.add(term)
            first, second, *_ = term.replace("'s ", " 's ").split()
            self._second_words[first].update([second, *_ELIDED.findall(second)])
            self._beginnings.update(term[: elided.end()] for elided in _ELIDED.finditer(term))
            while term := term.rpartition(" ")[0]:
                self._beginnings.update((term, term.removesuffix("'s")))

    def find(self, rows: pd.DataFrame) -> Iterator[Term]:
        """Yield the longest terms from left to right. None spans two paragraphs or holds a part of a name."""
        columns = [rows[name].tolist() for name in _Token._fields]
        begins_paragraph, free = [*rows["begins_paragraph"].tolist(), True], 0
        continues, is_name = [*rows["continues"].tolist(), False], (rows["entity"] != "").tolist()
        found = {
            first: self._starting(first, columns, begins_paragraph)
            for first in self._candidates(*columns[:2])
            if not continues[first]
        }

        def is_free(term: Term) -> bool:
            """A phrase that has no senses gives way to a name, and to a term that overlaps its end."""
            if term.lemma not in self.phrases.joined:
                return True
            places = range(term.first, term.last + 1)
            crossing = (other for at in places for other in found.get(at, ()) if other.last > term.last)
            has_rival = any(other.lemma not in self.phrases.joined for other in crossing)
            return not (has_rival or any(is_name[at] for at in places))

        for first, terms in found.items():
            term = next(filter(is_free, reversed(terms)), None) if first >= free else None
            if term and not continues[term.last + 1]:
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

    def _starting(self, first: int, columns: list[list[Any]], begins_paragraph: list[bool]) -> list[Term]:
        """Return the terms that start at a place, the shortest first."""
        forms, lemmas = columns[:2]
        written, uninflected, last, terms = forms[first], lemmas[first], first, []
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
                    terms.append(Term(first, last, *reading))
        return terms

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
                and (lemma := self._lemma(term, kind))
                and lemma not in self.phrases.apart
            ):
                return lemma, kind
        return None


def split_verbs(rows: pd.DataFrame, index: FormIndex, apart: Container[str]) -> list[Term]:
    """Return the phrasal verbs that have a short object before their particle, which is their `last` word."""
    particles = by_word(index.grammar.particles)
    places = np.flatnonzero(is_in(rows["form"], list(particles)))
    if not len(places):
        return []
    columns = [rows[name].tolist() for name in _Token._fields]
    sentences, verbs = [*rows["sentence"].tolist(), None], list[Term]()
    for last in places.tolist():
        before = range(last - 1, max(last - _LONGEST_OBJECT - 2, -1), -1)
        first = next((at for at in before if columns[2][at] == VERB), None)
        if first is None or sentences[first] != sentences[last] or (verbs and verbs[-1].first == first):
            continue
        end = last + 1 + (sentences[last + 1] == sentences[last])
        verb, *others = (_Token(*(column[at] for column in columns)) for at in range(first, end))
        letters = "".join(_letter(token, index) for token in others)
        between, after = letters[: last - first - 1], letters[last - first :]
        particle = others[len(between)].form
        # Before a noun phrase, the word is a preposition: "put it on the table".
        noun_phrases = {"always": "", "mostly": "dPp" if between == "p" else "dPpn", "seldom": "dPpanv"}
        is_preposition = bool(after) and after in noun_phrases[particles[particle]]
        if is_preposition or not _OBJECT.fullmatch(between) or index.is_grammatical(verb.lemma):
            continue
        lemma = index.lemmatizer.lemma(f"{verb.lemma} {particle}", index.content_tags[VERB])
        if lemma and lemma not in apart:
            verbs.append(Term(first, last, lemma, VERB))
    return verbs


def _letter(token: _Token, index: FormIndex) -> str:
    if token.form in index.grammar.possessives.split():
        return "P"
    if token.kind != FUNCTION:
        return {NOUN: "n", VERB: "v", ADJ: "a"}.get(token.kind, "-")
    if token.form in ("that", "'s", '"', "$"):
        return {"'s": "s"}.get(token.form, "d")
    return {"det": "d", "num": "d", "pron": "p"}.get(token.tag, "-")


def without_overlaps(terms: list[Term], verbs: list[Term]) -> tuple[list[Term], list[Term]]:
    """A split verb wins over "make it" in "make it up", and loses to "up to date" and "day off"."""
    firm = (term for term in terms if term.kind == NOUN or term.last - term.first > 1)
    in_firm = {at for term in firm for at in range(term.first, term.last + 1)}
    verbs = [verb for verb in verbs if in_firm.isdisjoint((verb.first, verb.last))]
    taken = {at for verb in verbs for at in (verb.first, verb.last)}
    return [term for term in terms if taken.isdisjoint((term.first, term.last))], verbs


def cohesion(corpus: TrainingCorpus) -> dict[str, bool]:
    """Say of each term in the corpus whether its words are mostly one token there, or just meet."""
    rows = trained(corpus.dataset, "terms", INPUTS, lambda: _count_cohesion(corpus))["cohesion"]
    return dict(zip(rows["term"].tolist(), rows["coheres"].tolist(), strict=True))


def _count_cohesion(corpus: TrainingCorpus) -> Parts:
    if not (corpus.index.grammar.corpus and corpus.dataset.has("tagged_text")):
        return {"cohesion": pd.DataFrame({"term": pd.Series(dtype="str"), "coheres": pd.Series(dtype=bool)})}
    rows = corpus.tokens[~corpus.tokens["is_treebank"]]  # A treebank joins no terms.
    forms = rows["text"].str.lower()
    heads = rows["lemma"].where(rows["pos"] == "verb", forms)
    pairs = heads + " " + forms.shift(-1)
    triples = pairs + " " + forms.shift(-2)
    known = pd.Series(sorted(corpus.index.terms), dtype="str")
    together, apart = (
        phrases.value_counts().reindex(known, fill_value=0)
        for phrases in (heads, pd.concat([pairs, triples]))
    )
    # "Eat at" is seldom the wordnet's "gnaw", so a term that ends in a preposition needs some evidence.
    grammar = corpus.index.grammar
    prepositions = set(grammar.function_words.get("prep", "").split()) - set(by_word(grammar.particles))
    is_doubtful = (known.str.count(" ") == 1) & known.str.replace(".* ", "", regex=True).isin(prepositions)
    is_judged = (together > 0) | (apart > 1) | is_doubtful.to_numpy()
    coheres = (together >= np.maximum(_COHESION * apart, 1))[is_judged]
    return {"cohesion": coheres.rename("coheres").rename_axis("term").reset_index()}
