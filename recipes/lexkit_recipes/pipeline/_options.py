"""The options that every recipe takes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from lexkit.files import Hints
from lexkit.store import StrPath


@dataclass(frozen=True)
class Options:
    """`lexkit_recipes.build_en` explains them. `hints` says how to read the user's files."""

    out: StrPath
    words: StrPath | None = None
    dictionary: StrPath | Iterable[StrPath] = ()
    labels: Mapping[str, StrPath] | None = None
    without: Iterable[str] = ()
    skip_missing: bool = False
    seed: int = 0
    hints: Hints = field(default_factory=Hints)
    clean: bool = True
