"""Tables whose rows follow a header, and the two kinds that are text: delimited and Markdown."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, pairwise
from typing import Literal

from lexkit._errors import InputError
from lexkit.files._columns import Row, Wanted
from lexkit.files._file import MAX_FIELD, File
from lexkit.progress import say, warn

HEADER_LINES = 50
_TITLE = re.compile(r"\S\s++\S++\s++\S|[:：#]|\d{4}")
_BARE_HEADERS = re.compile(r"(?i)\W*(head ?words?|words?|[词詞][语語条條目]|单词)\W*")

Lines = Sequence[tuple[int, Sequence[object]]]  # numbers and cells
Grid = Iterable[tuple[int, Sequence[object]]]

_QUOTED = re.compile('"((?:[^"]|"")*+)"')
_QUOTED_LINES = re.compile(r'(?m)(?:^|(?<=[\t,;|]))"(?:[^"\n]|"")*+\n(?:[^"]|"")*+"(?=[\t,;|]|$)')
_SEP_LINE = re.compile('(?m)"?sep=(.).{0,8}$')

_RULE = re.compile(r"(?m)^(?=.*\|)[ :|]*+-[ :|-]*+$")  # under the header
_BAR = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"(\*{1,3}|`|(?<!\w)_{1,2})(?=\S)([^*`_]{1,200})(?<=\S)\1(?!\w)")
_LINK = re.compile(r"\[([^\[\]]++)\]\([^()\s]++\)")


def grid_rows(grid: Grid, wanted: Wanted, *, split: bool) -> Iterator[Row]:
    """Yield the rows under the header. Where lines were `split`, cells past it mean a split too many."""
    filled = ((line, cells) for line, cells in grid if any(map(_is_filled, cells)))
    names, head = _names(list(islice(filled, HEADER_LINES)), wanted)
    for line, cells in chain(head, filled):
        if len(cells) > len(names) and any(map(_is_filled, cells[len(names) :])):
            if split:
                problem = "it has more cells than the header; put quotes around a cell that holds a separator"
                yield Row(line, problem=problem)
            else:
                yield Row(line, names + ("",) * (len(cells) - len(names)), cells)
        elif len(names) > 1 and tuple(cells[: len(names)]) == names:
            yield Row(line, problem="it repeats the header")
        else:
            yield Row(line, names, [*cells, *[None] * (len(names) - len(cells))][: len(names)])


def _names(head: Lines, wanted: Wanted) -> tuple[tuple[str, ...], Lines]:
    """Return the names of the columns, and the lines of the `head` that hold data."""
    used = {place for _, cells in head for place, cell in enumerate(cells) if _is_filled(cell)}
    if (start := header_of(head, wanted)) is not None:
        if implied := wanted.implied_names(head[start][1]):
            if start:
                say(f"{wanted.path}: the rows start on line {head[start][0]}. Those above are passed over.")
            return implied, head[start:]
        (line, cells), head = head[start], head[start + 1 :]
        if start:
            say(f"{wanted.path}: the header is on line {line}. The {start} filled above it are passed over.")
        names = ["" if name is None else str(name).strip() for name in cells]
        while not names[-1]:
            names.pop()
        # R writes no name above its row numbers.
        numbered = all(
            len(row) == len(cells) + 1 and row[0] == str(at) for at, (_, row) in enumerate(head, 1)
        )
        return ("",) * (numbered and len(head) > 1 and any(row[-1] for _, row in head)) + tuple(names), head
    if wanted.numbered:
        width = max((len(cells) for _, cells in head), default=0)
        return tuple(f"column {place + 1}" for place in range(width)), head
    if wanted.required == ("word",) and len(used) <= 1:
        return ("",) * max(used, default=0) + ("word",), head
    raise wanted.absent(max((cells for _, cells in head[:3]), key=len, default=()))


def header_of(head: Lines, wanted: Wanted) -> int | None:
    widths = [sum(map(_is_filled, cells)) for _, cells in head]
    fitting = [index for index, (_, cells) in enumerate(head) if wanted.is_header(cells)]
    if len(wanted.required) > 1:
        return min(fitting, default=None)
    # One name is weak evidence, since "word" is a word too. So all above it must be a title. And in a bare
    # list, "term" or "front" is no more than a word.
    if max(widths, default=0) == 1 and wanted.required == ("word",) and "word" not in wanted.hints.columns:
        fitting = [at for at in fitting if any(_BARE_HEADERS.fullmatch(str(cell)) for cell in head[at][1])]
    for index in sorted(fitting, key=lambda index: -widths[index]):
        set_apart = index == 1 and head[1][0] > head[0][0] + 1
        if all(
            width < widths[index]
            or (width == 1 and (set_apart or _TITLE.search(str(next(filter(_is_filled, cells))))))
            for width, (_, cells) in zip(widths, head[:index], strict=False)
        ):
            return index
    return None


def _is_filled(cell: object) -> bool:
    return cell is not None and not (isinstance(cell, str) and (not cell or cell.isspace()))


def is_delimited(file: File, wanted: Wanted) -> bool:
    if "\0" in file.start:
        raise InputError(
            f"{file.path} is not text, nor in a format that lexkit reads. If it is text, give --encoding."
        )
    return True


def delimited_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """The sniffer of `csv` is misled by titles and by prose, so the header decides the delimiter."""
    delimiter, start, width = dialect(file, wanted)
    # Programs write tab-separated files with no quoting, so there a quote may be just a character.
    plain = delimiter == "\t" and all(
        '"' not in line or width == 1 or line.count("\t") == width - 1
        for line in islice(lines(file), start, None)
    )
    plain = plain and not (width == 1 and has_quoted_lines(file))
    body = (line if number >= start else line.replace('"', "") for number, line in enumerate(lines(file)))
    return grid_rows(grid(body, delimiter, plain, wanted), wanted, split=True)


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
            spans_lines = delimiter == "\t" and reader.line_num > line
            if spans_lines and any("\n" in cell and "\t" in cell for cell in cells):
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


def is_markdown(file: File, wanted: Wanted) -> bool:
    """A quoted cell of several lines may look like any format, so those are left out."""
    return bool(_RULE.search(_QUOTED_LINES.sub('""', file.start)))


def markdown_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Each table has its own header. The text around the tables is passed over."""
    names, is_new = tuple[str, ...](), True
    for number, (line, following) in enumerate(pairwise(chain(lines(file), [""])), 1):
        if _RULE.match(line):
            continue
        cells = _markdown_cells(line)
        if "|" not in line and not (any(cells) and "|" in following and not is_new):
            is_new = True
        elif is_new and _RULE.match(following):
            names, is_new = tuple(cells), False
        elif names and any(cells[len(names) :]):
            yield Row(number, problem=r"it has more cells than the header; write a bar in a cell as \|")
        elif names and any(cells):
            yield Row(number, names, [*cells, *[""] * len(names)][: len(names)])


def _markdown_cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|").removesuffix("|"))
    return [_EMPHASIS.sub(r"\2", _LINK.sub(r"\1", cell.strip())).replace(r"\|", "|") for cell in cells]
