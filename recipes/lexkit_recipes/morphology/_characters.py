"""The morphemes of a language in which each character is one."""

from collections.abc import Iterable

import pandas as pd
import regex

_MORPHEME = regex.compile(r"(?s)\p{Katakana}[\p{Katakana}ー]*|\p{Hiragana}+|.")


def characters(word: str) -> list[str]:
    """Kana are sounds and mean nothing alone, so a run of them stays whole.

    >>> characters("銀河"), characters("消しゴム")
    (['銀', '河'], ['消', 'し', 'ゴム'])
    """
    pieces: list[str] = _MORPHEME.findall(word)
    return pieces


def character_morphemes(words: Iterable[str]) -> pd.DataFrame:
    rows = [
        (word, position, character) for word in words for position, character in enumerate(characters(word))
    ]
    return pd.DataFrame(rows, columns=["word", "position", "label"]).assign(source="characters")
