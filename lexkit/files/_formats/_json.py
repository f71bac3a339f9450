"""Tables in JSON and JSON Lines, and the records of Wiktextract."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Any, TextIO

from lexkit._errors import InputError
from lexkit.files._columns import ENTRY_COLUMNS, Row, Wanted, is_column_name
from lexkit.files._file import MAX_BYTES, File, check_rows, parse_json
from lexkit.files._formats._tables import grid_rows
from lexkit.language import Language
from lexkit.store._manifest import Json

# Most rows of a whole edition are other languages and inflected forms, which are skipped.
MAX_EXTRACT_ROWS = 100_000_000
_MAX_LINE = 20_000_000
_MAX_COLUMNS = 50
_JSON = re.compile(r"""\s*(\{\s*["'}]|\[\s*["'{\[\]])""")  # or Python's likeness of it
_JSON_LINES = re.compile(r'\s*(\{.*\}[ \t]*\n\s*\{|\[ *["\d].*\][ \t]*\n\s*\[)')
_SENSES = ("senses", "meanings", "definitions", "defs")
_WRAPPER = re.compile(
    r"(?i)entries|words?_?(list)?|vocab(ulary)?|data|dict(ionary)?|glossary|items|terms|list"
)
_ABOUT = re.compile(r"(?i)[_$@].*|meta(data)?|info|header|authors?|sources?|licen[cs]e|languages?|tags")
_FACT = re.compile(r"(?i).*version|name|title|description|lang|count|size|total|date|created|updated")

_LABEL_GROUP = re.compile(r"\(((?:[^()]|\([^()]*+\))*+)\) ?")
# Tags that tell of a word's inflection or of the extraction, and not of how a sense is used.
_NO_USAGE = re.compile(
    r"masculine|feminine|neuter|common-gender|(?:in)?animate|(?:im)?perfective|strong|weak|irregular"
    r"|morpheme|(?:no|empty)-gloss|(?:class|conjugation|declension|error|type)-.*"
)
_POINTER_TAGS = {"form-of", "alt-of"}
_LIST = re.compile(rb'[^\[{]{0,3}\[\s*\{\s*"')
_CYRILLIC = re.compile("[\u0400-\u04ff]")


def is_json(file: File, wanted: Wanted) -> bool:
    return bool(_JSON.match(file.start) or re.search(r"(?i)\.(nd)?jsonl?\b", file.name))


def is_json_lines(file: File) -> bool:
    is_one_list = re.match(r"\s*\[\s*[{\[\n]", file.start)
    named_so = re.search(r"(?i)\.(jsonl|ndjson)\b", file.name) and not is_one_list
    return bool(_JSON_LINES.match(file.start) or named_so)


def json_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Rows are numbered by their line, or else by their place in the list."""
    records: Iterator[tuple[int, Any]]
    if is_json_lines(file):
        records = _line_records(file.text(), wanted)
    else:
        value = _whole(file)
        records = enumerate(_records(value, wanted) if isinstance(value, dict | list) else [], 1)
    if (first := next(records, None)) is None:
        return
    if not isinstance(first[1], list):
        for number, record in chain([first], records):
            yield from _record_rows(number, record, wanted)
        return
    grid = (
        (number, own if isinstance(own, list) else _refuse(number, wanted))
        for number, own in chain([first], records)
    )
    is_bare = _is_pair(first[1], wanted) and not wanted.hints.columns
    header = [(0, wanted.pair)] if is_bare else []
    yield from grid_rows(chain(header, grid), wanted, split=False)


def _whole(file: File) -> Any:
    """Records take far more memory than their text, so they are counted first."""
    text = file.text().read()
    check_rows(max(text.count("},"), text.count("],")), file.path)
    return parse_json(text, file.path)


def _is_pair(cells: list[Any], wanted: Wanted) -> bool:
    """Whether a list is a word and what is said of it, and no header."""
    match cells:
        case [str(), str(text)]:
            return not wanted.is_header(cells) if " " in text else not any(map(is_column_name, cells))
        case [str(), other]:
            return isinstance(other, list) or len(wanted.required) == 1
    return False


def _refuse(number: int, wanted: Wanted) -> list[object]:
    raise InputError(f"{wanted.path}, line {number}: it is not a list in JSON, as the first is.")


def _line_records(text: TextIO, wanted: Wanted) -> Iterator[tuple[int, Any]]:
    """A line that is not JSON gives its error."""
    for number, line in enumerate(iter(partial(text.readline, _MAX_LINE), ""), 1):
        if len(line) == _MAX_LINE:
            raise InputError(
                f"{wanted.path}, line {number}: it is past the limit of {_MAX_LINE:,} characters."
            )
        try:
            if line.strip():
                yield number, parse_json(line, wanted.path)
        except InputError as error:
            yield number, error


def _record_rows(number: int, record: Any, wanted: Wanted) -> Iterator[Row]:
    """Give each of a record's senses a row of its own, if definitions are wanted."""
    if isinstance(record, InputError | list):
        yield Row(number, problem="it is not a JSON object")
        return
    waiting = [record if isinstance(record, dict) else {"word": record}]
    while waiting:
        record = waiting.pop()
        lists = {name.lower(): name for name, own in record.items() if isinstance(own, list)}
        key = next((lists[name] for name in _SENSES if name in lists), None)
        if not key or "definition" not in wanted.required:
            yield Row(number, tuple(record), list(record.values()))
            continue
        entry = {
            name: own for name, own in record.items() if name == "pos" or not isinstance(own, list | dict)
        }
        for sense in reversed(record[key] or [None]):
            waiting.append(entry | (sense if isinstance(sense, dict) else {"definition": sense}))


def _records(table: Json | list[Any], wanted: Wanted) -> Iterable[Any]:
    """An object has columns as pandas writes them, or is one record, or maps words to entries."""
    while isinstance(table, dict) and (inner := _wrapped(table, wanted)):
        table = inner
    if isinstance(table, list):
        return table
    if isinstance(names := table.get("columns"), list) and isinstance(data := table.get("data"), list):
        if _has_words(names, wanted) or not isinstance(table.get("index"), list):
            return [names, *data]
        indexed = zip(["word", *table["index"]], [names, *data], strict=False)
        return [[word, *row] if isinstance(row, list) else row for word, row in indexed]
    if len(table) > _MAX_COLUMNS or not any(map(is_column_name, table)):
        return _by_word(table, wanted)
    columns = {name: dict(enumerate(own)) if isinstance(own, list) else own for name, own in table.items()}
    first, has_words = next(iter(columns.values())), _has_words(list(table), wanted)
    regular = all(isinstance(own, dict) and own.keys() == first.keys() for own in columns.values())
    if regular and (wanted.places(list(table)) or not any(map(is_column_name, first))):
        return (
            ({} if has_words else {"word": key}) | {name: own[key] for name, own in columns.items()}
            for key in first
        )
    is_record = isinstance(table.get("word"), str) and wanted.places(list(table))
    has_senses = any(isinstance(table.get(key), list) for key in _SENSES)
    return (
        [table] if (is_record and all(map(is_column_name, table))) or has_senses else _by_word(table, wanted)
    )


def _wrapped(table: Json, wanted: Wanted) -> Json | list[Any] | None:
    """Return the table that an object holds under one key, beside what it says about that table."""
    if len(table) > _MAX_COLUMNS or "columns" in table or isinstance(table.get("word"), str):
        return None
    parts = {key: own for key, own in table.items() if own and isinstance(own, list | dict)}
    lists = [own for own in parts.values() if isinstance(own, list) and isinstance(own[0], dict)]
    if len(records := [own for own in lists if _has_words(list(own[0]), wanted)]) == 1:
        return records[0]
    keys = [key for key in parts if not _ABOUT.fullmatch(key)]
    has_facts = any(map(_FACT.fullmatch, table.keys() - parts.keys()))
    if has_facts:
        keys = [key for key in keys if _WRAPPER.fullmatch(key)] or keys
    if len(keys) != 1:
        return None
    part = parts[keys[0]]
    if _WRAPPER.fullmatch(keys[0]):
        return part
    if isinstance(part, dict):  # and not one word's entry
        fields = sum(map(is_column_name, part))
        return part if not fields or (has_facts and fields < len(part)) else None
    is_list_of_words = (len(table) == 1 or has_facts) and len(wanted.required) == 1 and not lists
    return part if is_list_of_words else None


def _has_words(names: list[Any], wanted: Wanted) -> bool:
    return replace(wanted, required=("word",), optional=()).places(names) is not None


def _by_word(table: Json, wanted: Wanted) -> Iterator[Json]:
    for word, entries in table.items():
        if word.lower() in ("_meta", "_metadata", "_comment", "$schema"):
            continue
        several = isinstance(entries, list) and entries and len(wanted.required) > 1
        for entry in entries if several else [entries]:
            fields = entry if isinstance(entry, dict) else {wanted.required[-1]: entry, "word": word}
            yield {"word": word} | fields


def is_wiktextract(file: File, wanted: Wanted) -> bool:
    """It is JSON Lines, as kaikki.org publishes it, or the same records in one list."""
    is_one_to_a_line = re.match(rb'[^{\n]{0,3}\{ *"', head := file.head.replace(b"\0", b""))
    is_list = _LIST.match(head) and b'"glosses":' in head
    # A raw extract may open with a long run of redirects, which have no language.
    has_mark = b'"lang_code":' in head or b'"hard-redirect"' in head
    return bool(is_one_to_a_line or is_list) and has_mark and not wanted.whole


def wiktextract_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    language, goes_by = wanted.language, cache(wanted.language.goes_by)
    for number, record in _wiktextract_records(file, wanted):
        if not isinstance(record, dict):
            yield from _record_rows(number, record, wanted)
        elif "redirect" in record and "word" not in record:
            yield Row(number, problem="it is a redirect")
        elif not goes_by(str(record.get("lang_code") or language.code)):
            yield Row(number, problem="its word is in another language")
        elif language.code == "hr" and _CYRILLIC.search(str(record.get("word"))):  # as Serbo-Croatian has
            yield Row(number, problem="its word is in Cyrillic, which Croatian does not use")
        elif "definition" in wanted.required and isinstance(record.get("senses"), list):
            yield from (_sense_row(number, record, sense) for sense in record["senses"] or [{}])
        else:
            fields = {key: own for key, own in record.items() if "etym" not in key}
            yield from _record_rows(number, fields, wanted)


def _wiktextract_records(file: File, wanted: Wanted) -> Iterator[tuple[int, Any]]:
    if _LIST.match(file.head.replace(b"\0", b"")):
        whole = file.text().read()
        check_rows(whole.count("},"), file.path)
        return enumerate(parse_json(whole, file.path), 1)
    # The whole extract is many gigabytes of UTF-8, of which little is kept.
    is_large = file.size() > MAX_BYTES
    text = io.TextIOWrapper(file.stream(), "utf-8", "replace") if is_large else file.text()
    return _line_records(text, wanted)


def _sense_row(number: int, record: dict[str, Any], sense: object) -> Row:
    fields = sense if isinstance(sense, dict) else {}
    # Some editions mark the whole entry as a form, and do not name its lemma.
    tags = _texts(fields, "tags") + _texts(record, "tags")
    if fields.get("form_of") or fields.get("alt_of") or not _POINTER_TAGS.isdisjoint(tags):
        return Row(number, problem="its sense only points to another word")
    glosses = sense.get("glosses", sense.get("definition")) if isinstance(sense, dict) else sense
    narrowest = glosses[-1] if glosses and isinstance(glosses, list) else glosses
    pos = None if record.get("pos") == "unknown" else record.get("pos")
    return Row(number, ENTRY_COLUMNS, (record.get("word"), narrowest, pos), usage=_usage(record, fields))


def _usage(record: dict[str, Any], sense: dict[str, Any]) -> str:
    """Return the labels as the page prints them, and then the tags that say more.

    Tags are the words of the labels, so "ethnic slur" comes again as "ethnic" and "slur".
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
    listed = values if isinstance(values, list) else [values]
    return [text for text in listed if text and isinstance(text, str)]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
