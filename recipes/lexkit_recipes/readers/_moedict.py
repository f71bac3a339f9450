"""The two Taiwanese dictionaries that Moedict publishes, in Simplified script."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

from lexkit import Language
from lexkit.store import Json
from lexkit_recipes._background import in_background
from lexkit_recipes.readers._moedict_text import Sense, clean, usage_of

_CHINESE = Language.of("zh")
_simplify = replace(_CHINESE, conversion="tw2s").normalize_text
_PLACEHOLDER = re.compile(r"[\ue000-\uf8ff\U000f0000-\U0010ffff□{⿰-⿻]")
_READING = re.compile(r"[(（].*?[)）]")
_tag = cache(_CHINESE.tag)
_HEADING_LENGTH = 8
_COLUMNS = ["headword", "word", "definition", "pos", "see", "usage"]


def read_moedict(folder: Path) -> pd.DataFrame:
    """Return headword (as printed), word, definition, pos, see (a headword) and usage for each sense."""
    files = sorted(folder.glob("*.txt"))
    half = len(files) // 2
    with in_background(_read_files, files[half:]) as rest:
        rows = _read_files(files[:half]) + rest()
    return pd.DataFrame(rows, columns=_COLUMNS, dtype="str")


def resolve(senses: pd.DataFrame) -> pd.DataFrame:
    """Return the definitions. A word that has only cross-references gets those of the words it `copies`."""
    own = senses.dropna(subset="definition").drop(columns="see")
    # Beside a word's own senses, a reference mostly points to a compound that merely holds the word.
    pointers = senses.loc[~senses["word"].astype(object).isin(own["word"]), ["word", "see"]].dropna()
    copies = pointers.merge(own.rename(columns={"word": "copies"}), left_on="see", right_on="headword")
    return pd.concat([own, copies], ignore_index=True)[
        ["word", "definition", "pos", "usage", "source", "copies"]
    ]


def _read_files(files: Sequence[Path]) -> list[tuple[str | None, ...]]:
    rows: list[tuple[str | None, ...]] = []
    for file in files:
        # A backtick and a tilde wrap each word that the website links.
        entries = json.loads(file.read_bytes().replace(b"`", b"").replace(b"~", b""))
        for entry in entries.values():
            headword = _READING.sub("", entry["t"]).strip()
            if not headword or _PLACEHOLDER.search(headword):
                continue
            for reading in entry.get("h", ()):
                word = _spell(headword, reading.get("p", ""))
                rows += [
                    (headword, word, _simplify(text) or None, _tag(pos) if pos else None, see, usage)
                    for (text, pos, see), usage in dict.fromkeys(_senses(reading, headword))
                ]
    return rows


def _senses(reading: Json, headword: str) -> Iterator[tuple[Sense, str | None]]:
    heading, before = None, ""
    for raw in reading.get("d", ()):
        text = raw.get("f", "").strip()
        sense = clean(text, headword)
        is_example, before = before.endswith("例如："), text  # "For example:" ended the last sense.
        # A heading such as 介詞： stands for the numbered senses that follow it.
        if text.endswith("：") and len(sense.text) <= _HEADING_LENGTH:
            heading = sense.pos
            continue
        if is_example:
            continue
        if not text.startswith("("):
            heading = None
        yield Sense(sense.text, sense.pos or heading or raw.get("type"), sense.see), usage_of(text)


def _spell(headword: str, pinyin: str) -> str:
    """Return the spelling that a look-up will not change again: one pass may leave a convertible phrase."""
    word = "著".join(map(_simplify, headword.split("著"))) if "zhù" in pinyin else _simplify(headword)
    while (again := _CHINESE.normalize_word(word)) != word:
        word = again
    return word
