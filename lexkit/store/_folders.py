"""Folders that appear whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexkit._errors import InputError
from lexkit.store._drafts import sweep, unwinding_on_stop
from lexkit.store._manifest import MANIFEST, has_manifest, read_manifest
from lexkit.store._places import beside, lock, recover, restore
from lexkit.store._writable import check_writable, needing_permission, needing_room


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
    sweep(folder.parent)
    with unwinding_on_stop(), needing_room(folder), lock(folder):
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
    sweep(folder)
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
