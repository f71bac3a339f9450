"""Names and split phrasal verbs, on model-written datasets."""

import random

import pandas as pd
import pytest

import tiny_text
from lexkit import write_dataset
from lexkit.text import Analyzer
from lexkit_recipes.readers._tagged_text import read_treebank

# word, pos, lexname, count; a capital marks the dictionary's spelling, and a star an instance
SENSES = [
    ("anna", "noun", "noun.quantity", 0),
    ("bush", "noun", "noun.plant", 5),
    ("bush*", "noun", "noun.person", 0),
    ("george bush*", "noun", "noun.person", 0),
    ("Einstein*", "noun", "noun.person", 0),
    ("Albert Einstein*", "noun", "noun.person", 0),
    ("Paris*", "noun", "noun.location", 3),
    ("New York*", "noun", "noun.location", 3),
    ("Monday", "noun", "noun.time", 5),
    *((word, "noun", "noun.artifact", 9) for word in ["internet", "light", "table", "bank", "food", "shop"]),
    *((word, "verb", "verb.contact", 9) for word in ["put", "put on", "turn", "turn off", "see", "visit"]),
    ("great", "adj", "adj.all", 9),
]


def english(**tables):
    senses = pd.DataFrame(SENSES, columns=["display", "pos", "lexname", "count"]).assign(
        source="test", rank=1
    )
    senses["sense_id"] = senses["synset"] = senses["display"]
    instances = senses[senses["display"].str.endswith("*")]
    senses["display"] = senses["display"].str.rstrip("*")
    senses["word"] = senses["display"].str.lower()
    draft = tiny_text.draft(
        "en",
        senses["word"],
        senses=senses,
        synsets=senses.assign(gloss="a gloss", examples=None),
        pos=senses.assign(label=senses["pos"]),
        relations=instances.assign(relation="instance_hypernym", target="table", word=None, target_word=None),
        **tables,
    )
    words = draft.tables["words"]
    words["display"] = words["word"].map(dict(zip(senses["word"], senses["display"], strict=True)))
    return draft


def corpus():
    """Persons see, places are visited, and groups have a common noun for their last word."""
    chance, rows = random.Random(0), []
    for sentence in range(2500):
        person, place, group = ("".join(chance.choices("bdgklmnprstaeiou", k=7)).title() for _ in range(3))
        thing = chance.choice(["food", "shop", "table", "light", "bank"])
        tokens = chance.choice(
            [
                [(person, "NNP", "person"), ("see", "VB", "see"), ("the", "DT", None), (thing, "NN", thing)],
                [("We", "PRP", None), ("visit", "VB", "visit"), (place, "NNP", "location")],
                [("We", "PRP", None), ("see", "VB", "see"), (f"{group} {thing.title()}", "NNP", "group")],
                [("Great", "JJ", "great"), (thing, "NN", thing)],
            ]
        )
        rows += [
            (f"d{sentence // 50}", sentence, at, *own) for at, own in enumerate([*tokens, (".", ".", None)])
        ]
    text = pd.DataFrame(rows, columns=["document", "sentence", "position", "text", "tag", "lemma"])
    pos = text["tag"].map({"NNP": "noun", "NN": "noun", "VB": "verb", "JJ": "adj"})
    return text.assign(pos=pos, corpus="semcor", source="test", instance=None, senses=None)


@pytest.fixture(scope="module")
def analyzer_of(tmp_path_factory):
    return lambda draft: Analyzer(write_dataset(draft, tmp_path_factory.mktemp("names") / "data"))


@pytest.fixture(scope="module")
def untrained(analyzer_of):
    return analyzer_of(english())


def names(analyzer, text):
    """A star marks a name that keeps senses."""
    rows = pd.concat(analyzer.analyze(text)).query("entity != ''")
    return ", ".join(f"{row.text} {row.entity}{'*' * bool(row.pos)}" for row in rows.itertuples())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("we see Anna and Bush in the bush", "Anna other, Bush person"),
        ("we visit Einstein in Paris and New York", "Einstein person*, Paris location*, New York location*"),
        ("we visit the New York Bank", "New other, York other, Bank other"),
        ("we visit the Internet on Monday", ""),
        ("Anna will come. We visit Anna.", "Anna other, Anna other"),
        ("Great Food Great Shop", ""),
    ],
)
def test_without_a_corpus_a_capital_marks_a_name(untrained, text, expected):
    assert names(untrained, text) == expected


def test_another_document_says_nothing_of_a_name(untrained):
    rows = pd.concat(untrained.analyze_documents(["Bush will come.", "we visit Bush"]))
    assert rows.loc[rows["text"] == "Bush", "entity"].tolist() == ["", "person"]


def test_a_corpus_teaches_names_and_their_classes(analyzer_of):
    analyzer = analyzer_of(english(tagged_text=corpus()))
    assert names(analyzer, "Zorbo see the food. We visit Quimby.") == "Zorbo person, Quimby location"
    assert names(analyzer, "We see Zorbo Shop.") == "Zorbo group, Shop group"
    assert names(analyzer, "Great Food. GREAT SHOP.") == ""
    assert names(analyzer, "we see Table on the table").split()[0] == "Table"


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("we turned the light off", "we|turn off|the|light|off"),
        ("we put it on.", "we|put on|it|on|."),
        ("we put it on the table", "we|put|it|on|the|table"),
        ("we turned it. Off we go", "we|turn|it|.|off|we|go"),
    ],
)
def test_a_phrasal_verb_is_joined_across_its_object(untrained, text, lemmas):
    rows = pd.concat(untrained.analyze(text))
    assert "|".join(rows["lemma"]) == lemmas
    particles = rows[rows["tag"] == "particle"]
    assert particles["pos"].tolist() == [""] * lemmas.count(" ")


def test_german_capitals_mark_no_names(analyzer_of):
    pos = tiny_text.labels([("rose", "noun")])
    for language, expected in (("fr", "Rose other"), ("de", "")):
        assert names(analyzer_of(tiny_text.draft(language, ["rose"], pos=pos)), "oh Rose") == expected


def test_a_chinese_word_is_a_name_only_with_a_cue(analyzer_of):
    pos = [(word, "名") for word in ["杨", "老师", "城市", "布"]] + [("很", "副")]
    analyzer = analyzer_of(tiny_text.draft("zh", dict(pos), pos=tiny_text.labels(pos)))
    assert names(analyzer, "杨老师在武汉，城市的布很贵。") == "杨 person, 武汉 location"


def test_a_treebank_is_read_as_its_words_are_written(tmp_path):
    words = [
        ("1-2", "Du", "_", "_"),
        ("1", "De", "de", "ADP"),
        ("2", "le", "le", "DET"),
        ("3", "pain", "pain", "NOUN"),
    ]
    (tmp_path / "fr_x-ud-dev.conllu").write_text(
        "".join("\t".join([*word, *"______"]) + "\n" for word in words)
    )
    rows = read_treebank(tmp_path)[["corpus", "position", "text", "tag", "lemma"]]
    assert rows.to_numpy().tolist() == [["ud-fr", 0, "Du", "ADP", "de"], ["ud-fr", 1, "pain", "NOUN", "pain"]]
