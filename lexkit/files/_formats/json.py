"""Tables in JSON and JSON Lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TextIO

from lexkit._errors import InputError
from lexkit.files._columns import Row, Wanted, is_column_name
from lexkit.files._formats.grids import grid_rows
from lexkit.files._text import read_text
from lexkit.language import Language
from lexkit.store import Json, StrPath

MAX_LINE = 20_000_000
_MAX_COLUMNS = 50

# Turns a record into flat ones, and says in words why any part of it is left out.
Flatten = Callable[[Json], Iterable[Json | str]]


def read_json(path: StrPath, language: Language) -> Any:
    """Read a JSON file, in whichever encoding its language is saved in. An empty file gives None."""
    try:
        return parse(text, path) if (text := read_text(path, language)) else None
    except ValueError as error:
        raise InputError(f"{path} is not JSON: {error}.") from None


def parse(text: str, name: object) -> Any:
    try:
        return json.loads(text.removeprefix("\ufeff"), strict=False)
    except RecursionError:
        raise InputError(f"{name} is nested deeper than the limit of about 1,000 levels.") from None


def json_lines_rows(text: TextIO, wanted: Wanted, flatten: Flatten) -> Iterator[Row]:
    def records() -> Iterator[tuple[int, Any]]:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
            if len(line) == MAX_LINE:
                raise InputError(
                    f"{wanted.path}, line {number}: it is past the limit of {MAX_LINE:,} characters."
                )
            try:
                if line.strip():
                    yield number, parse(line, f"{wanted.path}, line {number},")
            except ValueError as error:
                yield number, error

    return _rows(records(), flatten)


def json_rows(text: TextIO, wanted: Wanted, flatten: Flatten) -> Iterator[Row]:
    """Rows are numbered by their place in the list."""
    try:
        value = parse(text.read(), wanted.path)
    except ValueError as error:
        raise InputError(f"{wanted.path} is not JSON: {error}.") from None
    if isinstance(value, dict):
        try:
            return _rows(enumerate(_records(value, wanted), 1), flatten)
        except (LookupError, TypeError, ValueError):
            raise InputError(f"{wanted.path} has columns and data, but not as pandas writes them.") from None
    entries = list(enumerate(value if isinstance(value, list) else [], 1))
    if all(isinstance(entry, list) for _, entry in entries):
        return grid_rows(entries, wanted, split=False)
    return _rows(entries, flatten)


def _records(table: Json, wanted: Wanted) -> Iterable[Any]:
    """An object is a list under some key, or columns as pandas writes them, or it maps words to entries."""
    if len(table) > _MAX_COLUMNS:
        return _by_word(table, wanted)
    words = replace(wanted, required=("word",), optional=())
    lists = [
        value for value in table.values() if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    if len(wrapped := [records for records in lists if words.places(list(records[0]))]) == 1:
        return wrapped[0]
    if isinstance(table.get("columns"), list) and isinstance(data := table.get("data"), list):
        index = table["index"] if isinstance(table.get("index"), list) else range(len(data))
        table = {
            str(name): {key: row[place] for key, row in zip(index, data, strict=True)}
            for place, name in enumerate(table["columns"])
        }
    columns = [dict(enumerate(cells)) if isinstance(cells, list) else cells for cells in table.values()]
    regular = all(isinstance(cells, dict) and cells.keys() == columns[0].keys() for cells in columns)
    named = list(map(is_column_name, table))
    if regular and (wanted.places(list(table)) or (any(named) and not any(map(is_column_name, columns[0])))):
        indexed = not words.places(list(table))  # then the words are pandas' index
        return (
            ({"word": key} if indexed else {})
            | {name: own[key] for name, own in zip(table, columns, strict=True)}
            for key in columns[0]
        )
    return [table] if all(named) and wanted.places(list(table)) else _by_word(table, wanted)


def _by_word(table: Json, wanted: Wanted) -> Iterator[Json]:
    for word, entries in table.items():
        several = isinstance(entries, list) and entries and len(wanted.required) > 1
        for entry in entries if several else [entries]:
            yield {"word": word} | (
                entry if isinstance(entry, dict) else {wanted.required[-1]: entry, "word": word}
            )


def _rows(records: Iterable[tuple[int, Any]], flatten: Flatten) -> Iterator[Row]:
    for number, record in records:
        if isinstance(record, ValueError | list):
            yield Row(number, problem="it is not a JSON object")
            continue
        for flat in flatten(record if isinstance(record, dict) else {"word": record}):
            yield (
                Row(number, problem=flat)
                if isinstance(flat, str)
                else Row(number, tuple(flat), list(flat.values()))
            )
