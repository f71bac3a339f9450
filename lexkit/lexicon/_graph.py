"""The graph of a wordnet's synsets, as sparse matrices.

`Lexicon` does not use it: one lookup reads a few rows of `relations`, and cannot wait for the whole graph.
"""

from collections.abc import Collection
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit import Dataset

HYPERNYMS: tuple[str, ...] = ("hypernym", "instance_hypernym")
HYPONYMS: tuple[str, ...] = ("hyponym", "instance_hyponym")
_COLUMNS = ["synset", "relation", "target"]


class SynsetGraph:
    """A synset is known by its place in `synsets`. Links to any other synset are left out.

    >>> rows = [["cat", "hypernym", "pet"], ["pet", "hypernym", "animal"], ["cat", "antonym", "dog"]]
    >>> graph = SynsetGraph(pd.Index(["cat", "pet", "animal"]), pd.DataFrame(rows, columns=_COLUMNS))
    >>> graph.links().toarray().tolist()
    [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, 0.0]]
    >>> graph.ancestors().toarray().tolist()
    [[1.0, 1.0, 1.0], [0.0, 1.0, 1.0], [0.0, 0.0, 1.0]]
    """

    def __init__(self, synsets: pd.Index, relations: pd.DataFrame) -> None:
        self.synsets = synsets
        rows = relations.assign(**{end: synsets.get_indexer(relations[end]) for end in ("synset", "target")})
        self._rows = rows.loc[(rows["synset"] >= 0) & (rows["target"] >= 0), _COLUMNS]

    @classmethod
    def of(cls, dataset: Dataset, synsets: pd.Index) -> Self:
        """A dataset without the table `relations` gives a graph without links."""
        if not dataset.has("relations"):
            return cls(synsets, pd.DataFrame(columns=_COLUMNS, dtype="str"))
        return cls(synsets, dataset.table("relations", _COLUMNS))

    def __len__(self) -> int:
        return len(self.synsets)

    @property
    def relations(self) -> set[str]:
        return set(self._rows["relation"].unique())

    def links(self, relations: Collection[str] | None = None, *, loops: bool = True) -> sparse.csr_array:
        """Return synsets by synsets, with a float32 1 where any of these `relations`, or of all, joins two.

        A loop joins two words of one synset, as when one is derived from the other.
        """
        rows = self._rows if relations is None else self._rows[self._rows["relation"].isin(relations)]
        if not loops:
            rows = rows[rows["synset"] != rows["target"]]
        cells = (np.ones(len(rows), np.float32), (rows["synset"], rows["target"]))
        return sparse.csr_array(cells, (len(self), len(self))).sign()

    def ancestors(self) -> sparse.csr_array:
        """Return synsets by their hypernyms at any distance. A synset is also its own ancestor."""
        parents = self.links(HYPERNYMS)
        ancestors = sparse.eye_array(len(self), dtype=np.float32, format="csr")
        while (wider := (ancestors + ancestors @ parents).sign()).nnz > ancestors.nnz:
            ancestors = wider
        return ancestors
