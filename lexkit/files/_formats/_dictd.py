"""dictd: an .index of words, each with the start and the size of its article in a .dict file."""

import base64
import re
from collections.abc import Iterator
from itertools import islice

from lexkit._errors import InputError
from lexkit.files._columns import ENTRY_COLUMNS, Row, Wanted
from lexkit.files._file import MAX_FIELD, File, check_size
from lexkit.files._formats._gcide import GCIDE_HEADWORD, gcide_senses
from lexkit.files._formats._stardict import article, articles_name
from lexkit.files._text import encoding_of
from lexkit.language._language import code_of_name
from lexkit.language._tags import english_tag

_ENTRY = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(?:\t([^\t]*))?\s*")
_ABOUT = re.compile(r"00-?(?:database|gcide|web1913)")  # the entries about the dictionary itself
_LINK = re.compile(r"\{\s?([^{}]*+)\}")
_RELATED = re.compile(r"(?m)^ *+(?:Synonyms?|Antonyms?|[Ss]ee(?: also)?):.*| <(?:masc|fem|neut)\b[^<>]*+>")
_SUBJECT = re.compile(r"(?<=[ .] )<([a-z][a-z, -]{2,60}+)>(?=\s)")  # as in FOLDOC
_SENSE = re.compile(r"\s*+(?:\d\d?[.:)]\s|[a-z]{1,6}(?:\.\s| \d*+:))")
_ESSAY = 300  # characters, past which an article's paragraphs are seldom all senses

# The rest are for the articles of FreeDict.
_PAIR = re.compile(r"(?<![a-z])([a-z]{3})-([a-z]{3})\.index$")
_READING = re.compile(r" /(?:[^/\s][^/]*+)?/(?=[\s,)]|$)")
# Among translations, slashes separate alternatives too. An abbreviation's reading is told by its stress mark.
_STRESSED_READING = re.compile(r",? {1,3}/[^/\sˈˌ]*+[ˈˌ][^/]*+/")
_GRAMMAR = re.compile(r" ?<([^<>]*+)>")
_NUMBER = re.compile(r"(\d++)\.(?: |$)")
# The number of a sense's next definition, which follows the translations or has a line to itself.
_DEFINITION_NUMBER = re.compile(r" \d\d?\.$")
_ASIDE = re.compile(r'\s++(?:"|(?:Note|Synonyms?|Antonyms?|[Ss]ee(?: also)?):)|\s{3}')
_TAGS = {"pn": "noun", "int": "interj", "art": "det"}


def is_dictd(file: File, wanted: Wanted) -> bool:
    return file.name.endswith(".index") and bool(_ENTRY.match(file.head[:1000].decode("latin-1")))


def dictd_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Rows are numbered by their line in the index."""
    body = articles_name(file)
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
    is_gcide = 2 * sum(map(bool, map(GCIDE_HEADWORD.match, starts))) > len(starts)
    title = content[title_place[0] : sum(title_place)]
    languages = _freedict_languages(file.name)
    for (start, size), words in sorted(articles.items()):
        line = min(words.values())
        if start + size > len(content):
            raise InputError(f"{file.path}, line {line}: {body} ends before this article. Copy it again.")
        text = content[start : start + size].decode(encoding, "replace").replace("\r\n", "\n")
        if b"FreeDict" in title:
            yield from _freedict_rows(text, words, wanted, languages, has_definitions=b"WikDict" in title)
        elif not is_gcide:
            yield from _plain_rows(text, words, wanted)
        elif GCIDE_HEADWORD.match(text) and len(text) <= MAX_FIELD:
            yield from (Row(line, ENTRY_COLUMNS, sense) for sense in gcide_senses(text))
        else:
            yield Row(line, problem="its article does not start with a headword, or is too long")


def _number(digits: str) -> int:
    return int.from_bytes(base64.b64decode(digits.rjust(8, "A")))


def _freedict_rows(
    text: str, words: dict[str, int], wanted: Wanted, languages: tuple[str, str], *, has_definitions: bool
) -> Iterator[Row]:
    """A heading such as `maison /mɛ.zɔ̃/ <n, fem>` is followed by an unwrapped line for each sense.

    That line has its translations. In dictionaries from WikDict, definitions in the word's language follow.
    """
    first, *lines = text.strip("\n").split("\n")
    written, pos = _freedict_heading(first)
    spellings = {_key(spelling): spelling for spelling in written}
    senses = dict.fromkeys(_freedict_senses(lines, has_definitions)) or {("", True): None}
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


def _freedict_languages(name: str) -> tuple[str, str]:
    """Return the codes of the headwords and the translations, or "" where the file's name does not tell."""
    pair = _PAIR.search(name)
    return (code_of_name(pair[1]), code_of_name(pair[2])) if pair else ("", "")


def _freedict_heading(line: str) -> tuple[list[str], str]:
    """Return the spellings that a heading may give, and its part of speech."""
    names = (name.strip() for marks in _GRAMMAR.findall(line) for name in marks.split(","))
    tags = filter(None, (_TAGS.get(name) or english_tag(name) for name in names))
    words = _GRAMMAR.sub("", _READING.sub("", line)).strip()
    return [words, words.partition(" (")[0], *words.split(", ")], next(tags, "")


def _freedict_senses(lines: list[str], has_definitions: bool) -> Iterator[tuple[str, bool]]:
    """Yield each text under the heading, and whether it is a translation."""
    due = 1
    for place, line in enumerate(line for line in lines if line.strip() and not _ASIDE.match(line)):
        number = _NUMBER.match(line)
        # A definition may start with a number too, as in "1. Person Singular".
        if number and number[1] == str(due) and (due > 1 or not place):
            line, due, is_translation = line[number.end() :], due + 1, True
        else:
            is_translation = not place or not has_definitions
        if is_translation:
            line = _STRESSED_READING.sub("", _GRAMMAR.sub("", line))
        if has_definitions and (is_translation or line.startswith(" ")):
            line = _DEFINITION_NUMBER.sub("", line)
        if line.strip():
            yield line, is_translation
