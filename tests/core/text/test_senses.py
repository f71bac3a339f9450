import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tiny_senses
from lexkit import Draft, write_dataset
from lexkit.text._senses import SenseModel
from lexkit_recipes import annotate

ANIMAL, DEVICE = "mouse%mouse.n.01", "mouse%mouse.n.02"


@pytest.fixture(scope="module")
def dataset_with(tmp_path_factory):
    def write(language="en", **tables):
        tables = {
            name: rows for name, rows in (tiny_senses.draft().tables | tables).items() if rows is not None
        }
        return write_dataset(Draft(language, tables, {}), tmp_path_factory.mktemp("senses") / "data")

    return write


@pytest.fixture(scope="module")
def untaught(dataset_with):
    return dataset_with(tagged_text=None)


@pytest.fixture(scope="module")
def taught(dataset_with):
    """After "my" a mouse is always a device, after "one" an animal, and after "the" either."""
    uses = [("my", DEVICE), ("one", ANIMAL), ("the", DEVICE), ("the", ANIMAL)] * 10
    rows = [
        ("semcor", f"d{document:02}", sentence, position, *token)
        for document in range(28)
        for sentence, (word, sense) in enumerate(uses)
        for position, token in enumerate(
            [(word, "DT", None, None, None), ("mouse", "NN", "mouse", "noun", sense)]
        )
    ]
    columns = ["corpus", "document", "sentence", "position", "text", "tag", "lemma", "pos", "senses"]
    return dataset_with(
        tagged_text=pd.DataFrame(rows, columns=columns).assign(instance=None, source="semcor")
    )


@pytest.fixture(scope="module")
def model(taught):
    return SenseModel(taught)


def mouse(dataset, text):
    return annotate(dataset, text).query("lemma == 'mouse'").iloc[0]


def tokens(*documents):
    rows = [(number, word) for number, words in enumerate(documents) for word in words]
    rows = pd.DataFrame(rows, columns=["document", "text"]).astype({"document": int, "text": "str"})
    lemmas = rows["text"].str.lower()
    pos = lemmas.map(lambda lemma: "" if lemma in ("my", "one") else "noun").astype("str")
    return rows.assign(sentence=rows["document"], lemma=lemmas, tag=pos, pos=pos, entity="")


@pytest.mark.parametrize("language", ["en", "fr"])
def test_with_no_tagged_text_the_glosses_choose(dataset_with, language):
    dataset = dataset_with(language, tagged_text=None)
    assert mouse(dataset, "cat, cavy, mouse")["sense_id"] == ANIMAL
    assert mouse(dataset, "keyboard, screen, mouse")["sense_id"] == DEVICE


def test_an_earlier_sentence_is_context_too(untaught):
    assert mouse(untaught, "I have a keyboard and a screen. Here is the mouse.")["sense_id"] == DEVICE


def test_with_no_context_the_counts_choose(dataset_with):
    senses = tiny_senses.draft().tables["senses"]
    senses.loc[senses["sense_id"] == DEVICE, "count"] = 100
    assert mouse(dataset_with(senses=senses), "the mouse")["sense_id"] == DEVICE


def test_tagged_text_teaches_the_neighbours_and_the_confidence(taught):
    mine, one, either = (mouse(taught, f"{word} mouse") for word in ("my", "one", "the"))
    assert (mine["sense_id"], one["sense_id"]) == (DEVICE, ANIMAL)
    assert min(mine["sense_confidence"], one["sense_confidence"]) > 0.8
    assert either["sense_confidence"] == pytest.approx(0.5, abs=0.1)


def test_even_an_only_sense_is_not_certain_and_an_unknown_word_has_none(untaught):
    cat, zork = annotate(untaught, "cat zork").itertuples()
    assert 0.9 < cat.sense_confidence < 1
    assert pd.isna(zork.sense_id) and pd.isna(zork.sense_confidence)


def test_only_a_name_has_the_sense_of_a_person(dataset_with):
    tables = tiny_senses.draft().tables
    tables["senses"].loc[tables["senses"]["sense_id"] == ANIMAL, "lexname"] = "noun.person"
    tables["relations"].loc[tables["relations"]["synset"] == "mouse.n.01", "relation"] = "instance_hypernym"
    words = tokens(["mouse"], ["Mouse"], ["Mouse"], ["Cat"]).assign(entity=["", "person", "group", "person"])
    chosen = SenseModel(dataset_with(**tables)).choose(words)
    assert chosen["sense_id"].fillna("").tolist() == [DEVICE, ANIMAL, "", ""]


def test_senses_alone_are_enough(dataset_with):
    dataset = dataset_with(synsets=None, relations=None, concept_counts=None, tagged_text=None)
    assert mouse(dataset, "the mouse")["sense_id"] == ANIMAL


@settings(max_examples=15)
@given(
    st.lists(
        st.lists(st.sampled_from(["mouse", "cat", "screen", "my", "one", "zork"])), min_size=1, max_size=4
    )
)
def test_a_document_does_not_depend_on_its_neighbours(model, documents):
    columns = ["sense_id", "sense_confidence"]
    apart = pd.concat([model.choose(tokens(words)) for words in documents], ignore_index=True)
    pd.testing.assert_frame_equal(model.choose(tokens(*documents))[columns], apart[columns])


def test_a_trained_model_loads_without_the_libraries_that_trained_it(model, taught):
    program = (
        "import sys, lexkit; from lexkit.text._senses import SenseModel; "
        "SenseModel(lexkit.load(sys.argv[1])); sys.exit('sklearn' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, taught.path], check=True)
