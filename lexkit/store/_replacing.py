"""Folders and files that appear whole or not at all, and the hidden drafts that they are written in."""

import json
import secrets
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from lexkit._errors import InputError
from lexkit.store._manifest import MANIFEST, has_manifest, read_manifest
from lexkit.store._places import (
    WriteError,
    beside,
    check_writable,
    is_stream,
    lock,
    needing_permission,
    needing_room,
    recover,
    restore,
)

_PREFIX = ".lexkit-draft-"
_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def check_replaceable(folder: Path, kind: str) -> None:
    """Refuse a place that cannot be written, or holds anything but a `kind`. Call it before slow work."""
    if Path.cwd().is_relative_to(place := folder.resolve()):
        raise InputError(f"{folder} holds the current folder and cannot be replaced: choose another --out.")
    check_writable(folder)
    recover(folder)
    _check_kind(folder, kind)
    with needing_permission(folder):
        place.parent.mkdir(parents=True, exist_ok=True)
        beside(place, "lock").touch()


def _check_kind(folder: Path, kind: str) -> None:
    if folder.exists() and not _is_empty_folder(folder):
        try:
            read_manifest(folder, kind)
        except InputError as error:
            raise InputError(f"{error} It will not be replaced: choose another --out.") from None


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())


@contextmanager
def replacing(folder: Path, kind: str) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `folder` if the block ends well.

    Writers take turns. Files that the user has put into the old folder move to the new one.
    """
    folder = folder.resolve()
    new, old = beside(folder, "new"), beside(folder, "old")
    # A lock means that another writer may be between its renames, so the folder is then judged after it.
    if not beside(folder, "lock").exists() or Path.cwd().is_relative_to(folder):
        check_replaceable(folder, kind)
    check_writable(folder)
    _sweep(folder.parent)
    with _unwinding_on_stop(), needing_room(folder), lock(folder):
        restore(folder)
        _check_kind(folder, kind)
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        new.mkdir()
        try:
            yield new
            if folder.exists():
                _carry_over(folder, kind, new)
                folder.rename(old)
            new.rename(folder)
        finally:
            shutil.rmtree(new, ignore_errors=True)
            restore(folder)
            shutil.rmtree(old, ignore_errors=True)


def foreign_entries(folder: Path, kind: str) -> list[Path]:
    """Return what the user has put into a folder of lexkit's: all that its manifest does not list."""
    if not has_manifest(folder):
        return []
    _sweep(folder)
    ours = {MANIFEST, *(name.partition("/")[0] for name in read_manifest(folder, kind)["files"])}
    return sorted(entry for entry in folder.iterdir() if entry.name not in ours)


def _carry_over(folder: Path, kind: str, new: Path) -> None:
    for entry in foreign_entries(folder, kind):
        if (new / entry.name).exists():
            if _is_empty_folder(entry):  # A manifest lists only files.
                continue
            raise InputError(f"{entry} is not lexkit's, and would be overwritten. Move it, and try again.")
        if entry.is_dir() and not entry.is_symlink():
            shutil.copytree(entry, new / entry.name, symlinks=True)
        else:
            shutil.copy2(entry, new / entry.name, follow_symlinks=False)


@contextmanager
def replacing_file(file: Path) -> Iterator[Path]:
    """Yield a path to write, which takes the place of `file` if the block ends well.

    A file that a dataset or a run is made of is refused.
    """
    check_writable(file)
    if file.is_dir():
        raise WriteError(f"{file} is a folder. Give the name of a file.")
    if is_stream(file):
        yield file
        return
    place = file.resolve()
    _check_not_part(place)
    _sweep(place.parent)
    with needing_room(file), _draft_of(place) as draft:
        yield draft
        with needing_permission(file):
            if place.exists():
                shutil.copymode(place, draft)
            draft.replace(place)


def _check_not_part(file: Path) -> None:
    for folder in file.parents if file.exists() else ():
        if any(part.exists() and part.samefile(file) for part in _parts(folder)):
            raise InputError(f"{file} is part of {folder}, and will not be replaced. Choose another name.")


def _parts(folder: Path) -> list[Path]:
    """Return the files that any manifest of lexkit's gives a digest, which a run's reports have not."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        names = [name for name, digest in manifest["files"].items() if digest]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return []
    return [folder / name for name in (MANIFEST, *names)] if "lexkit_version" in manifest else []


@contextmanager
def _draft_of(file: Path) -> Iterator[Path]:
    """Yield a path with the name of `file`, in a hidden folder beside it that lasts as long as the block."""
    scratch = file.with_name(_PREFIX + secrets.token_hex(8))
    with _unwinding_on_stop():
        try:
            with needing_permission(file):
                scratch.mkdir(mode=0o700, parents=True)
            with FileLock(scratch / "lock"):
                (scratch / "draft").mkdir()  # only now, so that `_sweep` never finds it unlocked
                yield scratch / "draft" / file.name
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _sweep(parent: Path) -> None:
    """Remove what killed writers left in a folder. A living writer holds its lock, and is left alone."""
    for draft in list(parent.glob(f"{_PREFIX}*/draft")):
        with suppress(OSError):  # A lock's timeout is one.
            with FileLock(draft.with_name("lock"), timeout=0):
                pass
            shutil.rmtree(draft.parent)
    for hidden in [*parent.glob(".?*.lexkit-new"), *parent.glob(".?*.lexkit-old")]:
        folder = parent / hidden.stem[1:]
        with suppress(OSError), lock(folder).acquire(timeout=0):
            if hidden == beside(folder, "new") or folder.exists():  # Otherwise it is the only copy.
                shutil.rmtree(hidden)


@contextmanager
def _unwinding_on_stop() -> Iterator[None]:
    """Let `kill` or a closed terminal run the block's clean-up, unless the program handles them itself."""
    is_main = threading.current_thread() is threading.main_thread()
    unhandled = [stop for stop in _STOPS if is_main and signal.getsignal(stop) == signal.SIG_DFL]
    for stop in unhandled:
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for stop in unhandled:
            signal.signal(stop, signal.SIG_DFL)
