import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexkit
from lexkit import Draft, write_dataset
from tiny_lexicon import NOTE, contents, draft, rows, tables


@pytest.fixture
def out(tmp_path):
    return write_dataset(draft(), tmp_path / "en").path


def python(code, *args):
    command = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_two_writes_give_the_same_bytes(out, tmp_path):
    reordered = {name: tables()[name][::-1] for name in ("words", "sememes", "morphemes", "senses")}
    assert contents(write_dataset(draft(**reordered), tmp_path / "again").path) == contents(out)


def test_repeated_rows_and_unknown_words_are_dropped(tmp_path):
    moods = rows("word label", ("run", "glad"), ("run", "glad"), ("absent", "sad"), source="mine")
    dataset = write_dataset(draft(moods=moods), tmp_path / "en")
    assert dataset.table("moods").to_numpy().tolist() == [[4, "run", "glad", "mine"]]


def test_a_later_table_needs_no_column_that_may_be_null(tmp_path):
    names = rows("table label name", ("pos", "noun", "a name of a thing"), words=1, source="x")
    dataset = write_dataset(replace(draft(), tables=tables() | {"label_names": names}), tmp_path / "new")
    assert dataset.has("label_names") and dataset.table("label_names")["parent"].isna().all()


def test_label_matrix_has_a_row_for_each_word(out):
    sememes = lexkit.load(out).label_matrix("sememes", min_words=2)
    assert sememes.labels == ["route|道路"]
    assert sememes.matrix.toarray().ravel().tolist() == [0, 1, 1, 0, 0, 1, 0, 0]


def test_words_that_look_like_values_stay_words(tmp_path):
    words = ["007", "1e3", "n/a", "nan", "none", "null", "true"]
    content = {
        "words": pd.DataFrame({"word": words, "zipf": 1.0, "benchmark": True}),
        "echo": pd.DataFrame({"word": words, "label": words, "source": "mine"}),
    }
    dataset = write_dataset(Draft("en", content, {}), tmp_path / "en")
    assert pd.read_parquet(dataset.path / "echo.parquet")["word"].tolist() == words
    assert dataset.label_matrix("echo").labels == words
    assert [lexkit.describe(dataset, word)["labels"]["echo"][0]["label"] for word in words] == words


@settings(max_examples=15)
@given(st.dictionaries(st.text(min_size=1, max_size=4), st.sets(st.text(max_size=2), max_size=3), max_size=6))
def test_any_labels_round_trip_and_are_counted(tmp_path_factory, labels):
    pairs = sorted((word, label) for word in labels for label in labels[word])
    content = {
        "words": pd.DataFrame({"word": list(labels), "zipf": 1.0, "benchmark": False}),
        "tags": rows("word label", *pairs, source="mine"),
    }
    dataset = write_dataset(Draft("xx", content, {}), tmp_path_factory.mktemp("any"))
    assert list(dataset.table("tags", ["word", "label"]).itertuples(index=False)) == pairs
    assert lexkit.stats(dataset)["tables"]["tags"]["all"]["covered"] == sum(map(bool, labels.values()))


def test_empty_tables_are_written_and_reported(tmp_path, cli):
    empty = {name: table[:0] for name, table in tables().items() if name != "words"}
    out = write_dataset(draft(**empty), tmp_path / "en").path
    assert cli("stats", out, "--html", tmp_path / "stats.html").exit_code == 0
    assert lexkit.describe(out, "road")["labels"] == {"pos": [], "sememes": [], "morphemes": []}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"morphemes": rows("word label position", ("run", "ran", 0), source="mine")}, "concatenate"),
        ({"pos": rows("word label", ("run", None), source="mine")}, "pos needs a value for label"),
    ],
)
def test_a_failed_write_leaves_the_previous_dataset(out, changes, message):
    before = contents(out)
    with pytest.raises(lexkit.InputError, match=message):
        write_dataset(draft(**changes), out)
    assert contents(out) == before
    assert [path for path in out.parent.iterdir() if path.is_dir()] == [out]


KILLED_WRITER = """
import dataclasses, os, pathlib, sys
from lexkit import write_dataset
from tiny_lexicon import draft

def die(event, args):
    if event == sys.argv[2] and str(args[0]).endswith(sys.argv[3]):
        os._exit(9)

sys.addaudithook(die)
write_dataset(dataclasses.replace(draft(), seed=1), pathlib.Path(sys.argv[1]))
"""


@pytest.mark.parametrize("moment", [("open", "README.md"), ("os.rename", "lexkit-new")], ids=lambda m: m[0])
def test_a_killed_write_leaves_the_previous_dataset(out, moment):
    before = contents(out)
    assert python(KILLED_WRITER, out, *moment).returncode == 9
    assert lexkit.validate(out) == []
    assert contents(out) == before
    assert write_dataset(replace(draft(), seed=2), out).manifest["seed"] == 2
    assert [path for path in out.parent.iterdir() if path.is_dir()] == [out]


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json"])
def test_a_foreign_folder_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text('{"name": "mine"}')
    for target in (tmp_path, tmp_path / name):
        with pytest.raises(lexkit.InputError, match="will not be replaced"):
            write_dataset(draft(), target)
    assert contents(tmp_path) == {name: b'{"name": "mine"}'}


def test_a_rewrite_keeps_the_users_files_and_drops_its_own(out):
    (out / "plots").mkdir()
    (out / "plots" / "notes.txt").write_text("mine")
    write_dataset(Draft("en", {"words": tables()["words"]}, {}), out)
    assert set(contents(out)) == {"README.md", "manifest.json", "words.parquet", "plots/notes.txt"}
    assert lexkit.validate(out) == []


def test_a_newer_format_is_neither_read_nor_replaced(out):
    (out / "manifest.json").write_text(json.dumps(lexkit.load(out).manifest | {"format_version": 99}))
    for action in (lambda: lexkit.load(out), lambda: write_dataset(draft(), out)):
        with pytest.raises(lexkit.InputError, match="upgrade lexkit"):
            action()


def test_pandas_reads_the_tables_without_lexkit(out):
    code = (
        "import sys; sys.modules['lexkit'] = None; import pandas\n"
        "print(sum(len(pandas.read_parquet(f'{sys.argv[1]}/{name}.parquet')) for name in sys.argv[2:]))"
    )
    assert python(code, out, *tables()).stdout == f"{sum(map(len, tables().values()))}\n"


def test_writing_and_reporting_import_no_torch(tmp_path):
    code = (
        "import pathlib, sys, lexkit, tiny_lexicon; from lexkit import write_dataset\n"
        "dataset = write_dataset(tiny_lexicon.draft(), pathlib.Path(sys.argv[1]))\n"
        "lexkit.stats(dataset); lexkit.describe(dataset, 'road'); print('torch' in sys.modules)"
    )
    assert python(code, tmp_path / "en").stdout == "False\n"


def test_each_table_records_its_terms(out):
    terms = {name: table["terms"] for name, table in lexkit.load(out).manifest["tables"].items()}
    assert terms["sememes"] == {"hownet-synsets": "Research only"}
    assert terms["definitions"] == {"wiktionary-en": "Share alike", "wordnet": "Open terms"}
    assert terms["words"] == terms["definitions"] | terms["sememes"] | {"wordfreq": "CC BY-SA 4.0"}
    assert terms["relations"] == {"wordnet": "Open terms"}
    assert terms["morphemes"] == {"morfessor": "not recorded"}


def test_the_card_gives_notes_coverage_terms_and_credits(tmp_path):
    dataset = write_dataset(replace(draft(), notes=[NOTE, "<b>a|b</b>"]), tmp_path / "en")
    card = (dataset.path / "README.md").read_text(encoding="utf-8")
    assert "README.md" in dataset.manifest["files"]
    assert NOTE in card
    assert r"\<b>a\|b\</b>" in card
    assert "Missing source multird-tests" in card
    assert "| sememes | 37.5% | 40.0% |" in card
    assert "| sememes | hownet-synsets | Research only |" in card
    assert "How 2003" in card


def test_hugging_face_datasets_loads_each_table(tmp_path):
    datasets = pytest.importorskip("datasets")
    dataset = write_dataset(draft(no=tables()["pos"]), tmp_path / "en")
    for name in set(dataset.tables) - {"definitions"}:
        loaded = datasets.load_dataset(str(dataset.path), name, split="train", cache_dir=tmp_path / "cache")
        pd.testing.assert_frame_equal(loaded.to_pandas(), dataset.table(name))


FULL_DISK = """
import dataclasses, pathlib, resource, signal, sys
from lexkit import write_dataset
from tiny_lexicon import draft

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))
try:
    write_dataset(dataclasses.replace(draft(), seed=1), pathlib.Path(sys.argv[1]))
except OSError as error:
    print(error)
"""


def test_a_write_that_finds_no_room_says_so_and_leaves_the_previous_dataset(out):
    before = contents(out)
    assert f"{out} was not written, and is as it was: " in python(FULL_DISK, out).stdout
    assert contents(out) == before and [path for path in out.parent.iterdir() if path.is_dir()] == [out]


def test_writers_at_once_leave_one_whole_dataset(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda seed: write_dataset(replace(draft(), seed=seed), tmp_path / "en"), range(12)))
    assert lexkit.validate(tmp_path / "en") == []
