"""HowNet, which defines each sense by a few of about 2,000 sememes, and its link to WordNet."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from lexkit_recipes.readers._wordnet import POS

_SEMEME = re.compile(r'(?<=[{"])[^{}":|]+\|[^{}":|]+')
# The Chinese names that several of OpenHowNet's sememes have, as `lights|光` and `polished|光` do. An extract
# of HowNet may show only one of them.
_SHARED_NAMES = """光 欠 利 功 体 过 维 充实 健壮 量度 清浑 样式 道德 功过 关系 美丑 常态 弯度 辉煌
    匀称性 天主教 有形性 诱人性 物理状态""".split()  # noqa: SIM905


def sememes_of(definition: str) -> list[str]:
    """Return the sememes in a HowNet definition, without those that its remark mentions.

    >>> sememes_of('{money|货币:belong="New Zealand|新西兰"}RMK={bird|禽}')
    ['New_Zealand|新西兰', 'money|货币']
    """
    return sorted({name.replace(" ", "_") for name in _SEMEME.findall(definition.partition("RMK=")[0])})


def sememes_by_name(labels: Iterable[str]) -> dict[str, str]:
    """Return the sememe that each Chinese name stands for. Where it may be several, the English half is `?`.

    >>> sememes_by_name(["route|道路", "fan|扇", "flap|扇"])
    {'扇': '?|扇', '道路': 'route|道路'}
    """
    found: dict[str, str] = {}
    for label in sorted(set(labels)):
        name = label.rpartition("|")[2]
        found[name] = f"?|{name}" if name in found or name in _SHARED_NAMES else label
    return found


def read_synset_sememes(folder: Path) -> pd.DataFrame:
    """Return pos, offset (in Princeton's WordNet 3.0) and label."""
    lines = (folder / "synsetStructed.txt").read_text(encoding="utf-8").splitlines()
    rows = [
        (POS[synset[-1]], int(synset.removeprefix("wn:")[:-1]), label)
        for synset, _, definition in (line.split("\t", 2) for line in lines)
        for label in sememes_of(definition)
    ]
    return pd.DataFrame(rows, columns=["pos", "offset", "label"])
