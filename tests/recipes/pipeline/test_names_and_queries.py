"""What the skeleton does for any recipe: the names of labels, and sets of queries."""

import pandas as pd

from lexkit import Language
from lexkit_recipes.pipeline import _vocabulary
from lexkit_recipes.pipeline._label_names import NameSources, label_names
from lexkit_recipes.readers._hownet import read_taxonomy

ENGLISH = Language.of("en")
WORDS = pd.DataFrame({"word": ["dog", "entity", "happily"], "zipf": [5.0, 4.0, 3.0]})


def labels(*rows):
    return pd.DataFrame(rows, columns=["word", "label"]).assign(source="toy")


def named(tables, names=None):
    rows = label_names({"words": WORDS, **tables}, names or NameSources(), ENGLISH).fillna({"parent": ""})
    return {row.label: (row.name, row.parent, row.words) for row in rows.itertuples()}


def test_a_word_counts_once_under_an_ancestor_and_only_if_the_dataset_has_it():
    pairs = [("dog", "noun.animal"), ("dog", "noun.person"), ("entity", "noun.Tops"), ("oak", "noun.plant")]
    assert named({"lexnames": labels(*pairs), "pos": labels(("happily", "adv"), ("dog", "idiom"))}) == {
        "noun": ("nouns", "", 2),
        "noun.Tops": ("the most general concepts", "noun", 1),
        "noun.animal": ("animals", "noun", 1),
        "noun.person": ("people", "noun", 1),
        "adv": ("adverb", "", 1),
        "idiom": ("idiom", "", 1),
    }


def test_sememes_have_english_names_and_a_cycle_is_cut():
    text = "pet|宠物 hypernym AnimalHuman|动物\nAnimalHuman|动物 hypernym pet|宠物\n"
    names = NameSources(taxonomy=read_taxonomy(text).assign(source="toy"))
    assert named({"sememes": labels(("dog", "pet|宠物"))}, names) == {
        "pet|宠物": ("pet", "AnimalHuman|动物", 1),
        "AnimalHuman|动物": ("animal human", "", 1),
    }


def test_a_recipes_own_names_are_counted():
    given = pd.DataFrame({"table": "morphemes", "label": ["ly"], "name": "in a way", "source": "toy"})
    tables = {"morphemes": labels(("happily", "happi"), ("happily", "ly")), "label_names": given}
    assert named(tables) == {"ly": ("in a way", "", 1)}


def test_later_queries_avoid_held_out_and_tested_words(tmp_path, monkeypatch):
    words = ["plain", "seen", "unseen", "dev", "asked"]
    rows = "".join(f"{word}\tsomething\teveryday\n" for word in [*words, "absent"])
    (tmp_path / "later.tsv").write_text(f"word\tquery\tkind\n{rows}")
    monkeypatch.setattr(_vocabulary, "_QUERIES", tmp_path)
    definitions = pd.DataFrame({"word": words, "split": ["train", "train", "unseen", "dev", "train"]})
    queries = pd.DataFrame({"test_set": ["seen", "question"], "word": ["seen", "asked"]})
    found = _vocabulary.with_later_queries(queries, {"blind": "later.tsv"}, definitions, definitions)
    assert found.query("test_set == 'blind'")["word"].tolist() == ["plain", "seen"]
