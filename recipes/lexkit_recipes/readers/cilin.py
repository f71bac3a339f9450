"""Tongyici Cilin, a thesaurus whose codes spell out a path through its categories."""

import re
import unicodedata

import pandas as pd

from lexkit import InputError, Language

_CHINESE = Language.of("zh")
_CODE_LENGTHS = {1: 1, 2: 2, 3: 4, 4: 5}
_GROUP = re.compile(r"\W*([a-z]{2}\d\d[a-z])\d\d(?!\d)(.*)", re.IGNORECASE)
_SEPARATORS = re.compile(r"""[\s,;|"'=#@、]+""")


def read_cilin(text: str, name: str) -> pd.DataFrame:
    """Return word, level and label. Lines with a shorter code than `Aa01A01` only name a category.

    >>> read_cilin("A 人\\nAa01A01= 人士", "cilin")["label"].tolist()
    ['A', 'Aa', 'Aa01', 'Aa01A']
    """
    rows = set()
    for line in unicodedata.normalize("NFKC", text).splitlines():
        if group := _GROUP.match(line):
            code = group[1][:4].capitalize() + group[1][4].upper()
            words = _CHINESE.normalize_word(_SEPARATORS.sub(" ", group[2])).split()
            rows |= {(word, level, code[:size]) for word in words for level, size in _CODE_LENGTHS.items()}
    if not rows:
        raise InputError(
            f"{name} has no line like `Aa01A01= 人 士 人物`. Give --cilin the extended Cilin as a text file."
        )
    return pd.DataFrame(sorted(rows), columns=["word", "level", "label"])
