"""Texts paired with the word that they describe: definitions to learn from, and queries to score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from lexkit import Dataset, Language

DEFINITION_SETS = ("seen", "unseen")
_PUNCTUATION = r"[ -/:-@\[-`{-~，。、；：]"


@dataclass(frozen=True)
class Pairs:
    words: list[str]
    texts: list[str]

    def __len__(self) -> int:
        return len(self.words)

    @classmethod
    def of(cls, words: Sequence[str], texts: Sequence[str], language: Language, *, masked: bool) -> Self:
        """With `masked`, a word inside its own text is hidden."""
        if masked:
            texts = [language.mask(text, word) for word, text in zip(words, texts, strict=True)]
        return cls(list(words), list(texts))


def withheld(definitions: pd.DataFrame, dataset: Dataset) -> pd.Series:
    """Mark the definitions of unseen words, and any other that has the text of an unseen query.

    WordNet gives synonyms one gloss, so a split by word alone would leave most of those queries in training.
    """
    queries = dataset.table("queries").query("test_set == 'unseen'")["query"]
    texts, tested = (
        column.str.lower().str.replace(_PUNCTUATION, "", regex=True)
        for column in (definitions["definition"], queries)
    )
    return (definitions["split"] == "unseen") | texts.isin(tested)


def query_pairs(queries: pd.DataFrame, language: Language) -> dict[str, Pairs]:
    """Return each test set of a `queries` table. Only definitions are masked: other queries stay whole."""
    return {
        name: Pairs.of(
            rows["word"].tolist(), rows["query"].tolist(), language, masked=name in DEFINITION_SETS
        )
        for name, rows in queries.groupby("test_set")
    }
