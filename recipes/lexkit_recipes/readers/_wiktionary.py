"""English Wiktionary, as the open-dictionary project extracted it."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from lexkit import Language
from lexkit.cleaning._wiktionary import STUB, definition_in, labels_and_text

_ENGLISH = Language.of("en")
_INFLECTION = re.compile(
    r"""(?:(?:(?:first|second|third)-person|and|or|simple|past|present|tense|participle|gerund|singular|plural
        |indicative|subjunctive|comparative|superlative|degree|form)[ ,]+)+?
        (?<!^form\ )(?<!^singular\ )(?<!^degree\ )(?<!^present\ )
        of\ ([\w'-]+(?:\ [\w'-]+)*?)\ ?(?:[.,;:(]|$)""",
    re.IGNORECASE | re.VERBOSE,
)
# Such a form would hide a standard word: `seed` as the past of `see`.
_NOT_STANDARD = re.compile(r"obsolete|non-?standard|dialect|rare|humorous|childish|proscribed|slang|AAVE")
_MISTAKE = re.compile(r"mis(?:spelling|construction)|obsolete", re.IGNORECASE)
_LABEL_GROUP = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)")
_COLUMNS = ["word", "pos", "definition", "usage", "lemma", "is_variant", "examples"]


def read_wiktionary(folder: Path) -> pd.DataFrame:
    """Return word, pos, definition, usage, lemma, is_variant and examples for each sense.

    A stub has no definition. It may name the `lemma` that it is an inflection of, or be a variant, such as
    another spelling or an abbreviation.
    """
    tag = cache(_ENGLISH.tag)  # A heading such as Letter or Symbol has none.
    rows = [
        (word, tag(part["partOfSpeech"]), *read_sense(sense["sense"]), "\n".join(sense.get("examples", ())))
        for file in sorted(folder.glob("api/*/*.json"))
        for spelling, entry in json.loads(file.read_bytes()).items()
        if (word := _ENGLISH.normalize_word(spelling))
        for etymology in entry["etymologies"]
        for part in etymology["partsOfSpeech"]
        for sense in part["senses"]
    ]
    return sense_table(rows)


def sense_table(rows: Sequence[tuple[object, ...]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=_COLUMNS).astype(
        dict.fromkeys(_COLUMNS, "str") | {"is_variant": "bool"}
    )


def read_sense(sense: str, tags: Iterable[str] = ()) -> tuple[str | None, str | None, str | None, bool]:
    """Return definition, usage, lemma and is_variant. `tags` are usage labels that the text does not hold."""
    labels, text = labels_and_text(sense)
    labels += "".join(f"({tag})" for tag in tags)
    definition, usage = definition_in(text), labels and _usage(labels)
    if inflection := _INFLECTION.match(text):
        lemma = None if _NOT_STANDARD.search(usage) else _ENGLISH.normalize_word(inflection[1])
        return definition, usage or None, lemma, False
    is_variant = definition is None and bool(STUB.match(text)) and not _MISTAKE.search(labels + text)
    return definition, usage or None, None, is_variant


@cache
def _usage(labels: str) -> str:
    """
    >>> _usage("(UK, slang) (vulgar) ")
    'UK; slang; vulgar'
    """
    each = (label for group in _LABEL_GROUP.findall(labels) for label in Language.split_usage(group))
    return "; ".join(dict.fromkeys(each))
