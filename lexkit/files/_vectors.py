"""Reading word vectors from a word2vec or GloVe file, from a spaCy model, or from a pinned source."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexkit._errors import InputError
from lexkit.files._spacy_vectors import spacy_entries, vocab_folder
from lexkit.language import Language
from lexkit.sources import fetch
from lexkit.sources._catalogue import SOURCES

Entries = Iterator[tuple[str, NDArray[np.float32]]]

_MAX_LINE = 1 << 20
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1b]")  # raw floats hold them, and text does not
_NOT_VECTORS = re.compile(r"(?i)/$|\.json$|(^|/)(\.|readme|licen[cs]e)")


def read_vectors(words: Sequence[str], source: str, language: Language) -> NDArray[np.float32]:
    """Return a row for each word, or zeros if the source has none for it.

    A word's own spelling wins; failing that, the first entry that differs only in case or underscores.
    """
    rows = {word: row for row, word in enumerate(words)}
    found: dict[int, NDArray[np.float32]] = {}
    for key, vector in _entries(source):
        row = rows.get(language.normalize_word(key))
        if row is not None and (key == words[row] or row not in found):
            found[row] = vector
    if not found:
        return np.zeros((len(words), 1), np.float32)
    values = np.stack(list(found.values()))
    if not np.isfinite(values).all():
        raise InputError(f"{source} holds values that are not finite numbers.")
    vectors = np.zeros((len(words), values.shape[1]), np.float32)
    vectors[list(found)] = values
    return vectors


def is_pinned(source: str) -> bool:
    """Say whether these vectors are one of lexkit's sources, each of which is a spaCy model's vocabulary."""
    return source.startswith("vectors-") and source in SOURCES


def _entries(source: str) -> Entries:
    if is_pinned(source):
        return spacy_entries(fetch(source))
    return _file_entries(Path(source)) if Path(source).is_file() else spacy_entries(vocab_folder(source))


def _file_entries(path: Path) -> Entries:
    try:
        yield from _records(path)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} cannot be read ({error}). Is it whole, and is its ending right?") from None


def _stream(path: Path) -> Any:
    """A zip may hold one model in two formats, but not several models."""
    if not zipfile.is_zipfile(path):
        return pa.input_stream(path)
    with zipfile.ZipFile(path) as archive:
        names = sorted(name for name in archive.namelist() if not _NOT_VECTORS.search(name))
        if len({Path(name).stem for name in names}) != 1:
            raise InputError(
                f"{path} holds {', '.join(names[:10]) or 'no vectors'}. Unpack the one that you mean."
            )
        return archive.open(names[0])


def _records(path: Path) -> Entries:
    """word2vec starts with a line `count width`, and GloVe has none. Either may be compressed."""
    with io.BufferedReader(_stream(path), _MAX_LINE) as file:
        first = file.readline(_MAX_LINE).removeprefix(b"\xef\xbb\xbf")
        head = first.split()
        if len(head) == 2 and all(map(bytes.isdigit, head)):
            count, width = map(int, head)
            if _CONTROL_BYTE.search(file.peek()):
                yield from _binary_entries(path, file, count, width)
                return
        else:
            count, width = 0, len(head) - (not first[:1].isspace())
            yield _text_entry(path, 1, first, width)
        for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE), b""), start=2):
            if line.strip():
                count -= 1
                yield _text_entry(path, number, line, width)
        if count > 0:
            raise InputError(
                f"{path} lacks {count:,} of the vectors that its first line counts. Download it again."
            )


def _text_entry(path: Path, number: int, line: bytes, width: int) -> tuple[str, NDArray[np.float32]]:
    fields = line.rsplit(maxsplit=width)  # some of GloVe's words hold spaces
    if len(fields) == width and line[:1].isspace():  # and a token may be nothing else
        fields.insert(0, b"")
    try:
        if width > 0 and len(fields) == width + 1:
            return fields[0].decode(errors="replace"), np.array(fields[1:], np.float32)
    except ValueError:
        pass
    raise InputError(
        f"{path}, line {number}: expected a word and its numbers, as word2vec and GloVe write them in UTF-8."
    )


def _binary_entries(path: Path, file: io.BufferedReader, count: int, width: int) -> Entries:
    for index in range(count):
        key = b"".join(iter(lambda: file.read(1).strip(b" "), b""))
        if not key.strip() and file.peek(1).startswith(b" "):  # the token was itself a space
            file.read(1)
        if len(values := file.read(4 * width)) < 4 * width:
            raise InputError(f"{path} ends after {index:,} of its {count:,} vectors. Download it again.")
        yield key.strip().decode(errors="replace"), np.frombuffer(values, "<f4")
