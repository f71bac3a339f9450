"""The folders that a release stored keep opening. The `format-N` folders are never rewritten."""

from pathlib import Path

import pytest

import lexkit
from lexkit_model import reverse, senses
from lexkit_recipes import annotate

FORMAT_1, FORMAT_2, FORMAT_3 = (Path(__file__).with_name(f"format-{version}") for version in (1, 2, 3))


def test_a_dataset_of_format_1_opens_whole():
    dataset = lexkit.load(FORMAT_1 / "dataset")
    assert lexkit.validate(dataset) == []
    rows = {name: len(dataset.table(name)) for name in dataset.tables}
    assert rows == {"words": 6, "definitions": 7, "queries": 1, "pos": 7, "morphemes": 2, "sememes": 3}
    assert dataset.label_matrix("sememes", min_words=2).labels == ["route|道路"]


def test_a_dataset_of_format_2_opens_whole():
    dataset = lexkit.load(FORMAT_2 / "dataset")
    assert lexkit.validate(dataset) == []
    rows = {name: len(dataset.table(name)) for name in dataset.tables}
    assert rows == {"words": 6, "definitions": 7, "queries": 1, "pos": 7, "morphemes": 2, "sememes": 3} | {
        "inflections": 1,
        "translations": 1,
        "label_names": 1,
        "morphology": 2,
        "synonym_groups": 2,
    }
    assert dataset.table("definitions")["usage"].dropna().tolist() == ["computing"]


def test_a_dataset_of_format_3_opens_whole():
    dataset = lexkit.load(FORMAT_3 / "dataset")
    assert lexkit.validate(dataset) == []
    assert {"word_parts", "lexicon_entries"} < set(dataset.tables)
    assert set(dataset.table("definitions")["split"]) == {"train", "dev", "unseen", "withheld"}
    # A correction has made the dog a person, and a user's lexicon gives it an emotion.
    dog = annotate(dataset, "The dog.").loc[1]
    assert dog[["sense_id", "lexnames", "emotions"]].tolist() == ["dog%1:05:00::", "noun.person", "joy"]


@pytest.mark.parametrize("folder", [FORMAT_2, FORMAT_3])
def test_a_completed_dataset_keeps_its_predictions_and_its_predictors(folder):
    dataset = lexkit.load(folder / "completed")
    assert lexkit.validate(dataset) == []
    stored = dataset.predictions(0.5).query("word == 'quafen' and table == 'sememes'")
    assert set(stored["label"]) == {"blue", "fish"}
    assert annotate(dataset, ["zumfen"], min_confidence=0.5).loc[0, "lexnames"] == "noun.fish"


@pytest.mark.parametrize(
    ("run", "query", "word"),
    [
        (FORMAT_1 / "fused", "a pet that purrs", "cat"),
        (FORMAT_1 / "bilstm-zh", "夜空里的亮带", "银河"),
        (FORMAT_2 / "fused", "a pet that purrs", "cat"),
        (FORMAT_2 / "bilstm", "a pet that purrs", "cat"),
        (FORMAT_3 / "fused", "a pet that purrs", "cat"),
        (FORMAT_3 / "bilstm", "a pet that purrs", "cat"),
    ],
)
def test_a_released_run_answers(run, query, word):
    answer = reverse.ReverseDictionary(run).lookup(query)[0]
    assert (answer.word, answer.definition) == (word, query)


@pytest.mark.parametrize("folder", [FORMAT_1, FORMAT_2])
def test_a_released_wsd_run_scores_and_tags(folder, tmp_path):
    report = senses.evaluate(folder / "wsd", semcor=True, keys=tmp_path)
    assert report["sets"]["senseval2"]["jcn+wmfvec"]["f1"] == 100
    assert senses.Disambiguator(folder / "wsd").tag("A keyboard and a mouse.")[1].synset == "mouse.n.02"


def test_a_wsd_run_of_format_3_keeps_what_it_learnt():
    """Its tagged text has the pointing device after "cat", against the glosses."""
    assert senses.Disambiguator(FORMAT_3 / "wsd").tag("cat mouse")[1].synset == "mouse.n.02"
