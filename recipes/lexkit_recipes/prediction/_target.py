"""The label table that is to be completed."""

import re

import numpy as np
import pandas as pd

from lexkit_recipes.prediction._clues import DEFINITIONS, FREQUENCY, SPELLING, Clue
from lexkit_recipes.prediction._evidence import Evidence
from lexkit_recipes.prediction._matrices import Indices, Matrix, binary, has_values, of_pairs

_USEFUL_SHARE = 0.01  # of the gaps
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")


class Target:
    """`truth` is items by labels. A word has the labels of all its senses.

    With `by_sense`, a table that ties its labels to senses is learnt and predicted sense by sense.
    """

    def __init__(self, evidence: Evidence, name: str, *, by_sense: bool = True) -> None:
        self.evidence, self.name = evidence, name
        rows, words = evidence.dataset.table(name), len(evidence.words)
        places, self.labels = pd.factorize(rows["label"], sort=True)
        shape = (len(evidence.word_ids), len(self.labels))
        items = evidence.items_of(rows if by_sense else rows[["word_id"]])
        self.truth = binary(of_pairs(items, places, shape) + of_pairs(rows["word_id"], places, shape))
        self.is_labelled = has_values(self.truth)
        self.scope = evidence.kinds.labelled_by(self.is_labelled[:words])
        self.has_senses = bool((items >= words).any())
        self.teachers: Indices = np.unique(items)  # the items that rows of the table are about
        levels = rows["level"] if "level" in rows else pd.Series(0, rows.index)
        self.levels: Indices = levels.groupby(places).first().to_numpy()  # of each label

    def rows(self, rows: Indices, labels: Indices) -> pd.DataFrame:
        """Spell out labels that are given by their places."""
        return pd.DataFrame({"row": rows, "label": self.labels[labels], "level": self.levels[labels]})

    def gaps(self) -> Indices:
        """Return the items that lack labels and could have them.

        Where senses are predicted, they stand for their word, and the noun "will" is no function word.
        """
        words = len(self.evidence.words)
        is_wanted = np.arange(len(self.is_labelled)) < words
        if self.has_senses:
            is_wanted = ~is_wanted
            is_wanted[:words] = self.evidence.sense_counts == 0
        is_wanted[:words] &= self.scope.words
        return np.flatnonzero(is_wanted & ~self.is_labelled)

    def useful_sources(self, gaps: Indices) -> list[str]:
        """Leave out a source that says nothing of the gaps, such as the one that the table was made from."""
        word_ids, further = self.evidence.word_ids[gaps], self.evidence.further_sources()
        del further[self.name]
        useful = [
            name for name, words in further.items() if words[word_ids].sum() > _USEFUL_SHARE * len(gaps)
        ]
        return [SPELLING, FREQUENCY, DEFINITIONS, *useful]

    def names(self) -> Matrix:
        """Return words by labels, with a one where the word is in the label or in its name."""
        dataset, names = self.evidence.dataset, {}
        if dataset.has("label_names"):
            rows = dataset.table("label_names", ["table", "label", "name"])
            names = rows[rows["table"] == self.name].set_index("label")["name"].to_dict()
        texts = [f"{_CAMEL_HUMP.sub(' ', label)} {names.get(label, '')}" for label in self.labels]
        return self.evidence.wording.of(pd.Series(texts, dtype="str"))[
            Clue(DEFINITIONS, "mentions")
        ].T.tocsr()
