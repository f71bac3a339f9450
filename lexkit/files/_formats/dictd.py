"""dictd: an .index of words, each with the start and the size of its article in a .dict file."""

import base64
import re
from collections.abc import Iterator
from itertools import islice

from lexkit._errors import InputError
from lexkit.files._columns import Row, Wanted
from lexkit.files._file import File
from lexkit.files._formats import freedict, gcide
from lexkit.files._formats.stardict import article
from lexkit.files._limits import MAX_FIELD, check_size
from lexkit.files._text import encoding_of

_ENTRY = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(?:\t([^\t]*))?\s*")
_ABOUT = re.compile(r"00-?(?:database|gcide|web1913)")  # the entries about the dictionary itself
_LINK = re.compile(r"\{\s?([^{}]*+)\}")
_RELATED = re.compile(r"(?m)^ *+(?:Synonyms?|Antonyms?|[Ss]ee(?: also)?):.*| <(?:masc|fem|neut)\b[^<>]*+>")
_SUBJECT = re.compile(r"(?<=[ .] )<([a-z][a-z, -]{2,60}+)>(?=\s)")  # as in FOLDOC
_SENSE = re.compile(r"\s*+(?:\d\d?[.:)]\s|[a-z]{1,6}(?:\.\s| \d*+:))")
_ESSAY = 300  # characters, past which an article's paragraphs are seldom all senses


def fits(file: File, wanted: Wanted) -> bool:
    return file.name.endswith(".index") and bool(_ENTRY.match(file.head[:1000].decode("latin-1")))


def rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Rows are numbered by their line in the index."""
    if not (body := file.companion(".dict", ".dict.dz", ".dict.gz")):
        raise InputError(f"{file.path} needs its .dict or .dict.dz file beside it.")
    articles: dict[tuple[int, int], dict[str, int]] = {}
    title_place = (0, 0)
    for number, text in enumerate(file.text(), 1):
        if not (entry := _ENTRY.fullmatch(text)):
            yield from [Row(number, problem="it is not a word, a start and a size")] * bool(text.strip())
        elif entry[1].replace("-", "") == "00databaseshort":
            title_place = (_number(entry[2]), _number(entry[3]))
        elif not _ABOUT.match(entry[1]):
            word, place = (entry[4] or "").strip() or entry[1], (_number(entry[2]), _number(entry[3]))
            articles.setdefault(place, {})[word] = number
    check_size(sum(size for _, size in articles), file.path)
    content = file.read(body)
    encoding = encoding_of(content, f"{file.path}: {body}", file.language, file.encoding)
    starts = [content[start : start + 300].decode("latin-1") for start, _ in islice(articles, 100)]
    is_gcide = 2 * sum(map(bool, map(gcide.HEADWORD.match, starts))) > len(starts)
    title = content[title_place[0] : sum(title_place)]
    languages = freedict.languages(file.name)
    for (start, size), words in sorted(articles.items()):
        line = min(words.values())
        if start + size > len(content):
            raise InputError(f"{file.path}, line {line}: {body} ends before this article. Copy it again.")
        text = content[start : start + size].decode(encoding, "replace").replace("\r\n", "\n")
        if b"FreeDict" in title:
            yield from _freedict_rows(text, words, wanted, languages, has_definitions=b"WikDict" in title)
        elif not is_gcide:
            yield from _plain_rows(text, words, wanted)
        elif gcide.HEADWORD.match(text) and len(text) <= MAX_FIELD:
            yield from (Row(line, ("word", "definition", "pos"), sense) for sense in gcide.senses(text))
        else:
            yield Row(line, problem="its article does not start with a headword, or is too long")


def _number(digits: str) -> int:
    return int.from_bytes(base64.b64decode(digits.rjust(8, "A")))


def _freedict_rows(
    text: str, words: dict[str, int], wanted: Wanted, languages: tuple[str, str], *, has_definitions: bool
) -> Iterator[Row]:
    first, *lines = text.strip("\n").split("\n")
    written, pos = freedict.heading(first)
    spellings = {_key(spelling): spelling for spelling in written}
    senses = dict.fromkeys(freedict.senses(lines, has_definitions)) or {("", True): None}
    source, target = languages
    for word, line in words.items():
        for sense, is_translation in senses:
            language = target if is_translation else source or wanted.language.code
            yield article(line, spellings.get(_key(word), word), sense, wanted, pos, language)


def _plain_rows(text: str, words: dict[str, int], wanted: Wanted) -> Iterator[Row]:
    """An article starts with its words, with the punctuation that the index may have dropped."""
    lines, spellings = text.strip("\n").split("\n"), dict.fromkeys(map(_key, words), "")
    while len(lines) > 1 and spellings.get(_key(lines[0])) == "":
        spellings[_key(lines[0])] = lines[0].strip()
        del lines[0]
    if ", " in lines[0] and spellings.get(_key(word := lines[0].partition(", ")[0])) == "":
        spellings[_key(word)] = word.strip()
    # The lines are wrapped, so all go on the one before, unless they are empty or start a sense.
    text = _LINK.sub(r"\1", _RELATED.sub("", "\n ".join(lines)))
    text = _SUBJECT.sub(r"(\1)", _without_essay(text) if len(text) > _ESSAY else text)
    return (article(line, spellings[_key(word)] or word, text, wanted) for word, line in words.items())


def _without_essay(text: str) -> str:
    """History, verse and references may follow the paragraph that defines, and each numbered one."""
    kept, is_defined = [], False
    for paragraph in re.split(r"\n *+\n", text):
        if _SENSE.match(paragraph) or not is_defined:
            kept.append(paragraph)
            is_defined = len(paragraph.split()) > 4 and paragraph.rstrip().endswith(tuple('.!?:)"”'))
    return "\n\n".join(kept)


def _key(word: str) -> str:
    return re.sub(r"\W", "", word.lower())
