"""LIWC's `.dic`: numbered categories between two lines of `%`, and then each entry with its numbers."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lexkit._errors import InputError
from lexkit.files._columns import Row
from lexkit.files._file import File
from lexkit.files._formats._tables import lines

NAMES = ("word", "label", "condition")

_RULE = re.compile(r'(?m)^[ \t"]*+%[ \t,;"]*+$')
_CATEGORY = re.compile(r'[\s,;"]*+(\d{1,9})[\s,;"]++([^\t,;"(@]++)[(@]?([^\t")]*+)')
# A category's number, or two between which the next word or the previous word's categories choose.
_CODE = re.compile(r"(?:(<[^<>]++>|\([\d ]++\))\s*+)?(\d{1,9})(?:/(\d{1,9}))?")
_CODES = re.compile(rf'(?<=[^\s,;])[\s,;]++(?:"?{_CODE.pattern}(?:[\s,;"]++|$))++')
_PRECEDED = re.compile(r"\(([^()]*?\w[^()]*+)\)\s++(\S.*)")  # as in "(to) like"


class Category(NamedTuple):
    label: str
    name: str  # from "posemo (Positive Emotions)", or ""


def is_liwc(file: File) -> bool:
    if file.head.startswith((b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0")):
        return False
    rule = _RULE.search(file.start)
    return bool(rule and _CATEGORY.match(file.start, rule.end()))


def read_liwc(file: File) -> tuple[list[Category], Iterator[Row]]:
    """An entry with a condition gives a row for where that holds, and one for everywhere else."""
    numbered, categories = enumerate(lines(file), 1), {}
    next(line for _, line in numbered if _RULE.match(line))
    for _, line in numbered:
        if _RULE.match(line):
            break
        if found := _CATEGORY.match(line):  # Some headings, which no word has, have no number.
            categories[int(found[1])] = Category(found[2].strip(), found[3].strip())
    else:
        raise InputError(f"{file.path} has no second line of %. Put one between its categories and words.")
    labels = {number: category.label for number, category in categories.items()}
    rows = (row for number, line in numbered for row in _rows(number, line.strip(), labels))
    return list(categories.values()), rows


def _rows(line: int, text: str, labels: Mapping[int, str]) -> Iterator[Row]:
    if not text.strip(',;" \t'):
        return
    entry, cells = _parts(text)
    codes = _CODE.findall(cells)
    numbers = {int(number) for _, *pair in codes for number in filter(None, pair)}
    if not codes or _CODE.sub("", cells).strip(',;" \t'):
        yield Row(line, problem="it is not a word followed by the numbers of its categories")
        return
    if not numbers <= labels.keys():
        yield Row(line, problem="one of its numbers is no category's; its other categories are kept")
    preceded = _PRECEDED.fullmatch(entry)
    entry, always = (preceded[2], f"({preceded[1]})") if preceded else (entry, "")
    for condition in dict.fromkeys(["", *(own for own, _, _ in codes)]):
        chosen = [first if own in ("", condition) else second for own, first, second in codes]
        own_labels = [labels[int(number)] for number in chosen if number and int(number) in labels]
        yield Row(line, NAMES, [entry, own_labels, _condition(condition or always, labels)])


def _parts(text: str) -> tuple[str, str]:
    """Return the entry and its codes. Where no tab separates them, an entry cannot end in a number."""
    entry, tab, cells = text.partition("\t")
    if not tab:
        start = next((found.start() for found in _CODES.finditer(text) if found.end() == len(text)), None)
        entry, cells = (text[:start], text[start:]) if start else (text, "")
    return entry.strip('" '), cells


def _condition(written: str, labels: Mapping[int, str]) -> str:
    inside = written[1:-1].lower().split()
    if written.startswith("<"):
        return f"next_word={' '.join(inside)}"
    if inside and all(map(str.isdecimal, inside)):
        return f"previous_label={'; '.join(labels.get(int(number), number) for number in inside)}"
    return f"previous_words={' '.join(inside)}" if inside else ""
