"""The table `word_parts`, from a model-written lexicon to `show`."""

import json

import pytest

from lexkit import Draft, describe, validate, write_dataset
from lexkit_recipes.morphology._parts import word_parts
from tiny_lexicon import rows

ROOTS = {
    "il-1": {"class": "prefix", "meaning": "not", "example": ["illiterate"]},
    "il-2": {"class": "prefix", "meaning": "into"},
    "lite": {"class": "root", "meaning": "mineral"},
    "man": {"class": "root", "meaning": "hand", "example": ["manual"]},
    "hydr": {"class": "root", "meaning": "water"},
    "al-": {"class": "prefix", "meaning": "toward"},
    "-al": {"class": "suffix", "meaning": "relating to"},
    "-er": {"class": "suffix", "meaning": "one who does"},
}
WORDS = {
    "illiterate": (3.4, "il:prefix lite rate", ["unable to read"]),
    "butter": (4.4, "butt er:suffix", ["a fat made from cream", "to grease", "flattery", "one who butts"]),
    "fireman": (3.2, "fire man", ["a man who puts out a fire by hand"]),
    "warship": (3.2, "war ship:suffix", ["a ship for war"]),
    "seasonal": (3.9, "season al:suffix", ["of a season"]),
    "hydroplane": (2.0, "hydro plane", ["a plane for water, or hydroelectric toy"]),
} | {
    word: (4.6, word, [])
    for word in ["literate", "butt", "fire", "man", "war", "ship", "season", "plane", "water", "lite"]
}


@pytest.fixture
def dataset(tmp_path):
    (tmp_path / "wordroot.txt").write_text(json.dumps(ROOTS))
    morphs = [
        (word, position, surface, surface.replace("hydro", "hydr"), kind or "root")
        for word, (_, pieces, _) in WORDS.items()
        for position, (surface, _, kind) in enumerate(piece.partition(":") for piece in pieces.split())
    ]
    texts = [(word, text) for word, (*_, own) in WORDS.items() for text in own]
    tables = {
        "words": rows("word zipf", *((word, own[0]) for word, own in WORDS.items()), benchmark=True),
        "definitions": rows("word definition", *texts, pos=None, sense_id=None, source="x", split="train"),
        "morphemes": rows("word position label", *(morph[:3] for morph in morphs), source="morfessor"),
        "morphology": rows("word position surface canonical kind", *morphs),
    }
    tables["word_parts"] = word_parts(tables, tmp_path)
    return write_dataset(Draft("en", tables, {}), tmp_path / "data")


def test_a_part_has_only_the_meaning_of_its_role_in_that_word(dataset):
    def parts(word):
        return [
            (part["surface"], part["kind"], part["meaning"]) for part in describe(dataset, word)["word_parts"]
        ]

    assert parts("fireman") == [("fire", "root", None), ("man", "root", None)]
    assert parts("warship") == [("war", "root", None), ("ship", "root", None)]
    assert parts("seasonal") == [("season", "root", None), ("al", "suffix", "relating to")]
    assert parts("hydroplane") == [("hydro", "root", "water"), ("plane", "root", None)]
    assert parts("illiterate") == [("il", "prefix", "not"), ("literate", "root", None)]


def test_an_unlikely_segmentation_is_stored_and_not_stated(dataset):
    assert validate(dataset) == []
    stored = dataset.table("word_parts").query("word == 'butter'")
    assert stored["surface"].tolist() == ["butt", "er"]
    assert stored["confidence"].between(0, 0.8, inclusive="neither").all()
    assert describe(dataset, "butter")["word_parts"] == []
