"""CC-CEDICT, whose lines are like `傳統 传统 [chuan2 tong3] /tradition/CL:個|个[ge4]/`."""

import gzip
import re
from functools import cache
from pathlib import Path

import pandas as pd

from lexkit import Language
from lexkit.cleaning._cedict import meaning

_CHINESE = Language.of("zh")
_FILE = "cedict_1_0_ts_utf-8_mdbg.txt.gz"
_ENTRY = re.compile(r"(?m)^(?!# )(\S+) (\S+) \[(.*?)\] /(.*)/")
_SYLLABLE = re.compile(r"[A-Za-z:]+[1-5]")
_UNKNOWN_READING = "xx5"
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


@cache
def _with_tone_mark(syllable: str) -> str:
    from pypinyin.contrib.tone_convert import to_tone

    if not _SYLLABLE.fullmatch(syllable):
        return syllable
    return to_tone(syllable.lower().replace("u:", "ü").removesuffix("5"))
