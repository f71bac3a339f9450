"""The manifest, which marks a folder as lexkit's and gives its kind and format."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexkit import __version__
from lexkit._errors import InputError
from lexkit.store._places import recover

FORMAT_VERSION = 3
MANIFEST = "manifest.json"

Json = dict[str, Any]

# What readers rely on. A key that ends in "?" may be absent, and "*" stands for every key.
_TEXT = str | None
_TABLE = {"rows": int, "digest": str, "sources": [str], "terms": {"*": str}, "columns?": [str]}
_CONTENT = {
    "notes": [str],
    "sources": {"*": {"terms?": _TEXT, "citation?": _TEXT}},
    "tables": {"words": dict, "*": _TABLE},
}
_TRAINING = {"language": str, "settings": dict, "dataset": _CONTENT}
_FILES = {"files": {"*": _TEXT}}
_SHAPES: dict[str, Json] = {
    "dataset": {"language": str, "options": dict, **_CONTENT, **_FILES},
    "export": _FILES,
    "checkpoint": _TRAINING,
    "run": _TRAINING | _FILES | {"settings": {"model": str}},
    "wsd run": _TRAINING | _FILES,
}


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=2) + "\n", encoding="utf-8", newline="\n")


def write_manifest(folder: Path, kind: str, content: Json) -> None:
    head = {"kind": kind, "format_version": FORMAT_VERSION, "lexkit_version": __version__}
    write_json(folder / MANIFEST, head | content)


def has_manifest(folder: Path) -> bool:
    return (folder / MANIFEST).exists()


def read_manifest(folder: Path, kind: str) -> Json:
    """Return the manifest of a folder that holds a `kind` ("dataset", "run") in a format that we know."""
    manifest = read_unchecked(folder, kind)
    if flaw := next(flaws(manifest), None):
        raise InputError(
            f"{folder / MANIFEST} {flaw}. Undo that edit, or delete the {kind} and make it again."
        )
    return manifest


def read_unchecked(folder: Path, kind: str) -> Json:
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


def flaws(manifest: Json) -> Iterator[str]:
    """Yield what is absent from a manifest, or is of the wrong type."""
    return _flaws(manifest, _SHAPES.get(manifest["kind"], {}), ())


def _flaws(value: Any, shape: Any, keys: tuple[str, ...]) -> Iterator[str]:
    if not isinstance(value, type(shape) if isinstance(shape, dict | list) else shape):
        yield f"has the wrong type of value in {'.'.join(keys)}"
    elif isinstance(shape, list):
        for member in value:
            yield from _flaws(member, shape[0], keys)
    elif isinstance(shape, dict):
        for key, inner in shape.items():
            for name in value if key == "*" else [key.removesuffix("?")]:
                if name in value:
                    yield from _flaws(value[name], inner, (*keys, name))
                elif not key.endswith("?"):
                    yield f"lacks {'.'.join((*keys, name))}"
