"""The articles of FreeDict's bilingual dictionaries in dictd's format, whose lines are never wrapped.

A heading such as `maison /mɛ.zɔ̃/ <n, fem>` is followed by a line of translations for each sense. In the
dictionaries that come from WikDict, the lines under it are definitions in the headword's language.
"""

import re
from collections.abc import Iterator

from lexkit.language._language import code_of_name
from lexkit.language._tags import english_tag

_PAIR = re.compile(r"(?<![a-z])([a-z]{3})-([a-z]{3})\.index$")
_READING = re.compile(r" /(?:[^/\s][^/]*+)?/(?=[\s,)]|$)")
# Among translations, slashes part alternatives too. An abbreviation's reading is told by its stress mark.
_STRESSED_READING = re.compile(r",? {1,3}/[^/\sˈˌ]*+[ˈˌ][^/]*+/")
_GRAMMAR = re.compile(r" ?<([^<>]*+)>")
_NUMBER = re.compile(r"(\d++)\.(?: |$)")
# The number of a sense's next definition, which follows the translations or has a line to itself.
_DEFINITION_NUMBER = re.compile(r" \d\d?\.$")
_ASIDE = re.compile(r'\s++(?:"|(?:Note|Synonyms?|Antonyms?|[Ss]ee(?: also)?):)|\s{3}')
_TAGS = {"pn": "noun", "int": "interj", "art": "det"}


def languages(name: str) -> tuple[str, str]:
    """Return the codes of the headwords and the translations, or "" where the file's name does not tell."""
    pair = _PAIR.search(name)
    return (code_of_name(pair[1]), code_of_name(pair[2])) if pair else ("", "")


def heading(line: str) -> tuple[list[str], str]:
    """Return the spellings that a heading may give, and its part of speech."""
    names = (name.strip() for marks in _GRAMMAR.findall(line) for name in marks.split(","))
    tags = filter(None, (_TAGS.get(name) or english_tag(name) for name in names))
    words = _GRAMMAR.sub("", _READING.sub("", line)).strip()
    return [words, words.partition(" (")[0], *words.split(", ")], next(tags, "")


def senses(lines: list[str], has_definitions: bool) -> Iterator[tuple[str, bool]]:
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
