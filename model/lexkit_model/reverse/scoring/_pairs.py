"""Texts paired with the word that they describe: definitions to learn from, and queries to score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lexkit import Language

_DEFINITION_SETS = ("seen", "unseen")


@dataclass(frozen=True)
class Pairs:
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
