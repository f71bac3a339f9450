"""The rows of a user's table, whatever its format."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO, TextIO

import pyarrow as pa
import pyarrow.parquet as pq

from lexkit._errors import InputError
from lexkit.files._columns import Row, Wanted
from lexkit.files._formats.delimited import delimited_rows
from lexkit.files._formats.json import Flatten, json_lines_rows, json_rows
from lexkit.files._formats.sheets import sheet_rows
from lexkit.files._text import MAX_BYTES, encoding_of, limited, opened

MAX_ROWS = 10_000_000
_HEAD = 1 << 16
_JSON = re.compile(r'\ufeff?\s*(\{\s*["}]|\[\s*["{\[\]])')
_JSON_LINES = re.compile(r"\ufeff?\s*\{.*\}\s*\n\s*\{")


def rows_of(wanted: Wanted, flatten: Flatten = lambda record: [record]) -> Iterator[Row]:
    """A format is told by the file's content, since people give any ending to a file."""
    path = wanted.path
    with opened(path) as file:
        head = file.read(_HEAD)
        file.seek(0)
        # Wiktextract's files are many gigabytes of UTF-8, of which little is kept.
        if head.startswith(b"{") and b'"lang_code":' in head and ".jsonl" in path.name.lower():
            encoding = encoding_of(
                file.read(1 << 24).rpartition(b"\n")[0] or head, path, wanted.language, wanted.hints.encoding
            )
            file.seek(0)
            yield from json_lines_rows(io.TextIOWrapper(file, encoding), wanted, flatten)
        elif head.startswith(b"PK\x03\x04"):
            yield from sheet_rows(io.BytesIO(limited(file, path)), wanted)
        elif head.startswith(b"PAR1"):
            yield from _parquet_rows(io.BytesIO(limited(file, path)), wanted)
        elif head.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{path} is an old or locked Excel workbook. Save it as xlsx or CSV.")
        else:
            yield from text_rows(text_of(limited(file, path), wanted), wanted, flatten)


def text_of(content: bytes, wanted: Wanted) -> TextIO:
    check_rows(content.count(b"\n"), wanted)
    return io.TextIOWrapper(
        io.BytesIO(content), encoding_of(content, wanted.path, wanted.language, wanted.hints.encoding)
    )


def check_rows(count: int, wanted: Wanted) -> None:
    if count > MAX_ROWS:
        raise InputError(f"{wanted.path} has more than the limit of {MAX_ROWS:,} rows. Split it.")


def text_rows(text: TextIO, wanted: Wanted, flatten: Flatten) -> Iterator[Row]:
    head, endings = text.read(_HEAD), [ending.lower() for ending in wanted.path.suffixes]
    text.seek(0)
    if _JSON_LINES.match(head) or (
        {".jsonl", ".ndjson"} & set(endings) and not re.match(r"\ufeff?\s*\[", head)
    ):
        return json_lines_rows(text, wanted, flatten)
    if _JSON.match(head) or ".json" in endings:
        return json_rows(text, wanted, flatten)
    return delimited_rows(text, wanted)


def _parquet_rows(file: BinaryIO, wanted: Wanted) -> Iterator[Row]:
    try:
        table = pq.ParquetFile(file)
        check_rows(table.metadata.num_rows, wanted)
        if (
            sum(table.metadata.row_group(group).total_byte_size for group in range(table.num_row_groups))
            > MAX_BYTES
        ):
            raise InputError(f"{wanted.path} unpacks to more than the limit of {MAX_BYTES // 10**6} MB.")
        names, batches = tuple(table.schema_arrow.names), table.iter_batches(1024)
        rows = (
            cells
            for batch in batches
            for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True)
        )
        yield from (Row(number, names, cells) for number, cells in enumerate(rows, 1))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{wanted.path} is a damaged Parquet file ({error}). Copy it again.") from None
