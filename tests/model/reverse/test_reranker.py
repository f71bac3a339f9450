"""The second stage, with the toy encoder in the large one's place."""

import shutil

import pytest

from lexkit import InputError, SourceError
from lexkit_model import reverse

SHORT, LONG = "red fish", "it is some kind of fish, and the one that I have in mind is red all over"


@pytest.fixture(scope="module")
def reranked(dataset, tiny, encoder, tmp_path_factory):
    return reverse.train(dataset, tmp_path_factory.mktemp("reranked") / "run", **tiny, reranker=encoder)


def shares(answers, part):
    return {
        answer.word: reason.score for answer in answers for reason in answer.reasons if reason.part == part
    }


def test_switched_off_it_changes_nothing(reranked, fused):
    with_it, without = reverse.ReverseDictionary(reranked), reverse.ReverseDictionary(fused)
    assert not (fused / "reranker").exists()
    assert with_it.lookup(SHORT, rerank=False) == without.lookup(SHORT) != with_it.lookup(SHORT)
    report = reverse.evaluate(reranked, rerank=False)
    assert report["sets"] == reverse.evaluate(fused)["sets"] and not report["reranked"]


def test_unseen_words_are_scored_without_it(reranked, tmp_path):
    copy = shutil.copytree(reranked, tmp_path / "run")
    (copy / "reranker" / "model.onnx").write_bytes(b"cut short")
    assert reverse.evaluate(copy, sets=["unseen", "seen"])["sets"]["unseen"]["n"] == 3
    assert reverse.ReverseDictionary(copy).lookup(SHORT, rerank=False)
    with pytest.raises(InputError, match="is damaged"):
        reverse.evaluate(copy, sets=["description"])


@pytest.mark.parametrize("query", [SHORT, LONG])
def test_the_list_stays_consistent(reranked, query):
    dictionary = reverse.ReverseDictionary(reranked)
    answers = dictionary.lookup(query, 30)
    scores = [answer.score for answer in answers]
    assert scores == sorted(scores, reverse=True)
    assert scores == pytest.approx([sum(reason.score for reason in answer.reasons) for answer in answers])
    assert dictionary.lookup(query, 3) == answers[:3]
    assert len(set(shares(answers[:10], "rerank").values())) > 1
    assert len(set(shares(answers[20:], "rerank").values())) == 1


def test_filters_may_leave_it_one_word_or_none(reranked):
    dictionary = reverse.ReverseDictionary(reranked)
    assert [answer.word for answer in dictionary.lookup(SHORT, pattern="bofen")] == ["bofen"]
    assert dictionary.lookup(SHORT, pattern="qq*") == []


def test_a_long_query_favours_a_common_word_more_than_a_short_one(reranked):
    dictionary = reverse.ReverseDictionary(reranked)
    short, long = (shares(dictionary.lookup(query, 40), "everyday") for query in (SHORT, LONG))
    assert long["swim"] - long["rufen"] > short["swim"] - short["rufen"] > 0


def test_a_wrong_model_is_refused_before_training(dataset, tiny, tmp_path):
    with pytest.raises(SourceError, match=r'(?s)could not be loaded.* reranker = "none"'):
        reverse.train(dataset, tmp_path / "run", **tiny, reranker=tmp_path)
    assert not (tmp_path / "run").exists()
