"""Tables in xlsx workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

from lexkit._errors import InputError
from lexkit.files._columns import Row, Wanted
from lexkit.files._formats.grids import HEADER_LINES, grid_rows, header_of
from lexkit.files._text import MAX_BYTES

_MAX_COLUMNS = 1000
_ESCAPE = re.compile("_x(00[01][0-9A-F])_")  # how Excel writes a control character


def sheet_rows(file: BinaryIO, wanted: Wanted) -> Iterator[Row]:
    from openpyxl import load_workbook

    try:
        if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_BYTES:
            raise InputError(f"{wanted.path} unpacks to more than the limit of {MAX_BYTES // 10**6} MB.")
        sheets = load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets
        heads = {}
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs write wrong ones
            heads[sheet] = list(enumerate(islice(sheet.iter_rows(values_only=True), HEADER_LINES), 1))
        if wanted.hints.sheet:
            chosen = [sheet for sheet in sheets if sheet.title.lower() == wanted.hints.sheet.lower()]
        else:
            filled = [sheet for sheet in sheets if heads[sheet]]
            chosen = (
                [sheet for sheet in filled if header_of(heads[sheet], wanted) is not None]
                or filled
                or sheets[:1]
            )
        if len(chosen) != 1:
            titles = ", ".join(repr(sheet.title) for sheet in chosen or sheets)
            raise InputError(f"{wanted.path} has the sheets {titles}. Choose one with --sheet.")
        rows = (list(map(_value, cells[:_MAX_COLUMNS])) for cells in chosen[0].iter_rows())
        yield from grid_rows(enumerate(rows, 1), wanted, split=False)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError, TypeError) as error:
        raise InputError(
            f"{wanted.path} is not a whole xlsx workbook ({error}). Save it as xlsx or CSV."
        ) from None


def _value(cell: Any) -> object:
    """A cell that shows an error, such as #N/A, is empty."""
    if cell.data_type == "e":
        return None
    return (
        _ESCAPE.sub(lambda code: chr(int(code[1], 16)), cell.value)
        if isinstance(cell.value, str)
        else cell.value
    )
