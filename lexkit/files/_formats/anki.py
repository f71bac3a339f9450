"""Anki's notes in plain text, which start with lines such as `#separator:tab`."""

import re
from collections.abc import Iterator
from itertools import takewhile

from lexkit._errors import InputError
from lexkit.files._columns import Row, Wanted
from lexkit.files._file import File
from lexkit.files._formats.delimited import grid, lines

_HEADER = re.compile(r"(?i)#(separator|html|columns|(?:notetype|deck|tags|guid)(?: column)?):(.*)")
_SEPARATORS = {"tab": "\t", "pipe": "|", "semicolon": ";", "colon": ":", "comma": ",", "space": " "}
_NOT_WORD = re.compile(r"\[(?:sound|anki):[^\]]{0,300}\]|\{\{c\d+::|(?:::[^{}]{0,100})?\}\}")  # and clozes
_BREAK = re.compile(r"(?i)<(?=br|/?div|/?p\b)")


def fits(file: File, wanted: Wanted) -> bool:
    return bool(_headers(file))


def rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Unless the columns have names, the first two that are not Anki's own are the front and the back."""
    headers = _headers(file)
    first = next((line for line in lines(file) if line.strip() and line[0] != "#"), "")
    stated = headers.get("separator") or next((mark for mark in "\t|;," if mark in first), "\t")
    separator = wanted.hints.delimiter or _SEPARATORS.get(stated.strip().lower(), stated.strip() or stated)
    if len(separator) != 1 or separator == '"':
        raise InputError(f"{file.path} has the separator {stated!r}. Name the right one with --delimiter.")
    if wanted.required[1:] and first and separator not in re.sub("(?m)^#.*", "", file.start) + first:
        raise InputError(f"{file.path}: {stated!r} does not part its cells. Name what does with --delimiter.")
    given = [name.strip(' "') for name in headers.get("columns", "").split(separator)]
    own = {place.strip(): key.split()[0] for key, place in headers.items() if key.endswith(" column")}
    names, place = tuple[str, ...](), None
    for line, cells in grid(
        lines(file), separator, False, wanted, lambda text: _is_comment(text, separator, own)
    ):
        if len(cells) > len(names):
            names = _names(len(cells), given, own, wanted)
            place = (wanted.places(names) or {}).get("word")
        if any(cells):
            texts = [*cells, *[""] * (len(names) - len(cells))]
            if place is not None and headers.get("html", "").strip().lower() != "false":
                texts[place] = _front(str(texts[place]))
            yield Row(line, names, texts)


def _headers(file: File) -> dict[str, str]:
    top = takewhile(lambda line: line.startswith("#") or not line.strip(), file.start.split("\n"))
    # A spreadsheet fills these lines with empty cells.
    found = filter(None, (_HEADER.match(re.sub(r"(?<=\w)[\t,;]+$", "", line)) for line in top))
    return {header[1].lower(): header[2] for header in found}


def _is_comment(line: str, separator: str, own: dict[str, str]) -> bool:
    """A note's id may start with # too."""
    return line.startswith("#") and not (
        own.get("1") == "guid" and separator in line and not _HEADER.match(line)
    )


def _names(count: int, given: list[str], own: dict[str, str], wanted: Wanted) -> tuple[str, ...]:
    sides = iter(
        [] if wanted.places(given) else ["word", wanted.required[1] if wanted.required[1:] else "definition"]
    )
    return tuple(
        own.get(str(place)) or next(sides, "") or "".join(given[place - 1 : place]) or f"column {place}"
        for place in range(1, count + 1)
    )


def _front(html: str) -> str:
    """Return the first line of a card's text, since a reading or an example may follow it."""
    from selectolax.lexbor import LexborHTMLParser

    html = _NOT_WORD.sub("", html)
    if "<" in html or "&" in html:
        page = LexborHTMLParser(_BREAK.sub("\n<", html[:10_000]))
        page.strip_tags(["style", "script", "rt", "rp"])
        html = page.text()
    return html.strip().partition("\n")[0]
