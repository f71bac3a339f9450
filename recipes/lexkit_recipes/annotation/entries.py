"""A row of a user's table, and the dataset's word whose labels it gets."""

from dataclasses import dataclass
from typing import Self

from lexkit import Language
from lexkit.text import Analyzer
from lexkit_recipes.annotation.labels import Labels, Tags

_AUXILIARY_TAGS = {"aux", "auxiliary", "md", "modal"}
# The Penn Treebank's tags also say whether a word is inflected: "saw" is a lemma as VB, and not as VBD.
_BASE_TAGS = {"vb", "vbp"}
_INFLECTED_TAGS = {"nns", "jjr", "jjs", "rbr", "rbs"}


@dataclass(frozen=True)
class StatedPos:
    """What a user's `pos` cell says. `tags` is None if it names no part of speech that lexkit knows."""

    tags: Tags
    prefers_lemma: bool

    @classmethod
    def of(cls, cell: str, language: Language) -> Self:
        name = cell.strip(". ").lower()
        tags = tuple(filter(language.tag, language.tags_in(cell)))
        is_verb = tags == (language.tag("verb"),)
        if name in _AUXILIARY_TAGS:  # The auxiliary "can" puts nothing in tins.
            return cls((), prefers_lemma=True)
        if tags == ("num",):  # WordNet has numerals as adjectives.
            tags = ("num", "adj")
        # A noun or an adjective that looks inflected, such as "glasses", is mostly meant as it stands.
        return cls(tags or None, name in _INFLECTED_TAGS or (is_verb and name not in _BASE_TAGS))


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
        (form, _), *others = readings
        wanted = set(pos.tags or [labels.language.tag("verb")])
        lemmas = [lemma for lemma, tags in others if wanted.intersection(tags or ())]
        readings = [
            (lemma, pos.tags) for lemma in ([*lemmas, form] if pos.prefers_lemma else [form, *lemmas])
        ]
    readings = [(lemma, tags) for lemma, tags in readings if lemma in labels]
    meaningful = (reading for reading in readings if labels.has_meaning(*reading))
    return next(meaningful, readings[0] if readings else ("", None))
