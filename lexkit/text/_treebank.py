"""What a treebank says about forms: their tags and lemmas, and the endings that lead to a lemma."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import takewhile
from math import log
from typing import NamedTuple

import pandas as pd

from lexkit.dataset._dataset import Dataset
from lexkit.dataset._sorted import SortedWords
from lexkit.language import Language
from lexkit.text._grammar import ADJ, ADV, AUXILIARY, CONTENT, FUNCTION, NOUN, VERB, grammar_of
from lexkit.text._lemmatizer import CACHED_FORMS, Lemmatizer
from lexkit.text._trained import Parts, trained

TREEBANK = "ud-"  # begins the name of a corpus with the tags of Universal Dependencies
FEWEST_TOKENS = 2000  # the smallest treebank that was measured; it already does better than the tables alone

_KINDS = {"NOUN": NOUN, "VERB": VERB, "AUX": VERB, "ADJ": ADJ, "ADV": ADV}
_CLASSES = _KINDS | {"AUX": AUXILIARY}
_LONGEST_ENDING = 5
_SMOOTHING = 2  # an ending's shorter part is worth this many of the forms that have the whole
_RAREST_RULE = 0.02
# What a candidate for a lemma gains, in log odds, beside its rule's probability.
_TABLE_GAIN, _GUESS_GAIN, _SEEN_GAIN = 2.0, 2.5, 6.0

Rule = tuple[str, str]  # an ending, and what replaces it


class Candidate(NamedTuple):
    """A lemma that a form may have in some class, with the evidence for it."""

    lemma: str
    probability: float  # of the change of ending that leads to it
    has_pos: bool  # whether the tables have it in that class
    is_word: bool
    is_guess: bool  # whether the table of inflections or Simplemma gives it

    @property
    def score(self) -> float:
        gain = _TABLE_GAIN * (self.has_pos + self.is_word) + _GUESS_GAIN * self.is_guess
        return log(self.probability + _RAREST_RULE) + gain


class Treebank:
    """`counts` has the columns form, tag, lemma and count, with the commonest rows first."""

    def __init__(
        self, counts: pd.DataFrame, language: Language, tables: Lemmatizer, words: SortedWords
    ) -> None:
        self._language, self._tables, self._words = language, tables, words
        self._pos = [language.tags.get(name, name) for name in CONTENT]
        self._tags = defaultdict[str, Counter[str]](Counter)
        self._lemmas = defaultdict[tuple[str, int], Counter[str]](Counter)
        self._rules = defaultdict[tuple[str, int], Counter[Rule]](Counter)
        self.auxiliaries = set(counts.loc[(counts["tag"] == "AUX") & (counts["count"] > 1), "lemma"])
        for form, tag, lemma, count in zip(*(counts[name].tolist() for name in counts), strict=True):
            self._tags[form][tag] += count
            if lemma and (kind := _KINDS.get(tag)) is not None:
                self._lemmas[form, kind][lemma] += count
        for (form, kind), lemmas in self._lemmas.items():
            rule = rule_between(form, next(iter(lemmas)))
            for ending in _endings(form):
                self._rules[ending, kind][rule] += 1
        self._usual_rules = lru_cache(CACHED_FORMS)(self._usual)
        self.candidates = lru_cache(CACHED_FORMS)(self._candidates)
        self.lemma = lru_cache(CACHED_FORMS)(self._lemma)

    def classes(self, form: str) -> set[int]:
        """Return those that the treebank gives a form."""
        return {_CLASSES.get(tag, FUNCTION) for tag in self._tags.get(form, ()) if tag not in ("X", "PROPN")}

    def function_tag(self, form: str) -> str:
        """Return the commonest of a form's tags that no content word has, as the tables name it, or ""."""
        tags = (tag for tag, _ in self._tags.get(form, Counter()).most_common() if tag not in _KINDS)
        return next(filter(None, (self._language.tag(tag) for tag in tags if tag != "PROPN")), "")

    def function_words(self) -> dict[str, str]:
        """Return the tag of each form that is mostly a function word."""
        usual = {form: tags.most_common(1)[0][0] for form, tags in self._tags.items() if tags.total() > 1}
        forms = (form for form, tag in usual.items() if tag not in (*_KINDS, "PROPN", "X", "NUM"))
        return {form: tag for form in forms if (tag := self.function_tag(form))}

    def _lemma(self, form: str, kind: int) -> str:
        seen = self._lemmas.get((form, kind), Counter())
        candidates = {own.lemma: own for own in self.candidates(form, kind)}
        unforeseen = (self._candidate(lemma, kind, 0, False) for lemma in seen if lemma not in candidates)

        def score(own: Candidate) -> float:
            return own.score + _SEEN_GAIN * seen[own.lemma] / (seen.total() or 1)

        return max([*candidates.values(), *unforeseen], key=score).lemma

    def _candidates(self, form: str, kind: int) -> list[Candidate]:
        """Return the likeliest first. What the treebank says of this very form plays no part."""
        guesses = self._tables.guesses(form, self._pos[kind])
        chances = dict.fromkeys([form, *guesses], 0.0) | self._by_endings(form, kind)
        found = [self._candidate(lemma, kind, chance, lemma in guesses) for lemma, chance in chances.items()]
        return sorted(found, key=lambda own: -own.score)

    def _candidate(self, lemma: str, kind: int, probability: float, is_guess: bool) -> Candidate:
        has_pos = self._pos[kind] in self._tables.frequencies(lemma)
        return Candidate(lemma, probability, has_pos, has_pos or lemma in self._words, is_guess)

    def _by_endings(self, form: str, kind: int) -> dict[str, float]:
        """Return the probability of each lemma, from the other forms that end as this one does."""
        seen = self._lemmas.get((form, kind))
        own_rule, chances = seen and rule_between(form, next(iter(seen))), dict[Rule, float]()
        for ending in _endings(form):
            forms, counts = self._usual_rules(ending, kind)
            total = forms - bool(seen) + _SMOOTHING
            chances = {rule: _SMOOTHING * chance / total for rule, chance in chances.items()}
            for rule, count in counts:
                if (others := count - (rule == own_rule)) and form.endswith(rule[0]):
                    chances[rule] = chances.get(rule, 0) + others / total
        lemmas = {form.removesuffix(ending) + new: chance for (ending, new), chance in chances.items()}
        return {lemma: chance for lemma, chance in lemmas.items() if len(lemma) > 1}

    def _usual(self, ending: str, kind: int) -> tuple[int, list[tuple[Rule, int]]]:
        """Return how many forms have an ending, and how many of them follow each rule that is not rare."""
        counts = self._rules.get((ending, kind), Counter[Rule]())
        total = counts.total()
        return total, [(rule, count) for rule, count in counts.items() if count > total * _RAREST_RULE]


def rule_between(form: str, lemma: str) -> Rule:
    """Return the shortest change of ending.

    >>> rule_between("chevaux", "cheval")
    ('ux', 'l')
    """
    shared = len(list(takewhile(bool, map(str.__eq__, form, lemma))))
    return form[shared:], lemma[shared:]


def _endings(form: str) -> list[str]:
    """Return them from the shortest up."""
    return [form[-size:] for size in range(1, min(len(form), _LONGEST_ENDING) + 1)]


def load_treebank(dataset: Dataset, tables: Lemmatizer, words: SortedWords) -> Treebank | None:
    """English has none in this sense, since it learns mostly from a corpus that has other tags."""
    language = Language.of(dataset.language)
    if grammar_of(language).corpus or not dataset.has("tagged_text"):
        return None
    counts = trained(dataset, "treebank", ["tagged_text"], lambda: _count(dataset, language))["counts"]
    return Treebank(counts, language, tables, words) if counts["count"].sum() >= FEWEST_TOKENS else None


def _count(dataset: Dataset, language: Language) -> Parts:
    rows = dataset.table("tagged_text", ["corpus", "text", "tag", "lemma"]).fillna("")
    rows = rows[rows["corpus"].str.startswith(TREEBANK)]
    rows["form"] = rows["text"].map(lru_cache(None)(language.normalize_word))
    return {"counts": rows[["form", "tag", "lemma"]].value_counts().reset_index()}
