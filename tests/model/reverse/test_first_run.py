"""`lexkit train-eval`: what it makes, and when it does the work again."""

import json
import shlex
import shutil
import threading
import time
from contextlib import nullcontext
from pathlib import Path

import pytest

import lexkit
import tiny_chinese
import tiny_gaps
from lexkit.store._manifest import digests
from lexkit.store._places import beside, lock
from lexkit_model.encoder import _pretrained
from lexkit_model.encoder._exports import open_encoder
from lexkit_model.reverse import _provenance, _train

SETTINGS = "hidden = 16\nepochs = 1\nfusion_queries = 20\n"


def write_dataset(folder, labelled=slice(None)):
    """It has one label table, since each takes seconds to complete."""
    tables = tiny_gaps.tables()
    kept = {name: tables[name] for name in ("words", "definitions", "queries")}
    return lexkit.write_dataset(lexkit.Draft("en", kept | {"habitat": tables["habitat"][labelled]}), folder)


@pytest.fixture(scope="module")
def first(tmp_path_factory, encoder, cli):
    """A folder after the first run, and what that printed."""
    folder = tmp_path_factory.mktemp("first")
    write_dataset(folder / "data")
    shutil.copytree(encoder, folder / "own-encoder")
    (folder / "small.toml").write_text(SETTINGS + 'encoder = "own-encoder"')
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        result = cli("train-eval", "data", "--out", "run", "--config", "small.toml")
    assert result.exit_code == 0, result.output
    return folder, result


@pytest.fixture
def again(first, tmp_path, monkeypatch, cli):
    """Run the command in a copy of that folder, and return the steps that did any work."""
    monkeypatch.chdir(shutil.copytree(first[0], tmp_path / "copy"))
    monkeypatch.setattr(
        "lexkit_model.reverse._train_eval.in_background",
        lambda *call, urgent=True: tiny_chinese.in_this_process(*call),
    )

    def again(*options):
        result = cli("train-eval", "data", "--out", "run", "--config", "small.toml", *options)
        assert result.exit_code == 0, result.output
        steps = {"complete": "Reading the evidence", "train": "Training fused", "eval": "Evaluating"}
        return [step for step, message in steps.items() if message in result.stderr]

    return again


def test_it_makes_what_the_four_commands_make_one_after_another(first, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(first[0])
    data, run = write_dataset(tmp_path / "data").path, tmp_path / "run"
    cli("complete", data)
    cli("train", data, "--out", run, "--config", "small.toml")
    cli("eval", run)
    cli("stats", data, "--html", run / "stats.html")
    assert digests(first[0] / "data") == digests(data)
    timed = dict.fromkeys(["manifest.json", "metrics.jsonl"])
    assert digests(first[0] / "run") | timed == digests(run) | timed
    assert (run / "predictions").is_dir()


def test_it_ends_with_commands_that_work(first, monkeypatch, cli):
    monkeypatch.chdir(first[0])
    made, commands = first[1].stdout.partition("You now have:")[2].split("Try next:\n")
    assert all((first[0] / line.split()[0]).exists() for line in made.strip().splitlines())
    lookup, show, serve = (shlex.split(line)[1:] for line in commands.splitlines())
    assert cli(*lookup).exit_code == cli(*show).exit_code == 0
    assert serve == ["serve", "run"]


def test_a_second_run_does_nothing_and_prints_the_same(first, again, cli):
    before = digests(first[0])
    assert again() == []
    assert cli("train-eval", "data", "--out", "run", "--config", "small.toml").stdout == first[1].stdout
    assert digests(first[0]) == before


def append(file, text=" "):
    with Path(file).open("a") as stream:
        stream.write(text)


def rebuild():
    write_dataset("data", slice(90))


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        (lambda: append("small.toml", "\nseed = 1"), ["train", "eval"]),
        (lambda: append("own-encoder/config.json"), ["train", "eval"]),
        (lambda: append("run/queries.json"), ["train", "eval"]),
        (lambda: append("run/report.json"), ["eval"]),
        (lambda: append("run/stats.html"), ["eval"]),
        (rebuild, ["complete", "train", "eval"]),
    ],
)
def test_a_change_redoes_the_steps_that_depend_on_it_once(again, change, redone):
    change()
    assert again() == redone
    assert again() == []


def test_new_code_trains_again_and_so_does_a_training_that_began_with_older_code(again, monkeypatch):
    def stop(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(_provenance, "model_code_digest", lambda: "newer")
    with monkeypatch.context() as patch, pytest.raises(AssertionError, match="Aborted"):
        patch.setattr(_train, "_save", stop)
        again()
    monkeypatch.setattr(_provenance, "model_code_digest", lambda: "newest")
    assert [again(), again(), again()] == [["train", "eval"], ["train", "eval"], []]


def test_a_training_that_learns_from_predictions_waits_for_them(again, tmp_path):
    rebuild()
    assert again("--min-confidence", "0.8") == ["complete", "train", "eval"]
    manifest = json.loads((tmp_path / "copy/run/manifest.json").read_bytes())
    assert manifest["dataset"]["tables"] == lexkit.load("data").manifest["tables"]


def test_a_table_is_read_while_a_writer_is_between_its_two_renames(first, tmp_path):
    dataset = lexkit.load(shutil.copytree(first[0] / "data", tmp_path / "data"))
    moved = threading.Event()

    def write():
        with lock(dataset.path):
            old = dataset.path.rename(beside(dataset.path, "old"))
            moved.set()
            time.sleep(0.2)
            old.rename(dataset.path)

    (writer := threading.Thread(target=write)).start()
    moved.wait()
    assert "cat" in dataset.table("words")["word"].tolist()
    writer.join()


def test_a_fetched_model_is_exported_again_only_at_another_commit(encoder, tmp_path, monkeypatch, cli):
    repository = tmp_path / "models--someone--tiny"
    (repository / "refs").mkdir(parents=True)

    def download(commit):
        shutil.copytree(encoder, repository / "snapshots" / commit)
        (repository / "refs/main").write_text(commit)

    def load(name, *options):
        loaded.append(commit := (repository / "refs/main").read_text())
        return real(repository / "snapshots" / commit, *options)

    loaded, real = [], _pretrained.Pretrained
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(_pretrained, "Pretrained", load)
    download("first")
    assert cli("fetch-models", "en", "--encoder", "someone/tiny").exit_code == 0
    assert open_encoder("someone/tiny").width == 32
    download("second")
    open_encoder("someone/tiny")
    assert loaded == ["first", "second"]


def test_the_run_is_kept_when_the_predictions_fail(first, tmp_path, monkeypatch, cli):
    def refuse(dataset):
        raise lexkit.InputError("This dataset cannot be completed.")

    monkeypatch.chdir(first[0])
    monkeypatch.setattr("lexkit.complete", refuse)
    monkeypatch.setattr(
        "lexkit_model.reverse._train_eval.in_background",
        lambda function, path, urgent: nullcontext(lambda: function(path)),
    )
    data = write_dataset(tmp_path / "data").path
    result = cli("train-eval", data, "--out", tmp_path / "run", "--config", "small.toml")
    assert result.exit_code == 1 and "cannot be completed" in result.stderr
    assert lexkit.ReverseDictionary(tmp_path / "run").lookup("a small animal")
