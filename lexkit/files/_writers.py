"""Writing a table for other tools. In what a spreadsheet opens, no cell runs as a formula."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from io import BytesIO
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TextIO, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lexkit._errors import InputError
from lexkit.store._places import StrPath, check_writable
from lexkit.store._replacing import replacing_file

# A signed number is no formula, however it is written: -1e-5, -.5, -3%, -1,234.50, -1 234,50 € or -$5.
_NUMBER = r"[+-][$€£¥]?[.,]?\d(?:[.,'’ \xa0\u202f]?\d)*\.?(?:[eE][+-]?\d+)?(?:[ \xa0\u202f]?[%‰$€£¥])?"
_FORMULA = re.compile(rf"(?! *(?:{_NUMBER}|-+) *\Z)(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_SHEET_ROWS = 1_048_575
_SHEET_CHARACTERS = 32_767  # in a cell
_SHEET_INTEGERS = 10**15  # a spreadsheet keeps 15 digits
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Rows: TypeAlias = pd.DataFrame | Iterable[pd.DataFrame]


def write_table(rows: Rows, out: StrPath | TextIO) -> None:
    """Write a table, whole or not at all, in the format of the file's ending. A stream gets CSV.

    A long table may come in parts with the same columns, of which only one is held at a time.
    """
    if not isinstance(out, str | PathLike):
        return write_delimited(rows, out)
    check_table_ending(out := Path(out))
    with replacing_file(out) as draft:
        try:
            WRITERS[out.suffix.lower()[1:]](rows, draft)
        except (TypeError, ValueError, OverflowError) as error:
            cause = error.args[-1]  # Arrow adds the name of the column to its own detail.
            raise InputError(f"{out} cannot hold one of your cells ({cause}). Write CSV.") from None
    return None


def check_table_ending(out: StrPath) -> None:
    """Refuse a file whose ending names no format, or that cannot be written. Call it before slow work."""
    if Path(out).suffix.lower()[1:] not in WRITERS:
        raise InputError(f"{out} must end in one of {', '.join(f'.{ending}' for ending in WRITERS)}.")
    check_writable(out)


def write_delimited(rows: Rows, file: Path | TextIO, delimiter: str = ",") -> None:
    """A file starts with a byte order mark, without which Excel garbles Chinese."""
    if isinstance(file, Path):
        with file.open("w", encoding="utf-8-sig", errors="replace", newline="") as text:
            return write_delimited(rows, text, delimiter)
    for number, part in enumerate(_parts(rows)):
        guarded = part.apply(_inert_column).rename(columns=_inert)
        guarded.to_csv(file, sep=delimiter, header=not number, index=False, lineterminator="\r\n")
    return None


def _parts(rows: Rows) -> Iterable[pd.DataFrame]:
    return [rows] if isinstance(rows, pd.DataFrame) else rows


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """Take away the mark that keeps a spreadsheet from running a cell."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def _inert_column(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "biuf":
        return column
    if column.dtype != "str":
        return pd.Series(map(_inert, column.tolist()), column.index, object)
    places, texts = pd.factorize(column, use_na_sentinel=False)
    return pd.Series(pd.array(list(map(_inert, texts.tolist())), object).take(places), column.index, object)


def _records(rows: Rows) -> Iterator[str]:
    """pandas' own JSON would round numbers."""
    for whole in _parts(rows):
        for start in range(0, len(whole), 100_000):
            part = whole[start : start + 100_000].astype(object)
            names = part.columns.tolist()
            for cells in part.where(part.notna(), None).to_numpy().tolist():
                record = dict(zip(names, map(_for_json, cells), strict=True))
                yield json.dumps(record, ensure_ascii=False, default=str)


def _for_json(cell: object) -> object:
    """JSON has no number for infinity, so it gets the string that `float` and JavaScript's `Number` read."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, np.ndarray | np.number | np.bool):
        return _for_json(cell.tolist())
    if isinstance(cell, float) and not math.isfinite(cell):
        return None if math.isnan(cell) else json.dumps(cell)
    if isinstance(cell, dict):
        return {key: _for_json(member) for key, member in cell.items()}
    return list(map(_for_json, cell)) if isinstance(cell, list | tuple) else cell


def _write_json_lines(rows: Rows, file: Path) -> None:
    with file.open("w", encoding="utf-8", newline="\n") as text:
        text.writelines(f"{record}\n" for record in _records(rows))


def _write_json(rows: Rows, file: Path) -> None:
    with file.open("w", encoding="utf-8") as text:
        text.write("[")
        text.writelines(f", {record}" if number else record for number, record in enumerate(_records(rows)))
        text.write("]")


def _write_parquet(rows: Rows, file: Path) -> None:
    with ExitStack() as stack:
        writer = None
        for part in _parts(rows):
            table = pa.Table.from_pandas(part, preserve_index=False)
            writer = writer or stack.enter_context(
                pq.ParquetWriter(file, table.schema, write_page_checksum=True)
            )
            writer.write_table(table)


def _write_sheet(rows: Rows, file: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    parts = []
    for part in _parts(rows):
        parts.append(part)
        if sum(map(len, parts)) > _SHEET_ROWS:
            raise InputError(f"A sheet holds at most {_SHEET_ROWS:,} rows. Write CSV or Parquet.")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def cell(value: object) -> object:
        if (text := _sheet_text(value)) is None:
            return None if pd.isna(value) else value
        written = WriteOnlyCell(sheet, text)
        written.data_type = "s"
        return written

    try:
        for values in chain([parts[0].columns], *(part.itertuples(index=False) for part in parts)):
            sheet.append(list(map(cell, values)))
        sheet.close()
    except BaseException:
        with suppress(Exception):  # or openpyxl prints a traceback of its own as the sheet is collected
            sheet.close()
        raise
    workbook.save(zipped := BytesIO())  # So would a zip that fails on a disk.
    file.write_bytes(zipped.getbuffer())


def _sheet_text(value: object) -> str | None:
    """Return the text of a cell, unless it is a value that a sheet holds as it is."""
    if isinstance(value, float | np.floating):
        return str(value) if math.isinf(value) else None
    if isinstance(value, int | np.integer):
        return str(value) if abs(int(value)) >= _SHEET_INTEGERS else None
    if not isinstance(value, str | list | tuple | dict | bytes | np.ndarray):
        return None
    text = str(value.tolist() if isinstance(value, np.ndarray) else value)
    text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)  # as Excel writes them
    if len(text) > _SHEET_CHARACTERS:
        raise ValueError(f"{text[:20]!r}... is past a sheet's limit of {_SHEET_CHARACTERS:,} characters")
    return text


WRITERS: dict[str, Callable[[Rows, Path], object]] = {
    "csv": write_delimited,
    "tsv": partial(write_delimited, delimiter="\t"),
    "jsonl": _write_json_lines,
    "json": _write_json,
    "parquet": _write_parquet,
    "xlsx": _write_sheet,
}
