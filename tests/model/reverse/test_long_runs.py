import itertools
import json
import os
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from lexkit import InputError
from lexkit.store._manifest import digests
from lexkit_model import reverse
from lexkit_model.reverse import _fit
from lexkit_model.reverse._fit import Stepper


def weights(run):
    found = {file.name: load_file(file) for file in run.glob("network.safetensors")}
    for file in [
        *run.glob("fusion*/*.npy"),
        *run.glob("fused/head/*.npy"),
        *run.glob("fused/space/*.npy"),
    ]:
        found[file.relative_to(run).as_posix()] = np.load(file)
    assert found
    return found


def metrics(run):
    records = map(json.loads, (run / "metrics.jsonl").read_text().splitlines())
    return [{key: value for key, value in record.items() if key != "seconds"} for record in records]


def config(folder, settings):
    (folder / "mine.toml").write_text(
        "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    )
    return folder / "mine.toml"


@pytest.fixture
def stop_at(monkeypatch):
    """Make the next training save at every step, and stop as Ctrl-C does before its `count`th."""

    def arm(count):
        steps, step = iter(range(1, 10**6)), Stepper.__call__

        def stopping(*arguments):
            if next(steps) == count:
                raise KeyboardInterrupt
            return step(*arguments)

        monkeypatch.setattr(_fit, "_CHECKPOINT_SECONDS", 0)
        monkeypatch.setattr(Stepper, "__call__", stopping)

    return arm


@pytest.mark.parametrize(("model", "count"), [("small", 1), ("small", 14), ("tiny", 2), ("tiny", 9)])
def test_a_stopped_training_resumes_to_the_same_weights(request, dataset, stop_at, tmp_path, model, count):
    settings = request.getfixturevalue(model) | {"epochs": 3, "negatives": 4, "tuning_pairs": 20}
    whole = reverse.train(dataset, tmp_path / "whole", **settings)
    stop_at(count)
    with pytest.raises(KeyboardInterrupt):
        reverse.train(dataset, tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()
    resumed = reverse.train(dataset, tmp_path / "run", resume=True)
    torch.testing.assert_close(weights(resumed), weights(whole), rtol=0, atol=0)
    assert metrics(resumed) == metrics(whole) != []
    assert not (tmp_path / "run.partial").exists()


def test_without_bfloat16_no_stage_uses_it(dataset, tiny, tmp_path, monkeypatch):
    def losses(hardware):
        monkeypatch.setattr(_fit, "fast_dtype", lambda: hardware)
        settings = tiny | {"epochs": 1, "tuning_pairs": 20, "bfloat16": False}
        return metrics(reverse.train(dataset, tmp_path / str(hardware), **settings))

    assert losses(torch.bfloat16) == losses(torch.float32) != []


@pytest.mark.parametrize("model", ["supersense", "ms-lstm"])
def test_a_model_of_senses_resumes_to_the_same_weights(wordnet_dataset, small, stop_at, tmp_path, model):
    if model == "ms-lstm":
        pytest.importorskip("gensim")
    settings = small | {"model": model, "epochs": 2, "negatives": 4}
    whole = reverse.train(wordnet_dataset, tmp_path / "whole", **settings)
    stop_at(5)
    with pytest.raises(KeyboardInterrupt):
        reverse.train(wordnet_dataset, tmp_path / "run", **settings)
    resumed = reverse.train(wordnet_dataset, tmp_path / "run", **settings)
    torch.testing.assert_close(weights(resumed), weights(whole), rtol=0, atol=0)


def test_a_killed_command_resumes_to_the_same_weights(cli, dataset, small, tmp_path):
    options = ["train", dataset.path, "--config", config(tmp_path, small | {"epochs": 25}), "--out"]
    process = subprocess.Popen([sys.executable, "-m", "lexkit", *options, tmp_path / "run"])
    while process.poll() is None and not (tmp_path / "run.partial/bilstm.safetensors").exists():
        time.sleep(0.01)
    process.kill()
    process.wait()
    assert "loss" in (tmp_path / "run.partial/metrics.jsonl").read_text()
    assert "Resuming at step" in cli(*options, tmp_path / "run").stderr
    cli(*options, tmp_path / "whole")
    torch.testing.assert_close(weights(tmp_path / "run"), weights(tmp_path / "whole"), rtol=0, atol=0)
    assert "finished already" in cli(*options, tmp_path / "run", "--resume").stderr


def test_other_settings_or_tables_leave_a_checkpoint_alone(
    dataset, tables, make_dataset, small, stop_at, tmp_path
):
    stop_at(3)
    with pytest.raises(KeyboardInterrupt):
        reverse.train(dataset, tmp_path / "run", **small)
    saved = digests(tmp_path / "run.partial")
    with pytest.raises(InputError, match=r"seed = 0, not 1.*give --resume.*delete .*run\.partial"):
        reverse.train(dataset, tmp_path / "run", **small, seed=1)
    with pytest.raises(InputError, match="began with hidden = 16, not 300"):
        reverse.train(dataset, tmp_path / "run", **small | {"hidden": None})
    with pytest.raises(InputError, match="began with seed = 0, not 1"):
        reverse.train(dataset, tmp_path / "run", resume=True, seed=1)
    with pytest.raises(InputError, match="began with model = 'bilstm', not 'fused'"):
        reverse.train(dataset, tmp_path / "run", resume=True, model="fused")
    del tables["sememes"]
    with pytest.raises(InputError, match="other tables"):
        reverse.train(make_dataset(tables), tmp_path / "run", resume=True)
    with pytest.raises(InputError, match="other tables"):
        reverse.train(make_dataset(tables), tmp_path / "run", **small)
    assert "bilstm.safetensors" in saved and digests(tmp_path / "run.partial") == saved


def test_a_training_that_saved_nothing_does_not_hold_up_another(dataset, small, stop_at, tmp_path):
    stop_at(1)
    with pytest.raises(KeyboardInterrupt):
        reverse.train(dataset, tmp_path / "run", **small)
    run = reverse.train(dataset, tmp_path / "run", **small, seed=1, steps=1)
    assert "seed = 1" in (run / "settings.toml").read_text()


@pytest.mark.parametrize(
    ("model", "file"), [("small", "network.safetensors"), ("tiny", "fused/head/output.npy")]
)
def test_two_processes_train_the_same_model_as_one(request, dataset, tmp_path, model, file):
    settings = request.getfixturevalue(model) | {"epochs": 1, "negatives": 4, "bfloat16": False}
    settings |= {"learning_rate": 0.001}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    torchrun = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    train = [
        "-m",
        "lexkit",
        "train",
        dataset.path,
        "--out",
        tmp_path / "two",
        "--config",
        config(tmp_path, settings),
    ]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    subprocess.run([sys.executable, *torchrun, *train], check=True, env=os.environ | loopback)
    one = reverse.train(dataset, tmp_path / "one", **settings)
    torch.testing.assert_close(weights(tmp_path / "two")[file], weights(one)[file], atol=2e-4, rtol=0)
    assert metrics(tmp_path / "two")[-1]["loss"] == pytest.approx(metrics(one)[-1]["loss"], rel=1e-4)


def test_options_override_the_file_and_a_runs_own_settings_repeat_it(cli, dataset, small, tmp_path):
    file = config(tmp_path, small | {"epochs": 9, "seed": 3})
    cli("train", dataset.path, "--out", tmp_path / "run", "--config", file, "--epochs", 1)
    stored = (tmp_path / "run/settings.toml").read_text()
    assert "epochs = 1\n" in stored and "seed = 3\n" in stored
    again = reverse.train(dataset, tmp_path / "again", config=tmp_path / "run/settings.toml")
    torch.testing.assert_close(weights(again), weights(tmp_path / "run"), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("epochs: 3", "is not TOML"),
        ("epoch = 3", "'epoch' is not a setting"),
        ('epochs = "3"', "epochs must be a whole number"),
        ("seed = 4294967296", "seed must be from 0 to 4,294,967,295"),
        ("dropout = 1", "dropout must be at least 0 and below 1"),
    ],
)
def test_a_bad_settings_file_gets_a_message(cli, dataset, tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    result = cli("train", dataset.path, "--out", tmp_path / "run", "--config", tmp_path / "bad.toml")
    assert result.exit_code == 1 and message in result.stderr


def test_a_training_that_diverges_says_so(dataset, tiny, tmp_path):
    with pytest.raises(InputError, match="lower learning_rate"):
        reverse.train(dataset, tmp_path / "run", **tiny | {"learning_rate": 1e30})


def test_the_clock_changes_nothing_unless_minutes_are_given(fused, dataset, tiny, tmp_path, monkeypatch):
    ticks = itertools.count(step=3600.0)
    monkeypatch.setattr(_fit, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
    slow = reverse.train(dataset, tmp_path / "slow", **tiny)
    torch.testing.assert_close(weights(slow), weights(fused), rtol=0, atol=0)
    assert reverse.evaluate(slow) == reverse.evaluate(fused)
    cut = reverse.train(dataset, tmp_path / "cut", **tiny, minutes=90)
    assert metrics(cut)[-1]["step"] == 2
