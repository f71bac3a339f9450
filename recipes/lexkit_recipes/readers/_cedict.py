"""CC-CEDICT, whose lines are like `傳統 传统 [chuan2 tong3] /tradition/CL:個|个[ge4]/`."""

import gzip
import re
from functools import cache
from pathlib import Path

import pandas as pd

from lexkit import Language

_CHINESE = Language.of("zh")
_FILE = "cedict_1_0_ts_utf-8_mdbg.txt.gz"
_ENTRY = re.compile(r"(?m)^(?!# )(\S+) (\S+) \[(.*?)\] /(.*)/")
_SYLLABLE = re.compile(r"[A-Za-z:]+[1-5]")
_UNKNOWN_READING = "xx5"

# Another entry is named by its characters or its reading. The quantifiers are possessive, or a failed match
# would try every way to divide a long name.
_OTHER_WORD = r"(?=[\w|]*?[^\x00-\u024f]|\w*\[)[^\s,;()\[]++(?: ?\[[^\]]*+\])?+"
_POINTER = (
    r"(?:(?:[\w.-]++ ){0,3}(?:(?:variant|contraction|equivalent)(?: of|:)|written(?: as)?|used (?:in|for))"
    r"|see(?: also)?|cf\.?|same as|(?:also )?abbr\.(?: (?:for|to|of))?|also(?: called)?)"
    rf" {_OTHER_WORD}(?:(?:,|,? or| and)? {_OTHER_WORD})*+"
)
_NOT_MEANING = re.compile(
    r"\([^()]*?(?:\bCL:|\bpr\. |\bvariant of )[^()]*\)|(?:^|[,;] ?)(?:CL:|(?:[\w.]++ ){0,3}pr\. ).*"
    rf"|\({_POINTER}\)|(?:^(?:\([^()]*\) )*|[,;] ){_POINTER}"
    r"|^(?:variant of|see also:) .*",
    re.IGNORECASE,
)
_MENTIONS_WORD = re.compile(r"[^\x00-\u024f]|\[")
_TRADITIONAL_AND_READING = re.compile(r"[^\x00-\u024f][^\s|(]*\||\[[^\]]*[1-5]\]")
_HAS_MEANING = re.compile(r"[A-Za-z\d]")


def read_cedict(folder: Path) -> pd.DataFrame:
    """Return word, traditional, pinyin, is_name, is_counted and translations, one row for each entry."""
    text = gzip.decompress((folder / _FILE).read_bytes()).decode()
    rows = [
        (
            _CHINESE.normalize_word(simplified),
            traditional,
            None if _UNKNOWN_READING in reading else " ".join(map(_with_tone_mark, reading.split())),
            reading[:1].isupper() and bool(_SYLLABLE.match(reading)),
            "CL:" in glosses,
            list(filter(_HAS_MEANING.search, map(meaning, glosses.split("/")))),
        )
        for traditional, simplified, reading, glosses in _ENTRY.findall(text)
    ]
    return pd.DataFrame(
        rows, columns=["word", "traditional", "pinyin", "is_name", "is_counted", "translations"]
    )


def meaning(gloss: str) -> str:
    """Return a gloss without its classifiers, its readings and its pointers to other words.

    >>> meaning("abbr. for 北京大學|北京大学[Bei3 jing1 Da4 xue2], Peking University")
    'Peking University'
    >>> meaning("old variant of 好[hao3]"), meaning("see you later")
    ('', 'see you later')
    """
    if not _MENTIONS_WORD.search(gloss):
        return gloss
    text = _TRADITIONAL_AND_READING.sub("", _NOT_MEANING.sub("", gloss))
    return " ".join(text.split()).strip(" ,;:")


@cache
def _with_tone_mark(syllable: str) -> str:
    from pypinyin.contrib.tone_convert import to_tone

    if not _SYLLABLE.fullmatch(syllable):
        return syllable
    return to_tone(syllable.lower().replace("u:", "ü").removesuffix("5"))
