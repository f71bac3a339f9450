"""The word parts that a run states, which no model scores with."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from lexkit.lexicon._word_parts import Part
from lexkit_model.arrays import Floats, Rows, map_arrays, write_arrays

_FOLDER = "word-parts"


@dataclass(frozen=True)
class WordParts:
    """Each word's row holds places in `parts`, a JSON array that is parsed only when a part is wanted."""

    parts: bytes
    rows: Rows
    confidence: Floats  # of each word

    def of_word(self, word_id: int) -> tuple[list[Part], float]:
        parts = [Part(*self._parsed[place]) for place in self.rows[word_id]]
        return parts, round(float(self.confidence[word_id]), 3)

    @cached_property
    def _parsed(self) -> list[list[str]]:
        return list(json.loads(self.parts))

    def save(self, run: Path) -> None:
        write_arrays(run / _FOLDER, {"rows": self.rows, "confidence": self.confidence})
        (run / _FOLDER / "parts.json").write_bytes(self.parts)

    @classmethod
    def load(cls, run: Path) -> Self | None:
        """Return None for a run whose dataset had no `word_parts`."""
        if not (folder := run / _FOLDER).is_dir():
            return None
        arrays = map_arrays(folder)
        return cls((folder / "parts.json").read_bytes(), Rows(**arrays["rows"]), arrays["confidence"])
