"""What is said of an answer: its fit, its offence and its spelling. The slurs here are invented."""

import json

import numpy as np
import pandas as pd
import pytest

from lexkit_model import reverse
from lexkit_model.reverse import are_poor
from lexkit_model.reverse._glosses import Glosses, TermIndex, phrase_terms
from lexkit_model.reverse._offence import NEUTRAL, SLUR, Offence

# word: its senses as (definition, usage, spelling)
WORDS = {
    "snag": [("a green bird", "ethnic slur", None), ("a white hat", None, None)],
    "grub": [("a yellow boat", None, None), ("A yellow boat", "offensive", None)],
    "blip": [("offensive term for a pink stone", None, None)],
    "zorb": [("A blue fish", "offensive", None), ("a blue fish", None, "Zorb")],
    "mild": [("a white stone", "non-vulgar; originally derogatory", None)],
    "tally": [("a red hat", None, None), ("a blue boat", None, "tally")],
    "bird": [("an animal that flies", None, None)],
}


@pytest.fixture(scope="module")
def marked(toy, make_dataset, tiny, tmp_path_factory):
    tables = toy()
    senses = [(word, *sense) for word, own in WORDS.items() for sense in own]
    rows = pd.DataFrame(senses, columns=["word", "definition", "usage", "spelling"])
    words = pd.DataFrame({"word": list(WORDS), "zipf": 3.0, "benchmark": True})
    words["display"] = words["word"].replace({"tally": "Tally"})
    rows = rows.assign(pos="noun", split="train", source="model-written")
    tables["words"] = pd.concat([tables["words"], words])
    tables["definitions"] = pd.concat([tables["definitions"], rows])
    return reverse.train(make_dataset(tables), tmp_path_factory.mktemp("marked") / "run", **tiny)


@pytest.fixture(scope="module")
def dictionary(marked):
    return reverse.ReverseDictionary(marked)


def answer(dictionary, word, query):
    (found,) = dictionary.lookup(query, pattern=word)
    return found


@pytest.mark.parametrize(
    ("word", "query", "offensive", "definition"),
    [
        ("snag", "some green bird", True, "a green bird"),
        ("snag", "some white hat", False, "a white hat"),
        ("grub", "a yellow boat", True, "A yellow boat"),  # one dictionary of two marks the sense
        ("blip", "some pink stone", True, "offensive term for a pink stone"),
        ("zorb", "a blue fish", False, "a blue fish"),  # only the spelling without a capital is marked
        ("mild", "some white stone", False, "a white stone"),
    ],
)
def test_a_word_is_marked_in_the_sense_that_is_asked_for(dictionary, word, query, offensive, definition):
    found = answer(dictionary, word, query)
    assert (found.offensive, found.definition) == (offensive, definition)


def test_a_slur_ranks_lower_unless_it_is_asked_for(dictionary):
    def lost(query):
        found = answer(dictionary, "snag", query)
        assert sum(reason.score for reason in found.reasons) == pytest.approx(found.score, abs=1e-4)
        return sum(reason.score for reason in found.reasons if reason.part == "offensive")

    assert lost("a green bird") < 0 == lost("a slur for a green bird") == lost("a white hat")
    words = [found.word for found in dictionary.lookup("a green bird", 100)]
    assert words.index("gimip") < words.index("snag")
    assert words[:3] == [found.word for found in dictionary.lookup("a green bird", 3, details=False)]


def test_a_name_has_its_capital_in_the_senses_that_have_it(dictionary):
    spellings = [answer(dictionary, "tally", query).spelling for query in ("red hat", "blue boat")]
    assert spellings == ["Tally", None]
    assert answer(dictionary, "rutal", "red tree").spelling is None


def test_the_evidence_is_true_of_the_shown_definition(dictionary):
    same = answer(dictionary, "rutal", "a red tree")
    assert (same.fit, same.shared) == ("close", ["a", "red", "tree"]) and same.similarity > 0.9
    assert {"dense", "lexical"} <= {reason.part for reason in same.reasons if reason.holds}
    other = answer(dictionary, "bozed", "red tree")
    assert (other.fit, other.shared) == ("poor", []) and other.similarity < 0.6
    assert not any(reason.holds for reason in other.reasons)


def test_a_list_of_poor_matches_says_so(cli, marked, dictionary):
    assert are_poor(dictionary.lookup("xqzjkw")) and not are_poor([])
    assert not are_poor(dictionary.lookup("a red tree"))
    filtered = cli("lookup", marked, "a red tree", "--pattern", "bozed", "--json")
    assert "poor matches" in filtered.stderr and json.loads(filtered.stdout)[0]["fit"] == "poor"
    assert "poor" not in cli("lookup", marked, "a red tree").stderr


def test_a_label_lists_the_word_that_it_is_named_after(dictionary):
    for answers in (
        dictionary.commonest(3, label="sememes=bird"),
        dictionary.lookup("Bird", 3, label="sememes=bird"),
    ):
        assert answers[0].word == "bird" and [found.word[2:] for found in answers[1:]] == ["mip", "mip"]
    assert "bird" not in [found.word for found in dictionary.lookup("bird", 100)]


def test_a_word_must_have_every_label(dictionary):
    assert [found.word for found in dictionary.commonest(label=["sememes=red", "lexnames=noun.tree"])] == [
        "rutal"
    ]


def test_a_label_has_a_name_without_any_word(dictionary):
    assert dictionary.label_name("sememes", "InsectWorm|虫") == "insect worm"
    assert dictionary.label_name("moods", "glad") == "glad"


@pytest.mark.parametrize(("slurs_match", "expected"), [(0.9, SLUR), (0.4, NEUTRAL)])
def test_beside_slurs_a_harmless_sense_does_not_hide_a_related_marked_one(slurs_match, expected):
    """A toy encoder cannot say that two senses are related, so the vectors are given."""
    texts, usage = ["one slur", "another", "harmless", "related"], ["slur", "slur", "", "pejorative"]
    index = TermIndex.of(phrase_terms, texts, np.ones(4, bool))
    glosses = Glosses.of(
        np.array([0, 1, 2, 2]), 3, texts, [""] * 4, np.zeros(4, bool), index, {"usage": usage}
    )
    vectors = np.array([[1, 0, 0], [1, 0, 0], [0, 0, 1], [0.6, 0.8, 0]])
    scores = np.array([slurs_match, slurs_match, 0.7, 0.5])
    levels = Offence(glosses, np.full(3, 3.5)).of_words(
        np.arange(3), scores.__getitem__, None, vectors.__getitem__
    )
    assert levels.tolist() == [SLUR, SLUR, expected]
