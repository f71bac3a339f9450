"""Knowing that a folder holds, byte for byte, what an earlier build wrote from the same inputs and code."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lexkit.store import digest, file_digest, home
from lexkit_recipes.pipeline._code import whole_digest


def is_built(out: Path, inputs: object) -> bool:
    with suppress(PermissionError):
        return (_stamps(out) / digest(inputs)).exists()
    return False


def mark_built(out: Path, inputs: object) -> None:
    stamps = _stamps(out)
    with suppress(OSError):  # Without a stamp, as in a read-only home, the work is only done again.
        stamps.mkdir(parents=True, exist_ok=True)
        (stamps / digest(inputs)).touch()


@contextmanager
def stamps_kept(out: Path) -> Iterator[None]:
    """Let what was built stay so, while the block adds to the folder."""
    before = _stamps(out)
    yield
    with suppress(OSError):
        if before.is_dir() and (after := _stamps(out)) != before:
            shutil.copytree(before, after, dirs_exist_ok=True)


def _stamps(out: Path) -> Path:
    files = {file.name: file_digest(file) for file in out.glob("*") if file.is_file()}
    return home() / "builds" / digest(files, whole_digest())
