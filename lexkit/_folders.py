"""Folders that appear whole or not at all, and the manifest that marks them as lexkit's."""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from lexkit import __version__
from lexkit._errors import InputError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"

Json = dict[str, Any]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digests(folder: Path) -> dict[str, str]:
    """Return the digest of each file under a folder."""
    files = [file for file in sorted(folder.rglob("*")) if file.is_file()]
    return {file.relative_to(folder).as_posix(): file_digest(file) for file in files}


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=2) + "\n", encoding="utf-8", newline="\n")


def write_manifest(folder: Path, kind: str, content: Json) -> None:
    head = {"kind": kind, "format_version": FORMAT_VERSION, "lexkit_version": __version__}
    write_json(folder / MANIFEST, head | content)


def read_manifest(folder: Path, kind: str) -> Json:
    """Return the manifest of a folder that holds a `kind` ("dataset", "run") in a format that we know."""
    _recover(folder)
    if not folder.exists():
        raise InputError(f"{folder} does not exist; give the folder of a lexkit {kind}.")
    try:
        manifest: Json = json.loads((folder / MANIFEST).read_bytes())
        found, version, writer = manifest["kind"], int(manifest["format_version"]), manifest["lexkit_version"]
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        raise InputError(f"{folder} is not a lexkit {kind}: its {MANIFEST} is missing or damaged.") from None
    if found != kind:
        raise InputError(f"{folder} is a lexkit {found}; give the folder of a {kind}.")
    if version > FORMAT_VERSION:
        raise InputError(f"{folder} has format {version}, from lexkit {writer}; upgrade lexkit to open it.")
    return manifest


def check_replaceable(folder: Path, kind: str) -> None:
    """Refuse a place that cannot be written, or holds anything but a `kind`. Call it before slow work."""
    if Path.cwd().is_relative_to(place := folder.resolve()):
        raise InputError(f"{folder} holds the current folder and cannot be replaced: choose another --out.")
    _recover(folder)
    _check_kind(folder, kind)
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        beside(place, "lock").touch()
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}): choose another --out.") from None


def _check_kind(folder: Path, kind: str) -> None:
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        try:
            read_manifest(folder, kind)
        except InputError as error:
            raise InputError(f"{error} It will not be replaced: choose another --out.") from None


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
    with _lock(folder):
        _restore(folder)
        _check_kind(folder, kind)
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        new.mkdir()
        try:
            yield new
            if folder.exists():
                _carry_over(folder, new)
                folder.rename(old)
            new.rename(folder)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            advice = f"{os.strerror(error.errno)}. Make room, or choose another --out."
            raise OSError(f"{folder} was not written, and is as it was: {advice}") from error
        finally:
            shutil.rmtree(new, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)


def _carry_over(folder: Path, new: Path) -> None:
    """Copy what the manifest of `folder` does not list under `files`."""
    if not (folder / MANIFEST).exists():
        return
    ours = {
        MANIFEST,
        *(name.partition("/")[0] for name in json.loads((folder / MANIFEST).read_bytes())["files"]),
    }
    for entry in folder.iterdir():
        if entry.name in ours:
            continue
        if (new / entry.name).exists():
            raise InputError(f"{entry} is not lexkit's, and would be overwritten. Move it, and try again.")
        if entry.is_dir() and not entry.is_symlink():
            shutil.copytree(entry, new / entry.name, symlinks=True)
        else:
            shutil.copy2(entry, new / entry.name, follow_symlinks=False)


def _recover(folder: Path) -> None:
    folder = folder.resolve()
    if not folder.exists() and beside(folder, "old").exists():
        with _lock(folder):
            _restore(folder)


def _restore(folder: Path) -> None:
    """Put the previous folder back if its writer was killed between the two renames. It needs the lock."""
    if not folder.exists() and (old := beside(folder, "old")).exists():
        old.rename(folder)


def _lock(folder: Path) -> FileLock:
    return FileLock(beside(folder, "lock"))


def beside(folder: Path, suffix: str) -> Path:
    """Return the name of a hidden companion of a folder."""
    return folder.with_name(f".{folder.name}.lexkit-{suffix}")
