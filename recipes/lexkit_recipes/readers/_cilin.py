"""Tongyici Cilin, a thesaurus whose codes spell out a path through its categories."""

import re
import unicodedata

import pandas as pd

from lexkit import InputError, Language

_CHINESE = Language.of("zh")
_CODE_LENGTHS = {1: 1, 2: 2, 3: 4, 4: 5}
_GROUP = re.compile(r"\W*([a-z]{2}\d\d[a-z]\d\d)(?!\d)(.*)", re.IGNORECASE)
_HEADING = re.compile(r"""(?im)^[ \t"']*([a-z](?:[a-z](?:\d\d[a-z]?)?)?)(?![a-z\d])(.*[\u3400-\u9fff].*)""")
_MARK = re.compile(r"""[\s,;|"']*([=#@])""")
_SEPARATORS = re.compile(r"""[\s,;|"'=#@、]+""")
_NAMING_WORDS = 3


def read_cilin(text: str, name: str) -> pd.DataFrame:
    """Return word, group and mark. Lines with a shorter code than `Aa01A01` only name a category.

    >>> read_cilin("A 人\\nAa01A01= 人士", "cilin").to_numpy().tolist()
    [['人士', 'Aa01A01', '=']]
    """
    rows = []
    for line in unicodedata.normalize("NFKC", text).splitlines():
        if group := _GROUP.match(line):
            words, marked = _words(group[2]), _MARK.match(group[2])
            mark = marked[1] if marked else "=" if len(words) > 1 else "@"
            rows += [(word, _code(group[1]), mark) for word in words]
    if not rows:
        raise InputError(
            f"{name} has no line like `Aa01A01= 人 士 人物`. Give --cilin the extended Cilin as a text file."
        )
    return pd.DataFrame(rows, columns=["word", "group", "mark"])


def categories_of(groups: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of `read_cilin` at each of the four levels above them, with level and label."""
    levels = [
        groups.assign(level=level, label=groups["group"].str[:size]) for level, size in _CODE_LENGTHS.items()
    ]
    return pd.concat(levels, ignore_index=True)


def read_category_names(text: str) -> pd.DataFrame:
    """Return label and name. A heading of level 4 lists a word for each line under it, and is cut short.

    >>> read_category_names("Ab  男女 老少\\nAb01A 男人 男子 汉子 先生\\nAb01A01= 男人")["name"].tolist()
    ['男女 老少', '男人 男子 汉子']
    """
    names: dict[str, str] = {}
    for code, heading in _HEADING.findall("\n".join(text.splitlines())):
        words = _words(heading)[: _NAMING_WORDS if len(code) == _CODE_LENGTHS[4] else None]
        names.setdefault(_code(code), " ".join(words))
    return pd.DataFrame(list(names.items()), columns=["label", "name"], dtype="str")


def parent_code(code: str) -> str:
    """Return the code of the category above, which at level 1 is empty."""
    return code[: max((size for size in _CODE_LENGTHS.values() if size < len(code)), default=0)]


def _code(typed: str) -> str:
    return typed[:4].capitalize() + typed[4:].upper()


def _words(text: str) -> list[str]:
    return _CHINESE.normalize_word(_SEPARATORS.sub(" ", text)).split()
