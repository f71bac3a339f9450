"""`import lexkit` is light, and offers every job with or without the extras."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lexkit
from lexkit._errors import _EXTRAS
from lexkit._jobs import _JOBS

RUNS = Path(__file__).with_name("format-2")

# SciPy would take a None in `sys.modules` for a torch that is installed.
HIDE = """
import sys
class Hider:
    def find_spec(name, path, target=None):
        if name in {}:
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Hider)
"""


def python(code, without=()):
    code = HIDE.format(list(without)) + code
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@pytest.mark.parametrize(
    "code", ["import lexkit", "from lexkit.cli import main; main(['--help'], standalone_mode=False)"]
)
def test_the_import_and_the_help_load_nothing_heavy(code):
    result = python(f"{code}\nassert not sys.modules.keys() & {{'numpy', 'pandas', 'torch'}}")
    assert result.returncode == 0, result.stderr


def test_a_job_is_the_one_that_its_stub_names():
    stub = ast.parse(Path(lexkit.__file__).with_name("_jobs.pyi").read_text(encoding="utf-8"))
    packages = {name.name: line.module for line in stub.body for name in line.names}
    assert packages == {name: package for name, (package, _) in _JOBS.items()}
    for name, package in packages.items():
        assert getattr(lexkit, name) is getattr(sys.modules[package], name)


def test_a_core_install_has_every_name_and_is_told_the_extra_of_each_job():
    calls = {
        "train('data', 'run')": "model",
        "evaluate('run')": "model",
        "ReverseDictionary('run')": "lookup",
        "Disambiguator('run')": "lookup",
        "serve(['run'])": "serve",
    }
    attempts = (f"try: {call}\nexcept MissingExtraError as error: print(error)" for call in calls)
    result = python("\n".join(["from lexkit import *", *attempts]), without=_EXTRAS)
    assert re.findall(r'Run: .*[ \[](\w+)(?:\]")?$', result.stdout, re.MULTILINE) == [*calls.values()], (
        result.stderr
    )


def test_a_run_that_needs_torch_says_so_where_only_lookups_are_installed():
    result = python(f"import lexkit; lexkit.ReverseDictionary({str(RUNS / 'bilstm')!r})", without=["torch"])
    assert "MissingExtraError: This needs torch. Run: " in result.stderr
