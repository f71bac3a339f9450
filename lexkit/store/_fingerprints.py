"""Knowing that files are still what some inputs made, so that the work need not be done again."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from lexkit.store._manifest import digest, file_digest
from lexkit.store._places import exists, home


@dataclass(frozen=True)
class Fingerprints:
    """The inputs from which some code has made exactly these files. Inputs are values that JSON can hold."""

    folder: Path

    @classmethod
    def of(cls, files: Iterable[Path], code: str) -> Self:
        contents = {file.name: file_digest(file) for file in files if file.is_file()}
        return cls(home() / "builds" / digest(contents, code))

    def __contains__(self, inputs: object) -> bool:
        return exists(self.folder / digest(inputs))

    def add(self, inputs: object) -> None:
        with suppress(OSError):  # Without a fingerprint, as in a read-only home, the work is only redone.
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / digest(inputs)).touch()

    def update(self, others: Self) -> None:
        with suppress(OSError):
            if others != self:
                shutil.copytree(others.folder, self.folder, dirs_exist_ok=True)


def code_digest(package: Path) -> str:
    """Return a digest of all the source and data in a package's folder."""
    files = (file for file in package.rglob("*") if file.is_file() and file.parent.name != "__pycache__")
    return digest({file.relative_to(package).as_posix(): file_digest(file) for file in files})
