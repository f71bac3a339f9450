"""The word vectors of a spaCy model, read from its files so that spaCy need not be installed."""

import json
import struct
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import msgpack
import numpy as np
from numpy.typing import NDArray

from lexkit._errors import InputError

# spaCy keys a word by its hash, but numbers its dependency labels. Some of those are words too.
_LABELS = """acomp advcl advmod agent amod appos attr aux auxpass cc ccomp complm conj cop csubj csubjpass dep
det dobj expl hmod hyph infmod intj iobj mark meta neg nmod nn npadvmod nsubj nsubjpass num number oprd obj
obl parataxis partmod pcomp pobj poss possessive preconj prep prt punct quantmod relcl rcmod root xcomp acl"""
_LABEL_OF_KEY = dict(enumerate(_LABELS.split(), start=398))

_MULTIPLIER, _BITS = 0xC6A4A7935BD1E995, 2**64 - 1


def vocab_folder(model: str) -> Path:
    """Find the vocabulary of a model, given its folder or the name that it is installed under."""
    spec = find_spec(model) if model.isidentifier() else None
    packages = map(Path, (spec and spec.submodule_search_locations) or ())
    for folder in (Path(model, "vocab"), *(own for package in packages for own in package.glob("*/vocab"))):
        if folder.is_dir():
            return folder
    raise InputError(f"--vectors {model} is no file, no spaCy model's folder and no installed spaCy model.")


def spacy_entries(vocab: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Yield each word and its vector, in the model's order, which starts with the commonest."""
    try:
        vectors = np.asarray(np.load(vocab / "vectors", mmap_mode="r"))
        rows = msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False)
        words = {_hash(word): word for word in json.loads((vocab / "strings.json").read_bytes())}
        words |= _LABEL_OF_KEY
        yield from ((words[key], vectors[row]) for key, row in rows.items() if key in words)
    except (OSError, EOFError, ValueError, IndexError) as error:
        raise InputError(f"{vocab} cannot be read ({error}). Is the spaCy model whole?") from None


def _hash(word: str) -> int:
    """MurmurHash64A with the seed 1. The packages for Python offer only MurmurHash3.

    >>> _hash("coffee")
    3197928453018144401
    """
    data = word.encode()
    blocks, rest = divmod(len(data), 8)
    state = 1 ^ (len(data) * _MULTIPLIER & _BITS)
    for block in struct.unpack_from(f"<{blocks}Q", data):
        block = block * _MULTIPLIER & _BITS
        state = (state ^ (block ^ block >> 47) * _MULTIPLIER) * _MULTIPLIER & _BITS
    if rest:
        state = (state ^ int.from_bytes(data[-rest:], "little")) * _MULTIPLIER & _BITS
    state = (state ^ state >> 47) * _MULTIPLIER & _BITS
    return state ^ state >> 47
