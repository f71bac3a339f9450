"""ECDICT's English roots and affixes, with their meanings and examples."""

import json
import re
from pathlib import Path
from typing import NamedTuple


class Morpheme(NamedTuple):
    """`forms` are its spellings, such as `spect`, `spec` and `spic`."""

    kind: str
    forms: list[str]
    meaning: str
    examples: list[str]
    source: str


def read_roots(folder: Path) -> list[Morpheme]:
    """Homographs lose their numbers, and affixes their hyphens."""
    return [
        Morpheme(
            kind=entry["class"].split()[-1],
            forms=list(dict.fromkeys(re.findall("[a-z]+", heading))),
            meaning=" ".join(entry["meaning"].split()).rstrip("."),
            examples=[example.lower().rstrip("0123456789") for example in entry.get("example", ())],
            source="ecdict-roots",
        )
        for heading, entry in json.loads((folder / "wordroot.txt").read_bytes()).items()
    ]
