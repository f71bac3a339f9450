import pandas as pd
import pytest

import tiny_text
from lexkit import InputError, write_dataset
from lexkit_recipes import annotate


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    return write_dataset(tiny_text.english(), tmp_path_factory.mktemp("labelled") / "data")


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("Can", ["can", "word", "noun.artifact; verb.change"]),
        ("children", ["child", "lemma", "noun.person"]),
        ("gave up", ["give up", "lemma", "verb.stative"]),
        ("booked", ["book", "lemma", "verb.social"]),
        ("are", ["be", "lemma", "verb.stative"]),
        ("who", ["who", "word", ""]),
        ("WHO", ["who", "word", "noun.group"]),
        ("zork rates of dust", ["rate", "head", "noun.time"]),
        ("zork", ["", "", ""]),
        (None, ["", "", ""]),
    ],
)
def test_a_word_falls_back_to_its_lemma_and_then_its_head(labelled, word, expected):
    assert annotate(labelled, [word])[["matched_word", "matched_by", "lexnames"]].iloc[0].tolist() == expected


def test_a_dataframe_keeps_its_index_and_is_not_changed(labelled):
    mine = pd.DataFrame({"n": [1, 2], "Entry": ["dust", "children"]}, index=[7, 7])
    rows = annotate(labelled, mine, columns={"word": "Entry"})
    assert rows[["n", "Entry"]].equals(mine) and rows["matched_word"].tolist() == ["dust", "child"]
    assert annotate(labelled, []).empty
    with pytest.raises(InputError, match='no column "word"'):
        annotate(labelled, mine)


def test_a_string_that_names_a_file_is_that_file(labelled, tmp_path):
    with pytest.raises(InputError, match="is not a file"):
        annotate(labelled, str(file := tmp_path / "my words.csv"))
    file.write_text("word\ndust\n")
    assert annotate(labelled, str(file))["matched_word"].tolist() == ["dust"]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl", "parquet"])
def test_a_second_run_refreshes_our_columns_and_no_others(labelled, tmp_path, ending):
    first = annotate(labelled, pd.DataFrame({"word": ["dust", "zork"], "pos": "mine", "zipf": "mine"}))
    edited = first.assign(word=["children", "zork"], note="mine")
    annotate(labelled, edited.assign(word=["dust", "zork"]), file := tmp_path / f"words.{ending}")
    for again, lexnames in ((edited, "noun.person"), (file, "noun.substance; verb.contact")):
        rows = annotate(labelled, again)
        assert list(rows) == list(edited) and rows["lexnames"][0] == lexnames
        assert (rows[["pos", "zipf", "note"]] == "mine").all(axis=None)


@pytest.mark.parametrize(
    "edit",
    [
        lambda rows: rows.drop(columns="sememes").assign(sememes="mine"),
        lambda rows: rows.drop(columns="lexkit_zipf"),
        lambda rows: rows.drop(columns="lexkit_pos"),
        lambda rows: rows[["word", "zipf", "pos"]].assign(matched_by="mine"),
    ],
)
def test_a_users_column_is_never_overwritten(labelled, edit):
    edited = edit(annotate(labelled, pd.DataFrame({"word": ["dust"], "zipf": "mine", "pos": "mine"})))
    own = [name for name in edited if edited[name][0] == "mine"]
    rows = annotate(labelled, edited)
    assert rows.columns.is_unique and rows[own].equals(edited[own]) and "wipe" in rows.iloc[0].tolist()
