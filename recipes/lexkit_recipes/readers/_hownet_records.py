"""HowNet's own text: records of lines such as `NO.=000001`, `W_C=道路`, `W_E=road` and `DEF={route|道路}`."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from lexkit import InputError, Language
from lexkit.files import Skipped
from lexkit_recipes.readers._hownet import sememes_of

_WORD_FIELDS = {"en": "W_E", "zh": "W_C"}
_FIELD = re.compile(r"\s*(NO|W_C|W_E|DEF)\.?\s*=(.*)", re.IGNORECASE)
_SEMEME_OF_2000 = re.compile(r"[A-Za-z][A-Za-z_ ]{0,50}\|\w+")  # that edition has no braces around them


def read_records(text: str, path: Path, language: Language) -> pd.DataFrame:
    """Return word, sense_id and label for the English or Chinese word of each record."""
    field, skipped, rows = _WORD_FIELDS[language.code], Skipped(path), []
    for line, record in _records(text):
        word, definition = language.normalize_word(record.get(field, "")), record.get("DEF", "")
        older = [] if definition.startswith("{") else _SEMEME_OF_2000.findall(definition)
        labels = sorted({*sememes_of(definition), *(name.replace(" ", "_") for name in older)})
        if word and labels:
            rows += [(word, record.get("NO"), label) for label in labels]
        else:
            skipped.add(f"its record has no {'sememe in DEF' if word else field}", [line])
    if not rows:
        raise InputError(
            f"{path} has no record with {field}= and DEF=. Give --hownet HowNet's record text, "
            "or OpenHowNet's resources as a folder or a zip."
        )
    skipped.warn()
    return pd.DataFrame(rows, columns=["word", "sense_id", "label"], dtype="str")


def _records(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """A record ends at the next number, or where one of its fields comes again."""
    start, record = 0, dict[str, str]()
    for number, line in enumerate(text.splitlines(), 1):
        if field := _FIELD.match(line):
            if record and (field[1].upper() in record or field[1].upper() == "NO"):
                yield start, record
                record = {}
            start = start if record else number
            record[field[1].upper()] = field[2].strip()
    if record:
        yield start, record
