"""HowNet, which defines each sense by a few of about 2,000 sememes, and its link to WordNet."""

import re
from pathlib import Path

import pandas as pd

from lexkit_recipes.readers.wordnet import POS

_SEMEME = re.compile(r'(?<=[{"])[^{}":|]+\|[^{}":|]+')


def sememes_of(definition: str) -> list[str]:
    """Return the sememes in a HowNet definition, without those that its remark mentions.

    >>> sememes_of('{money|货币:belong="New Zealand|新西兰"}RMK={bird|禽}')
    ['New_Zealand|新西兰', 'money|货币']
    """
    return sorted({name.replace(" ", "_") for name in _SEMEME.findall(definition.partition("RMK=")[0])})


def read_synset_sememes(folder: Path) -> pd.DataFrame:
    """Return pos, offset (in Princeton's WordNet 3.0) and label."""
    lines = (folder / "synsetStructed.txt").read_text(encoding="utf-8").splitlines()
    rows = [
        (POS[synset[-1]], int(synset.removeprefix("wn:")[:-1]), label)
        for synset, _, definition in (line.split("\t", 2) for line in lines)
        for label in sememes_of(definition)
    ]
    return pd.DataFrame(rows, columns=["pos", "offset", "label"])
