"""What the authors' English and Chinese folders share."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from lexkit import Language
from lexkit.files import MULTIRD, read_json, read_text
from lexkit.store import Json, file_digest, has_manifest

Tables = dict[str, pd.DataFrame]
DEFINITIONS, QUERIES = ["word", "definition", "split"], ["test_set", "word", "query"]
_SAVED_AS = Language.of("zh")  # The English files too are in the encodings of the authors' machines.


class AuthorsFolder:
    """Reads files that may be absent. It keeps their `digests`, the `last` one read, and any `notes`."""

    def __init__(self, path: Path) -> None:
        self.path, self.last = path, path
        self.digests: dict[str, str] = {}
        self.notes: list[str] = []

    @cached_property
    def rest(self) -> Json:
        """What `lexkit export` put aside. The authors' own folder has none."""
        rest: Json = self.json(MULTIRD.rest, {})
        return rest

    @property
    def is_export(self) -> bool:
        return bool(self.rest) or has_manifest(self.path)

    def text(self, name: str) -> str:
        return read_text(file, _SAVED_AS) if (file := self._find(name)) else ""

    def json(self, name: str, absent: Any) -> Any:
        value = read_json(file, _SAVED_AS) if (file := self._find(name)) else None
        return absent if value is None else value

    def _find(self, name: str) -> Path | None:
        if not (file := self.path / name).is_file():
            return None
        self.last, self.digests[name] = file, file_digest(file)
        return file


def label_rows(labels: Iterable[tuple[str, list[str]]]) -> pd.DataFrame:
    rows = [(word, str(label)) for word, own in labels for label in own]
    return pd.DataFrame(rows, columns=["word", "label"])
