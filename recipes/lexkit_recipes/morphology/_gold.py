"""Gold segmentations: which of them a model may learn from, and how it scores on the others."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from lexkit_recipes.readers._morphemes import Gold


@dataclass(frozen=True)
class BoundaryScore:
    precision: float
    recall: float
    f1: float


def split_of(word: str) -> str:
    """Return `annotations` (60% of words), `dev` (20%) or `test` (20%), which no seed changes."""
    names = ("annotations", "annotations", "annotations", "dev", "test")
    return names[int(hashlib.sha256(word.encode()).hexdigest(), 16) % len(names)]


def gold_split(gold: Gold, *names: str) -> Gold:
    return {word: analyses for word, analyses in gold.items() if split_of(word) in names}


def boundaries(morphs: Sequence[str]) -> set[int]:
    return set(accumulate(map(len, morphs[:-1])))


def boundary_score(segment: Callable[[str], list[str]], gold: Mapping[str, list[list[str]]]) -> BoundaryScore:
    """Pool the boundaries of all words, judging each word by the analysis that it differs least from.

    >>> boundary_score(lambda word: ["unkind", "ly"], {"unkindly": [["un", "kind", "ly"]]}).recall
    0.5
    """
    right = found = wanted = 0
    for word, analyses in gold.items():
        guess = boundaries(segment(word))
        truth = min(map(boundaries, analyses), key=lambda cuts: len(cuts ^ guess))
        right += len(guess & truth)
        found += len(guess)
        wanted += len(truth)
    return BoundaryScore(right / max(found, 1), right / max(wanted, 1), 2 * right / max(found + wanted, 1))
