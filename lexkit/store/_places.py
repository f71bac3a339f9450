"""lexkit's home, and a folder's hidden companions: its lock, and the old copy that a killed writer leaves."""

import os
from os import PathLike
from pathlib import Path

import platformdirs
from filelock import FileLock

StrPath = str | PathLike[str]


def home() -> Path:
    return Path(os.environ.get("LEXKIT_HOME") or platformdirs.user_cache_dir("lexkit")).expanduser()


def beside(folder: Path, suffix: str) -> Path:
    """Return the name of a hidden companion of a folder."""
    return folder.with_name(f".{folder.name}.lexkit-{suffix}")


def lock(folder: Path) -> FileLock:
    return FileLock(beside(folder, "lock"))


def recover(folder: Path) -> None:
    folder = folder.resolve()
    if not folder.exists() and beside(folder, "old").exists():
        with lock(folder):
            restore(folder)


def restore(folder: Path) -> None:
    """Put the previous folder back if its writer was killed between the two renames. It needs the lock."""
    if not folder.exists() and (old := beside(folder, "old")).exists():
        old.rename(folder)
