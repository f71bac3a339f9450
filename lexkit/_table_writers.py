"""Writing a table for other tools. In what a spreadsheet opens, no cell runs as a formula."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

import pandas as pd

from lexkit._errors import InputError

_FORMULA = re.compile(r"(?![+-]?\d+(?:[.,]\d+)?\Z)(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_SHEET_ROWS = 1_048_575


def write_delimited(rows: pd.DataFrame, file: Path | TextIO, delimiter: str = ",") -> None:
    """A file starts with a byte order mark, without which Excel garbles Chinese."""

    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    guarded = rows.apply(
        lambda column: (
            column
            if column.dtype.kind in "biuf"
            else pd.Series(map(inert, column.tolist()), column.index, object)
        )
    )
    guarded.rename(columns=inert).to_csv(
        file, sep=delimiter, index=False, encoding="utf-8-sig", errors="replace", lineterminator="\r\n"
    )


def _records(rows: pd.DataFrame) -> Iterator[str]:
    """pandas' own JSON would round numbers."""
    for start in range(0, len(rows), 100_000):
        part = rows[start : start + 100_000].astype(object)
        for cells in part.where(part.notna(), None).to_numpy().tolist():
            yield json.dumps(dict(zip(rows, cells, strict=True)), ensure_ascii=False, default=str)


def _write_json_lines(rows: pd.DataFrame, file: Path) -> None:
    with file.open("w", encoding="utf-8", newline="\n") as text:
        text.writelines(f"{record}\n" for record in _records(rows))


def _write_sheet(rows: pd.DataFrame, file: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if len(rows) > _SHEET_ROWS:
        raise InputError(f"A sheet holds at most {_SHEET_ROWS:,} rows. Write CSV or Parquet.")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def cell(value: object) -> object:
        if not isinstance(value, str | list | dict | bytes):
            return None if pd.isna(value) else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", str(value)))
        text.data_type = "s"
        return text

    for values in [rows.columns, *rows.itertuples(index=False)]:
        sheet.append(list(map(cell, values)))
    workbook.save(file)


WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv": write_delimited,
    "tsv": partial(write_delimited, delimiter="\t"),
    "jsonl": _write_json_lines,
    "json": lambda rows, file: file.write_text(f"[{', '.join(_records(rows))}]", encoding="utf-8"),
    "parquet": lambda rows, file: rows.to_parquet(file, index=False),
    "xlsx": _write_sheet,
}
