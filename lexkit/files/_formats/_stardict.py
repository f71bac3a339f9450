"""StarDict: an .ifo that describes it, an .idx of words, a .dict of articles and a .syn of other words."""

import html
import re
import struct
from collections.abc import Callable, Iterator

from lexkit._errors import InputError
from lexkit.files._columns import ENTRY_COLUMNS, WORDNET_POS, Row, Wanted
from lexkit.files._file import MAX_FIELD, File, check_rows, check_size
from lexkit.language._tags import english_tag

Senses = Iterator[tuple[str, str]]  # each text, and its part of speech if the markup states one

# A long line that goes on in small letters was only wrapped, as was one whose sequel is indented.
_NEW_LINE = re.compile(r"(?<!.{60})\n(?![ \t])|\n(?![a-z \t])")

# In XDXF, the headword, its reading, examples, media, etymology and related words.
_XDXF_ASIDE = re.compile(r"<(k|tr|ex|rref|etm|sr)\b[^<>]*+>(?:[^<]++|<(?!/?\1\b))*+</\1>")
_XDXF_JOINT = re.compile(r"(?<=</dtrn>)(?=<dtrn\b)|(?<=</gr>)|(?=<deftext\b)")

_WORDNET_FIELD = re.compile(r"<(type|gloss)>([^<]*+(?:<(?!/?(?:type|gloss)>)[^<]*+)*+)</\1>")

# PowerWord's elements have Chinese names in its older dictionaries, and initials in the newer.
_POWERWORD_TAGS = ("单词词性", "DX")
_POWERWORD_FIELD = re.compile(r"<(单词词性|DX|子?解释项|JX)>((?:[^<]++|<(?!/?\1>))*+)</\1>")
# These sections explain phrases, derived words and synonyms, and not the headword.
_POWERWORD_ASIDE = re.compile(
    r"<(继承用法|习惯用语|常用词组|参考词汇|派生|语源)>(?:[^<]++|<(?!/?\1>))*+</\1>"
)
_POWERWORD_MARKUP = re.compile(r"<!\[CDATA\[|\]\]>|&\{[bBIxlDLU+-]?\}|&[\w+-]?\{|\}")

_WIKI_HEADING = re.compile(r"=++ *+([^=]++)=++\s*")
_WIKI_SENSE = re.compile(r"(?m)^#++(?![:*])(.*)")  # `#:` starts an example, and `#*` a quotation


def is_stardict(file: File, wanted: Wanted) -> bool:
    return file.head.removeprefix(b"\xef\xbb\xbf").startswith(b"StarDict's dict ifo file")


def stardict_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Rows are numbered by their place in the index."""
    facts = re.findall(r"(?m)^(\w++) ?=([^\r\n]*)", file.head.decode("latin-1"))
    about = {key: value.strip() for key, value in facts}
    if not (index := file.companion(".idx", ".idx.gz", ".idx.dz")):
        raise InputError(f"{file.path} needs its .idx file beside it.")
    body = articles_name(file)
    entries = list(_index(file, index, ">QI" if about.get("idxoffsetbits") == "64" else ">II"))
    if about.get("wordcount", "").isdecimal() and about["wordcount"].lstrip("0") != str(len(entries)):
        raise InputError(
            f"{file.path} counts {about['wordcount']} words, and {index} has {len(entries)}. Copy both again."
        )
    check_size(sum(size for _, (_, size) in entries), file.path)
    others: dict[int, list[str]] = {}
    if synonyms := file.companion(".syn", ".syn.dz", ".syn.gz"):
        for word, (place,) in _index(file, synonyms, ">I"):
            others.setdefault(place, []).append(word)
    content = file.read(body)
    for place, (word, (start, size)) in enumerate(entries):
        if start + size > len(content):
            raise InputError(f"{file.path}: {body} ends before the article on {word!r}. Copy it again.")
        try:
            senses = [
                sense
                for kind, field in _fields(content[start : start + size], about.get("sametypesequence", ""))
                if kind in _KINDS
                for sense in _KINDS[kind](field.decode(file.encoding or "utf-8"))
            ]
        except (UnicodeError, LookupError):
            problem = f"it is not {file.encoding or 'UTF-8'}; name its encoding with --encoding"
            yield Row(place + 1, problem=problem)
            continue
        for spelling in (word, *others.get(place, ())):
            yield from (article(place + 1, spelling, text, wanted, pos) for text, pos in _joined(senses))


def articles_name(file: File) -> str:
    """Return the name of the file of articles, which StarDict and dictd name alike."""
    if not (name := file.companion(".dict", ".dict.dz", ".dict.gz")):
        raise InputError(f"{file.path} needs its .dict or .dict.dz file beside it.")
    return name


def _joined(senses: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Fields that state no part of speech are one text, since one may hold a mark for the next."""
    if any(pos for _, pos in senses):
        return senses
    return [("\n\n".join(text for text, _ in senses), "")]


def article(number: int, word: str, text: str, wanted: Wanted, pos: str = "", language: str = "") -> Row:
    """One long article does not stop a whole dictionary from being read."""
    if len(text) > MAX_FIELD and "definition" in wanted.required:
        return Row(number, problem=f"its article has more than {MAX_FIELD:,} characters")
    return Row(number, ENTRY_COLUMNS, (word, text, pos), language=language)


def _index(file: File, name: str, layout: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each entry is a word, a zero byte and some numbers."""
    content, numbers, start, count = file.read(name), struct.Struct(layout), 0, 0
    while start < len(content):
        check_rows(count := count + 1, file.path)
        try:
            end = content.index(b"\0", start + 1) + 1
            yield content[start : end - 1].decode(), numbers.unpack_from(content, end)
        except (ValueError, struct.error):
            raise InputError(f"{file.path}: entry {count} of {name} is damaged. Copy it again.") from None
        start = end + numbers.size


def _fields(content: bytes, kinds: str) -> Iterator[tuple[str, bytes]]:
    """A field names its kind unless `kinds` are given, and then the last runs to the end.

    One whose kind is a small letter ends with a zero byte, and any other starts with its size.
    """
    start = count = 0
    while start < len(content) and (not kinds or count < len(kinds)):
        kind, start = (kinds[count], start) if kinds else (chr(content[start]), start + 1)
        if (count := count + 1) == len(kinds):
            end = len(content)
        elif kind.islower():
            end = content.find(b"\0", start) % (len(content) + 1)
        else:
            end = start + 4 + int.from_bytes(content[start : start + 4])
        yield kind, content[start:end]
        start = end + kind.islower()


def _plain(text: str) -> Senses:
    yield _NEW_LINE.sub("\n\n", text), ""


def _xdxf(text: str) -> Senses:
    return _plain(_XDXF_JOINT.sub("\n\n", _XDXF_ASIDE.sub("", text)))


def _wordnet(text: str) -> Senses:
    pos = ""
    for element, content in _WORDNET_FIELD.findall(text):
        if element == "type":
            pos = WORDNET_POS.get(content.strip(), "")
        else:
            yield html.unescape(content), pos


def _powerword(text: str) -> Senses:
    pos = ""
    for element, marked in _POWERWORD_FIELD.findall(_POWERWORD_ASIDE.sub("", text)):
        content = _POWERWORD_MARKUP.sub("", marked).strip()
        if element in _POWERWORD_TAGS:
            pos = content
        else:
            yield content, pos


def _wiki(text: str) -> Senses:
    """Where senses are a numbered list, as in Wiktionary, the rest of the page defines nothing."""
    if not _WIKI_SENSE.search(text):
        yield from _plain("\n".join(line for line in text.split("\n") if not _WIKI_HEADING.fullmatch(line)))
    pos = ""
    for line in text.split("\n"):
        if heading := _WIKI_HEADING.fullmatch(line):
            pos = english_tag(heading[1]) or ""
        elif sense := _WIKI_SENSE.match(line):
            yield sense[1], pos


# The kinds of field that hold a meaning. The others are readings and media.
_KINDS: dict[str, Callable[[str], Senses]] = {
    "m": _plain,
    "l": _plain,  # in the encoding of its maker's locale
    "g": _plain,  # Pango's tags, among which a line break counts
    "h": lambda text: iter([(text, "")]),  # HTML
    "x": _xdxf,
    "n": _wordnet,
    "k": _powerword,
    "w": _wiki,
}
