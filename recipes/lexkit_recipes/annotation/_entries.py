"""A row of a user's table, and the dataset's word whose labels it gets."""

from dataclasses import dataclass
from typing import Self

from lexkit import Language
from lexkit.text import Analyzer
from lexkit_recipes.annotation._labels import Labels, Tags

_AUXILIARY_TAGS = {"aux", "auxiliary", "auxiliary verb", "md", "modal", "modal verb"}
# The Penn Treebank's tags also say whether a word is inflected: "saw" is a lemma as VB, and not as VBD.
_BASE_TAGS = {"vb", "vbp"}
_INFLECTED_TAGS = {"vbd", "vbg", "vbn", "vbz", "nns", "jjr", "jjs", "rbr", "rbs"}
# Word lists mostly hold lemmas, so "saw" is "see" only because that is far commoner, and "lay" stays "lay".
_VERB_ODDS = 10


@dataclass(frozen=True)
class StatedPos:
    """What a user's `pos` cell says. `tags` is None if it names no part of speech that lexkit knows."""

    tags: Tags
    odds: int | None = None  # how many times commoner a lemma must be to come before the word itself

    @classmethod
    def of(cls, cell: str, language: Language) -> Self:
        name = cell.strip(". ").lower()
        tags = tuple(filter(language.tag, language.tags_in(cell)))
        if name in _AUXILIARY_TAGS:  # The auxiliary "can" puts nothing in tins.
            return cls((), odds=0)
        if name in _INFLECTED_TAGS:
            return cls(tags, odds=0)
        if tags == (language.tag("verb"),) and name not in _BASE_TAGS:
            return cls(tags, _VERB_ODDS)
        if tags == ("num",):  # WordNet has numerals as adjectives.
            return cls(("num", "adj"))
        return cls(tags or None)


@dataclass(frozen=True)
class Entry:
    form: str  # the user's word, spelt as in the tables
    definition: str
    stated: Tags  # the user's parts of speech
    matched: str  # the dataset's word, or ""
    matched_by: str
    tags: Tags

    @classmethod
    def of(cls, word: str, definition: str, pos: StatedPos, analyzer: Analyzer, labels: Labels) -> Self:
        form = analyzer.spelling(word)
        matched, tags = _match(word, pos, analyzer, labels)
        matched_by = "word" if matched == form else "lemma"
        if not matched and (head := analyzer.head(word, pos.tags[0] if pos.tags else None)):
            (matched, tags), matched_by = _match(head, pos, analyzer, labels), "head"
        return cls(form, definition, pos.tags, matched, matched_by if matched else "", tags)

    @property
    def is_known(self) -> bool:
        return self.matched_by in ("word", "lemma")


def _match(word: str, pos: StatedPos, analyzer: Analyzer, labels: Labels) -> tuple[str, Tags]:
    """A dictionary may list "children" as a word, while only "child" has labels."""
    readings = analyzer.lemmas(word)
    if pos.tags is not None:
        readings = [(lemma, pos.tags) for lemma in _lemmas_with(pos, readings, labels)]
    readings = [(lemma, tags) for lemma, tags in readings if lemma in labels]
    meaningful = (reading for reading in readings if labels.has_meaning(*reading))
    return next(meaningful, readings[0] if readings else ("", None))


def _lemmas_with(pos: StatedPos, readings: list[tuple[str, Tags]], labels: Labels) -> list[str]:
    """Return a word and its lemmas with a part of speech, the likeliest first."""
    (form, _), *others = readings
    wanted = set(pos.tags or [labels.language.tag("verb")])
    lemmas = [lemma for lemma, tags in others if wanted.intersection(tags or ())]
    if not lemmas or pos.odds is None:
        return [form, *lemmas]
    is_inflected = labels.uses(lemmas[0], pos.tags) >= pos.odds * labels.uses(form, pos.tags)
    return [*lemmas, form] if is_inflected else [form, *lemmas]
