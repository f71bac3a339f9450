"""Each quick computation beside a direct one."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import sparse

from lexkit_model.senses._corpus import Corpus, lesk_vectors
from lexkit_model.senses._inventory import Document, Inventory, Word
from lexkit_model.senses._methods import WINDOW, Jcn, indegree
from lexkit_model.senses._run import SenseSettings
from lexkit_model.senses._wmf import factorize


def direct_solution(dense, fixed, settings):
    """Each row's own weighted ridge regression."""
    weights, ridge = (
        np.where(dense != 0, 1, settings.missing_weight),
        settings.regularization * np.eye(fixed.shape[1]),
    )
    return np.array(
        [
            np.linalg.solve(fixed.T * w @ fixed + ridge, fixed.T * w @ x)
            for w, x in zip(weights, dense, strict=True)
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_fast_solver_is_the_direct_one_and_the_objective_falls(seed):
    rng = np.random.default_rng(seed)
    dense = rng.uniform(1, 8, (60, 45)) * (rng.random((60, 45)) < rng.random((60, 1)) ** 2)
    dense[3], dense[:, 5] = 0, 0
    settings = SenseSettings(
        dimensions=6, regularization=2, missing_weight=0.01 + seed / 10, iterations=6, seed=seed
    )
    steps = [(a.numpy(), b.numpy(), c) for a, b, c in factorize(sparse.csr_array(dense, dtype="f"), settings)]
    for (_, earlier, before), (rows, columns, objective) in pairwise(steps):
        np.testing.assert_allclose(rows, direct_solution(dense, earlier, settings), atol=2e-3)
        np.testing.assert_allclose(columns, direct_solution(dense.T, rows, settings), atol=2e-3)
        errors = np.where(dense != 0, 1, settings.missing_weight) * (rows @ columns.T - dense) ** 2
        assert objective == pytest.approx(errors.sum() + 2 * ((rows**2).sum() + (columns**2).sum()), rel=1e-4)
        assert objective < before


def test_indegree_sums_over_the_other_words_of_the_window():
    rng = np.random.default_rng(0)
    lemmas, matrix = rng.integers(9, size=70), rng.random((30, 30))
    words = [
        Word(0, place, str(lemma), range(3 * lemma, 3 * lemma + 1 + lemma % 3))
        for place, lemma in enumerate(lemmas)
    ]
    expected = [
        sum(
            matrix[sense, other.senses].sum()
            for other in words
            if abs(other.position - word.position) <= WINDOW and other.lemma != word.lemma
        )
        for word in words
        for sense in word.senses
    ]
    np.testing.assert_allclose(indegree(lambda a, b: matrix[np.ix_(a, b)], Document([], words)), expected)


def test_jcn_is_the_inverse_of_the_distance_through_the_lowest_common_ancestor(wordnet):
    inventory = Inventory(wordnet.table)
    rows = inventory.synset_rows.get_indexer(["cat.n.01", "animal.n.01", "thing.n.01", "screen.n.01"])
    jcn = Jcn(inventory, wordnet.table("concept_counts"))
    assert jcn(rows[:1], rows)[0].tolist() == pytest.approx(
        [1, 1, (1 / np.log(2e5) - 0.04) / 0.16, (1 / np.log(4e10) - 0.04) / 0.16], rel=1e-3
    )


def test_a_shared_phrase_scores_its_length_squared(wordnet):
    inventory = Inventory(wordnet.table)
    inventory.graph.links = lambda names, loops: sparse.csr_array((len(inventory.synsets),) * 2)
    vectors = lesk_vectors(Corpus.of(inventory), inventory).toarray()
    mouse, keyboard, screen = vectors[
        inventory.synset_rows.get_indexer(["mouse.n.02", "keyboard.n.01", "screen.n.01"])
    ]
    assert (mouse @ keyboard, mouse @ screen) == pytest.approx((9, 4))  # "electronic machine [button]"
