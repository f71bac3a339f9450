"""Nested arrays as a folder of `.npy` files."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

Tree = dict[str, Any]


def write_arrays(folder: Path, parts: Any) -> None:
    """Write a mapping or a dataclass, whose members are arrays or more of the same."""
    if not isinstance(parts, Mapping):
        parts = {field.name: getattr(parts, field.name) for field in fields(parts)}
    folder.mkdir(exist_ok=True)
    for name, part in parts.items():
        if isinstance(part, np.ndarray):
            np.save(folder / f"{name}.npy", part, allow_pickle=False)
        else:
            write_arrays(folder / name, part)


def map_arrays(folder: Path) -> Tree:
    """Return what `write_arrays` wrote, as dictionaries. Only the pages that are used are ever read."""
    arrays: Tree = {file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in folder.glob("*.npy")}
    return arrays | {inner.name: map_arrays(inner) for inner in folder.iterdir() if inner.is_dir()}
