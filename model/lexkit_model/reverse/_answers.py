"""What a lookup returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

Fit = Literal["close", "loose", "poor"]

_JUDGED = 10  # answers, so that a long list gets the verdict of a short one


@dataclass(frozen=True)
class Reason:
    """One part of an answer's score: what a `part` of the model gave this word beyond the average word.

    If the part is a label table, `labels` are the word's labels that the description suggests most. `holds`
    is true if the part speaks for this word in itself, and not only because the other words are worse.
    """

    part: str
    score: float
    labels: list[str]  # the word's own labels, those that the query suggests most first
    holds: bool = False  # whether it speaks for the word in itself, and not only beside worse words


@dataclass(frozen=True)
class Answer:
    """A word that a lookup found, with the definition of it that matches the description best.

    `word` is in lower case, and `spelling` is how it is written in this sense, if that differs. A higher
    `score` is better, but scores compare only within one list. `pos`, `usage` and `language` are the
    definition's part of speech, its labels such as "informal", and its language if that is not the word's.
    `offensive` says whether the word is offensive in this sense.

    `fit` judges the match by itself, as `close`, `loose` or `poor`. `similarity` is the cosine of the
    description and the definition, `shared` lists the words that both have, and `reasons` are the parts of
    the score.
    """

    word: str
    score: float
    pos: str | None
    definition: str | None
    reasons: list[Reason]
    usage: str | None = None  # the definition's labels, such as "UK; informal"
    offensive: bool = False
    language: str | None = None  # the definition's, if that is not the word's
    spelling: str | None = None  # the word as it is written in this sense: "Turkey", or "Essen" in German
    fit: Fit | None = None  # how well it answers the query, whatever the other answers are
    similarity: float | None = None  # the cosine of the query and the definition
    shared: list[str] = field(default_factory=list)  # the query's content words that the definition has


def are_poor(answers: Sequence[Answer]) -> bool:
    """Say whether a list's first answers are all poor matches, and so only the least bad that were found."""
    return {answer.fit for answer in answers[:_JUDGED]} == {"poor"}
