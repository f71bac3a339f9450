"""Wiktextract's JSON Lines, as kaikki.org publishes them, or its records in one JSON list."""

import io
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from lexkit.files._columns import Row, Wanted
from lexkit.files._file import File
from lexkit.files._formats.json import line_records, parse, record_rows
from lexkit.files._limits import MAX_BYTES, check_rows
from lexkit.language import Language

_LABEL_GROUP = re.compile(r"\(((?:[^()]|\([^()]*+\))*+)\) ?")
# Tags that tell of a word's inflection or of the extraction, and not of how a sense is used.
_NO_USAGE = re.compile(
    r"masculine|feminine|neuter|common-gender|(?:in)?animate|(?:im)?perfective|strong|weak|irregular"
    r"|morpheme|(?:no|empty)-gloss|(?:class|conjugation|declension|error|type)-.*"
)
_LIST = re.compile(rb'[^\[{]{0,3}\[\s*\{\s*"')
_CYRILLIC = re.compile("[\u0400-\u04ff]")


def fits(file: File, wanted: Wanted) -> bool:
    is_one_to_a_line = re.match(rb'[^{\n]{0,3}\{ *"', head := file.head.replace(b"\0", b""))
    is_list = _LIST.match(head) and b'"glosses":' in head
    return bool(is_one_to_a_line or is_list) and b'"lang_code":' in head and not wanted.whole


def rows(file: File, wanted: Wanted) -> Iterator[Row]:
    language, goes_by = wanted.language, cache(wanted.language.goes_by)
    for number, record in _records(file, wanted):
        if not isinstance(record, dict):
            yield from record_rows(number, record, wanted)
        elif not goes_by(str(record.get("lang_code") or language.code)):
            yield Row(number, problem="its word is in another language")
        elif language.code == "hr" and _CYRILLIC.search(str(record.get("word"))):  # as Serbo-Croatian has
            yield Row(number, problem="its word is in Cyrillic, which Croatian does not use")
        elif "definition" in wanted.required and isinstance(record.get("senses"), list):
            yield from (_row(number, record, sense) for sense in record["senses"] or [{}])
        else:
            yield from record_rows(
                number, {key: own for key, own in record.items() if "etym" not in key}, wanted
            )


def _records(file: File, wanted: Wanted) -> Iterator[tuple[int, Any]]:
    if _LIST.match(file.head.replace(b"\0", b"")):
        whole = file.text().read()
        check_rows(whole.count("},"), file.path)
        return enumerate(parse(whole, file.path), 1)
    # The whole extract is many gigabytes of UTF-8, of which little is kept.
    is_large = file.size() > MAX_BYTES
    return line_records(
        io.TextIOWrapper(file.stream(), "utf-8", "replace") if is_large else file.text(), wanted
    )


def _row(number: int, record: dict[str, Any], sense: object) -> Row:
    if isinstance(sense, dict) and ("form_of" in sense or "alt_of" in sense):
        return Row(number, problem="its sense only points to another word")
    glosses = sense.get("glosses", sense.get("definition")) if isinstance(sense, dict) else sense
    narrowest = glosses[-1] if glosses and isinstance(glosses, list) else glosses
    cells = (record.get("word"), narrowest, record.get("pos"))
    usage = _usage(record, sense if isinstance(sense, dict) else {})
    return Row(number, ("word", "definition", "pos"), cells, usage=usage)


def _usage(record: dict[str, Any], sense: dict[str, Any]) -> str:
    """Return the labels as the page prints them, and then the tags that say more.

    Tags are cut from the labels, so "ethnic slur" comes again as "ethnic" and "slur".
    """
    glosses = _texts(sense, "glosses")
    labels = [label for raw in _texts(sense, "raw_glosses") for label in _opening_labels(raw, glosses)]
    said = set(_words(" ".join(labels)))
    tags = (tag for owner in (sense, record) for key in ("tags", "raw_tags") for tag in _texts(owner, key))
    labels += [tag for tag in tags if not _NO_USAGE.fullmatch(tag) and not said.issuperset(_words(tag))]
    return "; ".join(dict.fromkeys(" ".join(label.split()) for label in labels))


def _opening_labels(raw: str, glosses: list[str]) -> Iterator[str]:
    """Brackets that the gloss keeps are a part of the meaning."""
    start, kept = 0, tuple(glosses)
    while (group := _LABEL_GROUP.match(raw, start)) and not raw.startswith(kept, start):
        yield from Language.split_usage(group[1])
        start = group.end()


def _texts(owner: dict[str, Any], key: str) -> list[str]:
    values = owner.get(key)
    return [
        text for text in (values if isinstance(values, list) else [values]) if text and isinstance(text, str)
    ]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
