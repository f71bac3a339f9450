"""A row of a user's table, and the dataset's word whose labels it gets."""

from dataclasses import dataclass
from typing import Self

from lexkit.text import Analyzer
from lexkit_recipes.annotation.labels import Labels, Tags


@dataclass(frozen=True)
class Entry:
    form: str  # the user's word, spelt as in the tables
    definition: str
    matched: str  # the dataset's word, or ""
    matched_by: str
    tags: Tags

    @classmethod
    def of(cls, word: str, definition: str, analyzer: Analyzer, labels: Labels) -> Self:
        form = analyzer.spelling(word)
        matched, tags = _match(word, analyzer, labels)
        matched_by = "word" if matched == form else "lemma"
        if not matched and (head := analyzer.head(word)):
            (matched, tags), matched_by = _match(head, analyzer, labels), "head"
        return cls(form, definition, matched, matched_by if matched else "", tags)

    @property
    def is_known(self) -> bool:
        return self.matched_by in ("word", "lemma")


def _match(word: str, analyzer: Analyzer, labels: Labels) -> tuple[str, Tags]:
    """A dictionary may list "children" as a word, while only "child" has labels."""
    readings = [(lemma, tags) for lemma, tags in analyzer.lemmas(word) if lemma in labels]
    meaningful = (reading for reading in readings if labels.has_meaning(*reading))
    return next(meaningful, readings[0] if readings else ("", None))
