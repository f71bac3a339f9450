"""Where lexkit writes: its home, a folder's hidden companions, and why a place cannot be written."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import platformdirs
from filelock import FileLock

from lexkit._errors import InputError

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


class WriteError(InputError, OSError):
    """A place cannot be written. It is an `OSError` too, for callers that can do without saving."""


def check_writable(path: StrPath) -> None:
    """Refuse a file or folder that cannot be made or replaced. Call it before slow work."""
    if is_stream(Path(path)):
        return
    place = Path(path).resolve()
    parent = next(filter(exists, (*place.parents, place)))
    if not parent.is_dir():
        raise WriteError(f"{path} cannot be written, because {parent} is not a folder. {_elsewhere(place)}.")
    for needed in filter(exists, (place, parent)):
        if not os.access(needed, os.W_OK):
            raise _read_only(path, needed)


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, this does not fail inside a folder that is closed to us."""
    return os.access(path, os.F_OK)


def is_stream(path: Path) -> bool:
    """Say whether this is a pipe or a device, which has nothing to lose and is written in place."""
    return exists(path) and not path.is_file() and not path.is_dir()


@contextmanager
def needing_permission(place: Path) -> Iterator[None]:
    """Explain a refusal that `check_writable` cannot foresee, as under Windows' access lists."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        raise _read_only(place, Path(error.filename or place)) from error


@contextmanager
def needing_room(place: Path) -> Iterator[None]:
    """Say what a full disk means for a place that is written whole or not at all."""
    try:
        yield
    except OSError as error:
        # NumPy gives no number for a write that fell short.
        number = errno.ENOSPC if re.fullmatch(r"\d+ requested and \d+ written", str(error)) else error.errno
        if number not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        advice = f"{os.strerror(number)}. Make room, or write it elsewhere."
        raise WriteError(f"{place} was not written, and is as it was: {advice}") from error


def _read_only(path: StrPath, obstacle: Path) -> WriteError:
    place = Path(path).resolve()
    cause = "it" if obstacle == place else obstacle
    return WriteError(
        f"{path} cannot be written, because {cause} is read-only. {_elsewhere(place)}, "
        "or give yourself permission to write there."
    )


def _elsewhere(place: Path) -> str:
    if place.is_relative_to(home().resolve()):
        return "Set LEXKIT_HOME to a folder that you can write"
    if exists(place) and place.is_dir():
        return "Work on a copy in another folder"
    return "Choose another folder"
