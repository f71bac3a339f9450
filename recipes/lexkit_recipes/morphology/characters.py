"""The morphemes of a language in which each character is one."""

from collections.abc import Iterable

import pandas as pd


def character_morphemes(words: Iterable[str]) -> pd.DataFrame:
    rows = [(word, position, character) for word in words for position, character in enumerate(word)]
    return pd.DataFrame(rows, columns=["word", "position", "label"]).assign(source="characters")
