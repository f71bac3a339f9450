"""Tab-separated files with rules of their own: Anki's notes in plain text, and PyGlossary's tab file."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from lexkit._errors import InputError
from lexkit.files._columns import Row, Wanted, is_column_name
from lexkit.files._file import File
from lexkit.files._formats._tables import grid, has_quoted_lines, lines, unquoted
from lexkit.language._language import code_of_name

_HEADER = re.compile(r"(?i)#(separator|html|columns|(?:notetype|deck|tags|guid)(?: column)?):(.*)")
_SEPARATORS = {"tab": "\t", "pipe": "|", "semicolon": ";", "colon": ":", "comma": ",", "space": " "}
_NOT_WORD = re.compile(r"\[(?:sound|anki):[^\]]{0,300}\]|\{\{c\d+::|(?:::[^{}]{0,100})?\}\}")  # and clozes
_BREAK = re.compile(r"(?i)<(?=br|/?div|/?p\b)")

_METADATA = re.compile(r'(?m)^[ "]*+##([\w-]++)[^\t\n]*+\t[ "]*+([^"\t\n]*)')
_ALTERNATE = re.compile(r"(?:\\.|[^|])+")
_ESCAPE = re.compile(r"\\([nt|\\])")
_ESCAPED = {"n": "\n\n", "t": " "}
_PROSE = re.compile(r"\S\s+\S+\s+\S|[\u3040-\u9fff]{5}")  # which no header is


def is_anki(file: File, wanted: Wanted) -> bool:
    """Notes in plain text start with lines such as `#separator:tab`."""
    return bool(_headers(file))


def anki_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Unless the columns have names, the first two that are not Anki's own are the front and the back."""
    headers = _headers(file)
    first = next((line for line in lines(file) if line.strip() and line[0] != "#"), "")
    stated = headers.get("separator") or next((mark for mark in "\t|;," if mark in first), "\t")
    separator = wanted.hints.delimiter or _SEPARATORS.get(stated.strip().lower(), stated.strip() or stated)
    if len(separator) != 1 or separator == '"':
        raise InputError(f"{file.path} has the separator {stated!r}. Name the right one with --delimiter.")
    if wanted.required[1:] and first and separator not in re.sub("(?m)^#.*", "", file.start) + first:
        raise InputError(f"{file.path}: {stated!r} does not separate its cells. Give --delimiter.")
    given = [name.strip(' "') for name in headers.get("columns", "").split(separator)]
    own = {place.strip(): key.split()[0] for key, place in headers.items() if key.endswith(" column")}
    names, place = tuple[str, ...](), None
    is_comment = partial(_is_comment, separator=separator, own=own)
    for line, cells in grid(lines(file), separator, False, wanted, is_comment):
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
    sides = iter(() if wanted.places(given) else wanted.pair)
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


def is_tabfile(file: File, wanted: Wanted) -> bool:
    """Without its metadata, it is told by having two columns and no header."""
    if _METADATA.match(file.start.lstrip()):
        return True
    if wanted.required[-1] not in ("word", "definition") or wanted.hints.columns:
        return False
    pairs = [line.split("\t") for line in file.start.split("\n")[:50] if line.strip()]
    if not pairs or any(len(cells) != 2 or all(map(is_column_name, cells)) for cells in pairs):
        return False
    word, text = pairs[0]
    return not wanted.is_header(pairs[0]) and ("|" in word or bool(_PROSE.search(text)))


def tabfile_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Read `##key<tab>value` lines, and then `word|alternate<tab>definition` with escapes."""
    language = code_of_name(dict(_METADATA.findall(file.start)).get("targetLang", ""))
    for number, line in _entries(file, wanted):
        words, _, text = line.rstrip("\n").partition("\t")
        if line.strip() and not line.lstrip(' "').startswith("##"):
            for word in _ALTERNATE.findall(unquoted(words)) or [""]:
                cells = (_unescaped(word), _unescaped(unquoted(text)))
                yield Row(number, ("word", "definition"), cells, language=language)


def _entries(file: File, wanted: Wanted) -> Iterator[tuple[int, str]]:
    """An entry is one line, unless a spreadsheet has saved a line break in quotes."""
    if not has_quoted_lines(file):
        return enumerate(lines(file), 1)
    return ((number, "\t".join(map(str, cells))) for number, cells in grid(lines(file), "\t", False, wanted))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), text)
