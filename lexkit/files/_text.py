"""The encoding of a user's text."""

import codecs
import re

import charset_normalizer

from lexkit._errors import InputError
from lexkit.language import Language
from lexkit.progress import say

# Dictionaries are full of signs that the library counts as noise.
_MAX_NOISE = 99
_SPACES_TO_A_ZERO = 8
_SAMPLE_BYTES = 1 << 14
_NEAR_BYTES = 1 << 22  # on each side of a byte that is not UTF-8


def encoding_of(content: bytes, name: object, language: Language, given: str | None = None) -> str:
    """Return the `given` encoding, or the likeliest of those that the language is saved in. It fits."""
    given = given or ("UTF-8" if _is_mostly_utf8(content, language) else None)
    encoding = _checked(content, name, given) if given else _detected(content, name, language)
    return "utf-8-sig" if encoding == "utf-8" else encoding


def _is_mostly_utf8(content: bytes, language: Language) -> bool:
    """UTF-8 with a damaged byte must be refused, since another encoding would garble all of it."""
    # UTF-16 has a zero byte in each space, while text copied from a PDF may have a stray one.
    has_many_zeros = 0 in content and _SPACES_TO_A_ZERO * content.count(0) > content.count(b" ")
    if has_many_zeros or content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    try:
        content.decode()
    except UnicodeDecodeError as error:
        if 0 in content:
            return False
        text = content[max(0, error.start - _NEAR_BYTES) : error.start + _NEAR_BYTES].decode(errors="replace")
        # The two bytes of a character in GB18030 or Shift JIS are often UTF-8 by chance.
        sure = re.findall("[\u0e00-\u0e7f\u2000-\ufffc]" if language.segmenter else "[\x80-\ufffc]", text)
        return content.startswith(codecs.BOM_UTF8) or len(sure) >= text.count("\ufffd")
    return True


def _detected(content: bytes, name: object, language: Language) -> str:
    # In UTF-16 each space and line end holds a zero byte, which no text in the other encodings has.
    usual = ["utf_16_le", "utf_16_be"] if 0 in content else language.encodings
    matches = charset_normalizer.from_bytes(
        content,
        cp_isolation=["utf_16", *usual],
        threshold=_MAX_NOISE,
        steps=1,
        chunk_size=_SAMPLE_BYTES,
        preemptive_behaviour=False,
    )
    if not matches:
        raise InputError(f"{name} is not text in a usual encoding. If it is text, give --encoding.")
    # In a few words, Big5 ties with GB18030.
    best = min(matches, key=lambda match: (match.chaos, match.encoding == "cp950"))
    encoding = codecs.lookup(best.encoding).name
    if encoding != "utf-16":
        say(f"{name} is read as {encoding}. --encoding names another encoding.")
    return encoding


def _checked(content: bytes, name: object, given: str) -> str:
    try:
        "".encode(given)
        content.decode(given)
    except LookupError:
        raise InputError(
            f"{name}: {given!r} is not an encoding. Give one such as utf-8, gb18030 or cp1252."
        ) from None
    except UnicodeDecodeError as error:
        line = len(re.findall("\r\n?|\n", content[: error.start].decode(given, "replace"))) + 1
        raise InputError(
            f"{name}, line {line}: the byte 0x{content[error.start]:02X} is not {given}. "
            "Correct it, or name the file's encoding with --encoding."
        ) from None
    return codecs.lookup(given).name
