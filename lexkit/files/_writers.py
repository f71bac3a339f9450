"""Writing a table for other tools. In what a spreadsheet opens, no cell runs as a formula."""

import json
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TextIO

import pandas as pd

from lexkit._errors import InputError
from lexkit.store import StrPath

_FORMULA = re.compile(r"(?![+-]?\d+(?:[.,]\d+)?\Z)(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_SHEET_ROWS = 1_048_575


def write_table(rows: pd.DataFrame, out: StrPath | TextIO) -> None:
    """Write a table, whole or not at all, in the format of the file's ending. A stream gets CSV."""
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
