import json
import shutil
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lexkit
from lexkit import write_dataset
from tiny_lexicon import draft


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return write_dataset(draft(), tmp_path_factory.mktemp("en")).path


@pytest.fixture
def out(original, tmp_path):
    return shutil.copytree(original, tmp_path / "en")


@pytest.mark.parametrize(
    ("table", "row", "change", "problem"),
    [
        ("pos", 0, {"label": None}, "required column label has nulls"),
        ("pos", 4, {"label": "noun"}, "repeated key (word_id, label)"),
        ("pos", 0, {"word": "zzz"}, "word_id is not"),
        ("pos", 0, {"word_id": 99}, "word_id is not"),
        ("words", 7, {"word_id": 8}, "word_id is not"),
        ("senses", 0, {"synset": "gone"}, "synset is not in synsets"),
        ("relations", 0, {"synset": "gone"}, "synset is not in synsets"),
        ("relations", 0, {"target": "gone"}, "target is not in synsets"),
        ("definitions", 0, {"sense_id": "gone"}, "sense_id is not in senses"),
        ("definitions", 0, {"split": "test"}, "split is none of"),
        ("definitions", 1, {"split": "dev"}, "several splits (1 in all, such as 'road')"),
        ("morphemes", 0, {"label": "bye"}, "do not concatenate to the word (1 in all, such as 'by-way')"),
        ("morphemes", 0, {"position": 9}, "do not concatenate"),
        ("definitions", 3, {"split": "train"}, "leak: unseen target"),
        ("definitions", 3, {"split": "dev"}, "leak: unseen target"),
    ],
)
def test_each_check_can_fail(out, table, row, change, problem):
    file = out / f"{table}.parquet"
    old = pq.read_table(file)
    rows = old.to_pylist()
    rows[row] |= change
    pq.write_table(pa.Table.from_pylist(rows, pa.schema(f.with_nullable(True) for f in old.schema)), file)
    digest, found, *_ = lexkit.validate(out)
    assert digest.startswith(f"{table}.parquet: its digest")
    assert problem in found


@pytest.mark.parametrize(
    ("name", "damage", "problem"),
    [
        ("model.txt", lambda file: file.write_text("other"), "model.txt: its digest"),
        ("README.md", lambda file: file.unlink(), "README.md: is missing"),
        ("words.parquet", lambda file: file.unlink(), "words.parquet: is missing"),
        ("pos.parquet", lambda file: file.write_bytes(file.read_bytes()[:99]), "pos: cannot be read"),
        ("pos.parquet", lambda file: pq.write_table(pq.read_table(file)[1:], file), "has 5 rows"),
        (
            "pos.parquet",
            lambda file: pq.write_table(pq.read_table(file).drop("word"), file),
            "has the columns",
        ),
    ],
)
def test_damaged_files_are_named(cli, out, name, damage, problem):
    damage(out / name)
    result = cli("validate", out)
    assert result.exit_code == 1
    assert problem in result.stdout


LATER_ROWS = {
    "morphology": {"word": "road", "position": 0, "surface": "road", "canonical": "road", "kind": "root"},
    "synonym_groups": {"word": "road", "group": "Bn11A01", "mark": "="},
    "translations": {"word": "road", "language": "fr", "translation": "route", "source": "cc-cedict"},
    "label_names": {
        "table": "pos",
        "label": "noun",
        "name": "noun",
        "parent": None,
        "words": 1,
        "source": "x",
    },
}


def with_tables(tables):
    return replace(draft(), tables={**draft().tables, **tables})


def test_later_tables_are_valid_and_have_terms(tmp_path):
    dataset = write_dataset(
        with_tables({name: pd.DataFrame([row]) for name, row in LATER_ROWS.items()}), tmp_path
    )
    assert lexkit.validate(dataset) == []
    terms = {name: set(table["terms"]) for name, table in dataset.manifest["tables"].items()}
    assert terms["synonym_groups"] == {"cilin"}
    assert "cc-cedict" in terms["translations"] & terms["words"]


@pytest.mark.parametrize(
    ("table", "change", "problem"),
    [
        ("morphology", {"surface": "ro"}, "do not concatenate"),
        ("morphology", {"kind": "stem"}, "kind is none of"),
        ("synonym_groups", {"mark": "?"}, "mark is none of"),
        ("label_names", {"table": "gone"}, "table is not in the dataset"),
        ("label_names", {"parent": "gone"}, "parent has no row"),
    ],
)
def test_each_check_of_a_later_table_can_fail(tmp_path, table, change, problem):
    with pytest.raises(lexkit.InputError, match=problem):
        write_dataset(with_tables({table: pd.DataFrame([LATER_ROWS[table] | change])}), tmp_path)


def test_the_lemmas_of_a_relation_come_in_pairs(tmp_path):
    rows = draft().tables["relations"].assign(word="road; route", target_word="way")
    with pytest.raises(lexkit.InputError, match="do not pair up"):
        write_dataset(with_tables({"relations": rows}), tmp_path)


def test_an_incomplete_manifest_is_a_problem(out):
    manifest = lexkit.load(out).manifest
    del manifest["files"]
    (out / "manifest.json").write_text(json.dumps(manifest))
    assert lexkit.validate(out) == ["manifest.json: lacks files"]
