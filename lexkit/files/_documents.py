"""A user's table whose rows are documents, or the tokens that `annotate` wrote, in Arrow's types."""

import csv
import json
import os
import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import dropwhile, islice
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexkit._errors import InputError
from lexkit.files._columns import Hints, Row, Wanted
from lexkit.files._file import MAX_BYTES, File, opened, parse_json
from lexkit.files._formats._binary_tables import is_parquet, is_workbook, parquet_rows, workbook_rows
from lexkit.files._formats._json import is_json, is_json_lines, json_rows
from lexkit.files._formats._tables import HEADER_LINES, delimited_rows, dialect, grid, is_delimited, lines
from lexkit.files._table import Skipped, distinct_names
from lexkit.files._writers import unguarded
from lexkit.language import Language

TOKEN_TYPES = {
    **dict.fromkeys(["document", "sentence", "start", "end"], pa.int64()),
    **dict.fromkeys(["text", "lemma", "tag", "sense_id"], pa.string()),
    **dict.fromkeys(["sense_confidence", "zipf"], pa.float64()),
}
_TOKEN_COLUMNS = {"start", "end", "text", "lemma", "tag", "zipf"}  # which every release has written
_CHUNK_ROWS, _CHUNK_CHARACTERS = 50_000, 4_000_000
_PARQUET_DOCUMENTS = 256  # are read at a time
_NO_DELIMITER = "\x1f"


class DocumentTable:
    """`types` has every column, and `text` names the one with the texts. `skipped` has the unusable rows.

    A column's type is known only after its last cell. So a table in any format but Parquet is read at once,
    and waits in `spool`, a temporary file that many tables may share.
    """

    def __init__(self, path: Path, language: Language, hints: Hints, spool: IO[bytes]) -> None:
        self.path, self.skipped, self._spool = path, Skipped(path), spool
        self._wanted = Wanted(path, language, ("text",), (), hints, whole=True)
        self._offsets = list[int]()
        self.types: dict[str, pa.DataType] = {}
        self._nested = set[str]()  # the columns whose lists or records have become text
        with opened(path, language, hints.encoding) as file, _long_cells():
            with path.open("rb") as raw:
                self._is_streamed = raw.read(4) == b"PAR1"
            chunks = [_plain(self._parquet_schema().empty_table())] if self._is_streamed else self._read(file)
            for chunk in chunks:
                add_types(self.types, dict(zip(chunk.column_names, chunk.schema.types, strict=True)))
        if not self.types:
            raise InputError("\n".join([f"{path} has no rows that can be used.", *self.skipped.messages()]))
        self.is_tokens = self.types.keys() >= _TOKEN_COLUMNS
        self.text = "text" if self.is_tokens else self._text_column(list(self.types))

    def chunks(self) -> Iterator[pa.Table]:
        """Yield the rows in parts. A part may lack a column, or have it in a narrower type."""
        for chunk in self._parquet_chunks() if self._is_streamed else self._spooled_chunks():
            yield self._as_written(chunk) if self.is_tokens else chunk

    def _text_column(self, names: list[str]) -> str:
        self._wanted.warn_of_absent_hints(names)
        if (places := self._wanted.places(names)) is None:
            raise self._wanted.absent(names)
        if (name := names[places["text"]]) in self._nested:
            raise InputError(
                f"{self.path}: the column {name!r} holds lists or records. Join each into a text."
            )
        return name

    def _parquet_schema(self) -> pa.Schema:
        with self._parquet() as file:
            self._nested = {own.name for own in file.schema_arrow if pa.types.is_nested(own.type)}
            return file.schema_arrow

    def _parquet_chunks(self) -> Iterator[pa.Table]:
        with self._parquet() as file:
            for batch in file.iter_batches(_CHUNK_ROWS if self.is_tokens else _PARQUET_DOCUMENTS):
                yield _plain(pa.Table.from_batches([batch]))

    @contextmanager
    def _parquet(self) -> Iterator[pq.ParquetFile]:
        try:
            with pq.ParquetFile(self.path, buffer_size=1 << 20, pre_buffer=False) as file:
                yield file
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{self.path} is a damaged Parquet file ({error}). Copy it again.") from None

    def _spooled_chunks(self) -> Iterator[pa.Table]:
        for offset in self._offsets:
            self._spool.seek(offset)
            yield pickle.load(self._spool)

    def _read(self, file: File) -> Iterator[pa.Table]:
        for records in self._records(_rows(file, self._wanted)):
            names = dict.fromkeys(name for record in records for name in record)
            chunk = pa.table({name: _array([record.get(name) for record in records]) for name in names})
            self._offsets.append(self._spool.seek(0, os.SEEK_END))
            pickle.dump(chunk, self._spool)
            yield chunk

    def _records(self, rows: Iterable[Row]) -> Iterator[list[dict[str, object]]]:
        records, size, distinct = list[dict[str, object]](), 0, cache(_column_names)
        for line, names, cells, problem, *_ in rows:
            if problem:
                self.skipped.add(problem, [line])
                continue
            records.append(dict(zip(distinct(names), cells, strict=True)))
            self._nested.update(name for name, cell in records[-1].items() if isinstance(cell, list | dict))
            size += sum(len(cell) for cell in cells if isinstance(cell, str))
            if len(records) == _CHUNK_ROWS or size > _CHUNK_CHARACTERS:
                yield records
                records, size = [], 0
        if records:
            yield records

    def _as_written(self, chunk: pa.Table) -> pa.Table:
        """Undo what CSV and sheets do to a token table."""
        columns = {name: chunk[name] for name in chunk.column_names}
        for name, cells in columns.items():
            if not self._is_streamed and (cells.type == pa.string() or cells.null_count == len(cells)):
                cells = pa.array([unguarded(cell or "") for cell in cells.to_pylist()], pa.string())
                if name == "sense_id" or TOKEN_TYPES.get(name, pa.string()) != pa.string():
                    cells = pc.if_else(pc.equal(cells, ""), None, cells)
            try:
                columns[name] = cells.cast(TOKEN_TYPES.get(name, cells.type))
            except pa.ArrowException as error:
                raise InputError(f"{self.path}: the column {name} is damaged ({error}).") from None
        zeros = pa.repeat(0, len(chunk))  # The first release wrote one document, and no sentences.
        return pa.table({"document": zeros, "sentence": zeros} | columns)


def add_types(types: dict[str, pa.DataType], more: dict[str, pa.DataType]) -> None:
    """Widen `types` so that they hold the cells of `more` too. Text holds anything."""
    for name, new in more.items():
        both = {new, types.get(name, new)} - {pa.null()} or {new}
        if len(both) == 1:
            types[name] = both.pop()
        elif all(map(pa.types.is_integer, both)):
            types[name] = pa.int64()
        else:
            are_numbers = all(pa.types.is_integer(own) or pa.types.is_floating(own) for own in both)
            types[name] = pa.float64() if are_numbers else pa.string()


@contextmanager
def _long_cells() -> Iterator[None]:
    """A cell may hold a whole book."""
    limit = csv.field_size_limit(MAX_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(limit)


def _rows(file: File, wanted: Wanted) -> Iterator[Row]:
    if not file.head:
        raise InputError(f"{file.path} is empty.")
    if is_workbook(file, wanted):
        return workbook_rows(file, wanted)
    if is_parquet(file, wanted):
        return parquet_rows(file, wanted)
    if is_json(file, wanted):
        return json_rows(file, wanted) if is_json_lines(file) else _json_rows(file, wanted)
    is_delimited(file, wanted)
    is_headed = any(wanted.is_header([line]) for line in islice(lines(file), HEADER_LINES))
    if is_headed and dialect(file, wanted)[2] == 1 and not wanted.numbered:
        return _one_column(file, wanted)
    return delimited_rows(file, wanted)


def _one_column(file: File, wanted: Wanted) -> Iterator[Row]:
    """Here a comma belongs to its text, and "" is an empty document."""
    rows = grid(lines(file), _NO_DELIMITER, False, wanted)
    rows = dropwhile(lambda row: not wanted.is_header(row[1]), rows)
    for _, header in islice(rows, 1):
        names = (str(header[0]).strip(),)
        yield from (Row(line, names, [" ".join(map(str, cells))]) for line, cells in rows if cells)


def _json_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Read a list of records or of texts, one record, or a table as pandas writes it."""
    value: Any = parse_json(file.text().read(), file.path)
    if isinstance(value, dict) and {"columns", "data"} <= value.keys():
        value = [dict(zip(value["columns"], cells, strict=False)) for cells in value["data"]]
    elif isinstance(value, dict) and (places := wanted.places(list(value))):
        if isinstance(list(value.values())[places["text"]], list | dict):
            columns = {name: pd.Series(cells, dtype=object) for name, cells in value.items()}
            table = pd.concat(columns, axis=1)
            value = table.where(table.notna(), None).to_dict("records")
    elif isinstance(value, dict):
        lists = [own for own in value.values() if isinstance(own, list)]
        value = lists[0] if len(lists) == 1 else value
    for number, own in enumerate(value if isinstance(value, list) else [value], 1):
        record = own if isinstance(own, dict) else {"text": own}
        yield Row(number, tuple(record), list(record.values()))


def _column_names(names: Sequence[str]) -> list[str]:
    return distinct_names(tuple(name or f"column {place + 1}" for place, name in enumerate(names)))


def _plain(table: pa.Table) -> pa.Table:
    named = zip(_column_names(table.column_names), table.columns, strict=True)
    kept = {name: cells for name, cells in named if not name.startswith("__index_level_")}
    return pa.table({name: _plain_column(cells) for name, cells in kept.items()})


def _plain_column(cells: pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Numbers, dates and text keep their types, and all else becomes text."""
    kind = cells.type.value_type if pa.types.is_dictionary(cells.type) else cells.type
    if kind in (pa.string(), pa.large_string(), pa.string_view()):
        return cells.cast(pa.string())
    return cells.cast(kind) if pa.types.is_primitive(kind) else _texts(cells.to_pylist())


def _array(cells: list[object]) -> pa.Array:
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {int, float} or (len(kinds) == 1 and kinds.isdisjoint([list, dict])):
        try:
            return pa.array(cells, from_pandas=True)
        except (pa.ArrowException, OverflowError, UnicodeError):
            pass  # such as an integer of 30 digits, or half an emoji
    return _texts(cells)


def _texts(cells: Iterable[object]) -> pa.Array:
    return pa.array([None if cell is None else _text(cell) for cell in cells], pa.string())


def _text(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    text = json.dumps(cell, ensure_ascii=False, default=str) if isinstance(cell, list | dict) else str(cell)
    return text.encode(errors="replace").decode()
