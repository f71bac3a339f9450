"""Single files that appear whole or not at all."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexkit._errors import InputError
from lexkit.store._drafts import draft_of, sweep
from lexkit.store._manifest import MANIFEST
from lexkit.store._writable import WriteError, check_writable, is_stream, needing_permission, needing_room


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
    sweep(place.parent)
    with needing_room(file), draft_of(place) as draft:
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
