"""Training and lookups tell nobody, and ask the Hub only for what is missing."""

import os
import shutil
import subprocess
import sys

import pytest
from huggingface_hub import constants

from lexkit_model.encoder._pretrained import _cache_first

ISOLATED = ["unshare", "--map-root-user", "--net"]
PROGRAM = """
import sys
sys.addaudithook(lambda event, args: event in ("socket.connect", "socket.getaddrinfo") and sys.exit(args))
from lexkit_model import reverse
run = reverse.train(sys.argv[1], "run", model="bow", encoder="toy/encoder", steps=1)
print(len(reverse.ReverseDictionary(run).lookup("a red fish", k=3)))
"""


def cache(hub, encoder):
    """Lay the encoder out as the Hub's client does, and return its folder of notes on absent files."""
    model, commit = hub / "models--toy--encoder", "0" * 40
    shutil.copytree(encoder, model / "snapshots" / commit)
    (model / "refs").mkdir()
    (model / "refs/main").write_text(commit)
    (model / ".no_exist" / commit).mkdir(parents=True)
    return model / ".no_exist" / commit


def test_a_training_and_a_lookup_try_no_connection_and_leave_no_device_id(dataset, encoder, tmp_path):
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("the libraries' defaults are only tried where no network can be reached")
    (cache(tmp_path / "hub", encoder) / "modules.json").touch()
    (tmp_path / "home").mkdir()
    folders = {"HOME": "home", "HF_HUB_CACHE": "hub", "LEXKIT_HOME": "cache"}
    environment = {name: str(tmp_path / folder) for name, folder in folders.items()}
    environment |= {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    command = [*ISOLATED, sys.executable, "-c", PROGRAM, dataset.path]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "3\n"), result.stderr
    assert not list((tmp_path / "home").iterdir())


@pytest.mark.parametrize(("is_known", "has_weights"), [(True, True), (True, False), (False, True)])
def test_a_model_that_is_cached_in_part_is_downloaded(encoder, tmp_path, monkeypatch, is_known, has_weights):
    def load(name, local_files_only=False):
        if local_files_only and not has_weights:
            raise OSError
        return "cache" if local_files_only else "hub"

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    absent = cache(tmp_path, encoder)
    if is_known:
        (absent / "modules.json").touch()
    expected = "cache" if is_known and has_weights else "hub"
    assert _cache_first(load, "toy/encoder", ["modules.json"]) == expected
