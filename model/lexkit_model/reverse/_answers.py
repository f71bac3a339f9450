"""What a lookup returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

Fit = Literal["close", "loose", "poor"]

_JUDGED = 10  # answers, so that a long list gets the verdict of a short one


@dataclass(frozen=True)
class Reason:
    """What a channel, matcher or prior gave a word, beyond what it gave the average shortlisted word."""

    part: str
    score: float
    labels: list[str]  # the word's own labels, those that the query suggests most first
    holds: bool = False  # whether it speaks for the word in itself, and not only beside worse words


@dataclass(frozen=True)
class Answer:
    """A word, and that definition of it which matches the query best."""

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
