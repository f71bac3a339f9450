import json

import pytest

from lexkit import InputError
from lexkit_model.reverse import ReverseDictionary, _glossary, are_poor

GLOSSARY = """Term,Part of speech,Definition
Ruby Oak,n.,a <b>red</b> tree
max_hat,,"1. a blue hat 2. a green stone"
SAIL,v.,to take a yellow boat
Oak,,See Ruby Oak.
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("glossary") / "terms.csv"
    path.write_text(GLOSSARY, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def glossary(fused, file):
    return ReverseDictionary(fused, dictionary=file)


def shown(answers):
    return [(answer.spelling, answer.definition) for answer in answers]


def test_only_the_terms_are_searched_and_keep_their_spelling(glossary):
    answers = glossary.lookup("a red tree", 100)
    assert shown(answers)[0] == ("Ruby Oak", "a red tree")
    assert {answer.spelling for answer in answers} == {"Ruby Oak", "max_hat", "SAIL", "Oak"}
    assert (answers[0].fit, answers[0].shared) == ("close", ["a", "red", "tree"])
    assert sum(reason.score for reason in answers[0].reasons) == pytest.approx(answers[0].score, abs=1e-4)
    assert shown(glossary.lookup("green stone", 1)) == [("max_hat", "a green stone")]
    assert are_poor(glossary.lookup("xqzjkw")) and not are_poor(glossary.lookup("sail"))


def test_the_filters_and_entries_are_the_glossarys(glossary):
    assert shown(glossary.lookup("a red tree", pos="verb")) == [("SAIL", "to take a yellow boat")]
    assert glossary.lookup("a red tree", length=30) == []
    assert [answer.word for answer in glossary.commonest(pattern="*oak")] == ["ruby oak", "oak"]
    assert len(glossary.entry("MAX_HAT")["definitions"]) == 2 and glossary.entry("rutal") is None
    about = glossary.about()
    assert (about["dictionary"], about["words"], about["pos"]) == ("terms.csv", 4, ["noun", "verb"])


def test_the_command_takes_the_options_of_a_build(cli, fused, tmp_path):
    file = tmp_path / "terms.txt"
    file.write_text("Sinn;Begriff\na <b>red</b> tree;Größe\na blue hat;Hut\n", encoding="cp1252")
    options = ["--columns", "word=Begriff,definition=Sinn", "--encoding", "cp1252", "--no-clean", "--json"]
    answers = json.loads(cli("lookup", fused, "a <b>red</b> tree", "--dictionary", file, *options).stdout)
    assert (answers[0]["spelling"], answers[0]["definition"]) == ("Größe", "a <b>red</b> tree")


def test_what_cannot_be_searched_is_refused(fused, run, file, monkeypatch):
    with pytest.raises(InputError, match="fused run"):
        ReverseDictionary(run, dictionary=file)
    with pytest.raises(InputError, match="--dictionary"):
        ReverseDictionary(fused, sheet="Terms")
    with pytest.raises(InputError, match="absent"):
        ReverseDictionary(fused, dictionary=file.with_name("absent.csv"))
    monkeypatch.setattr(_glossary, "MAX_DEFINITIONS", 4)
    with pytest.raises(InputError, match="5 definitions, and a glossary may have 4"):
        ReverseDictionary(fused, dictionary=file)
