"""Which words the Chinese dataset holds, beside those that a dictionary or a label source knows."""

import pandas as pd

from lexkit import Language
from lexkit_recipes.pipeline._columns import is_in

_CHINESE = Language.of("zh")
# Much of jieba's dictionary is chance strings, so only its common words and names count.
_LEAST_ZIPF, _LEAST_ZIPF_OF_NAMES = 3.0, 2.5
_NAME_TAGS = ["nr", "nrfg", "nrt", "ns", "nt", "nz"]
_PLACEHOLDER = frozenset({"文字", "中国"})


def known_or_common(words: pd.DataFrame, known: set[str], jieba: pd.DataFrame) -> pd.DataFrame:
    """Of `words`, which have word and zipf, return those that are `known`, and jieba's common ones."""
    is_name = is_in(words["word"], jieba.loc[jieba["tag"].isin(_NAME_TAGS), "word"])
    is_common = (words["zipf"] >= _LEAST_ZIPF) | (is_name & (words["zipf"] >= _LEAST_ZIPF_OF_NAMES))
    # jieba also has words in Traditional script, and slips of conversion such as 着名.
    common = {
        word
        for word in set(words.loc[is_common, "word"].tolist()) - known
        if word == _CHINESE.normalize_word(word) and word.replace("着", "著") not in known
    }
    return words[is_in(words["word"], known | common)]


def without_placeholders(sememes: pd.DataFrame) -> pd.DataFrame:
    """Drop each sense which says of a character only that it is a Chinese character.

    A Traditional character's placeholder would otherwise reach the common word that it is simplified to.
    """
    rows = sememes[sememes["word"].str.len() == 1]
    senses = rows.filter(["word", "sense_id", "record"]).fillna("").itertuples(index=False)
    names: dict[object, dict[int, str]] = {}
    for row, sense, label in zip(rows.index, senses, rows["label"], strict=True):
        names.setdefault(sense, {})[row] = label.rpartition("|")[2]
    return sememes.drop([row for own in names.values() if set(own.values()) == _PLACEHOLDER for row in own])
