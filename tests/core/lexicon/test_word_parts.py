"""What `show` states of a word's parts in a dataset that stores no confidences."""

import pytest

from lexkit import Draft, describe, write_dataset
from tiny_lexicon import rows

# Each word's frequency, its pieces and its model-written definitions.
WORDS = {
    "butter": (4.4, "butt er", ["a fat made from cream", "to spread with fat", "flattery", "one who butts"]),
    "singer": (4.4, "sing er", ["one who can sing"]),
    "baiser": (4.0, "ba iser", ["a touch with the lips"]),
    "ice cream": (3.0, "ice _ cream", ["a frozen dessert"]),
    "sing": (4.6, "sing", ["to make music with the voice"]),
    "butt": (4.2, "butt", ["to strike with the head"]),
}


@pytest.fixture(scope="module", params=["en", "fr"])
def dataset(request, tmp_path_factory):
    pieces = [
        (word, position, piece.replace("_", " "))
        for word, (_, own, _) in WORDS.items()
        for position, piece in enumerate(own.split())
    ]
    texts = [(word, text) for word, (*_, own) in WORDS.items() for text in own]
    tables = {
        "words": rows("word zipf", *((word, own[0]) for word, own in WORDS.items()), benchmark=True),
        "definitions": rows("word definition", *texts, pos=None, sense_id=None, source="x", split="train"),
        "morphemes": rows("word position label", *pieces, source="morfessor"),
        "label_names": rows(
            "label name", ("ice", "a state or an act"), table="morphemes", parent=None, words=1, source="x"
        ),
    }
    return write_dataset(Draft(request.param, tables, {}), tmp_path_factory.mktemp("parts") / "data")


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("butter", []),
        ("baiser", []),
        ("sing", []),
        ("singer", ["sing", "er"]),
        ("ice cream", ["ice", "cream"]),
    ],
)
def test_only_likely_parts_are_stated(cli, dataset, word, parts):
    assert [part["surface"] for part in describe(dataset, word)["word_parts"]] == parts
    printed = cli("show", dataset.path, word).stdout
    assert (" + " in printed) == bool(parts)
    assert " + ".join(parts) in printed


def test_a_word_of_a_phrase_has_no_suffixs_meaning(cli, dataset):
    assert "a state" not in cli("show", dataset.path, "ice cream").stdout
    assert "a state" not in cli("show", dataset.path, "ice cream", "--json").stdout
