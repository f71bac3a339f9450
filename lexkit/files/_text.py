"""Users' files as bytes and as text."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO, cast

import charset_normalizer

from lexkit._errors import InputError
from lexkit.language import Language
from lexkit.progress import say
from lexkit.store import StrPath

MAX_BYTES = 500_000_000
_DOCUMENTS = (b"PK\x03\x04", b"%PDF-", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"PAR1\x15")


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """Open a file, gzipped or not."""
    if not path.is_file():
        raise InputError(f"{path} is not a file.")
    with path.open("rb") as file:
        try:
            yield (
                cast(BinaryIO, gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(b"\x1f\x8b") else file
            )
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise InputError(f"{path} is a damaged gzip file. Copy it again.") from None
        except UnicodeError as error:
            raise InputError(f"{path} is not in one encoding ({error}). Name it with --encoding.") from None


def limited(file: BinaryIO, name: object) -> bytes:
    """Read all of a file, unless it is too large, which is found out without holding it."""
    if not file.seekable():
        file = io.BytesIO(file.read(MAX_BYTES + 1))
    file.seek(MAX_BYTES)
    if file.read(1):
        raise InputError(f"{name} holds more than the limit of {MAX_BYTES // 10**6} MB. Split it.")
    file.seek(0)
    return file.read()


def encoding_of(content: bytes, name: object, language: Language, given: str | None = None) -> str:
    """Return the `given` encoding, or the likeliest of those that the language is saved in."""
    if given:
        try:
            "".encode(given)
        except LookupError:
            raise InputError(
                f"{given!r} is not an encoding. Give one such as utf-8, gb18030 or cp1252."
            ) from None
        return given
    usual = list(language.encodings)
    matches = charset_normalizer.from_bytes(content, cp_isolation=usual, threshold=99)
    fitting = [
        (match.chaos, usual.index(own))
        for match in matches
        for own in match.could_be_from_charset
        if own in usual
    ]
    if not fitting:
        raise InputError(f"{name} is not text in {' or '.join(usual)}. Name its encoding with --encoding.")
    # Text that is valid Unicode is so by design, and not by chance.
    encoding = usual[min(fitting, key=lambda fit: (fit[1] > 1, fit))[1]]
    if not encoding.startswith("utf"):
        say(f"{name} is not Unicode, and is read as {encoding}. --encoding names another.")
    return encoding


def read_text(
    file: StrPath | BinaryIO, language: Language, name: object = None, *, encoding: str | None = None
) -> str:
    """Read a text file or a stream, in `encoding` or whichever its language is saved in. Messages use `name`.

    Line ends stay as they are, and a byte order mark is no part of the text.
    """
    if isinstance(file, str | PathLike):
        with opened(Path(file)) as stream:
            return read_text(stream, language, name or file, encoding=encoding)
    name = name or "The input"
    content = limited(file, name)
    if content.startswith(_DOCUMENTS):
        raise InputError(f"{name} is a document or a table, and not plain text. Save it as plain text.")
    try:
        return content.decode(encoding_of(content, name, language, encoding)).removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(f"{name} is not in one encoding ({error}). Name it with --encoding.") from None


def folder_or_zip(place: Path) -> Path | zipfile.Path:
    """Return the root of a folder or a zip. A zip is read in place, so no name in it leads anywhere."""
    if not zipfile.is_zipfile(place):
        return place
    with zipfile.ZipFile(place) as archive:
        if any(member.file_size > MAX_BYTES for member in archive.infolist()):
            raise InputError(f"{place} holds a file past the limit of {MAX_BYTES // 10**6} MB.")
    return zipfile.Path(place)
