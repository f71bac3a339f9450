import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import lexkit
import tiny_gaps
from lexkit import InputError, write_dataset
from lexkit_recipes import annotate, complete


def labels_of(dataset, word, **options):
    table = dataset.label_matrix("sememes", **options)
    word_id = dataset.table("words")["word"].tolist().index(word)
    return {table.labels[place] for place in table.matrix[[word_id]].indices}


def test_a_matrix_has_predictions_only_on_request(completed):
    assert labels_of(completed, "quafen") == labels_of(completed, "quafen", min_confidence=1) == set()
    assert labels_of(completed, "quafen", min_confidence=0.5) == {"blue", "fish"}
    assert labels_of(completed, "quafen", min_confidence=0.6, glosses=False) == {"fish"}
    assert labels_of(completed, "badfen", min_confidence=0) == {"red", "fish"}


def test_find_meets_each_condition_by_a_source_or_a_prediction(cli, completed):
    conditions = ["sememes=blue", "lexnames=fish"]
    given = cli("find", completed.path, *conditions).stdout.split()
    found = json.loads(cli("find", completed.path, *conditions, "--min-confidence", 0.5, "--json").stdout)
    confidence = {row["word"]: row["confidence"] for row in found}
    stored = completed.predictions().query("word == 'quafen' and label == 'blue'")["confidence"].item()
    assert confidence == dict.fromkeys(given, 1) | {"quafen": stored}
    assert len(lexkit.find(completed, *conditions, min_confidence=stored)) == len(found)


def test_show_marks_predictions_apart_from_labels(cli, completed):
    printed = cli("show", completed.path, "cat").stdout
    assert "  sememes: -" in printed and "  predicted:" in printed and "sememes of cat%stone: " in printed
    entry = lexkit.describe(completed, "cat")
    assert entry["labels"]["sememes"] == [] and "green" in [row["label"] for row in entry["predicted_labels"]]


def test_an_export_has_predictions_only_on_request(cli, completed, tmp_path):
    plain = lexkit.export(completed, tmp_path / "plain", format="csv")
    cli(
        "export",
        completed.path,
        "--format",
        "csv",
        "--out",
        sure := tmp_path / "sure",
        "--min-confidence",
        0.8,
    )
    assert not list(plain.glob("*_labels.csv"))
    assert (plain / "sememes.csv").read_bytes() == (sure / "sememes.csv").read_bytes()
    assert len(pd.read_csv(sure / "predicted_labels.csv")) == len(completed.predictions(0.8)) > 0


def test_the_papers_layout_gets_no_label_that_a_definition_gave(completed, tmp_path):
    folder = lexkit.export(completed, tmp_path / "out", format="multird", min_confidence=0.6)
    sememes = {row["word"]: row["sememes"] for row in json.loads((folder / "data_train.json").read_text())}
    assert sememes["quafen"] == ["fish"]


def test_stats_give_coverage_and_held_out_figures(cli, completed, tmp_path):
    table = lexkit.stats(completed)["tables"]["habitat"]
    coverage, held_out = table["predicted"]["coverage"], table["predicted"]["held_out"]
    sure = completed.predictions(0.8).query("table == 'habitat'")["word"].nunique()
    assert (table["all"]["covered"], coverage["0.8"]["all"]["covered"]) == (100, 100 + sure)
    assert coverage["0"]["all"]["share"] == 1 and held_out["words"] == 100 and held_out["f1"] > 0.9
    assert list(held_out["by_frequency"]) == ["3 to 4"]
    printed = cli("stats", completed.path, "--html", tmp_path / "stats.html").stdout
    page = (tmp_path / "stats.html").read_text()
    assert "habitat with predictions" in printed and "Held-out recall" in printed
    assert page.count("<polyline") == 3 and "<b>air" not in page


@pytest.mark.parametrize("is_old", [False, True])
def test_each_group_of_predicted_words_has_its_own_accuracy(cli, completed, tmp_path, is_old):
    dataset = lexkit.load(Path(__file__).parents[2] / "format-2" / "completed") if is_old else completed
    predicted = lexkit.stats(dataset)["tables"]["sememes"]["predicted"]
    outside, senses = predicted["accuracy"]
    rows = dataset.predictions().query("table == 'sememes'")
    assert outside["predicted"] == rows["word"][rows["sense_id"].isna()].nunique()
    assert outside["f1"] == predicted["held_out"]["words_without_senses"]["f1"]
    assert senses["predicted"] == rows["sense_id"].nunique()
    assert ("not weighted" in predicted["method"]) == is_old
    printed = cli("stats", dataset.path, "--html", tmp_path / "stats.html").stdout
    for report in (printed, (tmp_path / "stats.html").read_text()):
        assert "Words outside the wordnet" in report and "whose labels were hidden" in report


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"confidence": 1.5}, "confidence is not from 0 to 1"),
        ({"label": "mauve"}, "label is not in habitat"),
        ({"table": "nothing"}, "label is not in nothing"),
        ({"sense_id": "cat%dog"}, "sense_id is not in senses"),
    ],
)
def test_validate_checks_predictions(completed, tmp_path, change, problem):
    copy = lexkit.load(shutil.copytree(completed.path, tmp_path / "data"))
    wrong = lexkit.extend_dataset(copy, {"predicted_labels": copy.predictions()[:1].assign(**change)}, {})
    assert [problem in line for line in lexkit.validate(wrong)] == [True]


def test_asking_too_early_or_for_too_much_names_the_fix(cli, completed, tmp_path):
    dataset = write_dataset(tiny_gaps.draft(), tmp_path / "data")
    (tmp_path / "words.csv").write_text("word\ncat\n")
    for command, *rest in [
        ("find", "sememes=red"),
        ("annotate", tmp_path / "words.csv"),
        ("export", "--format", "csv", "--out", tmp_path / "out"),
    ]:
        assert "Run: lexkit complete" in cli(command, dataset.path, *rest, "--min-confidence", 0.5).stderr
        assert "from 0 to 1" in cli(command, completed.path, *rest, "--min-confidence", "nan").stderr
    with pytest.raises(InputError, match="from 0 to 1"):
        completed.label_matrix("sememes", min_confidence=80)


def annotated(dataset, word, definition):
    mine = pd.DataFrame({"Term": [word], "Meaning": [definition]})
    row = annotate(dataset, mine, min_confidence=0.6).iloc[0]
    return set(row["sememes"].split("; ")) - {""}, bool(row["sememes_confidence"]), row["sense_id"]


@pytest.mark.parametrize(
    ("word", "definition", "expected"),
    [
        ("badfen", None, ({"red", "fish"}, False, "")),
        ("quafen", "", ({"blue", "fish"}, True, "")),
        ("xyxmip", "", ({"bird"}, True, "")),
        ("xyxmip", "A green bird.", ({"green", "bird"}, True, "")),
        ("jay", "some red tree", ({"red", "tree"}, False, "jay%tree")),
        ("jay", "some blue bird", ({"blue", "bird"}, False, "jay%bird")),
        ("jay", "a pink fish", ({"pink", "fish"}, True, "")),
        ("cat", "the green stone", ({"green", "stone"}, True, "cat%stone")),
        (None, "a pink fish", (set(), False, "")),
    ],
)
def test_annotate_predicts_from_spelling_and_lets_a_definition_choose_the_sense(
    completed, word, definition, expected
):
    assert annotated(completed, word, definition) == expected


def test_annotating_again_without_predictions_takes_their_columns_away(completed):
    mine = pd.DataFrame({"word": ["jay", "xyxmip"], "definition": ["some red tree", "a green bird"]})
    first, plain = annotate(completed, mine, min_confidence=0.5), annotate(completed, mine)
    assert annotate(completed, first, min_confidence=0.5).equals(first)
    assert annotate(completed, first).equals(plain)
    assert plain["sememes"].tolist() == ["bird; blue; red; tree", ""]
    assert annotate(completed, [], min_confidence=0.5).empty


def test_running_text_gets_predictions_for_known_and_new_words(cli, completed):
    printed = cli("annotate", completed.path, "-", "--text", "--min-confidence", 0.6, input="badfen quafen.")
    assert "sememes_confidence" in printed.stdout
    rows = annotate(completed, "badfen quafen xyxmip.", min_confidence=0.6)
    assert [set(cell.split("; ")) for cell in rows["sememes"]] == [
        {"red", "fish"},
        {"blue", "fish"},
        {"bird"},
        {""},
    ]
    assert rows["sememes_from"].tolist() == ["tag", "prediction", "prediction", ""]
    assert rows["habitat_confidence"].astype(bool).tolist() == [False, True, True, False]


@pytest.mark.parametrize("placeholder", ["TBD", " - ", "N/A", "?", "Badfen"])
def test_a_placeholder_is_no_definition(completed, placeholder):
    mine = pd.DataFrame({"word": ["badfen"], "definition": [placeholder]})
    assert annotate(completed, mine, min_confidence=0.5).loc[0, "sememes"] == "fish; red"


def test_a_shareable_export_has_no_predictions_for_a_closed_table(tmp_path):
    draft = tiny_gaps.draft(habitat=tiny_gaps.tables()["habitat"].assign(source="mine"))
    about = {"version": "1", "digest": "a", "terms": "Unknown", "shareable": False}
    dataset = write_dataset(lexkit.Draft("en", draft.tables, {"mine": about}), tmp_path / "data")
    out = lexkit.export(complete(dataset), tmp_path / "out", format="csv", shareable=True, min_confidence=0)
    assert (out / "sememes.csv").exists() and not list(out.glob("*_labels.csv"))


def test_labels_that_one_word_each_has_are_not_found_when_it_is_held_out(tmp_path):
    codes = pd.DataFrame(
        {"word": [word for word, *_ in tiny_gaps.LABELLED[:10]], "label": list("ABCDEFGHIJ")}
    )
    dataset = write_dataset(tiny_gaps.draft(code=codes.assign(source="model-written")), tmp_path / "data")
    figures = lexkit.stats(complete(dataset, ["code"]))["tables"]["code"]["predicted"]["held_out"]
    assert figures["first_right"] <= 0.3
