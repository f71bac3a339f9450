"""The libraries that convert scripts, and that find words where no space parts them. They load slowly."""

import logging
import warnings
from collections.abc import Callable, Iterable
from functools import cache


@cache
def converter(table: str) -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC(table).convert


@cache
def _jieba() -> Callable[[str], Iterable[str]]:
    with warnings.catch_warnings(action="ignore"):  # its source has escapes that Python now warns of
        import jieba

    jieba.setLogLevel(logging.ERROR)
    # Our own tokenizer, since a user's program may add words to the shared one. A word that the hidden Markov
    # model makes up has no vector, while its characters do.
    tokenizer = jieba.Tokenizer()
    return lambda text: tokenizer.cut(text, HMM=False)


SEGMENTERS = {"jieba": _jieba}
