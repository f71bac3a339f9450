"""The kinds of field in a StarDict article that hold a meaning. The others are readings and media."""

import html
import re
from collections.abc import Callable, Iterator

from lexkit.language._tags import english_tag

Senses = Iterator[tuple[str, str]]  # each text, and its part of speech if the markup states one

# A long line that goes on in small letters was only wrapped, as was one whose sequel is indented.
_NEW_LINE = re.compile(r"(?<!.{60})\n(?![ \t])|\n(?![a-z \t])")

# In XDXF, the headword, its reading, examples, media, etymology and related words.
_XDXF_ASIDE = re.compile(r"<(k|tr|ex|rref|etm|sr)\b[^<>]*+>(?:[^<]++|<(?!/?\1\b))*+</\1>")
_XDXF_JOINT = re.compile(r"(?<=</dtrn>)(?=<dtrn\b)|(?<=</gr>)|(?=<deftext\b)")

_WORDNET_FIELD = re.compile(r"<(type|gloss)>([^<]*+(?:<(?!/?(?:type|gloss)>)[^<]*+)*+)</\1>")
_WORDNET_TAGS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}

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


def _plain(text: str) -> Senses:
    yield _NEW_LINE.sub("\n\n", text), ""


def _html(text: str) -> Senses:
    yield text, ""


def _xdxf(text: str) -> Senses:
    return _plain(_XDXF_JOINT.sub("\n\n", _XDXF_ASIDE.sub("", text)))


def _wordnet(text: str) -> Senses:
    pos = ""
    for element, content in _WORDNET_FIELD.findall(text):
        if element == "type":
            pos = _WORDNET_TAGS.get(content.strip(), "")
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


KINDS: dict[str, Callable[[str], Senses]] = {
    "m": _plain,
    "l": _plain,  # in the encoding of its maker's locale
    "g": _plain,  # Pango's tags, among which a line break counts
    "h": _html,
    "x": _xdxf,
    "n": _wordnet,
    "k": _powerword,
    "w": _wiki,
}
