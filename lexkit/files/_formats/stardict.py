"""StarDict: an .ifo that describes it, an .idx of words, a .dict of articles and a .syn of other words."""

import re
import struct
from collections.abc import Iterator

from lexkit._errors import InputError
from lexkit.files._columns import Row, Wanted
from lexkit.files._file import File
from lexkit.files._formats.stardict_markup import KINDS
from lexkit.files._limits import MAX_FIELD, check_rows, check_size


def fits(file: File, wanted: Wanted) -> bool:
    return file.head.removeprefix(b"\xef\xbb\xbf").startswith(b"StarDict's dict ifo file")


def rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Rows are numbered by their place in the index."""
    about = {
        key: value.strip()
        for key, value in re.findall(r"(?m)^(\w++) ?=([^\r\n]*)", file.head.decode("latin-1"))
    }
    index, body = (
        file.companion(".idx", ".idx.gz", ".idx.dz"),
        file.companion(".dict", ".dict.dz", ".dict.gz"),
    )
    if not index or not body:
        raise InputError(f"{file.path} needs its {'.dict or .dict.dz' if index else '.idx'} file beside it.")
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
                if kind in KINDS
                for sense in KINDS[kind](field.decode(file.encoding or "utf-8"))
            ]
        except (UnicodeError, LookupError):
            yield Row(
                place + 1, problem=f"it is not {file.encoding or 'UTF-8'}; name its encoding with --encoding"
            )
            continue
        for spelling in (word, *others.get(place, ())):
            yield from (article(place + 1, spelling, text, wanted, pos) for text, pos in _joined(senses))


def _joined(senses: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Fields that state no part of speech are one text, since one may hold a mark for the next."""
    if any(pos for _, pos in senses):
        return senses
    return [("\n\n".join(text for text, _ in senses), "")]


def article(number: int, word: str, text: str, wanted: Wanted, pos: str = "", language: str = "") -> Row:
    """One long article does not stop a whole dictionary from being read."""
    if len(text) > MAX_FIELD and "definition" in wanted.required:
        return Row(number, problem=f"its article has more than {MAX_FIELD:,} characters")
    return Row(number, ("word", "definition", "pos"), (word, text, pos), language=language)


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
