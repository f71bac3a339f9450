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


@pytest.mark.parametrize(
    ("word", "tags", "expected"),
    [
        ("book", "verb VERB v V. vt VB vbz verb[T]", ["book", "verb.social", "reserve"]),
        ("fine", "adj ADJ a s JJ Adjective", ["fine", "adj.all", ""]),
        ("fine", "n/v", ["fine", "noun.possession; verb.social", "payment; punish"]),
        ("dust", "adv r RB", ["dust", "", ""]),
        ("rates", "noun NOUN n NN", ["rates", "noun.possession", "levy"]),
        ("rates", "NNS", ["rate", "noun.time", "ratio"]),
        ("are", "verb VBP", ["be", "verb.stative", "exist"]),
        ("are", "noun", ["are", "noun.quantity", "unit"]),
        ("can", "AUX MD", ["can", "", ""]),
        ("who", "PRON WP", ["who", "", ""]),
        ("who", "PROPN NNP", ["who", "noun.group", "institution"]),
        ("two", "NUM CD", ["two", "adj.all", "cardinal"]),
        ("gave zork", "verb", ["give", "verb.possession", "give"]),
    ],
)
def test_a_pos_column_narrows_a_row(labelled, word, tags, expected):
    rows = annotate(labelled, pd.DataFrame({"word": word, "POS": tags.split()}))
    assert rows[["matched_word", "lexnames", "sememes"]].to_numpy().tolist() == [expected] * len(rows)


def test_a_verb_that_is_also_another_verbs_form_goes_by_its_tag(tmp_path, monkeypatch):
    senses = [("saw", "noun", "noun.artifact", 1, None), ("saw", "verb", "verb.contact", 1, None)]
    senses += [("lay", "verb", "verb.contact", 9, None), ("lie", "verb", "verb.stative", 20, None)]
    monkeypatch.setattr(tiny_text, "SENSES", [*senses, ("see", "verb", "verb.perception", 90, "look")])
    monkeypatch.setattr(tiny_text, "INFLECTIONS", [("saw", "verb", "see"), ("lay", "verb", "lie")])
    dataset = write_dataset(tiny_text.english(), tmp_path / "data")
    (file := tmp_path / "mine.csv").write_text("word,kind\nsaw,verb\nsaw,VBD\nsaw,VB\nsaw,noun\nsaw,\n")
    assert annotate(dataset, file, columns={"pos": "kind"})["lexnames"].tolist() == [
        "verb.perception",
        "verb.perception",
        "verb.contact",
        "noun.artifact",
        "noun.artifact; verb.contact",
    ]
    rows = annotate(dataset, pd.DataFrame({"word": "lay", "pos": ["verb", "VBD"]}))
    assert rows["matched_word"].tolist() == ["lay", "lie"]


def test_an_archaic_form_is_its_own_verb_and_a_function_word_can_be_a_plural(tmp_path, monkeypatch):
    senses = [("brake", "verb", "verb.motion", 1, None), ("break", "verb", "verb.change", 90, "look")]
    monkeypatch.setattr(tiny_text, "SENSES", [*senses, ("doe", "noun", "noun.animal", 1, None)])
    monkeypatch.setattr(tiny_text, "INFLECTIONS", [("brake", "verb", "break"), ("does", "noun", "doe")])
    dataset = write_dataset(tiny_text.english(), tmp_path / "data")
    words = pd.DataFrame({"word": ["brake", "does", "does"], "pos": ["verb", "noun", ""]})
    assert annotate(dataset, words)["lexnames"].tolist() == ["verb.motion", "noun.animal", ""]
    assert annotate(dataset, "They brake.")["lemma"].tolist() == ["they", "brake", "."]


def test_a_conjugated_french_verb_leads_to_its_infinitive(tmp_path):
    pos = [("lit", "noun"), ("lit", "verb"), ("lire", "verb"), ("marche", "noun"), ("marcher", "verb")]
    senses = pd.DataFrame(pos, columns=["word", "pos"]).assign(rank=1, count=0, source="test")
    ids = senses["word"] + "%" + senses["pos"]
    senses = senses.assign(sense_id=ids, synset=ids, lexname=senses["pos"] + ".all")
    synsets = senses.assign(gloss="a gloss", examples=None)
    draft = tiny_text.draft("fr", senses["word"], pos=tiny_text.labels(pos), senses=senses, synsets=synsets)
    words = pd.DataFrame({"word": ["lit", "marche", "marche"], "pos": ["verbe", "verb", "nom"]})
    rows = annotate(write_dataset(draft, tmp_path / "data"), words)
    assert rows["matched_word"].tolist() == ["lire", "marcher", "marche"]


def test_an_unknown_pos_narrows_nothing_and_is_named(labelled, caplog):
    rows = annotate(labelled, pd.DataFrame({"word": "dust", "pos": ["gerundive", None]}))
    assert rows["lexnames"].tolist() == ["noun.substance; verb.contact"] * 2
    assert "['gerundive']" in caplog.text


def test_our_own_pos_column_narrows_nothing(labelled):
    edited = annotate(labelled, ["child"]).assign(word="dust")
    assert annotate(labelled, edited)["lexnames"].tolist() == ["noun.substance; verb.contact"]


def test_a_pos_column_chooses_among_chinese_categories(tmp_path):
    dataset = write_dataset(tiny_text.chinese(), tmp_path / "data")
    rows = annotate(dataset, pd.DataFrame({"词语": "研究", "词性": ["动词", "VV", "n", "NOUN"]}))
    assert rows["categories"].tolist() == ["Gb01", "Gb01", "Df01", "Df01"]
