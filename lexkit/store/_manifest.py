"""The manifest, which marks a folder as lexkit's and gives its kind, its format and its files' digests."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import fastjsonschema

from lexkit import __version__
from lexkit._errors import InputError
from lexkit.store._places import recover

FORMAT_VERSION = 3
MANIFEST = "manifest.json"

Json = dict[str, Any]


def _record(required: Json, optional: Json | None = None) -> Json:
    return {"type": "object", "required": list(required), "properties": required | (optional or {})}


def _mapping(values: Json) -> Json:
    return {"type": "object", "additionalProperties": values}


# What readers rely on, in JSON Schema.
_TEXT, _TEXT_OR_NULL, _OBJECT = {"type": "string"}, {"type": ["string", "null"]}, {"type": "object"}
_TEXTS = {"type": "array", "items": _TEXT}
_TABLE = _record(
    {"rows": {"type": "integer"}, "digest": _TEXT, "sources": _TEXTS, "terms": _mapping(_TEXT)},
    {"columns": _TEXTS},
)
_CONTENT = {
    "notes": _TEXTS,
    "sources": _mapping(_record({}, {"terms": _TEXT_OR_NULL, "citation": _TEXT_OR_NULL})),
    "tables": _mapping(_TABLE) | {"required": ["words"]},
}
_TRAINING = {"language": _TEXT, "settings": _OBJECT, "dataset": _record(_CONTENT)}
_FILES = {"files": _mapping(_TEXT_OR_NULL)}
_FIELDS: dict[str, Json] = {
    "dataset": {"language": _TEXT, "options": _OBJECT, **_CONTENT, **_FILES},
    "export": _FILES,
    "checkpoint": _TRAINING,
    "run": _TRAINING | _FILES | {"settings": _record({"model": _TEXT})},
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
    if flaw := flaw_of(manifest):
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


def flaw_of(manifest: Json) -> str | None:
    """Name the first thing that is absent from a manifest, or is of the wrong type."""
    try:
        _validator(manifest["kind"])(manifest)
    except fastjsonschema.JsonSchemaValueException as error:
        keys = error.path[1:]
        if error.rule != "required":
            return f"has the wrong type of value in {'.'.join(keys)}"
        absent = next(key for key in error.rule_definition if key not in error.value)
        return f"lacks {'.'.join([*keys, absent])}"
    return None


@cache
def _validator(kind: str) -> Callable[[Json], object]:
    validate: Callable[[Json], object] = fastjsonschema.compile(_record(_FIELDS.get(kind, {})))
    return validate


def digest(*inputs: object) -> str:
    """Return a digest of values that JSON can hold."""
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digests(folder: Path) -> dict[str, str]:
    """Return the digest of each file under a folder."""
    files = [file for file in sorted(folder.rglob("*")) if file.is_file()]
    return {file.relative_to(folder).as_posix(): file_digest(file) for file in files}
