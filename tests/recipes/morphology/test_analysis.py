"""Kinds, canonical forms and classical roots. The roots and words here are model-written."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexkit_recipes.morphology._analysis import analyse
from lexkit_recipes.morphology._baseline import UNSUPERVISED
from lexkit_recipes.morphology._boundaries import corrected_pieces
from lexkit_recipes.morphology._inventory import make_inventory, meanings, with_common_affixes
from lexkit_recipes.morphology._segmenter import Segmenter, morpheme_tables
from lexkit_recipes.readers._morphemes import Morpheme

FORMS = {"prefix": "un in re per con as", "root": "spect bio log son man duc", "suffix": "y er ness ator ate"}
LISTED = with_common_affixes(
    [Morpheme(kind, [form], "a meaning", [], "test") for kind in FORMS for form in FORMS[kind].split()]
)
ZIPF = {"happy": 5.4, "hap": 2.5, "run": 5.5, "corn": 4.2, "corner": 4.7, "farm": 4.6, "man": 5.8}
ZIPF |= {"honey": 4.4, "moon": 4.7, "honeymoon": 3.6, "biology": 4.1, "something": 5.8, "as": 6.8, "a": 7.4}
ZIPF |= dict.fromkeys(["assume", "consume", "resume", "presume"], 4.0)
LEXICON = {word: (zipf, "", 0) for word, zipf in ZIPF.items()} | {"farmer": (4.6, "n", 1 << 4)}
INVENTORY = make_inventory(LISTED, LEXICON)


@pytest.mark.parametrize(
    ("pieces", "canonical", "kinds"),
    [
        ("un happi ness", "un happy ness", "prefix root suffix"),
        ("runn er s", "run er s", "root suffix inflection"),
        ("inspect ed", "in spect ed", "prefix root inflection"),
        ("spectator", "spect ator", "root suffix"),
        ("biology", "bio log y", "root root suffix"),
        ("bi ology", "bio log y", "root root suffix"),
        ("reduce", "re duce", "prefix root"),
        ("consume", "con sume", "prefix root"),
        ("investigate", "in vestig ate", "prefix root suffix"),
        ("person", "person", "root"),
        ("uncle", "uncle", "root"),
        ("many", "many", "root"),
    ],
)
def test_pieces_get_their_kinds_forms_and_roots(pieces, canonical, kinds):
    morphs = analyse(pieces.split(), INVENTORY, LEXICON)
    assert [morph.canonical for morph in morphs] == canonical.split()
    assert [morph.kind for morph in morphs] == kinds.split()


@pytest.mark.parametrize(
    ("token", "cuts", "pieces"),
    [
        ("corners", {4, 6}, "corner s"),
        ("something", {6}, "something"),
        ("as", {1}, "as"),
        ("farmer", set(), "farm er"),
        ("happiness", {4, 5}, "happi ness"),
        ("honeymoons", {9}, "honey moon s"),
    ],
)
def test_the_lexicon_corrects_cuts(token, cuts, pieces):
    assert corrected_pieces(token, cuts, INVENTORY, LEXICON) == pieces.split()


PARTS = st.sampled_from(
    [*" ".join(FORMS.values()).split(), "o", "i", "e", "happi", "runn", " ", "-", "'s", "4"]
)


@given(st.sets(st.lists(PARTS, min_size=1, max_size=5).map("".join), min_size=1))
def test_surfaces_spell_the_word(words):
    counts = dict.fromkeys(" ".join([*FORMS.values(), "o i happi"]).split(), 1)
    segmenter = Segmenter(counts, {}, [], UNSUPERVISED, LEXICON, {}, INVENTORY)
    for table, column in zip(morpheme_tables(sorted(words), segmenter), ["label", "surface"], strict=True):
        assert table.groupby("word")[column].agg("".join).to_dict() == {word: word for word in words}
        assert all(table[column])


def test_two_processes_give_the_tables_of_one(monkeypatch):
    segmenter = Segmenter({"un": 1, "happi": 1, "ness": 1}, {}, [], UNSUPERVISED, LEXICON, {}, INVENTORY)
    words = ["biology", "ice cream", "unhappiness"]
    alone = morpheme_tables(words, segmenter)
    monkeypatch.setattr("lexkit_recipes.morphology._segmenter._WORTH_TWO_PROCESSES", 2)
    assert all(map(pd.DataFrame.equals, alone, morpheme_tables(words, segmenter)))


def test_a_root_that_is_also_a_word_says_which_meaning_it_gives():
    names = meanings(LISTED, LEXICON).set_index("label")["name"]
    assert names[["spect", "duce", "man"]].tolist() == [
        "a meaning",
        "a meaning",
        "as a classical root: a meaning",
    ]
