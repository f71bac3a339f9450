"""Words as the tables spell them, and text as tokens."""

import logging
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable
from functools import cache

MASK = "~"  # stands for the headword inside its own definition, as in printed dictionaries
_TOKEN = re.compile(rf"[^\W_]+|{MASK}")


def normalize_word(word: str, language: str) -> str:
    """Spell a word as the tables of a language do.

    >>> normalize_word(" New_York ", "en"), normalize_word("銀河", "zh")
    ('new york', '银河')
    """
    return normalize_script(" ".join(word.replace("_", " ").lower().split()), language)


def normalize_script(text: str, language: str) -> str:
    """Write text in the characters that the tables of a language use."""
    text = unicodedata.normalize("NFC", text)
    return _to_simplified()(text) if language == "zh" else text


def tokenize(text: str, language: str) -> list[str]:
    """Split a definition or a query into lower-case words.

    >>> tokenize("A well-known road, in Spain.", "en")
    ['a', 'well', 'known', 'road', 'in', 'spain']
    >>> tokenize("心裡特別害怕的感覺。", "zh")
    ['心里', '特别', '害怕', '的', '感觉']
    """
    runs: list[str] = _TOKEN.findall(normalize_word(text, language))
    return [token for run in runs for token in _jieba()(run)] if language == "zh" else runs


def segment_chinese(text: str) -> list[str]:
    """Split text into pieces that join to give it back."""
    return list(_jieba()(text))


@cache
def _to_simplified() -> Callable[[str], str]:
    from opencc import OpenCC

    # Unlike the Taiwanese tables, t2s leaves text that is Simplified already as it is.
    return OpenCC("t2s").convert


@cache
def _jieba() -> Callable[[str], Iterable[str]]:
    with warnings.catch_warnings(action="ignore"):  # its source has escapes that Python now warns of
        import jieba

    jieba.setLogLevel(logging.ERROR)
    # Our own tokenizer, since a user's program may add words to the shared one. A word that the hidden Markov
    # model makes up has no vector, while its characters do.
    tokenizer = jieba.Tokenizer()
    return lambda text: tokenizer.cut(text, HMM=False)
