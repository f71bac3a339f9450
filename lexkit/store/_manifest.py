"""The manifest, which marks a folder as lexkit's and gives its kind and format."""

import json
from pathlib import Path
from typing import Any

from lexkit import __version__
from lexkit._errors import InputError
from lexkit.store._places import recover

FORMAT_VERSION = 2
MANIFEST = "manifest.json"

Json = dict[str, Any]


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=2) + "\n", encoding="utf-8", newline="\n")


def write_manifest(folder: Path, kind: str, content: Json) -> None:
    head = {"kind": kind, "format_version": FORMAT_VERSION, "lexkit_version": __version__}
    write_json(folder / MANIFEST, head | content)


def has_manifest(folder: Path) -> bool:
    return (folder / MANIFEST).exists()


def read_manifest(folder: Path, kind: str) -> Json:
    """Return the manifest of a folder that holds a `kind` ("dataset", "run") in a format that we know."""
    recover(folder)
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
