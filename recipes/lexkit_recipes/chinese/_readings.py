"""Pinyin, Traditional forms and translations: CC-CEDICT's where it has the word."""

from collections.abc import Mapping
from functools import cache

import pandas as pd
import regex

from lexkit_recipes.readers._longest_match import longest_matches

_HAN = regex.compile(r"(\p{Han}+)")


def usual_first(entries: pd.DataFrame) -> pd.DataFrame:
    """Sort CC-CEDICT's entries, which come in the order of the alphabet.

    First comes a character's usual reading, then a common word before a name, then the most meanings.
    """
    has_rivals = entries["word"].duplicated(keep=False) & (entries["word"].str.len() == 1)
    usual = entries.loc[has_rivals, "word"].map(_character_reading).reindex(entries.index)
    meanings = entries["translations"].map(len)
    keys = pd.DataFrame(
        {
            "rare": entries["pinyin"] != usual,
            "bare": meanings == 0,
            "name": entries["is_name"],
            "few": -meanings,
        }
    )
    return entries.loc[keys.sort_values(list(keys)).index]


def translations(entries: pd.DataFrame) -> pd.DataFrame:
    rows = entries[["word", "translations", "source"]].explode("translations").dropna()
    return rows.rename(columns={"translations": "translation"}).assign(language="en")


def with_readings(words: pd.DataFrame, entries: pd.DataFrame | None, senses: pd.DataFrame) -> pd.DataFrame:
    """Add `traditional` and `pinyin`. Where no dictionary has the word, they are made from its parts."""
    from opencc import OpenCC

    forms: dict[str, str] = {}
    readings: dict[str, dict[str, None]] = {}
    if entries is not None:
        for word, form, reading in entries[["word", "traditional", "pinyin"]].fillna("").to_numpy().tolist():
            forms.setdefault(word, form)
            if reading:
                readings.setdefault(word, {})[reading] = None
    if not senses.empty:
        forms = dict(senses.drop_duplicates("word")[["word", "headword"]].to_numpy().tolist()) | forms
    convert, spellings = OpenCC("s2tw").convert, words["word"].tolist()
    return words.assign(
        traditional=[forms.get(word) or convert(word) for word in spellings],
        pinyin=["; ".join(readings.get(word, ())) or _composed(word, readings) for word in spellings],
    )


def _composed(word: str, readings: Mapping[str, Mapping[str, None]]) -> str | None:
    """Join the usual readings of a word's parts. Whatever is not a Chinese character stays as it is."""
    runs = _HAN.split(word)
    for place in range(1, len(runs), 2):
        parts = longest_matches(runs[place], readings.get)
        syllables = [
            next(iter(readings[part])) if part in readings else _character_reading(part) for part in parts
        ]
        if not all(syllables):
            return None
        runs[place] = " ".join(syllables)
    return " ".join(filter(None, map(str.strip, runs))) if len(runs) > 1 else None


@cache
def _character_reading(character: str) -> str:
    from pypinyin import Style, lazy_pinyin

    return "".join(lazy_pinyin(character, Style.TONE, errors="ignore"))
