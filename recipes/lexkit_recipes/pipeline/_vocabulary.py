"""The table of words: their frequencies, and which of them are the benchmark."""

from collections.abc import Collection

import pandas as pd

from lexkit import Language
from lexkit_recipes.pipeline._stages import run_stage
from lexkit_recipes.readers._frequencies import read_frequencies


def words_with_frequencies(words: set[str], language: Language) -> pd.DataFrame:
    """Return word and zipf, sorted by word."""
    ordered = sorted(words - {""})
    return run_stage("frequencies", (ordered, language.code), read_frequencies, ordered, language.code)


def fill_benchmark(
    words: pd.DataFrame, required: Collection[str], eligible: pd.Series, size: int
) -> pd.Series:
    """Mark the `required` words, and then the most frequent `eligible` ones until `size` are marked."""
    marked = words["word"].isin(required)
    others = words[eligible & ~marked].sort_values(["zipf", "word"], ascending=[False, True])
    return marked | words.index.isin(others.index[: max(0, size - marked.sum())])
