"""Tables in Markdown."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from lexkit.files._columns import Row, Wanted
from lexkit.files._file import File
from lexkit.files._formats.delimited import lines, outside_quotes

_RULE = re.compile(r"(?m)^(?=.*\|)[ :|]*+-[ :|-]*+$")  # under the header
_BAR = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"(\*{1,3}|`|(?<!\w)_{1,2})(?=\S)([^*`_]{1,200})(?<=\S)\1(?!\w)")
_LINK = re.compile(r"\[([^\[\]]++)\]\([^()\s]++\)")


def fits(file: File, wanted: Wanted) -> bool:
    return bool(_RULE.search(outside_quotes(file)))


def rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Each table has its own header. The text around the tables is passed over."""
    names, is_new = tuple[str, ...](), True
    for number, (line, following) in enumerate(pairwise(chain(lines(file), [""])), 1):
        if _RULE.match(line):
            continue
        cells = _cells(line)
        if "|" not in line and not (any(cells) and "|" in following and not is_new):
            is_new = True
        elif is_new and _RULE.match(following):
            names, is_new = tuple(cells), False
        elif names and any(cells[len(names) :]):
            yield Row(number, problem=r"it has more cells than the header; write a bar in a cell as \|")
        elif names and any(cells):
            yield Row(number, names, [*cells, *[""] * len(names)][: len(names)])


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|").removesuffix("|"))
    return [_EMPHASIS.sub(r"\2", _LINK.sub(r"\1", cell.strip())).replace(r"\|", "|") for cell in cells]
