"""A user's dictionary: a table, Wiktextract's JSONL, or Chinese dictionary text."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from lexkit.files._columns import Hints, Row, Wanted
from lexkit.files._formats.chinese_entries import ENTRY, entry_rows
from lexkit.files._formats.json import Flatten
from lexkit.files._rows import rows_of, text_of, text_rows
from lexkit.files._table import Skipped, table_of
from lexkit.files._text import limited, opened
from lexkit.language import Language
from lexkit.store import Json, StrPath


def read_dictionary(
    path: StrPath, language: Language, hints: Hints | None = None
) -> tuple[pd.DataFrame, Skipped]:
    """Return line, word, definition and pos for each sense, and the skipped rows."""
    wanted = Wanted(Path(path), language, ("word", "definition"), ("pos",), hints or Hints())
    return table_of(_rows(wanted, partial(_senses, language=language)), wanted)


def read_words(path: StrPath, language: Language, hints: Hints | None = None) -> tuple[pd.DataFrame, Skipped]:
    """Return line and word, and the skipped rows. A dictionary serves as a list of its words too."""
    wanted = Wanted(Path(path), language, ("word",), (), hints or Hints())
    return table_of(_rows(wanted, lambda record: [_foreign(record, language) or record]), wanted)


def _rows(wanted: Wanted, flatten: Flatten) -> Iterator[Row]:
    if wanted.language.bracketed_entries and not wanted.numbered:
        with opened(wanted.path) as file:
            # JSON and workbooks are told by their first bytes, and tables by having no line that starts so.
            if not file.read(4).startswith((b"{", b"PK", b"PAR1", b"\xd0\xcf\x11\xe0")):
                file.seek(0)
                text = text_of(limited(file, wanted.path), wanted)
                head = text.read(1 << 16).splitlines()
                text.seek(0)
                entries = any(map(ENTRY.match, head)) and not any(
                    wanted.places(re.split("[\t,;|]", line)) for line in head[:50]
                )
                yield from entry_rows(text) if entries else text_rows(text, wanted, flatten)
                return
    yield from rows_of(wanted, flatten)


def _foreign(record: Json, language: Language) -> str | None:
    own = record.get("lang_code", language.code) in (language.code, *language.other_codes)
    return None if own else "its word is in another language"


def _senses(record: Json, language: Language) -> Iterator[Json | str]:
    """Give each of a record's `senses` a record of its own. Wiktextract's come with `glosses`."""
    if problem := _foreign(record, language):
        yield problem
        return
    lists = (key for key in ("senses", "meanings", "definitions") if isinstance(record.get(key), list))
    if not (key := next(lists, None)):
        yield record
        return
    entry = {
        name: value
        for name, value in record.items()
        if name != key and (name == "pos" or not isinstance(value, list | dict))
    }
    for sense in record[key] or [{"definition": None}]:
        if not isinstance(sense, dict):
            yield entry | {"definition": sense}
        elif "form_of" in sense or "alt_of" in sense:
            yield "its sense only points to another word"
        elif "lang_code" in record and isinstance(glosses := sense.get("glosses", []), list):
            yield entry | {"definition": glosses[-1:]}  # the others are those of the wider senses
        else:
            yield from _senses(entry | sense, language)
