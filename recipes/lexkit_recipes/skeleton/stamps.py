"""Knowing that a folder holds, byte for byte, what an earlier build wrote from the same inputs and code."""

from pathlib import Path

from lexkit.store import digest, file_digest, home
from lexkit_recipes.skeleton.code import whole_digest


def is_built(out: Path, inputs: object) -> bool:
    return _stamp(out, inputs).exists()


def mark_built(out: Path, inputs: object) -> None:
    stamp = _stamp(out, inputs)
    stamp.parent.mkdir(parents=True, exist_ok=True)
    stamp.touch()


def _stamp(out: Path, inputs: object) -> Path:
    files = {file.name: file_digest(file) for file in out.glob("*") if file.is_file()}
    return home() / "builds" / digest(inputs, files, whole_digest())
