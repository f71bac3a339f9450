"""The resources that `sources.toml` lists, and where each one is."""

import hashlib
import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from typing import Any, Literal

from lexkit._errors import InputError
from lexkit.store._manifest import file_digest
from lexkit.store._places import home


@dataclass(frozen=True)
class Source:
    """An entry of `sources.toml`, whose header explains the fields."""

    name: str
    title: str
    version: str
    url: str
    files: str
    size: int
    digest: str
    terms: str
    derivatives: Literal["allowed", "forbidden", "unstated"]
    citation: str
    folder: str = ""
    sample: str = ""
    wordnets: Sequence[Mapping[str, Any]] = field(default=(), hash=False)

    def record(self) -> dict[str, str]:
        """Return what a manifest says of this source."""
        return {key: getattr(self, key) for key in ("version", "digest", "terms", "citation")}

    def status(self) -> Literal["cached", "mirror", "upstream", "missing"]:
        """Say where `fetch` would take this source from."""
        if is_whole(self, cache_folder(self), verify=False):
            return "cached"
        if any(file and file.exists() for file in (mirror_archive(self), mirror_sample(self))):
            return "mirror"
        return "missing" if is_offline() else "upstream"


_ENTRIES = tomllib.loads(resources.files(__package__).joinpath("sources.toml").read_text(encoding="utf-8"))
SOURCES = {name: Source(name, **entry) for name, entry in _ENTRIES.items()}


def source(name: str) -> Source:
    """Return the pin, terms and citation of the source with this name."""
    if name not in SOURCES:
        raise InputError(f"There is no source called {name!r}. The sources are: {', '.join(SOURCES)}.")
    return SOURCES[name]


def wordnet_sources() -> list[Source]:
    """Return the sources that have `wordnets`."""
    return [source for source in SOURCES.values() if source.wordnets]


def folder_digest(folder: Path) -> str:
    """Return the SHA-256 of what `sha256sum` prints for a folder's files, in order of their paths."""
    lines = (f"{file_digest(folder / name)}  {name}\n" for name in _names(folder))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def is_offline() -> bool:
    return os.environ.get("LEXKIT_OFFLINE") == "1"


def cache_folder(source: Source) -> Path:
    # With the digest in its name, a folder can only have been made for this pin.
    return home().absolute() / "sources" / f"{source.name}-{source.digest[:12]}"


def mirror_archive(source: Source) -> Path | None:
    mirror = os.environ.get("LEXKIT_MIRROR")
    return Path(mirror).expanduser() / f"{source.name}.tar.xz" if mirror else None


def mirror_sample(source: Source) -> Path | None:
    archive = mirror_archive(source)
    return archive.parent / ".." / "samples" / source.sample if archive and source.sample else None


def _names(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def is_whole(source: Source, folder: Path, verify: bool) -> bool:
    try:
        if verify:
            return folder_digest(folder) == source.digest
        return sum((folder / name).stat().st_size for name in _names(folder)) == source.size
    except (FileNotFoundError, PermissionError):  # It is being replaced, or the home is closed to us.
        return False
