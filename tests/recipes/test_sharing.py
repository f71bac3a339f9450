"""`lexkit export --format parquet` and `--shareable`."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from test_own_files import MINE, of, sources, write  # noqa: F401

import lexkit
import tiny_chinese
import tiny_gaps
import tiny_treebanks
from lexkit_recipes import annotate, build_en, build_zh, complete, import_multird

TESTS = Path(__file__).parents[1]
MOEDICT = ["moedict-revised", "moedict-csld"]


def shared(dataset, out, **options):
    copy = lexkit.load(lexkit.export(dataset, out, format="parquet", shareable=True, **options))
    assert lexkit.validate(copy) == []
    return copy


def everything(folder):
    return "".join(
        pd.read_parquet(file).to_csv()
        if file.suffix == ".parquet"
        else file.name + file.read_text("utf-8", "replace")
        for file in folder.rglob("*")
        if file.is_file()
    )


def header(dataset):
    return yaml.safe_load((dataset.path / "README.md").read_text(encoding="utf-8").split("---\n")[1])


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    folder = tmp_path_factory.mktemp("english")
    mine = write(folder, "mine.csv", MINE + "quuxle,sekrit,to hide\n")
    sizes = write(folder, "sizes.tsv", "word\tsize\ndog\tsmallish\nzorbing\thugeish\n")
    treebank = write(folder, "mine.conllu", tiny_treebanks.conllu(["The/DET frobnik/NOUN ran/VERB/run"]))
    return lexkit.build("en", folder / "en", dictionary=mine, labels={"size": sizes}, treebank=treebank)


@pytest.fixture
def glossed(tmp_path, monkeypatch):
    """A mirror whose CC-CEDICT has most of the words that the Chinese dictionaries define."""
    words = ["道路", "路途", "路", "研究", "银河", "人士", "衜", "狗"]
    lines = "".join(f"{word} {word} [xx5] /gloss {n}/sense {n}/\n" for n, word in enumerate(words))
    monkeypatch.setattr(tiny_chinese, "CEDICT", tiny_chinese.CEDICT + lines)
    tiny_chinese.use_mirror(tmp_path / "mirror", monkeypatch)


def test_a_plain_export_is_the_same_dataset(cli, english, tmp_path):
    assert cli("export", english.path, "--format", "parquet", "--out", tmp_path / "out").exit_code == 0
    assert lexkit.load(tmp_path / "out").manifest == english.manifest
    refused = cli("export", english.path, "--format", "parquet", "--shareable", "--out", english.path)
    assert "is the dataset itself" in refused.stderr


@pytest.mark.parametrize("kind", ["parquet", "csv", "jsonl", "multird"])
@pytest.mark.parametrize("is_marked", [True, False], ids=["now", "an earlier release"])
def test_nothing_of_the_users_is_in_any_file(english, tmp_path, kind, is_marked):
    folder = shutil.copytree(english.path, tmp_path / "en")
    if not is_marked:
        manifest = json.loads((folder / "manifest.json").read_bytes())
        del manifest["sources"]["user-size"]["shareable"]
        write(folder, "manifest.json", json.dumps(manifest))
    text = everything(lexkit.export(folder, tmp_path / "out", format=kind, shareable=True))
    assert "dog" in text
    for private in (
        "zorb",
        "quux",
        "sekrit",
        "a sausage",
        "smallish",
        "hugeish",
        "frobnik",
        "user-",
        '"size"',
        str(tmp_path),
    ):
        assert private not in text


def test_what_is_left_is_what_a_build_without_the_users_files_has(english, tmp_path):
    copy, plain = shared(english, tmp_path / "out"), build_en(tmp_path / "plain")
    assert copy.tables == plain.tables
    for name in plain.tables:
        pd.testing.assert_frame_equal(copy.table(name), plain.table(name))
        assert copy.manifest["tables"][name]["terms"] == plain.manifest["tables"][name]["terms"]
    assert annotate(copy, ["catdrivers"]).loc[0, "morphemes"]
    assert {file.name for file in copy.path.iterdir()} == {*copy.manifest["files"], "manifest.json"}


def test_a_dataset_of_a_word_list_is_refused(cli, tmp_path):
    dataset = build_en(tmp_path / "en", words=write(tmp_path, "words.txt", "dog\nroad\n"))
    back = import_multird(lexkit.export(dataset, tmp_path / "multird", format="multird"), tmp_path / "back")
    for folder in (dataset.path, back.path):
        result = cli("export", folder, "--format", "parquet", "--shareable", "--out", tmp_path / "out")
        assert result.exit_code == 1 and "export without --shareable" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("lost", [None, "manifest.json"])
def test_private_rows_stay_closed_through_the_authors_layout(english, tmp_path, lost):
    folder = lexkit.export(english, tmp_path / "multird", format="multird")
    if lost:
        (folder / lost).unlink()
    with pytest.raises(lexkit.InputError, match="Nothing in"):
        shared(import_multird(folder, tmp_path / "back"), tmp_path / "out")


def test_open_labels_stay_open_through_the_authors_layout(english, tmp_path):
    folder = lexkit.export(english, tmp_path / "multird", format="multird", shareable=True)
    copy = shared(import_multird(folder, tmp_path / "back"), tmp_path / "out")
    assert of(copy, "lexnames", "dog", "label") == of(english, "lexnames", "dog", "label") != []


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_a_file_left_in_the_folder_is_neither_shared_nor_lost(english, tmp_path, kind):
    out = lexkit.export(english, tmp_path / "out", format=kind, shareable=True)
    (out / ".cache" / "huggingface").mkdir(parents=True)
    notes = write(out, "notes.txt", "private")
    with pytest.raises(lexkit.InputError, match=r"shared with it: notes\.txt\. Move"):
        lexkit.export(english, out, format=kind, shareable=True)
    assert notes.rename(tmp_path / "notes.txt").read_text() == "private"
    assert (lexkit.export(english, out, format=kind, shareable=True) / ".cache" / "huggingface").exists()


def test_words_forms_and_morphs_do_not_tell_what_the_user_defined(tmp_path):
    words = ["chat", "chien", "lapin", "zorbette"]
    rows = {
        "definitions": (
            ["word", "definition", "source"],
            [(word, f"Sens de {word}", "user-dictionary") for word in words[1:]]
            + [("chat", "Il miaule.", "omw")],
        ),
        "pos": (
            ["word", "label", "source"],
            [("chat", "secret", "user-dictionary"), ("chat", "noun", "omw"), ("lapin", "noun", "jieba")],
        ),
        "sememes": (["word", "label", "source"], [("chien", "animal", "omw")]),
        "inflections": (
            ["form", "pos", "lemma", "source"],
            [
                ("chats", "noun", "chat", "omw"),
                ("chats", "secret", "chat", "omw"),
                ("zorbettes", "noun", "zorbette", "omw"),
            ],
        ),
    }
    tables = {name: pd.DataFrame(own, columns=columns) for name, (columns, own) in rows.items()}
    tables["definitions"]["split"] = "train"
    tables["words"] = pd.DataFrame({"word": words, "zipf": 1.0, "benchmark": True})
    terms = {"omw": {"terms": "MIT"}, "user-dictionary": {"terms": "Unknown", "shareable": False}}
    files = {"morfessor.json": json.dumps({"counts": {"zorb": 1, "at": 1}})}
    notes = ["3 of the definitions of user-dictionary are in Basque."]
    draft = lexkit.Draft("fr", tables, terms, notes=notes, files=files)
    copy = shared(lexkit.write_dataset(draft, tmp_path / "fr"), tmp_path / "out")
    assert dict(copy.table("words")[["word", "benchmark"]].to_numpy()) == {"chat": True, "chien": False}
    assert copy.table("inflections").to_numpy().tolist() == [["chats", "noun", "chat"]]
    assert json.loads((copy.path / "morfessor.json").read_bytes()) == {"counts": {"at": 1}}
    assert "Basque" not in everything(copy.path)


def test_chinese_gets_glosses_and_keeps_its_splits(glossed, tmp_path):
    whole = build_zh(tmp_path / "zh")
    copy = shared(whole, tmp_path / "out")
    definitions, queries = copy.table("definitions"), copy.table("queries")
    assert set(definitions["language"] + " " + definitions["source"]) == {"en cc-cedict"}
    splits = dict(whole.table("definitions").query("split != 'withheld'")[["word", "split"]].to_numpy())
    assert definitions["split"].tolist() == [splits.get(word, "train") for word in definitions["word"]]
    assert set(definitions["split"]) == {"train", "dev", "unseen"}
    assert queries[["test_set", "word"]].equals(whole.table("queries")[["test_set", "word"]])
    drawn = queries[queries["test_set"].isin(["seen", "unseen"])]
    assert all(row.query in of(copy, "definitions", row.word, "definition") for row in drawn.itertuples())
    text = everything(copy.path)
    assert "drawn again" in text and "供人通行" not in text and "炳著" not in text and "BY-ND" not in text
    assert header(copy)["license"] == ["cc-by-sa-4.0", "mit", "other"]
    assert (copy.path / header(copy)["license_link"]).exists() and "license" not in header(whole)


def test_chinese_builds_from_glosses_alone(glossed, tmp_path):
    dataset = build_zh(tmp_path / "zh", without=MOEDICT)
    assert of(dataset, "definitions", "银行", "definition") == ["bank"]
    assert set(dataset.table("definitions")["language"]) == {"en"}
    assert set(dataset.table("queries").query("test_set == 'unseen'")["source"]) == {"cc-cedict"}
    assert shared(dataset, tmp_path / "out").manifest["tables"] == dataset.manifest["tables"]


@pytest.mark.parametrize(
    ("terms", "licences"),
    [
        ("CC BY 3.0", ["cc-by-3.0"]),
        ("CC BY-SA", ["cc"]),
        ("Apache 2.0", ["apache-2.0"]),
        ("ODC-BY 1.0", ["odc-by"]),
        ("https://creativecommons.org/licenses/by-sa/3.0/legalcode", ["cc-by-sa-3.0"]),
        ("WordNet licence", ["other"]),
    ],
)
def test_the_header_has_the_licence_of_each_source(tmp_path, terms, licences):
    draft = lexkit.Draft("en", tiny_gaps.draft().tables, {"omw": {"terms": terms}})
    found = header(shared(lexkit.write_dataset(draft, tmp_path / "data"), tmp_path / "out"))
    assert found["license"] == sorted([*licences, "cc-by-sa-4.0", "mit"])
    assert ("license_name" in found) == ("other" in licences)


def test_the_tables_of_a_closed_wordnet_go_whole(tmp_path):
    tables = dict(tiny_gaps.draft().tables)
    tables |= {name: tables[name].assign(source="theirs") for name in ("senses", "synsets")}
    draft = lexkit.Draft("en", tables, {"theirs": {"terms": "https://example.org", "shareable": False}})
    dataset = complete(lexkit.write_dataset(draft, tmp_path / "data"))
    copy = shared(dataset, tmp_path / "out", min_confidence=0)
    assert not {"senses", "synsets"} & {*copy.tables} and "habitat" in copy.tables
    assert not any(key in everything(copy.path) for key in tables["senses"]["sense_id"][:5])


def test_tagged_text_goes_if_all_of_it_is_the_users(english, tmp_path):
    own = english.table("tagged_text").query("source == 'user-treebank-1'")
    draft = lexkit.Draft("en", tiny_gaps.tables() | {"tagged_text": own}, english.manifest["sources"])
    copy = shared(lexkit.write_dataset(draft, tmp_path / "data"), tmp_path / "out")
    assert "tagged_text" not in copy.tables


def test_predictions_come_on_request_and_an_export_can_be_completed(cli, completed, tmp_path):
    kept = shared(completed, tmp_path / "kept", min_confidence=0)
    assert kept.predictions().equals(completed.predictions()) and "predictors.json" in kept.manifest["files"]
    bare = shared(completed, tmp_path / "bare")
    assert not bare.has("predicted_labels") and "predictors.json" not in bare.manifest["files"]
    assert header(complete(bare))["license"] == header(kept)["license"]


def test_predictions_go_with_a_closed_table_which_was_their_evidence(tmp_path):
    tables = tiny_gaps.draft(habitat=tiny_gaps.tables()["habitat"].assign(source="mine")).tables
    draft = lexkit.Draft("en", tables, {"mine": {"terms": "Unknown", "shareable": False}})
    copy = shared(
        complete(lexkit.write_dataset(draft, tmp_path / "data")), tmp_path / "out", min_confidence=0
    )
    assert "habitat" not in everything(copy.path) and not copy.has("predicted_labels")
    assert set(complete(copy).predictions()["table"]) == {"lexnames", "sememes"}


@pytest.mark.parametrize("folder", ["format-1/dataset", "format-2/dataset", "format-2/completed"])
def test_a_released_dataset_is_exported(folder, tmp_path):
    copy = shared(TESTS / folder, tmp_path / "out")
    assert copy.table("definitions").equals(lexkit.load(TESTS / folder).table("definitions"))
