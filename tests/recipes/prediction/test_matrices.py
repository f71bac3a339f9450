import numpy as np
import pytest

from lexkit_recipes.prediction._matrices import Matrix, best, distinct_rows


@pytest.mark.parametrize("most", [1, 5, 40, 200])
def test_the_greatest_products_are_those_of_a_dense_sort(most):
    random = np.random.default_rng(most)
    left = random.integers(1, 4, (60, 30)) * (random.random((60, 30)) < np.linspace(0, 0.5, 60)[:, None])
    right = random.integers(1, 4, (30, 150)) * (random.random((30, 150)) < 0.1)
    expected = left @ right
    np.put_along_axis(expected, np.argsort(-expected, 1, kind="stable")[:, most:], 0, 1)
    found = best(Matrix(left, dtype=np.float32), Matrix(right, dtype=np.float32), most)
    assert np.array_equal(found.toarray(), expected) and found.nnz == np.count_nonzero(expected)


@pytest.mark.parametrize("rows", [0, 1, 300])
def test_distinct_rows_are_each_kept_once_and_give_back_the_matrix(rows):
    dense = np.random.default_rng(rows).integers(0, 3, (rows, 4))
    distinct, places = distinct_rows(Matrix(dense, dtype=np.float32))
    assert np.array_equal(distinct[places].toarray(), dense)
    assert distinct.shape[0] == len(set(map(tuple, dense)))
