"""What is known of some words or senses."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lexkit_recipes.prediction._matrices import Floats, Mask, Matrix, keep_rows

# The sources that are no table of labels. No table can have a capital in its name.
SPELLING, FREQUENCY, DEFINITIONS = "Spelling", "Frequency", "Definitions"
SENSES, TRANSLATIONS = "Senses", "Translations"
LABELS = "labels"  # the name of the one clue that a label table gives


class Clue(NamedTuple):
    source: str
    name: str


@dataclass(frozen=True)
class Clues:
    """Each matrix has a row for each item. `traits` describe an item without pointing to any label."""

    matrices: Mapping[Clue, Matrix]
    traits: Mapping[Clue, Floats]

    def __len__(self) -> int:
        return int(next(iter(self.matrices.values())).shape[0])

    def of_sources(self, sources: Collection[str]) -> Self:
        return type(self)(
            {clue: rows for clue, rows in self.matrices.items() if clue.source in sources},
            {clue: values for clue, values in self.traits.items() if clue.source in sources},
        )

    def as_new(self, spelt: Mask, defined: Mask) -> Self:
        """Forget all but the spelling of some items and the definitions of some, as if they were new."""
        kept, nobody = {SPELLING: spelt, DEFINITIONS: defined}, np.zeros_like(spelt)
        return type(self)(
            {clue: keep_rows(rows, kept.get(clue.source, nobody)) for clue, rows in self.matrices.items()},
            {clue: values * kept.get(clue.source, nobody) for clue, values in self.traits.items()},
        )
