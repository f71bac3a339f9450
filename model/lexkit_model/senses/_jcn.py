"""jcn, the similarity of Jiang and Conrath (1997), for two nouns or two verbs."""

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit_model.senses._inventory import Inventory

_RANGE = (0.04, 0.2)  # what Sinha and Mihalcea (2007) map to 0 and 1


class Jcn:
    def __init__(self, inventory: Inventory, counts: pd.DataFrame) -> None:
        """`counts` holds one corpus's rows of `concept_counts`."""
        parents = inventory.links(["hypernym", "instance_hypernym"])
        ancestors = sparse.eye_array(parents.shape[0], dtype=np.float32, format="csr")
        while (wider := (ancestors + ancestors @ parents).sign()).nnz > ancestors.nnz:
            ancestors = wider
        found = counts.set_index("synset")["count"].reindex(inventory.synset_rows).fillna(1).to_numpy()
        roots = pd.Series(found * (np.diff(parents.indptr) == 0))
        totals = roots.groupby(inventory.synsets["pos"]).transform("sum").to_numpy()
        self.ancestors, self.content = ancestors, np.log(totals.clip(min=1) / found).astype(np.float32)

    def __call__(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        """Return the similarities [these, those] of synsets, from 0 to 1."""
        above = self.ancestors[these]  # never an empty row, since a synset is its own ancestor
        # For each ancestor of one of these, its information content where it is also one of those.
        shared = self.ancestors[those].T.tocsr()[above.indices].toarray() * self.content[above.indices, None]
        common = np.maximum.reduceat(shared, above.indptr[:-1])
        distance = self.content[these, None] + self.content[those] - 2 * common
        return np.asarray(np.interp(1 / distance.clip(min=1e-3), _RANGE, (0, 1)))
