"""What a run depends on beside its tables and settings, so that one which is up to date can be kept."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from importlib import metadata
from pathlib import Path

import lexkit
import lexkit_model
from lexkit.store._fingerprints import code_digest
from lexkit.store._manifest import digest, digests, file_digest
from lexkit.store._places import exists, is_stream
from lexkit_model.encoder._exports import LIBRARIES, revision
from lexkit_model.reverse._settings import ModelSettings

_LIBRARIES = (*LIBRARIES, "jieba", "numpy", "scipy")
_OWN_NAMES = ("model", "preset", "channels", "prefix")  # Any other text may name a file or a model.


def inputs_digest(settings: ModelSettings) -> str:
    """Return a digest of the code, and of the files and packages that the settings name."""
    return digest(model_code_digest(), {name: _content(name) for name in _names(settings)})


@cache
def model_code_digest() -> str:
    packages = [Path(str(package.__file__)).parent for package in (lexkit, lexkit_model)]
    return digest(list(map(code_digest, packages)), list(map(metadata.version, _LIBRARIES)))


def revisions(settings: ModelSettings) -> dict[str, str]:
    """Return the commit of each of the Hub's models that the settings name, if it has been downloaded."""
    return {name: commit for name in _names(settings) if (commit := revision(name))}


def _names(settings: ModelSettings) -> Iterator[str]:
    for setting, value in asdict(settings).items():
        if setting not in _OWN_NAMES:
            values = value if isinstance(value, tuple) else [value]
            yield from (name for name in values if name and isinstance(name, str))


def _content(name: str) -> object:
    place = Path(name)
    if is_stream(place):
        return secrets.token_hex()  # Nobody can tell whether a pipe would give the same again.
    if exists(place):
        return digests(place) if place.is_dir() else file_digest(place)
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(name)  # A spaCy model is a package.
    return None
