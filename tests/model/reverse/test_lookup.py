import fnmatch
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexkit import InputError
from lexkit_model import reverse
from lexkit_model.reverse.fused import _retriever


@pytest.fixture(scope="module", params=["fused", "run"])
def dictionary(request):
    return reverse.ReverseDictionary(request.getfixturevalue(request.param))


def words(answers):
    return [answer.word for answer in answers]


def test_an_answer_has_its_word_score_pos_and_best_definition(dictionary):
    answers = dictionary.lookup("the tree that is red", 3)
    assert (answers[0].word, answers[0].pos, answers[0].definition) == (
        "rutal",
        "noun",
        "the tree that is red",
    )
    assert len(answers) == 3 and answers[0].score > answers[1].score >= answers[2].score


def test_many_queries_give_what_each_gives_alone(dictionary):
    queries = ["a red tree", "the hat that is blue", "pink kind of stone"] * 7
    assert list(map(words, dictionary.lookup(queries, 1))) == [
        words(dictionary.lookup(query, 1)) for query in queries
    ]
    assert dictionary.lookup([]) == []


def test_it_searches_all_words_once_but_not_those_of_the_query(dictionary, dataset):
    assert sorted(words(dictionary.lookup("Fish", 1000))) == sorted(
        set(dataset.table("words")["word"]) - {"fish"}
    )


@pytest.mark.parametrize(
    "option", [{"pos": "Verb"}, {"pos": "v"}, {"pattern": "SW?M"}, {"length": 4, "pattern": "s*"}]
)
def test_filters_apply_before_the_cut(dictionary, option, monkeypatch):
    monkeypatch.setattr(_retriever, "_SHORTLIST", dict.fromkeys(_retriever._SHORTLIST, 1))
    assert words(dictionary.lookup("a red tree", 1, **option)) == ["swim"]


@given(
    st.lists(
        st.sampled_from([*"?*rute.(\\^", "[rb]", "[!r]", "[a-f]", "[z-a]", "[^r]"]), min_size=1, max_size=6
    )
)
def test_a_pattern_is_a_glob(dictionary, dataset, pieces):
    pattern = "".join(pieces)
    expected = fnmatch.filter(dataset.table("words")["word"], pattern)
    assert sorted(words(dictionary.lookup("a thing", 100, pattern=pattern))) == expected


def test_the_reasons_add_up_and_name_the_labels(dictionary):
    answer = dictionary.lookup("a red tree")[0]
    assert sum(reason.score for reason in answer.reasons) == pytest.approx(answer.score, abs=1e-4)
    labels = {reason.part: sorted(reason.labels) for reason in answer.reasons}
    assert (labels["sememes"], labels["lexnames"]) == (["red", "tree"], ["noun.tree"])


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ("", {}, "empty"),
        (" ?! ~", {}, "empty"),
        ("red " * 251, {}, "1,000 or fewer"),
        ("red \udcff", {}, "Unicode"),
        ("red", {"k": 0}, "from 1 to"),
        ("red", {"pos": "thing"}, "noun verb"),
        ("red", {"length": 0}, "at least 1"),
        ("red", {"pattern": "*a" * 40}, "64 characters"),
    ],
    ids=range(8),
)
def test_a_bad_request_is_refused(dictionary, query, options, message):
    with pytest.raises(InputError, match=message):
        dictionary.lookup(query, **options)


def test_the_command(cli, fused):
    (answer,) = json.loads(cli("lookup", fused, "a red tree", "-k", 1, "--json").stdout)
    assert answer.keys() == {"word", "score", "pos", "definition", "fit"} and answer["word"] == "rutal"
    explained = cli("lookup", fused, "a", "red", "tree", "-k", 1, "--explain").stdout
    assert all(text in explained for text in ("rutal", "dense", "lexical", "prior", "noun.tree"))
    nothing = cli("lookup", fused, "a red tree", "--length", 30)
    assert (nothing.exit_code, nothing.stdout) == (0, "") and "No word passes" in nothing.stderr


def test_a_query_is_no_answer_to_itself_however_it_is_spelt(tables, make_dataset, tiny, tmp_path):
    for word in ("well-known", "away"):
        tables["words"].loc[word] = [word, 3.0, True]
    dictionary = reverse.ReverseDictionary(reverse.train(make_dataset(tables), tmp_path / "run", **tiny))
    assert "well-known" not in words(dictionary.lookup("Well-known", 100))
    assert "away" in words(dictionary.lookup("a way", 100))


def test_without_details_the_words_and_scores_are_the_same(dictionary):
    full, brief = (dictionary.lookup("a red tree", details=details) for details in (True, False))
    assert [(answer.word, answer.score) for answer in brief] == [
        (answer.word, answer.score) for answer in full
    ]
    assert full[0].definition and not any(answer.definition or answer.reasons for answer in brief)


def test_words_are_found_without_a_description(dictionary):
    assert words(dictionary.commonest(1)) == ["swim"]
    assert words(dictionary.spelt_like("Swimm", 1)) == ["swim"]
    assert dictionary.entry("Swim")["definitions"] == [{"pos": "verb", "definition": "to move in water"}]
    assert dictionary.entry("swimm") is None


def test_a_part_of_speech_is_ranked_by_its_own_senses(tables, make_dataset, tiny, tmp_path):
    verbs = [("rutal", "to sail a blue boat"), ("wonus", "to plant a red tree")]
    for word, text in verbs:
        tables["definitions"].loc[word] = [word, text, "verb", "train", "model-written"]
    tables["pos"].loc["undefined"] = ["gital", "verb", "model-written"]
    dictionary = reverse.ReverseDictionary(reverse.train(make_dataset(tables), tmp_path / "run", **tiny))
    found = {answer.word: answer for answer in dictionary.lookup("a red tree", pos="verb")}
    assert {(word, answer.definition) for word, answer in found.items()} == {
        *verbs,
        ("swim", "to move in water"),
    }
    assert words(dictionary.lookup("a red tree", 1)) == ["rutal"]
    dense = {word: {r.part: r.score for r in answer.reasons}["dense"] for word, answer in found.items()}
    assert dense["wonus"] > dense["rutal"]
