"""Damage, edits, full disks and odd cells give a message or the right result, and never another result."""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

import lexkit
from lexkit import InputError, write_dataset
from lexkit.files import write_table
from lexkit.sources import source
from tiny_lexicon import contents, draft

TESTS = Path(__file__).parents[1]


@pytest.fixture
def out(tmp_path):
    return write_dataset(draft(), tmp_path / "en").path


@pytest.fixture
def words(tmp_path):
    (tmp_path / "words.csv").write_text("word\nroad\n")
    return tmp_path / "words.csv"


@pytest.mark.parametrize("release", [None, "format-1", "format-2"])
def test_no_flipped_bit_goes_unnoticed(out, tmp_path, release):
    folder = shutil.copytree(TESTS / release / "dataset", tmp_path / "old") if release else out
    file = folder / "definitions.parquet"
    whole = file.read_bytes()
    for bit in random.Random(0).sample(range(8 * len(whole)), 202):
        damaged = bytearray(whole)
        damaged[bit // 8] ^= 1 << bit % 8
        file.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            lexkit.load(folder).table("definitions")
    file.write_bytes(whole)
    assert "road" in set(lexkit.load(folder).table("definitions")["word"])


@pytest.mark.parametrize(
    "edit", [lambda rows: rows[1:], lambda rows: rows.drop(columns="zipf"), lambda rows: rows.astype("str")]
)
def test_an_edited_table_is_named(cli, out, words, edit):
    lexkit.stats(out)
    edit(pd.read_parquet(out / "words.parquet")).to_parquet(out / "words.parquet")
    for command, *arguments in (["stats"], ["show", "road"], ["annotate", words]):
        assert "words.parquet is damaged, or has changed" in cli(command, out, *arguments).stderr


def edits(value):
    """Yield copies with one member taken out or replaced. Of many alike, the first stands for all."""
    yield from (None, 7, "text", [7])
    if isinstance(value, dict):
        for key in list(value)[: None if {"kind", "rows", "citation"} & value.keys() else 1]:
            yield {other: member for other, member in value.items() if other != key}
            yield from (value | {key: edited} for edited in edits(value[key]))


def test_an_edited_manifest_gives_no_traceback(cli, out, tmp_path):
    commands = [
        ["stats"],
        ["show", "road"],
        ["validate"],
        ["export", "--format=jsonl", "--out", tmp_path / "x"],
    ]
    manifests = list(edits(lexkit.load(out).manifest))
    for number, manifest in enumerate(manifests):
        (out / "manifest.json").write_text(json.dumps(manifest))
        command, *arguments = commands[number % len(commands)]
        result = cli(command, out, *arguments)
        assert result.exit_code == 0 or result.stderr.startswith("Error: ")


def test_an_edited_manifest_is_told_by_its_key(cli, out):
    manifest = lexkit.load(out).manifest
    del manifest["tables"]["pos"]["rows"]
    (out / "manifest.json").write_text("\ufeff" + json.dumps(manifest), encoding="utf-8")
    assert "manifest.json lacks tables.pos.rows. Undo that edit" in cli("stats", out).stderr


@pytest.mark.parametrize("rows", [-1, 1000])
def test_an_edited_count_of_words_changes_no_result(cli, out, words, rows):
    manifest = lexkit.load(out).manifest
    manifest["tables"]["words"]["rows"] = rows
    manifest["files"]["words.parquet"] = None
    (out / "manifest.json").write_text(json.dumps(manifest))
    for command, *arguments in (["stats"], ["annotate", words]):
        assert "its manifest says otherwise" in cli(command, out, *arguments).stderr
    assert f"the manifest says {rows:,}" in cli("validate", out).stdout


NUMBERS = ["-1e-5", "-.5", "-3%", "-1,234.50", "+1.5E+10", "-1 234,50 €", "-$5", "-5.", "-", "--"]
FORMULAS = ["-1+1", "-2-3", "=1", "-A1", "-1e", "+1+cmd|' /C calc'!A0", "@SUM(1)", "-1\n=2", "\t1", "-ness"]


def test_csv_guards_formulas_and_leaves_numbers(cli, out, tmp_path):
    pd.DataFrame({"word": "road", "note": NUMBERS + FORMULAS}).to_parquet(tmp_path / "mine.parquet")
    cli("annotate", out, tmp_path / "mine.parquet", "--out", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["note"] for row in csv.DictReader(file)] == NUMBERS + [f"'{cell}" for cell in FORMULAS]


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["", "+e", ",.2f", ".1%", "+g"]))
def test_no_written_number_gains_an_apostrophe(tmp_path_factory, number, form):
    text, file = format(number % -1e300, form), tmp_path_factory.getbasetemp() / "number.csv"
    write_table(pd.DataFrame({"cell": [text]}), file)
    assert pd.read_csv(file, dtype="str")["cell"].tolist() == [text]


@pytest.mark.parametrize("ending", ["json", "jsonl"])
def test_infinity_makes_valid_json(cli, out, tmp_path, ending):
    mine = {"word": "road", "score": [-float("inf")], "scores": [[0.1, float("inf")]]}
    pd.DataFrame(mine).to_parquet(tmp_path / "mine.parquet")
    cli("annotate", out, tmp_path / "mine.parquet", "--out", file := tmp_path / f"out.{ending}")
    row = json.loads(file.read_text(encoding="utf-8").strip("[]"), parse_constant=pytest.fail)
    assert (row["score"], row["scores"]) == ("-Infinity", [0.1, "Infinity"])


def test_a_sheet_keeps_odd_cells_and_refuses_one_that_it_would_cut(tmp_path):
    cells = {"long": "x" * 32_767, "id": 2**62 + 1, "count": 7, "score": float("inf"), "note": "a\x0bb"}
    write_table(pd.DataFrame([cells]), file := tmp_path / "out.xlsx")
    _, row = load_workbook(file).active.values
    assert row == (cells["long"], "4611686018427387905", 7, "inf", "a_x000B_b")
    before = file.read_bytes()
    with pytest.raises(InputError, match=r"limit of 32,767 characters\)\. Write CSV"):
        write_table(pd.DataFrame({"long": ["x" * 32_768]}), file)
    assert file.read_bytes() == before


def test_a_column_that_parquet_cannot_hold_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cells \([\w ]+ column size [\w ]+\)\. Write CSV"):
        write_table(pd.DataFrame({"size": [1, "large"]}), tmp_path / "out.parquet")


def test_no_output_replaces_a_part_of_a_dataset(cli, out, words, tmp_path):
    before = contents(out)
    (tmp_path / "link.parquet").symlink_to(out / "pos.parquet")
    for file in (out / "words.parquet", out / "manifest.json", tmp_path / "link.parquet"):
        assert "will not be replaced" in cli("annotate", out, words, "--out", file).stderr
    assert "will not be replaced" in cli("stats", out, "--html", out / "README.md").stderr
    assert contents(out) == before
    assert [cli("annotate", out, words, "--out", out / "mine.parquet").exit_code for _ in range(2)] == [0, 0]


COMMANDS = """
import json, resource, signal, sys
from lexkit.cli import main

sys.dont_write_bytecode = True
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
for room, *arguments in json.loads(sys.argv[1]):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room or resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    try:
        main(arguments)
    except SystemExit:
        pass
"""


def run(*commands, **environment):
    """Run commands in one process. Each starts with the size that a file may reach, or None."""
    command = [sys.executable, "-c", COMMANDS, json.dumps(commands, default=str)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)


def test_a_full_disk_leaves_the_old_file_and_says_so(out, words, tmp_path):
    (many := tmp_path / "many.csv").write_text("word\n" + "road\n" * 2000)
    (folder := tmp_path / "results").mkdir()
    endings = ("html", "xlsx", "csv", "json", "parquet")
    for ending in endings:
        (folder / f"old.{ending}").write_text("old")
    result = run(
        [900, "stats", out, "--html", folder / "old.html"],
        *([room, "annotate", out, words, "--out", folder / "old.xlsx"] for room in (900, 3000)),
        *([900, "annotate", out, many, "--out", folder / f"old.{ending}"] for ending in endings[1:]),
    )
    assert result.stderr.count("was not written, and is as it was") == 7 and "Traceback" not in result.stderr
    assert contents(folder) == {f"old.{ending}": b"old" for ending in endings}


def test_redirected_output_is_utf_8_whatever_the_code_page(out, words, tmp_path):
    commands = [["show", out, "road"], ["stats", out], ["annotate", out, words, "--out", tmp_path / "路.csv"]]
    result = run(*([None, *command] for command in commands), PYTHONIOENCODING="cp1252")
    assert all(text in result.stdout for text in ("道路", "─")) and "路.csv" in result.stderr, result.stderr


def test_cards_and_exports_carry_the_notices_of_their_sources(out, tmp_path):
    texts = [(out / "README.md").read_text(encoding="utf-8")]
    for format, name in {"csv": "NOTICE", "multird": "NOTICE", "parquet": "LICENSE"}.items():
        folder = lexkit.export(out, tmp_path / format, format=format, shareable=True)
        texts.append((folder / name).read_text(encoding="utf-8"))
    for text in texts:
        assert "WordNet 3.0 Copyright 2006 by Princeton University" in text
        assert "SUBTLEX is freely available" in text and "BabelNet Non-Commercial License" in text
        assert "SemCor" not in text


def test_the_synsets_carry_the_terms_of_the_interlingual_index(tmp_path):
    indexed = replace(draft(), sources={**draft().sources, "cili": source("cili").record()})
    card = write_dataset(indexed, tmp_path / "en").path / "README.md"
    assert "| synsets | cili | CC BY 4.0 |" in card.read_text(encoding="utf-8")
