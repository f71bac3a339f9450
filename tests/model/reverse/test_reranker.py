"""The second stage, with the toy encoder in the large one's place."""

import numpy as np
import pytest

from lexkit_model import reverse
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._scoring import Scope


@pytest.fixture(scope="module")
def reranked(dataset, tiny, encoder, tmp_path_factory):
    return reverse.train(dataset, tmp_path_factory.mktemp("reranked") / "run", **tiny, reranker=encoder)


def test_the_second_stage_only_adds_a_part(reranked, fused):
    with_it, without = (
        load_run(run).model.search(Scope.LOOKUP)(["a red fish"])[0] for run in (reranked, fused)
    )
    assert np.array_equal(with_it.scores, without.reranked().scores)
    assert list(with_it.reranked().parts) == [*without.parts, "rerank"]
    assert with_it.reranked().parts["rerank"].any()
