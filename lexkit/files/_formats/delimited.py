"""Tables in delimited text.

`csv` reads the cells. Its sniffer is misled by titles and by prose, so the header decides the delimiter.
"""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Literal

from lexkit._errors import InputError
from lexkit.files._columns import Row, Wanted
from lexkit.files._file import File
from lexkit.files._formats.grids import HEADER_LINES, Grid, grid_rows
from lexkit.files._limits import MAX_FIELD
from lexkit.progress import warn

_QUOTED = re.compile('"((?:[^"]|"")*+)"')
_QUOTED_LINES = re.compile(r'(?m)(?:^|(?<=[\t,;|]))"(?:[^"\n]|"")*+\n(?:[^"]|"")*+"(?=[\t,;|]|$)')
_SEP_LINE = re.compile('(?m)"?sep=(.).{0,8}$')


def fits(file: File, wanted: Wanted) -> bool:
    if "\0" in file.start:
        raise InputError(
            f"{file.path} is not text, nor in a format that lexkit reads. If it is text, give --encoding."
        )
    return True


def rows(file: File, wanted: Wanted) -> Iterator[Row]:
    delimiter, start, width = dialect(file, wanted)
    # Programs write tab-separated files with no quoting, so there a quote may be just a character.
    plain = delimiter == "\t" and all(
        '"' not in line or width == 1 or line.count("\t") == width - 1
        for line in islice(lines(file), start, None)
    )
    plain = plain and not (width == 1 and has_quoted_lines(file))
    body = (line if number >= start else line.replace('"', "") for number, line in enumerate(lines(file)))
    return grid_rows(grid(body, delimiter, plain, wanted), wanted, split=True)


def outside_quotes(file: File) -> str:
    """Return the file's start without its quoted cells of several lines, which may look like any format."""
    return _QUOTED_LINES.sub('""', file.start)


def has_quoted_lines(file: File) -> bool:
    """A cell that holds a tab too is likelier to be rows between two stray quotes."""
    return any("\t" not in cell for cell in _QUOTED_LINES.findall(file.start))


def lines(file: File) -> Iterator[str]:
    is_top = True
    for line in iter(partial(file.text().readline, 10 * MAX_FIELD), ""):
        if len(line) == 10 * MAX_FIELD:
            raise InputError(f"{file.path} has a line past the limit of {10 * MAX_FIELD:,} characters.")
        yield "\n" if is_top and _SEP_LINE.match(line) else line.removeprefix("\ufeff")
        is_top = is_top and line.isspace()


def grid(
    lines: Iterator[str],
    delimiter: str,
    plain: bool,
    wanted: Wanted,
    is_comment: Callable[[str], bool] = lambda _: False,
) -> Grid:
    """Only a line that starts a row can be a comment. Any other is inside a quoted cell."""
    line = 1  # on which the next row starts
    texts = ("\n" if number == line and is_comment(text) else text for number, text in enumerate(lines, 1))
    quoting: Literal[0, 3] = csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL
    reader = csv.reader(texts, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if (
                delimiter == "\t"
                and reader.line_num > line
                and any("\n" in cell and "\t" in cell for cell in cells)
            ):
                warn(f"{wanted.path}: quotes join lines {line} to {reader.line_num} into one row.")
            yield line, list(map(unquoted, cells)) if plain else cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{wanted.path}, line {line}: {error}. A quote must end its cell, and one inside a cell is "
            f'written "". A cell has at most {MAX_FIELD:,} characters.'
        ) from None


def dialect(file: File, wanted: Wanted) -> tuple[str, int, int]:
    """Return the delimiter that makes a header of some line, that line's index, and its number of cells."""
    stated, head = _SEP_LINE.match(file.start), list(islice(lines(file), 10 * HEADER_LINES))
    delimiters = wanted.hints.delimiter or (stated[1] if stated else "\t,;|，")
    for index, line in enumerate(head):
        bare = re.sub(r'"[^"]*"', lambda cell: re.sub(r"\W", "", cell[0]), line)
        widths = {mark: len(cells) for mark in delimiters if wanted.is_header(cells := bare.split(mark))}
        if (width := max(widths.values(), default=0)) > 1:
            return max(widths, key=widths.__getitem__), index, width
    filled = [line for line in head if line.strip()]
    common = [mark for mark in delimiters if 2 * sum(mark in line for line in filled) > len(filled)]
    if len(common) > 1 and wanted.numbered and "\t" not in common:
        raise InputError(f"{wanted.path} may be split by {' or '.join(common)}. Choose with --delimiter.")
    return (common or delimiters)[0], 0, 1


def unquoted(cell: str) -> str:
    quoted = '"' in cell and _QUOTED.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell
