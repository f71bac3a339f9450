"""The rows of a user's file, whatever its format."""

import re
from collections.abc import Iterator
from pathlib import Path

from lexkit._errors import InputError
from lexkit.files._columns import Row, Wanted
from lexkit.files._file import opened
from lexkit.files._formats import READERS
from lexkit.files._limits import MAX_FIELD, check_rows, check_size

# A terminal's colour codes, and characters that show nothing.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*+m|[\x00-\x08\x0e-\x1b\u200b\ufeff\xad]")
_BROKEN = re.compile("[\ud800-\udfff]")


def rows_of(wanted: Wanted) -> Iterator[Row]:
    """A small file may stand for many rows or repeat a long text, so the limits hold for its rows too."""
    with opened(wanted.path, wanted.language, wanted.hints.encoding) as file:
        if not file.head:
            raise InputError(f"{wanted.path} is empty.")
        reader, size = next(own for own in READERS if own.fits(file, wanted)), 0
        for count, row in enumerate(reader.rows(file, wanted), 1):
            size += sum(map(_size, row.cells))
            check_size(size, wanted.path, times=2)
            check_rows(count, wanted.path)
            yield row


def _size(cell: object) -> int:
    """Guess the bytes of a cell without encoding it."""
    return len(cell) * (1 if cell.isascii() else 2) if isinstance(cell, str) else 0


def cell_text(cell: object, path: Path, line: int, line_breaks: bool = False) -> str:
    """Return a cell as a spreadsheet shows it, on one line. What is no text or number is ""."""
    if isinstance(cell, list):
        cell = "/".join(part for part in cell if isinstance(part, str))
    elif isinstance(cell, float):
        cell = "" if cell != cell else f"{cell:.15g}"
    text = "" if cell is None or isinstance(cell, dict | bytes) else str(cell)
    if len(text) > MAX_FIELD:
        raise InputError(f"{path}, line {line}: a cell is past the limit of {MAX_FIELD:,} characters.")
    if text.startswith(("'=", "'+", "'-", "'@")):  # as written to keep a spreadsheet from running it
        text = text[1:]
    if not text.isprintable():
        text = _BROKEN.sub("\ufffd", _INVISIBLE.sub("", text))
    return "\n".join(text.strip().splitlines()) if line_breaks else " ".join(text.split())
