"""What every model offers: a search that gives the best candidates for each query, and why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Protocol

import numpy as np

from lexkit_model.arrays import Floats, Indices, Mask
from lexkit_model.reverse.lexicon import Glosses, Lexicon

WORST_RANK = 1000


class Scope(Enum):
    """Evaluation searches the `BENCHMARK` words or `ALL`. Only a `LOOKUP` reads unseen words' definitions."""

    BENCHMARK = "benchmark"
    ALL = "all"
    LOOKUP = "lookup"

    def words(self, lexicon: Lexicon) -> Mask:
        """Mark the candidates."""
        return lexicon.benchmark if self is Scope.BENCHMARK else np.ones(len(lexicon.words), bool)

    def glosses(self, lexicon: Lexicon, glosses: Glosses) -> Mask:
        """Mark the glosses that a model may read."""
        return self.words(lexicon)[glosses.word_ids] & (~glosses.unseen | (self is Scope.LOOKUP))


@dataclass(frozen=True)
class Found:
    """The shortlist of one query, in no order."""

    word_ids: Indices
    parts: dict[str, Floats]  # what each channel, matcher and prior gives each word
    labels: list[Floats]  # each channel's score for each of its labels
    match: Callable[[Indices], Floats] | None = None  # scores some glosses, if the model matches glosses

    @property
    def scores(self) -> Floats:
        return np.asarray(np.sum(list(self.parts.values()), 0))


class Search(Protocol):
    @property
    def words(self) -> Mask:
        """Mark the candidates."""

    def __call__(self, texts: Sequence[str], allowed: Mask | None = None, count: int = 0) -> list[Found]:
        """Each shortlist holds only words that are `allowed`, and at least `count` if there are so many."""


class Model(Protocol):
    """A model that can answer."""

    def search(self, scope: Scope, *, glosses: bool = True) -> Search:
        """Without `glosses`, no score may depend on a candidate's definitions, or on whether it has any."""

    def corrected(self, text: str) -> str:
        """Return a query as the search reads it."""


class Trained(Model, Protocol):
    """A model that has just been trained, and so is in today's format."""

    def save(self, folder: Path) -> None: ...


def barred(text: str, lexicon: Lexicon) -> Indices:
    """Return the words that are no answer to a query, since they are part of it."""
    language = lexicon.language
    tokens = language.tokenize(text)
    ids = lexicon.ids_of([*tokens, language.normalize_word(text), language.join(tokens)])
    return ids[ids >= 0]
