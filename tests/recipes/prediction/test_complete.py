import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import lexkit
import tiny_gaps
from lexkit import Draft, InputError, write_dataset
from lexkit_recipes import annotate, complete
from lexkit_recipes.prediction import _classifier
from tiny_lexicon import contents

FORMAT_1 = Path(__file__).parents[2] / "format-1" / "dataset"


def predicted(dataset, word, table, least=0.5):
    rows = dataset.predictions(least).query("word == @word and table == @table").fillna("")
    return {sense: set(own["label"]) for sense, own in rows.groupby("sense_id")}


@pytest.fixture
def gaps(tmp_path):
    return write_dataset(tiny_gaps.draft(), tmp_path / "data")


def test_each_sense_gets_its_own_labels_and_a_word_without_senses_gets_them_whole(completed):
    senses = {"cat%bird": {"red", "bird"}, "cat%stone": {"green", "stone"}}
    assert predicted(completed, "cat", "sememes") == senses
    assert predicted(completed, "quotal", "sememes") == {"": {"pink", "tree"}}
    assert predicted(completed, "quotal", "lexnames") == {"": {"noun.tree"}}
    assert predicted(completed, "quafen", "habitat") == {"": {"water"}}


@pytest.mark.parametrize("table", ["sememes", "lexnames", "habitat"])
def test_just_the_words_without_a_label_get_one_however_unsure(completed, table):
    rows = completed.predictions().query("table == @table")
    assert set(rows["word"]) == set(completed.table("words")["word"]) - set(completed.table(table)["word"])
    assert rows["confidence"].between(0, 1, inclusive="neither").all()
    assert rows.query("word == 'zzz'")["confidence"].max() < 0.8


def test_the_command_adds_to_a_dataset_and_changes_nothing_else(cli, gaps, completed):
    (gaps.path / "mine.txt").write_text("kept")
    before = contents(gaps.path)
    result = cli("complete", gaps.path)
    assert "habitat" in result.stdout and "Predicting sememes" in result.stderr
    after = contents(gaps.path)
    assert {name for name in before if before[name] != after[name]} == {"manifest.json", "README.md"}
    assert after["predicted_labels.parquet"] == (completed.path / "predicted_labels.parquet").read_bytes()
    assert b"model-labelled" in after["README.md"]
    assert lexkit.validate(gaps.path) == [] and lexkit.load(gaps.path).label_tables == gaps.label_tables
    assert "up to date" in cli("complete", gaps.path).stderr


def test_one_table_at_a_time_gives_the_same_as_all_at_once(gaps, completed):
    assert set(complete(gaps, ["sememes"]).predictions()["table"]) == {"sememes"}
    both = complete(gaps, "habitat")
    expected = completed.predictions().query("table != 'lexnames'").reset_index(drop=True)
    assert both.predictions().equals(expected)
    assert {name for name, table in lexkit.stats(both)["tables"].items() if "predicted" in table} == {
        "sememes",
        "habitat",
    }


def test_labels_that_nothing_foretells_get_no_confidence(tmp_path):
    rows = tiny_gaps.tables()["habitat"]
    luck = rows.assign(label=np.random.default_rng(0).choice(list("abcde"), len(rows)))
    dataset = complete(write_dataset(tiny_gaps.draft(luck=luck), tmp_path / "data"), ["luck"])
    assert dataset.predictions(0.6).empty
    assert lexkit.stats(dataset)["tables"]["luck"]["predicted"]["held_out"]["first_right"] < 0.4


def test_a_small_table_is_unsure_of_words_that_are_unlike_any_that_it_labels(tmp_path):
    tables = tiny_gaps.tables()
    others = pd.DataFrame({"word": [f"{number}x" for number in range(1000)], "zipf": 1.0, "benchmark": False})
    remarks = others.assign(definition="said when no fish is about", split="train", source="model-written")
    changes = {"words": others, "definitions": remarks}
    draft = tiny_gaps.draft(**{name: pd.concat([tables[name], rows]) for name, rows in changes.items()})
    dataset = complete(write_dataset(draft, tmp_path / "data"), ["habitat"])
    assert predicted(dataset, "quafen", "habitat", 0.8) == {"": {"water"}}
    assert predicted(dataset, "7x", "habitat", 0.6) == {}


def test_held_out_figures_owe_nothing_to_synonyms_or_to_a_copy_of_the_table(tmp_path):
    tables = tiny_gaps.tables()
    senses = tables["senses"][:100]
    pairs = senses.assign(synset=senses["synset"].iloc[np.arange(100) // 2 * 2].to_numpy())
    luck = pairs.assign(label=np.random.default_rng(0).choice(list("abcde"), 50).repeat(2))
    changes = {"senses": pd.concat([pairs, tables["senses"][100:]]), "luck": luck, "copy": luck}
    tables["definitions"].loc[:99, "definition"] = "a kind of " + pairs["synset"].str.replace("%", "")
    draft = tiny_gaps.draft(definitions=tables["definitions"], **changes)
    dataset = complete(write_dataset(draft, tmp_path / "data"), ["luck"])
    assert lexkit.stats(dataset)["tables"]["luck"]["predicted"]["held_out"]["first_right"] < 0.45


def chinese(translations):
    """The last character tells the class, and only the translation tells the category within it."""
    kinds = [("鱼", "Ba", "carp"), ("鱼", "Bb", "eel"), ("跑", "Fa", "dash"), ("跑", "Fb", "jog")]
    rows = [(chr(0x4E00 + number) + kinds[number % 4][0], *kinds[number % 4][1:]) for number in range(124)]
    rows = pd.DataFrame(rows, columns=["word", "label", "translation"]).assign(source="model-written")
    known = rows[:120]
    tables = {
        "words": rows.assign(zipf=3.0, benchmark=True),
        "categories": pd.concat([known.assign(level=2), known.assign(level=1, label=known["label"].str[0])]),
        "translations": rows.assign(language="en", translation=translations or rows["translation"]),
    }
    return Draft("zh", tables), rows[120:]


def test_translations_foretell_a_label_of_each_level_but_never_a_gloss_free_one(tmp_path):
    (draft, gaps), (other, _) = chinese(None), chinese("something")
    dataset, changed = (
        complete(write_dataset(own, tmp_path / name)) for own, name in [(draft, "a"), (other, "b")]
    )
    for word, label in zip(gaps["word"], gaps["label"], strict=True):
        assert predicted(dataset, word, "categories") == {"": {label, label[0]}}
    assert dataset.predictions(glosses=False).equals(changed.predictions(glosses=False))
    levels = lexkit.stats(changed)["tables"]["categories"]["predicted"]["held_out"]["levels"]
    assert levels["1"]["first_right"] == 1 and levels["2"]["first_right"] < 0.7
    accuracy = lexkit.stats(changed)["tables"]["categories"]["predicted"]["accuracy"]
    assert [(row["level"], row["predicted"], row["first_right"]) for row in accuracy] == [
        (1, 4, 1),
        (2, 4, levels["2"]["first_right"]),
    ]


def test_the_accuracy_is_that_of_words_like_the_predicted_ones(tmp_path):
    """An ending tells the label of a common word, and nothing tells that of a rare one. The gaps are rare."""
    rows = pd.DataFrame(tiny_gaps.LABELLED, columns=["word", "colour", "label"]).assign(
        source="model-written"
    )
    rows = rows.assign(zipf=np.where(rows.index < 110, 4.0, 2.0), benchmark=False)
    rows.loc[110:, "label"] = np.random.default_rng(0).choice(rows["label"], 50)
    dataset = complete(write_dataset(Draft("en", {"words": rows, "thing": rows[:150]}), tmp_path / "data"))
    predicted = lexkit.stats(dataset)["tables"]["thing"]["predicted"]
    (row,) = predicted["accuracy"]
    assert row["predicted"] == 10 and row["first_right"] < 0.5
    assert predicted["held_out"]["matched"] == 1 and "are weighted" in predicted["method"]


def test_the_classifier_has_one_thread_whatever_the_program_has(gaps, monkeypatch):
    threads, logits = set(), _classifier._logits

    def watched(*arguments):
        threads.update(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
        return logits(*arguments)

    monkeypatch.setattr(_classifier, "_logits", watched)
    with threadpool_limits(2):
        annotate(complete(gaps, ["habitat"]), ["xyxmip"], min_confidence=0.5)
    assert threads <= {1}  # Apple's Accelerate reports no pool.


def test_a_read_only_dataset_is_refused_before_the_work(cli, gaps, monkeypatch):
    access = os.access  # Permissions do not bind the superuser, who may run the tests.
    monkeypatch.setattr(os, "access", lambda path, mode, **_: mode != os.W_OK and access(path, mode))
    result = cli("complete", gaps.path)
    assert result.exit_code == 1 and "read-only" in result.stderr and "Reading" not in result.stderr


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("colour", "has lexnames, sememes, habitat"),
        ("morphemes", "is no table"),
        ("few", "needs 10 words"),
    ],
)
def test_a_table_that_cannot_be_completed_is_refused(cli, tmp_path, table, message):
    dataset = write_dataset(tiny_gaps.draft(few=tiny_gaps.tables()["habitat"][:9]), tmp_path / "data")
    before = contents(dataset.path)
    result = cli("complete", dataset.path, "--table", "habitat", "--table", table)
    assert result.exit_code == 1 and message in result.stderr and contents(dataset.path) == before


def test_the_smallest_table_is_completed_and_a_smaller_one_is_left_out(cli, tmp_path):
    tables = tiny_gaps.tables()
    own = {"words": tables["words"], "ten": tables["habitat"][:10], "nine": tables["habitat"][:9]}
    dataset = write_dataset(Draft("fr", own), tmp_path / "data")
    assert "nine is too small" in cli("complete", dataset.path).stderr
    assert set(lexkit.load(dataset.path).predictions()["table"]) == {"ten"}


def test_a_dataset_of_format_1_is_refused_with_the_fix(tmp_path):
    with pytest.raises(InputError, match=r"format 1.*Build it again"):
        complete(shutil.copytree(FORMAT_1, tmp_path / "data"))


def test_a_label_table_with_the_name_of_the_predictions_opens_and_is_never_replaced(cli, tmp_path):
    dataset = write_dataset(
        tiny_gaps.draft(predicted_labels=tiny_gaps.tables()["habitat"]), tmp_path / "data"
    )
    assert "another name" in cli("complete", dataset.path).stderr
    assert lexkit.validate(dataset) == [] and "water" in dataset.label_matrix("predicted_labels").labels
    assert "predicted_labels: water" in cli("show", dataset.path, "badfen").stdout
    assert (lexkit.export(dataset, tmp_path / "out", format="csv") / "predicted_labels.csv").exists()


def test_a_damaged_dataset_is_refused(gaps):
    (gaps.path / "queries.parquet").write_bytes(b"")
    with pytest.raises(InputError, match=r"queries\.parquet is missing or damaged"):
        complete(gaps)


def test_a_failed_write_leaves_the_dataset_as_it_was(gaps, monkeypatch):
    before = contents(gaps.path)
    monkeypatch.setattr("lexkit.dataset._writer.write_manifest", lambda *_: json.loads(""))
    with pytest.raises(json.JSONDecodeError):
        complete(gaps, ["habitat"])
    assert contents(gaps.path) == before


def test_predictions_never_enter_a_dataset_that_was_built_again_meanwhile(gaps, completed):
    write_dataset(tiny_gaps.draft(habitat=tiny_gaps.tables()["habitat"][:50]), gaps.path)
    with pytest.raises(InputError, match="written again"):
        lexkit.extend_dataset(gaps, {"predicted_labels": completed.predictions()}, {})


def test_a_table_with_no_gaps_counts_as_completed_and_has_no_accuracy(cli, tmp_path):
    rows = tiny_gaps.tables()["habitat"][:12].assign(zipf=3.0, benchmark=True)
    dataset = complete(write_dataset(Draft("en", {"words": rows, "habitat": rows}), tmp_path / "data"))
    assert dataset.completed_tables == ["habitat"] and dataset.predictions().empty
    assert lexkit.stats(dataset)["tables"]["habitat"]["predicted"]["accuracy"] == []
    assert cli("stats", dataset.path, "--html", tmp_path / "stats.html").exit_code == 0
