"""The methods of disambiguation. The paper's use Indegree, and are here."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit.lexicon._graph import HYPERNYMS
from lexkit_model.senses._inventory import Document, Inventory, Method
from lexkit_model.senses._run import SenseRun

# WordNet's sense ranks and counts come from SemCor, and so does our information content.
FROM_SEMCOR = ("first-sense", "jcn+elesk", "jcn+wmfvec", "best")

_CEILINGS = {"elesk": 240, "wmfvec": 400}  # the paper maps these similarities, and higher ones, to 1
_CORPUS = "semcor"

WINDOW = 6  # content words on either side
_BLOCK = 24  # words whose similarities are found at a time

Similarity = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from senses and senses to a matrix

_JCN_RANGE = (0.04, 0.2)  # what Sinha and Mihalcea (2007) map to 0 and 1


def method_of(name: str, run: SenseRun) -> Method:
    run.check_method(name)
    if name == "random":
        rng = np.random.default_rng(run.settings.seed)
        return lambda document: rng.random(len(document.senses))
    if name == "first-sense":
        return lambda document: np.zeros(len(document.senses))
    if name == "best":
        return run.best(run.inventory)
    measure = name.removeprefix("jcn+")
    products = _products(measure, run)
    if name in ("wmfvec", "ldavec"):
        return partial(indegree, products)

    def scaled(these: np.ndarray, those: np.ndarray) -> np.ndarray:
        return np.clip(products(these, those) / _CEILINGS[measure], 0, 1)

    return partial(indegree, scaled if name == "elesk" else _with_jcn(scaled, run))


def _products(measure: str, run: SenseRun) -> Similarity:
    vectors, synsets = run.vectors(measure), run.inventory.synset_of

    def similarity(these: np.ndarray, those: np.ndarray) -> np.ndarray:
        a, b = vectors[synsets[these]], vectors[synsets[those]]
        return np.asarray((a @ b.T).toarray() if sparse.issparse(a) else a @ b.T)

    return similarity


def _with_jcn(other: Similarity, run: SenseRun) -> Similarity:
    inventory = run.inventory
    jcn = Jcn(inventory, inventory.table("concept_counts").query(f"corpus == '{_CORPUS}'"))
    taxonomy = inventory.senses["pos"].map({"noun": 1, "verb": 2}).to_numpy()  # else NaN, which equals none

    def similarity(these: np.ndarray, those: np.ndarray) -> np.ndarray:
        by_jcn = jcn(inventory.synset_of[these], inventory.synset_of[those])
        return np.where(taxonomy[these, None] == taxonomy[those], by_jcn, other(these, those))

    return similarity


def indegree(similarity: Similarity, document: Document) -> np.ndarray:
    """Return each sense's summed similarity to the senses of the words near it (Sinha and Mihalcea, 2007).

    A word does not vote for another occurrence of itself.
    """
    count, scores = len(document.words), []
    for first in range(0, count, _BLOCK):
        edges = np.clip([first, first + _BLOCK, first - WINDOW, first + _BLOCK + WINDOW], 0, count)
        own, near = (slice(*document.starts[pair]) for pair in (edges[:2], edges[2:]))
        these, those = document.owners[own, None], document.owners[near]
        linked = (abs(these - those) <= WINDOW) & (document.lemmas[these] != document.lemmas[those])
        scores.append((similarity(document.senses[own], document.senses[near]) * linked).sum(1))
    return np.concatenate(scores)


class Jcn:
    """The similarity of Jiang and Conrath (1997), for two nouns or two verbs."""

    def __init__(self, inventory: Inventory, counts: pd.DataFrame) -> None:
        """`counts` holds one corpus's rows of `concept_counts`."""
        parents, ancestors = inventory.graph.links(HYPERNYMS, loops=False), inventory.graph.ancestors()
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
        return np.asarray(np.interp(1 / distance.clip(min=1e-3), _JCN_RANGE, (0, 1)))
