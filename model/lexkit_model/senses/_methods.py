"""The methods of disambiguation: the paper's, which use Indegree, and `best`."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit import InputError
from lexkit.lexicon._graph import HYPERNYMS
from lexkit_model.arrays import unit
from lexkit_model.senses._inventory import Document, Inventory, Method
from lexkit_model.senses._run import SenseRun

METHODS = ("random", "first-sense", "elesk", "ldavec", "wmfvec", "jcn+elesk", "jcn+wmfvec", "best")
# WordNet's sense ranks and counts come from SemCor, and so does our information content.
FROM_SEMCOR = ("first-sense", "jcn+elesk", "jcn+wmfvec", "best")

_CEILINGS = {"elesk": 240, "wmfvec": 400}  # the paper maps these similarities, and higher ones, to 1
_CORPUS = "semcor"

WINDOW = 6  # content words on either side
_BLOCK = 24  # words whose similarities are found at a time

Similarity = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from senses and senses to a matrix

_JCN_RANGE = (0.04, 0.2)  # what Sinha and Mihalcea (2007) map to 0 and 1

# Those of `best`, chosen on SemCor, by benchmarks/tune_best.py.
WEIGHTS = {
    "count": 0.8,
    "synonyms": 0.2,
    "word": 4.0,
    "sentence": 3.7,
    "passage": 3.5,
    "senses": 2.7,
    "wmfvec": 1.7,
}
_REACH, _DECAY = 12, 4  # in words or sentences


def available(run: SenseRun) -> list[str]:
    return [name for name in METHODS if "jcn" not in name or run.has("concept_counts")]


def check_method(name: str, run: SenseRun) -> None:
    if name not in available(run):
        raise InputError(f"{name!r} is not a method of {run.path}, which has {', '.join(available(run))}.")


def method_of(name: str, run: SenseRun) -> Method:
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


class Best:
    """WordNet's sense counts, weighed against how well each sense fits the context."""

    def __init__(self, run: SenseRun) -> None:
        self.inventory, self.encoder, self.encoded = run.inventory, run.encoder, run.arrays("best")
        self.wmfvec = unit(run.vectors("wmfvec"))
        self.synonyms = np.log(np.bincount(self.inventory.synset_of))

    def __call__(self, document: Document) -> np.ndarray:
        senses = document.senses
        ranks = 1 + np.arange(len(senses)) - document.starts[document.owners]
        signals = self.signals(document, self.inventory.counts[senses], ranks)
        return np.asarray(sum(WEIGHTS[name] * values for name, values in signals.items()))

    def signals(self, document: Document, counts: np.ndarray, ranks: np.ndarray) -> dict[str, np.ndarray]:
        """Return what speaks for each node, whose sense has these `counts` and `ranks`."""
        synsets, owners, encoded = self.inventory.synset_of[document.senses], document.owners, self.encoded
        meaning, wmfvec = encoded["meaning"][synsets].astype(np.float32), self.wmfvec[synsets]
        tokens = self.encoder.in_context(document.sentences)
        words = unit(
            np.stack([tokens[word.sentence][word.position] for word in document.words]) - encoded["mean word"]
        )
        sentences = unit(unit(np.stack([sentence.mean(0) for sentence in tokens])) - encoded["mean gloss"])
        own = np.array([word.sentence for word in document.words])[owners]
        prior = counts + ranks**-0.5
        shares = (prior / np.bincount(owners, prior)[owners]).astype(np.float32)
        expected = sparse.csr_array((shares, np.arange(len(owners)), document.starts))  # words by nodes
        return {
            "count": np.log(prior),
            "synonyms": self.synonyms[synsets],
            "word": np.vecdot(meaning, words[owners]),
            "sentence": np.vecdot(meaning, sentences[own]),
            "passage": np.vecdot(encoded["field"][synsets], _around(sentences, np.arange(len(tokens)))[own]),
            "senses": np.vecdot(meaning, _around(expected @ meaning, document.lemmas)[owners]),
            "wmfvec": np.vecdot(wmfvec, _around(expected @ wmfvec, document.lemmas)[owners]),
        }


def _around(rows: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Return the direction of the rows near each row, without those of its own kind."""
    sums = np.zeros_like(rows)
    for gap in range(1, _REACH + 1):
        weights = (kinds[gap:] != kinds[:-gap])[:, None] * np.float32(np.exp(-gap / _DECAY))
        sums[gap:] += weights * rows[:-gap]
        sums[:-gap] += weights * rows[gap:]
    return unit(sums)
