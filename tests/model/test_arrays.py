import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexkit_model.arrays import Rows, Signs, Vectors, chunks, map_arrays, unit, write_arrays


@given(st.lists(st.lists(st.integers(0, 99), max_size=4), min_size=1, max_size=6), st.data())
def test_rows_give_back_what_they_were_given(lists, data):
    chosen = data.draw(st.lists(st.integers(0, len(lists) - 1)))
    owners, values = Rows.of(lists).take(np.array(chosen, int))
    assert list(zip(owners, values, strict=True)) == [
        (place, value) for place, row in enumerate(chosen) for value in lists[row]
    ]


def test_arrays_are_mapped_as_they_were_written(tmp_path):
    write_arrays(tmp_path / "all", {"texts": Rows.of_texts(["银河", "", "thé"]), "none": np.zeros((0, 3))})
    arrays = map_arrays(tmp_path / "all")
    assert list(map(Rows(**arrays["texts"]).text, range(3))) == ["银河", "", "thé"]
    assert arrays["none"].shape == (0, 3) and not arrays["texts"]["values"].flags.owndata


def test_bytes_keep_the_cosines_and_bits_count_the_signs_that_differ():
    exact = unit(np.random.default_rng(0).normal(size=(20_500, 70)))
    vectors = Vectors.of(chunks(exact))
    np.testing.assert_allclose(vectors.dots(np.arange(len(exact)), exact[0]), exact @ exact[0], atol=0.01)
    differing = ((vectors.codes > 0) != (exact[0] > 0)).sum(1)
    assert np.array_equal(Signs.of(vectors).distances(exact[0]), differing)
