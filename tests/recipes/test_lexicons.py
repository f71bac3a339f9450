"""Lexicons of LIWC, NRC and USAS in a build and in running text. All the entries are model-written."""

import pandas as pd
import pytest
from test_own_files import of, sources, write  # noqa: F401
from test_sharing import everything, shared

import lexkit
from lexkit import Language
from lexkit.lexicon._matching import Matcher, Token
from lexkit_recipes import annotate_text, build_en

LEXICONS = {
    "liwc": """%
1	pronoun (Pronouns)
2	posemo
3	filler
4	past
5	pet
6	place
%
i	1
the	3
went	4
can't	3
happ*	2
happen*	4
ro*	6
road	3
dog	5
kind	<of>3/2
like	(01)2/3
love	3
(did not) love	4
you know	3
""",
    "nrc": "dog\tjoy\t1\ndog\tfear\t0\ncat\tjoy\t0\ncat\tfear\t1\ncats\tjoy\t0\ncats\tfear\t0\n",
    "usas": "lemma\tpos\tsemantic_tags\n"
    "dog\tNOUN\tS2/E2- L2\ndog\tVERB\tM1\ncat\tVERB\tB2\nzorb\tNOUN\tK5.1\n",
    "size": "word,label\nquokka,small\n",
}


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lexicons")
    labels = {name: write(folder, name, text) for name, text in LEXICONS.items()}
    return build_en(folder / "en", labels=labels)


def test_the_tables_have_the_words_that_the_entries_match(english):
    assert lexkit.validate(english) == []
    assert of(english, "liwc", "road") == ["filler"]
    assert of(english, "liwc", "like") == ["filler"]
    assert of(english, "nrc", "dog") == ["joy"]
    assert of(english, "usas", "dog") == ["S2/E2-", "L2", "M1"]
    assert of(english, "usas", "dog", "pos") == ["noun", "noun", "verb"]
    assert english.table("label_names").query("table == 'liwc'")["name"].tolist() == ["Pronouns"]


def test_new_words_are_added_and_never_shared(english, tmp_path):
    words = set(english.table("words")["word"])
    assert {"zorb", "quokka", "you know"} <= words and "happ*" not in words
    shared(english, tmp_path / "out")
    text = everything(tmp_path / "out")
    assert not any(secret in text for secret in ("zorb", "quokka", "happ*", "Pronouns", "lexicon_entries"))


def test_a_word_list_still_limits_the_dataset(tmp_path):
    words, labels = write(tmp_path, "words", "dog\nroad\nrope\n"), write(tmp_path, "liwc", LEXICONS["liwc"])
    dataset = build_en(tmp_path / "en", words=words, labels={"liwc": labels})
    found = dataset.table("liwc")[["word", "label"]].to_numpy().tolist()
    assert found == [["dog", "pet"], ["road", "filler"], ["rope", "place"]]
    with pytest.raises(lexkit.InputError, match="none of the words"):
        build_en(tmp_path / "no", words=words, labels={"size": write(tmp_path, "size", LEXICONS["size"])})


@pytest.mark.parametrize(
    ("entries", "token", "labels"),
    [
        ([("can", "", "aux", "A7+"), ("can", "", "verb", "F1")], ("can", "can", "verb", "", ""), "A7+"),
        ([("can", "", "aux", "A7+"), ("can", "", "verb", "F1")], ("cans", "can", "verb", "verb", ""), "F1"),
        ([("not", "", "particle", "Z6")], ("not", "not", "adv", "adv", ""), "Z6"),
        ([("bush", "Bush", "name", "Z1")], ("bush", "bush", "noun", "noun", ""), ""),
        (
            [("bush", "", "noun", "L3"), ("bush", "Bush", "name", "Z1")],
            ("Bush", "bush", "noun", "noun", "person"),
            "Z1",
        ),
        (
            [("aid", "", "noun", "S8+"), ("aids", "AIDS", "noun", "B2-")],
            ("aids", "aid", "noun", "noun", ""),
            "S8+",
        ),
        ([("give* up", "", "verb", "T2-")], ("gave up", "give up", "verb", "verb", ""), "T2-"),
    ],
)
def test_usas_entries_fit_the_tag_and_the_case(entries, token, labels):
    rows = pd.DataFrame(entries, columns=["entry", "spelling", "pos", "labels"])
    matcher = Matcher(rows.assign(layout="usas", condition=""), Language.of("en"))
    assert matcher.cells([Token(*token)], [None]) == [labels]


@pytest.mark.parametrize(
    ("table", "text", "expected"),
    [
        ("liwc", "I went happier", {"I": "pronoun", "went": "past", "happier": "posemo"}),
        ("liwc", "The dogs happened", {"The": "filler", "happened": "past"}),
        ("liwc", "kind of kind", [("kind", "filler"), ("kind", "posemo")]),
        ("liwc", "I like a like", [("I", "pronoun"), ("like", "posemo"), ("like", "filler")]),
        ("liwc", "We did not love love", [("love", "past"), ("love", "filler")]),
        ("nrc", "The dogs, the cats and a cat", {"dogs": "joy", "cat": "fear"}),
        ("usas", "The dogs and the cat", {"dogs": "S2/E2-; L2"}),
    ],
)
def test_running_text(english, table, text, expected):
    tokens = pd.concat(annotate_text(english, text))
    found = [(text, cell) for text, cell in zip(tokens["text"], tokens[table], strict=True) if cell]
    assert found == (expected if isinstance(expected, list) else list(expected.items()))


@pytest.mark.parametrize("text", ["We can’t.", "So you know.", "So you\nknow."])
def test_an_entry_of_several_tokens_counts_once(english, text):
    assert list(filter(None, pd.concat(annotate_text(english, text))["liwc"])) == ["filler"]


def test_a_listed_form_keeps_the_labels_of_its_lemma(tmp_path):
    dataset = build_en(tmp_path / "en", labels={"liwc": write(tmp_path, "liwc", "%\n1\tmany\n%\ndogs\t1\n")})
    rows = lexkit.annotate(dataset, ["dogs", "dog"])
    assert rows["liwc"].tolist() == ["many", ""]
    assert rows["lexnames"][0] == rows["lexnames"][1] != ""


def test_a_table_of_words_gets_the_tags_of_its_parts_of_speech(english):
    rows = lexkit.annotate(english, pd.DataFrame({"word": "dog", "pos": ["noun", "verb"]}))
    assert rows["usas"].tolist() == ["S2/E2-; L2", "M1"]
