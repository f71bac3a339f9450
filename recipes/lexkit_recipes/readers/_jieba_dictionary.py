"""The dictionary that comes with jieba. Its tagger would guess at any word that the dictionary lacks."""

from importlib import metadata

import pandas as pd


def read_jieba_dictionary() -> pd.DataFrame:
    """Return word, count and tag."""
    file = str(metadata.distribution("jieba").locate_file("jieba/dict.txt"))
    return pd.read_csv(file, sep=" ", names=["word", "count", "tag"], dtype=str, na_filter=False)
