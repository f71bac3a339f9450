"""Tables in xlsx workbooks and in Parquet."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexkit._errors import InputError
from lexkit.files._columns import Row, Wanted
from lexkit.files._file import File, check_rows, check_size, open_zip
from lexkit.files._formats._tables import HEADER_LINES, grid_rows, header_of

_MAX_COLUMNS = 1000
_ESCAPE = re.compile("_x(00[01][0-9A-F])_")  # how Excel writes a control character


def is_workbook(file: File, wanted: Wanted) -> bool:
    if file.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{file.path} is an old or locked Excel workbook. Save it as xlsx or CSV.")
    return file.head.startswith(b"PK\x03\x04")


def workbook_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    from openpyxl import load_workbook

    content = io.BytesIO(file.read())
    check_size(sum(member.file_size for member in open_zip(content, file.path).infolist()), file.path)
    try:
        sheets = load_workbook(content, read_only=True, data_only=True, keep_links=False).worksheets
        heads = {}
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs write wrong ones
            heads[sheet] = list(enumerate(islice(sheet.iter_rows(values_only=True), HEADER_LINES), 1))
        if wanted.hints.sheet:
            chosen = [sheet for sheet in sheets if sheet.title.lower() == wanted.hints.sheet.lower()]
        else:
            filled = [sheet for sheet in sheets if heads[sheet]]
            headed = [sheet for sheet in filled if header_of(heads[sheet], wanted) is not None]
            chosen = headed or filled or sheets[:1]
        if len(chosen) != 1:
            titles = ", ".join(repr(sheet.title) for sheet in chosen or sheets)
            raise InputError(f"{wanted.path} has the sheets {titles}. Choose one with --sheet.")
        grid = (list(map(_sheet_value, cells[:_MAX_COLUMNS])) for cells in chosen[0].iter_rows())
        yield from grid_rows(enumerate(grid, 1), wanted, split=False)
    except (LookupError, ValueError, SyntaxError, TypeError) as error:
        raise InputError(
            f"{wanted.path} is not a whole xlsx workbook ({error}). Save it as xlsx or CSV."
        ) from None


def _sheet_value(cell: Any) -> object:
    """A cell that shows an error, such as #N/A, is empty."""
    if cell.data_type == "e":
        return None
    value = cell.value
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value) if isinstance(value, str) else value


def is_parquet(file: File, wanted: Wanted) -> bool:
    return file.head.startswith(b"PAR1")


def parquet_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    content = pa.BufferReader(file.read())
    try:
        _check_limits(content, file)
        table = pq.ParquetFile(content)
        names = tuple(table.schema_arrow.names)
        cells = (
            row
            for batch in table.iter_batches(1024)
            for row in zip(*(column.to_pylist() for column in batch.columns), strict=True)
        )
        yield from (Row(number, names, row) for number, row in enumerate(cells, 1))
    except (pa.ArrowException, OSError, LookupError, ValueError, OverflowError) as error:
        raise InputError(f"{file.path} is a damaged Parquet file ({error}). Copy it again.") from None


def _check_limits(content: pa.BufferReader, file: File) -> None:
    """A text that repeats is stored once, so the size is counted before any is written out."""
    about = pq.read_metadata(content)
    check_rows(about.num_rows, file.path)
    groups = map(about.row_group, range(about.num_row_groups))
    chunks = [group.column(place) for group in groups for place in range(group.num_columns)]
    check_size(sum(max(own.total_uncompressed_size, 4 * own.num_values) for own in chunks), file.path)
    coded = {own.path_in_schema for own in chunks if own.has_dictionary_page}
    size = 0
    for batch in pq.ParquetFile(content, read_dictionary=coded).iter_batches(1024):
        size += sum(map(_size, batch.columns))
        check_size(size, file.path)


def _size(cells: pa.Array) -> int:
    if isinstance(cells, pa.DictionaryArray) and not pa.types.is_primitive(cells.type.value_type):
        return int(pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0)
    if isinstance(cells, pa.StructArray):
        return sum(map(_size, cells.flatten()))
    return _size(cells.values) if pa.types.is_nested(cells.type) else int(cells.nbytes)
