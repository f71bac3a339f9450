"""Writing a table for other tools. In what a spreadsheet opens, no cell runs as a formula."""

import json
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TextIO, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lexkit._errors import InputError
from lexkit.store import StrPath

_FORMULA = re.compile(r"(?![+-]?\d+(?:[.,]\d+)?\Z)(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_SHEET_ROWS = 1_048_575

Rows: TypeAlias = pd.DataFrame | Iterable[pd.DataFrame]


def write_table(rows: Rows, out: StrPath | TextIO) -> None:
    """Write a table, whole or not at all, in the format of the file's ending. A stream gets CSV.

    A long table may come in parts with the same columns, of which only one is held at a time.
    """
    if not isinstance(out, str | PathLike):
        return write_delimited(rows, out)
    check_table_ending(out := Path(out))
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        try:
            WRITERS[out.suffix.lower()[1:]](rows, draft := Path(scratch, "draft"))
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{out} cannot hold one of your cells ({error}). Write CSV.") from None
        draft.replace(out)
    return None


def check_table_ending(out: StrPath) -> None:
    """Refuse a file whose ending names no format. Call it before slow work."""
    if Path(out).suffix.lower()[1:] not in WRITERS:
        raise InputError(f"{out} must end in one of {', '.join(f'.{ending}' for ending in WRITERS)}.")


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
                yield json.dumps(dict(zip(names, cells, strict=True)), ensure_ascii=False, default=str)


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
            writer = writer or stack.enter_context(pq.ParquetWriter(file, table.schema))
            writer.write_table(table)


def _write_sheet(rows: Rows, file: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    parts = []
    for part in _parts(rows):
        parts.append(part)
        if sum(map(len, parts)) > _SHEET_ROWS:
            raise InputError(f"A sheet holds at most {_SHEET_ROWS:,} rows. Write CSV or Parquet.")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def cell(value: object) -> object:
        if not isinstance(value, str | list | dict | bytes):
            return None if pd.isna(value) else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", str(value)))
        text.data_type = "s"
        return text

    for values in chain([parts[0].columns], *(part.itertuples(index=False) for part in parts)):
        sheet.append(list(map(cell, values)))
    workbook.save(file)


WRITERS: dict[str, Callable[[Rows, Path], object]] = {
    "csv": write_delimited,
    "tsv": partial(write_delimited, delimiter="\t"),
    "jsonl": _write_json_lines,
    "json": _write_json,
    "parquet": _write_parquet,
    "xlsx": _write_sheet,
}
