"""Two extracts of HowNet's Chinese side: a list of words with their sememes, and an older glossary."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from lexkit import Language
from lexkit_recipes.readers._hownet import read_synset_sememes, sememes_by_name

_CHINESE = Language.of("zh")
_GLOSSARY_SEMEME = re.compile(r"[A-Za-z]+\|\w+")


def read_sememes(folder: Path, synsets: Path | None, glossary: pd.DataFrame | None) -> pd.DataFrame:
    """Return word, record and label, with English halves from hownet-synsets, or else the glossary."""
    of_synsets = read_synset_sememes(synsets)["label"].tolist() if synsets else []
    of_glossary = [] if glossary is None else _glossary_sememes(glossary)
    return read_word_sememes(folder, of_synsets, of_glossary)


def read_word_sememes(folder: Path, *inventories: Iterable[str]) -> pd.DataFrame:
    """Return word, record and label. The list has only Chinese names, so `inventories` supply the rest.

    The first inventory that knows a name gives its label. The half is `?` if none does, or if several
    sememes have the name.
    """
    labels: dict[str, str] = {}
    for inventory in inventories:
        labels = sememes_by_name(inventory) | labels
    # The first word is blank, so the lines are paired before any is dropped.
    lines = (folder / "hownet.txt").read_text(encoding="utf-8").splitlines()
    words = [_CHINESE.normalize_word(word) for word in lines[::2]]
    rows = [
        (word, record, labels.get(name, f"?|{name}"))
        for record, (word, names) in enumerate(zip(words, lines[1::2], strict=False))
        for name in names.split()
    ]
    return pd.DataFrame(rows, columns=["word", "record", "label"])


def read_glossary(folder: Path) -> pd.DataFrame:
    """Return word, tag and definition, one row for each sense."""
    lines = (folder / "glossary.txt").read_text(encoding="utf-8-sig").splitlines()
    rows = [
        (_CHINESE.normalize_word(word), tag.strip(), definition)
        for word, tag, definition in (line.rsplit("/", 2) for line in lines if line.count("/") >= 2)
    ]
    return pd.DataFrame(rows, columns=["word", "tag", "definition"], dtype="str")


def _glossary_sememes(glossary: pd.DataFrame) -> list[str]:
    return _GLOSSARY_SEMEME.findall(" ".join(glossary["definition"].tolist()))
