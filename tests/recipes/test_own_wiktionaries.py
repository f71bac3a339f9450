"""French and German from their own Wiktionaries, and the capitals and extracts of users' dictionaries."""

import json

import pandas as pd
import pytest
from test_build_languages import built, words  # noqa: F401
from test_own_files import of, write

import lexkit
from lexkit import InputError, Language
from lexkit.files import read_dictionary
from lexkit_recipes import annotate, build

# ruff: noqa: F811


def test_french_words_get_french_definitions_without_pointers_or_markup(built):
    french = built("fr")
    assert of(french, "definitions", "chien", "definition") == ["Animal qui aboie.", "a pet that barks"]
    assert of(french, "definitions", "falloir", "definition") == ["Être nécessaire."]
    assert of(french, "definitions", "seau", "definition") == ["Sorte de vase à anse."]
    assert of(french, "definitions", "seau", "usage") == ["Maison"]
    assert (of(french, "pos", "falloir"), of(french, "pos", "seau")) == (["verb"], ["noun"])
    assert of(french, "words", "marseille", "display") == ["Marseille"]
    assert not {"dupont", "clef", "zzxqier"} & set(words(french))


def test_a_rare_homograph_does_not_hide_the_lemma_of_a_common_form(built):
    assert lexkit.describe(built("fr"), "peut")["word"] == "pouvoir"


def test_a_listed_word_is_defined_however_rare(tmp_path):
    french = build("fr", tmp_path / "fr", words=write(tmp_path, "words.txt", "zzxqier\nchien\nseau\n"))
    assert of(french, "definitions", "zzxqier", "language") == ["fr"]


def test_the_case_that_is_typed_chooses_the_german_noun_or_verb(built, cli):
    german = built("de")
    noun, verb = (lexkit.describe(german, word) for word in ("Leben", "leben"))
    assert noun["definitions"][0]["definition"] == "die Zeit von der Geburt bis zum Tod"
    assert verb["definitions"][0]["definition"] == "nicht tot sein"
    for entry, pos in ((noun, "noun"), (verb, "verb")):
        assert [row["pos"] for row in entry["definitions"] + entry["senses"]] == [pos] * 3
        assert [row["label"].split(".")[0] for row in entry["labels"]["lexnames"]] == [pos]
    assert len(lexkit.describe(german, "LEBEN")["senses"]) == 2
    assert "see also: leben" in cli("show", german.path, "Leben").stdout
    lexnames = annotate(german, ["Leben", "leben"])["lexnames"]
    assert [cell.split(".")[0] for cell in lexnames] == ["noun", "verb"]


def test_a_german_noun_is_no_form_of_a_verb(tmp_path):
    words = pd.DataFrame({"word": ["haus", "hausen"], "zipf": 4.0, "benchmark": True})
    forms = pd.DataFrame([("haus", "verb", "hausen")], columns=["form", "pos", "lemma"])
    german = lexkit.write_dataset(lexkit.Draft("de", {"words": words, "inflections": forms}), tmp_path / "de")
    assert [len(lexkit.describe(german, word)["lemmas"]) for word in ("Haus", "haus")] == [0, 1]


def test_german_nouns_are_found_under_their_forms(built):
    german = built("de")
    assert lexkit.validate(german) == []
    shown = [lexkit.describe(german, word)["display"] for word in ("Busse", "Buße", "Bäume", "baum")]
    assert shown == ["Bus", "Buße", "Baum", "Baum"]
    assert of(german, "definitions", "baum", "definition") == ["hohe Pflanze mit einem Stamm"]
    assert of(german, "definitions", "köter", "usage") == ["abwertend; derogatory"]
    assert not {"müller", "bäumen"} & set(words(german))
    assert lexkit.describe(german, "Strasse")["word"] == "straße"


def test_each_source_may_be_left_out_but_not_all(tmp_path):
    assert "hund" not in words(build("de", tmp_path / "a", without="omw-wiktionary"))
    assert "baum" not in words(build("de", tmp_path / "b", without="wiktionary-de"))
    with pytest.raises(InputError, match="Every source of German words"):
        build("de", tmp_path / "c", without=["omw-wiktionary", "wiktionary-de"])


def test_a_dictionarys_headwords_keep_their_capitals(tmp_path):
    entries = "word,definition\nCymru,gwlad fach\nMawrth,mis oer\nmawrth,dydd hir\n"
    welsh = build("cy", tmp_path / "cy", dictionary=write(tmp_path, "cy.csv", entries))
    assert welsh.table("words")["display"].tolist() == ["Cymru", "mawrth"]
    entries = "word,definition\nReisen,das Fahren in die Ferne\nreisen,in die Ferne fahren\n"
    german = build("de", tmp_path / "de", dictionary=write(tmp_path, "de.csv", entries))
    assert [row["definition"] for row in lexkit.describe(german, "reisen")["definitions"]] == [
        "in die Ferne fahren"
    ]


def test_a_whole_edition_of_wiktextract_gives_only_meanings(tmp_path, monkeypatch):
    def entry(word, gloss, sense=(), **fields):
        return {"word": word, "lang_code": "de", "senses": [{"glosses": [gloss], **dict(sense)}], **fields}

    records = [
        *[{"title": "Weiterleitung", "redirect": "Ziel", "pos": "hard-redirect"}] * 1000,
        entry("Haus", "Gebäude zum Wohnen", {"form_of": [], "raw_tags": ["Bauwesen"]}, pos="noun"),
        entry("Häuser", "Plural von Haus", pos="noun", tags=["form-of"]),
        entry("ging", "Präteritum von gehen", {"tags": ["form-of"]}, pos="verb"),
        entry("house", "Haus", lang_code="en"),
        entry("naja", "drückt Zweifel aus", pos="unknown"),
    ]
    monkeypatch.setattr("lexkit.files._file.MAX_ROWS", 100)
    monkeypatch.setattr("lexkit.files._formats._json.MAX_BYTES", 1000)
    file = write(tmp_path, "de-extract.jsonl", "\n".join(map(json.dumps, records)))
    rows, skipped = read_dictionary(file, Language.of("de"))
    assert rows[["spelling", "pos", "usage"]].to_numpy().tolist() == [
        ["Haus", "noun", "Bauwesen"],
        ["naja", "", ""],
    ]
    assert skipped.counts["it is a redirect"] == 1000
