"""A model-written toy language: each word is a colour and a thing, and is defined as just that."""

import itertools

import pandas as pd
import pytest

from lexkit import Draft, write_dataset
from lexkit_model import reverse
from tiny_encoder import write_encoder

COLOURS = {"ru": "red", "bo": "blue", "gi": "green", "ye": "yellow", "pa": "pink", "wo": "white"}
THINGS = {"fen": "fish", "tal": "tree", "kor": "stone", "mip": "bird", "zed": "boat", "nus": "hat"}
TEMPLATES = ["a {} {}", "any {} {} at all", "the {1} that is {0}", "{} kind of {}"]
UNSEEN, DEV = ("rufen", "botal", "gikor"), ("yemip", "pazed")


def toy_tables():
    parts = {a + b: (a, b) for a, b in itertools.product(COLOURS, THINGS)}
    meanings = {word: (COLOURS[a], THINGS[b]) for word, (a, b) in parts.items()}
    splits = dict.fromkeys(UNSEEN, "unseen") | dict.fromkeys(DEV, "dev")
    seen = [word for word in parts if word not in splits]
    definitions = [
        (word, template.format(*meaning), "noun", splits.get(word, "train"))
        for word, meaning in meanings.items()
        for template in TEMPLATES
    ]
    definitions += [
        ("fish", "an animal that swims", "noun", "train"),
        ("swim", "to move in water", "verb", "train"),
    ]
    queries = [("seen", word, TEMPLATES[0].format(*meanings[word])) for word in seen[:10]]
    queries += [("unseen", word, TEMPLATES[0].format(*meanings[word])) for word in UNSEEN]
    queries += [("description", word, "some {} {}".format(*meanings[word])) for word in seen[10:20]]
    queries += [("dev", word, "one {} {}".format(*meanings[word])) for word in seen[20:]]
    tables = {
        "definitions": (definitions, ["word", "definition", "pos", "split"]),
        "queries": (queries, ["test_set", "word", "query"]),
        "pos": ([(word, pos) for word, _, pos, _ in definitions], ["word", "label"]),
        "lexnames": ([(word, f"noun.{thing}") for word, (_, thing) in meanings.items()], ["word", "label"]),
        "sememes": ([(word, part) for word in parts for part in meanings[word]], ["word", "label"]),
    }
    words = [(word, 3.0, True) for word in [*parts, "fish"]] + [("swim", 4.0, False)]
    return {"words": pd.DataFrame(words, columns=["word", "zipf", "benchmark"])} | {
        name: pd.DataFrame(rows, columns=columns).assign(source="model-written")
        for name, (rows, columns) in tables.items()
    }


def toy_wordnet_tables():
    """A word's first definition is its synset's gloss. Some have a synonym, and `bass` has two senses."""
    tables = toy_tables()
    firsts = tables["definitions"].drop_duplicates("word")
    own = firsts[firsts["word"] != "swim"].assign(synset=firsts["word"])
    synonyms = {"redfin": ["rufen"], "canary": ["yemip"], "bass": ["bofen", "wonus"]}
    shared = [
        own[own["word"].isin(others)].assign(word=word, split="train") for word, others in synonyms.items()
    ]
    senses = pd.concat([own, *shared]).assign(rank=1, count=0, source="wordnet")
    senses["sense_id"] = senses["word"] + "%" + senses["synset"]
    senses["lexname"] = "noun." + senses["definition"].str.split().str[-1]
    links = [("ru" + thing, "similar", colour + thing) for thing in THINGS for colour in list(COLOURS)[1:]]
    words = pd.DataFrame({"word": list(synonyms), "zipf": 3.5, "benchmark": True})
    return tables | {
        "words": pd.concat([tables["words"], words]),
        "definitions": pd.concat([senses, tables["definitions"]]),
        "senses": senses,
        "synsets": senses.rename(columns={"definition": "gloss"}),
        "relations": pd.DataFrame(links, columns=["synset", "relation", "target"]),
    }


@pytest.fixture
def tables():
    return toy_tables()


@pytest.fixture(scope="session")
def toy():
    """It makes the `tables` anew, for a fixture that outlives a test."""
    return toy_tables


@pytest.fixture
def wordnet_tables():
    return toy_wordnet_tables()


@pytest.fixture(scope="session")
def make_dataset(tmp_path_factory):
    def make(tables, language="en"):
        draft = Draft(language, tables, {}, notes=["The toy language is model-written."])
        return write_dataset(draft, tmp_path_factory.mktemp("toy") / "data")

    return make


@pytest.fixture(scope="session")
def dataset(make_dataset):
    return make_dataset(toy_tables())


@pytest.fixture(scope="session")
def wordnet_dataset(make_dataset):
    return make_dataset(toy_wordnet_tables())


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    words = [*COLOURS.values(), *THINGS.values(), *COLOURS]
    return write_encoder(tmp_path_factory.mktemp("encoder"), words, THINGS)


@pytest.fixture(scope="session")
def small(encoder):
    """Settings that train the paper's model on the toy language in a second."""
    return {"model": "bilstm", "encoder": encoder, "hidden": 16, "batch_size": 16, "learning_rate": 0.01}


@pytest.fixture(scope="session")
def run(dataset, small, tmp_path_factory):
    return reverse.train(dataset, tmp_path_factory.mktemp("bilstm") / "run", **small, epochs=15)


@pytest.fixture(scope="session")
def tiny(encoder):
    """Settings that train the fused model on the toy language in a second."""
    return {"encoder": encoder, "hidden": 32, "batch_size": 32, "learning_rate": 0.01, "epochs": 10}


@pytest.fixture(scope="session")
def fused(dataset, tiny, tmp_path_factory):
    return reverse.train(dataset, tmp_path_factory.mktemp("fused") / "run", **tiny)
