"""The search that every model offers, the ranks that it gives to queries, and the paper's summary of them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Protocol

import numpy as np

from lexkit import Language
from lexkit.progress import track
from lexkit.store._manifest import Json
from lexkit_model.arrays import Floats, Indices, Mask
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._words import CandidateWords

WORST_RANK = 1000

_DEFINITION_SETS = ("seen", "unseen")

MISSING = -1
CUTOFFS = (1, 10, 100)
_BATCH = 64

Ranks = Indices
Agreement = Callable[[Indices, int], Mask]  # marks the word ids that fit a target


class Scope(Enum):
    """Evaluation searches the `BENCHMARK` words or `ALL`. Only a `LOOKUP` reads unseen words' definitions."""

    BENCHMARK = "benchmark"
    ALL = "all"
    LOOKUP = "lookup"

    def words(self, lexicon: CandidateWords) -> Mask:
        """Mark the candidates."""
        return lexicon.benchmark if self is Scope.BENCHMARK else np.ones(len(lexicon.words), bool)

    def glosses(self, lexicon: CandidateWords, glosses: Glosses) -> Mask:
        """Mark the glosses that a model may read."""
        return self.words(lexicon)[glosses.word_ids] & (~glosses.unseen | (self is Scope.LOOKUP))


@dataclass(frozen=True)
class Found:
    """The shortlist of one query, in no order."""

    word_ids: Indices
    parts: dict[str, Floats]  # what each channel, matcher and prior gives each word
    labels: list[Floats]  # each channel's score for each of its labels
    match: Callable[[Indices], Floats] | None = None  # scores some glosses, if the model matches glosses
    second_stage: Callable[[], "Found"] | None = None
    true_of: dict[str, Indices] = field(default_factory=dict)  # the words that some parts plainly speak for
    kind: str = ""  # of the query, if it asks for an opposite or has a blank

    def reranked(self) -> "Found":
        """Add the second stage's part, if there is a second stage. It may add words too."""
        return self.second_stage() if self.second_stage else self

    @property
    def scores(self) -> Floats:
        return np.asarray(np.sum(list(self.parts.values()), 0))


def with_parts(parts: dict[str, Floats], more: dict[str, Floats]) -> dict[str, Floats]:
    """Add to the parts of some scores. A name may be taken already, as by a user's label table.

    >>> with_parts({"offensive": np.ones(1)}, {"offensive": np.ones(1), "sense": np.zeros(1)})
    {'offensive': array([2.]), 'sense': array([0.])}
    """
    return parts | {name: parts.get(name, 0) + scores for name, scores in more.items()}


class Search(Protocol):
    @property
    def words(self) -> Mask:
        """Mark the candidates."""

    def __call__(
        self, texts: Sequence[str], allowed: Mask | None = None, count: int = 0, senses: Mask | None = None
    ) -> list[Found]:
        """Each shortlist holds only words that are `allowed`, and at least `count` if there are so many.

        A model that matches glosses judges each word by those of its glosses that `senses` marks.
        """


class Model(Protocol):
    """A model that can answer."""

    def search(self, scope: Scope, *, glosses: bool = True) -> Search:
        """Without `glosses`, no score may depend on a candidate's definitions, or on whether it has any."""

    def corrected(self, text: str) -> str:
        """Return a query as the search reads it."""


class Trained(Model, Protocol):
    """A model that has just been trained, and so is in today's format."""

    def save(self, folder: Path) -> None: ...


def open_words(text: str, lexicon: CandidateWords, allowed: Mask) -> Mask:
    """Mark the `allowed` words that may answer a query, which those that are part of it may not."""
    language, is_open = lexicon.language, allowed.copy()
    tokens = language.tokenize(text)
    ids = lexicon.ids_of([*tokens, language.normalize_word(text), language.join(tokens)])
    is_open[ids[ids >= 0]] = False
    return is_open


@dataclass(frozen=True)
class Pairs:
    """Texts with the words that they describe: definitions to learn from, or queries to score."""

    words: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list, compare=False)  # how each is asked, if that is known

    def __len__(self) -> int:
        return len(self.words)


def query_pairs(queries: Mapping[str, Sequence[str]], language: Language) -> dict[str, Pairs]:
    """Return each test set, given the columns of `queries`. Only definitions are masked."""
    sets: dict[str, Pairs] = {}
    kinds = queries.get("kind") or [""] * len(queries["word"])
    for name, word, text, kind in zip(
        queries["test_set"], queries["word"], queries["query"], kinds, strict=True
    ):
        pairs = sets.setdefault(name, Pairs())
        pairs.words.append(word)
        pairs.texts.append(language.mask(text, word) if name in _DEFINITION_SETS else text)
        pairs.kinds.append(kind)
    return sets


def ranks(
    search: Search,
    lexicon: CandidateWords,
    pairs: Pairs,
    fits: Agreement | None = None,
    *,
    rerank: bool = True,
) -> Ranks:
    """Return each target's rank from 0, or `MISSING` if it is no candidate.

    With `fits`, the first 1,000 answers are ranked again without those that do not fit, as in the paper.
    """
    targets, ranked = lexicon.ids_of(pairs.words), np.empty(len(pairs), np.int64)
    # Queries of about one length share a batch, and so the work of the network.
    order = np.argsort(list(map(len, pairs.texts)), kind="stable")
    for batch in track(np.split(order, range(_BATCH, len(pairs), _BATCH)), "Ranking"):
        shortlists = search([pairs.texts[row] for row in batch], count=WORST_RANK if fits else 0)
        for row, found in zip(batch, shortlists, strict=True):
            final = found.reranked() if rerank else found
            scores, ids, target = final.scores, final.word_ids, targets[row]
            ranked[row] = rank_among(scores, ids, target)
            if fits and ranked[row] < WORST_RANK:
                fitting = fits(ids, target)
                ranked[row] = rank_among(scores[fitting], ids[fitting], target)
    return np.where((targets >= 0) & search.words[targets], ranked, MISSING)


def rank_among(scores: Floats, word_ids: Indices, target: int) -> int:
    """A tie counts against the target, and so does NaN."""
    own = scores[word_ids == target]
    return min(len(scores) - 1 - int((scores < own[0]).sum()), WORST_RANK) if len(own) else WORST_RANK


def summarize(found: Ranks) -> Json:
    """
    >>> summary = summarize(np.array([0, 9, 10, MISSING]))
    >>> summary["missing"], summary["median_rank"], summary["acc10"]
    (1, 9.5, 0.5)
    """
    counted = np.where(found == MISSING, WORST_RANK, found)
    return {
        "n": len(found),
        "missing": int((found == MISSING).sum()),
        "median_rank": float(np.median(counted)),
        **{f"acc{cutoff}": float((counted < cutoff).mean()) for cutoff in CUTOFFS},
        "rank_std": float(counted.std()),
        "intervals": {
            f"acc{cutoff}": _wilson(int((counted < cutoff).sum()), len(found)) for cutoff in CUTOFFS
        },
    }


def summaries(search: Search, lexicon: CandidateWords, sets: Mapping[str, Pairs]) -> dict[str, Json]:
    return {name: summarize(ranks(search, lexicon, pairs)) for name, pairs in sets.items()}


def _wilson(hits: int, trials: int) -> list[float]:
    """Return Wilson's 95% interval of a share.

    >>> [round(end, 4) for end in _wilson(81, 263)]
    [0.2553, 0.3662]
    """
    z = 1.96
    centre, half = hits + z**2 / 2, z * math.sqrt(hits * (trials - hits) / trials + z**2 / 4)
    return [max(0.0, (centre - half) / (trials + z**2)), min(1.0, (centre + half) / (trials + z**2))]


def accuracies(summary: Json) -> str:
    """
    >>> accuracies({"acc1": 0.2, "acc10": 0.444, "acc100": 1})
    '.20/.44/1.00'
    """
    return "/".join(share(summary[f"acc{cutoff}"]) for cutoff in CUTOFFS)


def share(value: float) -> str:
    return f"{value:.2f}".removeprefix("0")
