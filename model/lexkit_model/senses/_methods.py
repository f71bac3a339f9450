"""The methods of disambiguation, by name."""

from functools import partial

import numpy as np
from scipy import sparse

from lexkit import InputError
from lexkit_model.senses._best import Best
from lexkit_model.senses._document import Method
from lexkit_model.senses._indegree import Similarity, indegree
from lexkit_model.senses._jcn import Jcn
from lexkit_model.senses._run import Run

METHODS = ("random", "first-sense", "elesk", "ldavec", "wmfvec", "jcn+elesk", "jcn+wmfvec", "best")
# WordNet's sense ranks and counts come from SemCor, and so does our information content.
FROM_SEMCOR = ("first-sense", "jcn+elesk", "jcn+wmfvec", "best")

_CEILINGS = {"elesk": 240, "wmfvec": 400}  # the paper maps these similarities, and higher ones, to 1
_CORPUS = "semcor"


def available(run: Run) -> list[str]:
    return [name for name in METHODS if "jcn" not in name or run.has("concept_counts")]


def check_method(name: str, run: Run) -> None:
    if name not in available(run):
        raise InputError(f"{name!r} is not a method of {run.path}, which has {', '.join(available(run))}.")


def method_of(name: str, run: Run) -> Method:
    check_method(name, run)
    if name == "random":
        rng = np.random.default_rng(run.settings.seed)
        return lambda document: rng.random(len(document.senses))
    if name == "first-sense":
        return lambda document: np.zeros(len(document.senses))
    if name == "best":
        return Best(run)
    measure = name.removeprefix("jcn+")
    products = _products(measure, run)
    if name in ("wmfvec", "ldavec"):
        return partial(indegree, products)

    def scaled(these: np.ndarray, those: np.ndarray) -> np.ndarray:
        return np.clip(products(these, those) / _CEILINGS[measure], 0, 1)

    return partial(indegree, scaled if name == "elesk" else _with_jcn(scaled, run))


def _products(measure: str, run: Run) -> Similarity:
    vectors, synsets = run.vectors(measure), run.inventory.synset_of

    def similarity(these: np.ndarray, those: np.ndarray) -> np.ndarray:
        a, b = vectors[synsets[these]], vectors[synsets[those]]
        return np.asarray((a @ b.T).toarray() if sparse.issparse(a) else a @ b.T)

    return similarity


def _with_jcn(other: Similarity, run: Run) -> Similarity:
    inventory = run.inventory
    jcn = Jcn(inventory, inventory.table("concept_counts").query(f"corpus == '{_CORPUS}'"))
    taxonomy = inventory.senses["pos"].map({"noun": 1, "verb": 2}).to_numpy()  # else NaN, which equals none

    def similarity(these: np.ndarray, those: np.ndarray) -> np.ndarray:
        by_jcn = jcn(inventory.synset_of[these], inventory.synset_of[those])
        return np.where(taxonomy[these, None] == taxonomy[those], by_jcn, other(these, those))

    return similarity
