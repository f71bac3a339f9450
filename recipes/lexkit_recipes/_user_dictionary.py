"""A user's dictionary: a table, Wiktextract's JSONL, or Chinese dictionary text."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from lexkit._folders import Json
from lexkit._user_columns import Row, Wanted
from lexkit._user_json import Flatten
from lexkit._user_rows import rows_of, text_of, text_rows
from lexkit._user_text import limited, opened
from lexkit_recipes._chinese_entries import ENTRY, entry_rows

_TAGS = {  # the English tag, the Chinese tag, and other names for them
    ("noun", "名"): "n nn name propn propernoun",
    ("verb", "动"): "v vb vt vi 動",
    ("adj", "形"): "a jj adjective 形容",
    ("adv", "副"): "r rb ad adverb",
    ("num", "数"): "numeral number 數",
    ("classifier", "量"): "",
    ("pron", "代"): "pronoun",
    ("prep", "介"): "preposition",
    ("conj", "连"): "conjunction 連",
    ("particle", "助"): "",
    ("interj", "叹"): "int intj interjection exclamation 嘆 歎 感叹",
    ("onomatopoeia", "拟声"): "擬聲 象声",
    ("det", "det"): "determiner article",
}
_NAMES = {name: tags for tags, others in _TAGS.items() for name in (*tags, *others.split())}


def tags_of(cell: str, language: str) -> list[str]:
    """Return the tables' names for the parts of speech in a cell. An unknown one stays as it is.

    >>> tags_of("N./vt.", "en"), tags_of("形容词, idiom", "zh")
    (['noun', 'verb'], ['形', 'idiom'])
    """
    names = filter(None, map(str.strip, re.split(r"[/,;|&、，；]", cell.lower())))
    return list(
        dict.fromkeys(_NAMES.get(re.sub(r"[\W词詞]", "", it), (it, it))[language == "zh"] for it in names)
    )


def unusual_tags(cells: Iterable[str], language: str) -> list[str]:
    return sorted({tag for cell in cells for tag in tags_of(cell, language)} - _NAMES.keys())


def word_rows(wanted: Wanted) -> Iterator[Row]:
    """A dictionary serves as a list of its words too."""
    return _rows(wanted, lambda record: [_foreign(record, wanted.language) or record])


def dictionary_rows(wanted: Wanted) -> Iterator[Row]:
    return _rows(wanted, partial(_senses, language=wanted.language))


def _rows(wanted: Wanted, flatten: Flatten) -> Iterator[Row]:
    if wanted.language == "zh" and not wanted.numbered:
        with opened(wanted.path) as file:
            # JSON and workbooks are told by their first bytes, and tables by having no line that starts so.
            if not file.read(4).startswith((b"{", b"PK", b"PAR1", b"\xd0\xcf\x11\xe0")):
                file.seek(0)
                text = text_of(limited(file, wanted.path), wanted)
                head = text.read(1 << 16).splitlines()
                text.seek(0)
                entries = any(map(ENTRY.match, head)) and not any(
                    wanted.places(re.split("[\t,;|]", it)) for it in head[:50]
                )
                yield from entry_rows(text) if entries else text_rows(text, wanted, flatten)
                return
    yield from rows_of(wanted, flatten)


def _foreign(record: Json, language: str) -> str | None:
    own = record.get("lang_code", language) in (language, {"zh": "cmn"}.get(language))
    return None if own else "its word is in another language"


def _senses(record: Json, language: str) -> Iterator[Json | str]:
    """Give each of a record's `senses` a record of its own. Wiktextract's come with `glosses`."""
    if problem := _foreign(record, language):
        yield problem
        return
    if not (
        key := next(
            (it for it in ("senses", "meanings", "definitions") if isinstance(record.get(it), list)), None
        )
    ):
        yield record
        return
    entry = {
        name: it
        for name, it in record.items()
        if name != key and (name == "pos" or not isinstance(it, list | dict))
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
