"""Fetching a recipe's sources, and recording what was used and what was left out."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVarTuple

import pandas as pd

from lexkit import InputError, SourceError
from lexkit.progress import warn
from lexkit.sources import fetch, source
from lexkit.store._manifest import Json, digest
from lexkit_recipes.pipeline._cache import run_stage

_Args = TypeVarTuple("_Args")


class Sources:
    """Fetches sources, and keeps the manifest's `records` and `notes`, which never name a local path.

    `optional` maps each source that a build can do without to what the dataset then lacks.
    """

    def __init__(self, optional: Mapping[str, str], without: Iterable[str], skip_missing: bool) -> None:
        self._optional, self._skip_missing = optional, skip_missing
        self._without = sorted({without} if isinstance(without, str) else set(without))
        self.records: dict[str, Json] = {}
        self.supplied: dict[str, Mapping[str, bytes]] = {}  # the files of each source that is the user's own
        self.notes: list[str] = []
        self.options: Json = {"without": self._without, "skip_missing": skip_missing}
        for name in self._without:
            if name not in optional:
                raise InputError(f"--without cannot leave out {name!r}; it takes {', '.join(optional)}.")

    def wants(self, name: str) -> bool:
        return name not in self._without

    def uses(self, name: str) -> bool:
        return "digest" in self.records.get(name, {})

    def require(self, name: str) -> Path:
        """Return the folder of a source, whatever the options say."""
        folder = fetch(name)
        self.records[name] = source(name).record()
        return folder

    def get(self, name: str, other_way: str = "") -> Path | None:
        """Return the folder of an optional source, or None if the options let it be absent."""
        if not self.wants(name):
            self._lack(name, "left out with --without", f"build again without `--without {name}`")
            return None
        try:
            return self.require(name)
        except SourceError as error:
            if not self._skip_missing:  # A bad connection must cost no data.
                advice = f"{other_way} To build without it, add --skip-missing.".lstrip()
                raise SourceError(f"{error} {advice}", offline=error.offline) from error
            warn(str(error))
        fix = f"set LEXKIT_MIRROR or run `lexkit sources fetch {name}`, and build again"
        self._lack(name, "not available", fix)
        return None

    def folders(self, names: Iterable[str]) -> dict[str, Path]:
        """Return the folder of each of these optional sources that is there."""
        return {name: folder for name in names if (folder := self.get(name))}

    def read(self, name: str, reader: Callable[[*_Args], pd.DataFrame], *args: *_Args) -> pd.DataFrame:
        """Return the rows of a source that has been fetched, with `source`. They are cached by its digest."""
        return run_stage(name, self.records[name]["digest"], reader, *args).assign(source=name)

    def own(self, name: str, files: Mapping[str, bytes], about: Json) -> None:
        """Record files that the user has supplied. `about` gives their version, terms and citation."""
        self.add(name, {**about, "digest": files_digest(files)})
        self.supplied[name] = files

    def add(self, name: str, record: Json) -> None:
        """Record a source of the user's. Two under one name would share their terms of use."""
        if name in self.records:
            raise InputError(f"Two of your files would be the source {name}. Give --labels another name.")
        self.records[name] = record

    def note(self, sentence: str) -> None:
        self.notes.append(sentence)

    def _lack(self, name: str, why: str, fix: str) -> None:
        self.records[name] = {"missing": why}
        self.note(f"Built without {name} ({why}), so {self._optional[name]}. To add it, {fix}.")


def files_digest(files: Mapping[str, bytes]) -> str:
    return digest({name: hashlib.sha256(content).hexdigest() for name, content in files.items()})
