"""Synset vectors: a skip-gram on random walks over the wordnet, with its glosses' words as further nodes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit.progress import stage, track
from lexkit.store import cached, digest
from lexkit_model.arrays import Floats, Indices, Vectors, chunks, unit
from lexkit_model.tensors._processes import first_goes_first

WIDTH = 100
_WALKS = 8  # from each synset
_LENGTH = 10
_TO_TEXT = 0.5  # the chance that a step from a synset goes to one of its terms, and not along a link
_SKIP_GRAM = {"window": 3, "negative": 2, "alpha": 0.1, "sample": 0, "min_count": 1, "vector_size": WIDTH}


def synset_vectors(links: sparse.csr_array, terms: Sequence[list[str]], seed: int) -> Floats:
    """Return float16 [synsets, WIDTH], centred and of unit length."""

    def compute() -> pd.DataFrame:
        with stage(f"Walking among {len(terms):,} synsets"):
            vectors = _skip_gram(_walks(_transitions(links, terms), len(terms), seed), len(terms), seed)
        codes = Vectors.of([vectors - vectors.mean(0)]).codes
        return pd.DataFrame({"vector": [row.tobytes() for row in codes]}, dtype=object)

    graph = [part.tolist() for part in links.sorted_indices().nonzero()]
    key = digest(graph, terms, seed, _WALKS, _LENGTH, _TO_TEXT, _SKIP_GRAM)
    with first_goes_first():
        rows = cached("synset-vectors", key, compute)["vector"]
    return unit(np.frombuffer(b"".join(rows), np.int8).astype(np.float32).reshape(-1, WIDTH)).astype("f2")


def _transitions(links: sparse.csr_array, terms: Sequence[list[str]]) -> sparse.csr_array:
    """Return the chance of a step from each node to each other. The synsets come before the terms."""
    owners = np.repeat(np.arange(len(terms)), list(map(len, terms)))
    columns, _ = pd.factorize(np.array([term for own in terms for term in own], object))
    counts = sparse.csr_array((np.ones(len(owners)), (owners, columns)), (len(terms), columns.max() + 1))
    frequency = np.bincount(counts.indices)
    shared = np.flatnonzero((frequency > 1) & (frequency < len(terms)))  # The others lead nowhere.
    tf_idf = sparse.csr_array(counts[:, shared] * np.log(len(terms) / frequency[shared]))
    steps = sparse.block_array(
        [[(1 - _TO_TEXT) * _chances(links), _TO_TEXT * _chances(tf_idf)], [tf_idf.T, None]], format="csr"
    )
    stays = sparse.diags_array((steps.sum(1) == 0).astype(float))
    return _chances(steps + stays)


def _chances(weights: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(1 / weights.sum(1).clip(min=1e-12)) @ weights)


def _walks(chances: sparse.csr_array, synsets: int, seed: int) -> Indices:
    """Return the nodes [walks, _LENGTH]."""
    rng = np.random.default_rng(seed)
    # Each row sums to 1, so the steps from node n divide the span from n to n + 1 among them.
    ends = chances.data.cumsum()
    nodes = [np.concatenate([rng.permutation(synsets) for _ in range(_WALKS)])]
    for _ in range(_LENGTH - 1):
        here = nodes[-1]
        places = np.searchsorted(ends, here + rng.random(len(here)))
        nodes.append(chances.indices[places.clip(chances.indptr[here], chances.indptr[here + 1] - 1)])
    return np.stack(nodes, 1)


def _skip_gram(walks: Indices, synsets: int, seed: int) -> Floats:
    from gensim.models import Word2Vec  # It is slow to import, and only this stage needs it.

    visits = np.bincount(walks.ravel())
    names = np.array(list(map(str, range(len(visits)))), object)
    model = Word2Vec(sg=1, seed=seed, workers=1, **_SKIP_GRAM)  # More workers would race, and never repeat.
    model.build_vocab_from_freq(dict(zip(names, visits.tolist(), strict=True)))
    sentences = (walk for part in track(chunks(walks), "Walking") for walk in names[part].tolist())
    model.train(sentences, total_examples=len(walks), epochs=1)
    return np.asarray(model.wv[names[:synsets].tolist()])
