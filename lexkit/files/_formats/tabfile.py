r"""PyGlossary's tab file: `##key<tab>value` lines, then `word|alternate<tab>definition` with escapes."""

import re
from collections.abc import Iterator

from lexkit.files._columns import Row, Wanted, is_column_name
from lexkit.files._file import File
from lexkit.files._formats.delimited import grid, has_quoted_lines, lines, unquoted
from lexkit.language._language import code_of_name

_METADATA = re.compile(r'(?m)^[ "]*+##([\w-]++)[^\t\n]*+\t[ "]*+([^"\t\n]*)')
_ALTERNATE = re.compile(r"(?:\\.|[^|])+")
_ESCAPE = re.compile(r"\\([nt|\\])")
_ESCAPED = {"n": "\n\n", "t": " "}
_PROSE = re.compile(r"\S\s+\S+\s+\S|[\u3040-\u9fff]{5}")  # which no header is


def fits(file: File, wanted: Wanted) -> bool:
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


def rows(file: File, wanted: Wanted) -> Iterator[Row]:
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
