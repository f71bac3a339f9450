"""Unpacking archives into folders that only their owner can write."""

import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import IO

from lexkit._errors import SourceError


def unpack(archive: Path, wanted: str, folder: Path, origin: str) -> None:
    """Copy each member that matches `wanted` into `folder`, under the name that its first group captures."""
    try:
        for name, content in _members(archive):
            if not (match := re.fullmatch(wanted, name)):
                continue
            # Windows' rules are the stricter ones: they know drives and both kinds of slash.
            relative = PureWindowsPath(match[1])
            if relative.anchor or ".." in relative.parts:
                raise SourceError(f"{origin} holds {name!r}, which lies outside its folder")
            path = folder.joinpath(*relative.parts)
            make_private(path.parent)
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
            path.chmod(0o644)
    except (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError) as error:
        raise SourceError(f"{origin} is damaged, or is not an archive") from error


def _members(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Yield the name and content of each plain file. Links and devices are never made."""
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    with zipped.open(entry) as file:
                        yield entry.filename, file
    else:
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name, content


def make_private(folder: Path) -> None:
    """Make a folder and its missing parents, which only their owner can write."""
    for level in (*reversed(folder.parents), folder):
        if not level.exists():
            level.mkdir(mode=0o755, exist_ok=True)
