"""`tools/install.py` and the Makefile, with stand-ins for the programs that they run."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from lexkit._errors import _EXTRAS

ROOT = Path(__file__).parents[1]
INSTALLER = runpy.run_path(str(ROOT / "tools/install.py"))
TORCH = INSTALLER["TORCH"]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A Linux machine with no GPU. `install` returns the commands that made or changed the environment."""
    machine = SimpleNamespace(python="3.12", venv_python=None, pip_has_cpu_build=False, gpu=None, broken="?")
    machine.venv, machine.pip_settings, commands = tmp_path / "env", "", []

    def run(command, **options):
        line, printed = " ".join(command[1:]), ""
        if "version_info" in line:
            printed = machine.python if command[0] == sys.executable else machine.venv_python
        elif "m.version" in line:
            printed = "2.13.0+own"
        elif machine.broken in line or ("+cpu" in line and not machine.pip_has_cpu_build):
            printed = None
        elif "config list" in line:
            printed = machine.pip_settings
        else:
            commands.append(line.replace(str(tmp_path), ""))
        if printed is None:
            raise subprocess.CalledProcessError(1, command)
        if "-m venv" in line:
            machine.venv.mkdir(exist_ok=True)
            (machine.venv / "pyvenv.cfg").touch()
            machine.venv_python = machine.python
        return SimpleNamespace(stdout=printed)

    def install(*arguments):
        commands.clear()
        INSTALLER["main"](["--venv", str(machine.venv), *arguments])
        return "\n".join(commands)

    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(shutil, "which", lambda name: machine.gpu)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(os, "environ", {})
    machine.install = install
    return machine


def test_each_target_adds_only_what_it_needs_and_only_once(machine):
    tables = machine.install()
    assert "-m venv" in tables and tables.endswith(f"--editable {ROOT}") and "torch" not in tables
    assert machine.install() == ""
    model = machine.install("model")
    assert "-m venv" not in model and model.endswith(f"torch==2.13.0+own --editable {ROOT}[model]")
    assert machine.install("dev").endswith("[dev,model]")
    assert machine.install("model") == machine.install() == ""


def test_installing_ahead_only_adds_packages_and_leaves_a_conflict_for_later(machine):
    machine.install()
    ahead = machine.install("--ahead", "model").splitlines()[-1]
    assert "--constraints" in ahead and ahead.endswith("--extra=model") and "--editable" not in ahead
    assert machine.install("model") == ""
    machine.broken = "--constraints"
    with pytest.raises(SystemExit):
        machine.install("--ahead", "serve")
    assert machine.install("serve").endswith("[model,serve]")


@pytest.mark.parametrize(
    ("setting", "arguments", "command"),
    [
        ({}, [], f"--torch-backend cpu {TORCH}"),
        ({"pip_has_cpu_build": True}, [], f"--no-deps {TORCH}+cpu"),
        ({"gpu": "nvidia-smi"}, [], f"--torch-backend auto {TORCH}"),
        ({}, ["--torch=torch --index-url mine"], "--no-compile torch --index-url mine"),
    ],
)
def test_the_build_of_torch_suits_the_machine_or_the_user(machine, setting, arguments, command):
    vars(machine).update(setting)
    (line,) = (line for line in machine.install("model", *arguments).splitlines()[:-1] if "torch" in line)
    assert line.endswith(command)
    assert command in machine.install("serve")


def test_a_windows_path_to_torch_keeps_its_backslashes(machine, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    commands = machine.install("model", r'--torch=-f "C:\my wheels" D:\new\torch.whl')
    assert r"--no-compile -f C:\my wheels D:\new\torch.whl" in commands


def test_source_packages_are_built_only_if_wheels_are_not_enough(machine):
    assert "--only-binary" in machine.install().splitlines()[-1]
    machine.broken = "--only-binary"
    assert machine.install("ms-lstm").endswith("[ms-lstm]")


def test_uv_gets_the_index_that_pip_would_use(machine):
    machine.pip_settings = (
        "global.cert='C:\\\\ca.pem'\nglobal.index-url='file:///a'\ninstall.index-url='file:///b'"
    )
    machine.install()
    assert (os.environ["UV_DEFAULT_INDEX"], os.environ["SSL_CERT_FILE"]) == ("file:///b", r"C:\ca.pem")


@pytest.mark.skipif(sys.platform != "linux", reason="pip's system-wide file is elsewhere")
def test_a_system_wide_index_reaches_uv(tmp_path):
    (tmp_path / "pip").mkdir()
    (tmp_path / "pip/pip.conf").write_text("[install]\nindex-url = file:///mirror\n")
    code = (
        "import install, os, sys; install.share_index(sys.executable); print(os.environ['UV_DEFAULT_INDEX'])"
    )
    environment = {"XDG_CONFIG_DIRS": str(tmp_path), "HOME": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "tools", env=environment)
    assert printed == b"file:///mirror\n"


def test_the_wheel_check_covers_what_the_docs_promise(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    check = runpy.run_path(str(ROOT / "tools/check_wheels.py"))
    page = (ROOT / "docs/install.md").read_text(encoding="utf-8")
    table = page.partition("| Platform |")[2].partition("\n\n")[0]
    assert re.findall(r"^\| (.+?) \|", table, re.MULTILINE) == list(check["PLATFORMS"])
    for text in (page, (ROOT / "README.md").read_text(encoding="utf-8")):
        assert set(re.findall(r"(3\.\d+) to (3\.\d+)\b", " ".join(re.findall(r"Python.*", text)))) == {
            (check["PYTHONS"][0], check["PYTHONS"][-1])
        }


@pytest.mark.parametrize(
    ("command", "extra"),
    [("train data --out run", "model"), ("serve run", "serve"), ("lookup run cat", "lookup")],
)
def test_a_core_install_is_told_the_extra_that_the_command_needs(tmp_path, command, extra):
    code = f"import sys; sys.modules |= dict.fromkeys({list(_EXTRAS)}); from lexkit.cli import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", code, *command.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert re.search(rf'Run: .*(\[{extra}\]"| {extra})$', result.stderr, re.MULTILINE), result.stderr


def test_a_failure_to_get_the_cpu_build_brings_no_other_and_can_be_repeated(machine):
    machine.broken = "--torch-backend"
    with pytest.raises(SystemExit, match="stopped at"):
        machine.install("model")
    machine.broken = "?"
    assert machine.install("model").endswith("[model]")


@pytest.mark.parametrize("version", ["3.10", "3.15"])
def test_an_unfit_python_is_refused_first_unless_the_environment_has_a_fit_one(machine, version):
    machine.python = version
    with pytest.raises(SystemExit, match=rf"Python 3\.11 to 3\.14, and .* is {version}"):
        machine.install()
    assert not machine.venv.exists()
    machine.python = "3.11"
    machine.install()
    machine.python = version
    assert machine.install("model").endswith("[model]")


def test_on_windows_the_advice_needs_no_make(machine, monkeypatch):
    machine.python = "3.10"
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(SystemExit, match=r"as in: py -3\.14 tools"):
        machine.install()


@pytest.mark.parametrize("fate", ["moved", "3.10", None])
def test_a_stale_environment_is_made_again(machine, fate):
    machine.install()
    if fate == "moved":
        machine.venv = machine.venv.rename(machine.venv.with_name("moved"))
    else:
        machine.venv_python = fate
    assert "-m venv --clear" in machine.install()


def test_a_folder_of_the_users_is_not_cleared(machine):
    machine.venv.mkdir()
    (machine.venv / "thesis.txt").touch()
    with pytest.raises(SystemExit, match="will not be replaced"):
        machine.install()


def test_the_installer_and_the_commands_advice_know_the_projects_extras():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    assert INSTALLER["EXTRAS"] == sorted(extras)
    for extra in set(_EXTRAS.values()):
        modules = {re.match(r"[\w-]+", package)[0].replace("-", "_") for package in extras[extra]}
        assert {_EXTRAS.get(module) for module in modules - {"lexkit"}} == {extra}


def make(folder, target, has_network=True, failing="nothing"):
    """Run make with stand-ins that note their arguments. Return its status, and those by command."""
    (folder / "bin").mkdir()
    note = f'echo "$@" >>{folder}/steps; test "$1" != {failing}'
    programs = {
        "lexkit": note,
        "python": f'case "$2" in *has_network*) exit {has_network:d}; esac',
        "base": f'shift 4; set -- "install$1"; {note}',
    }
    for name, body in programs.items():
        (folder / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / "bin" / name).chmod(0o755)
    places = [f"VENV={folder}", f"RUNS={folder}", f"PYTHON={folder}/bin/base", "LEXKIT_MIRROR="]
    status = subprocess.call(["make", "-s", target, *places], cwd=ROOT, env={"PATH": os.environ["PATH"]})
    steps = (folder / "steps").read_text().splitlines()
    return status, {step.split()[0].removesuffix("-en"): step for step in steps}


@pytest.mark.parametrize("target", ["train-eval", "train-eval-fr"])
@pytest.mark.parametrize("has_network", [True, False])
def test_make_fetches_beside_the_build_and_skips_sources_only_offline(tmp_path, target, has_network):
    status, steps = make(tmp_path, target, has_network)
    first, *beside, install, last = steps
    assert (status, first, install, last) == (0, "install", "installmodel", "train-eval")
    assert set(beside) == {"build", "install--ahead", "fetch-models"}
    assert ("--skip-missing" in steps["build"]) != has_network


@pytest.mark.parametrize(
    ("failing", "trains"),
    [("build-en", False), ("installmodel", False), ("install--ahead", True), ("fetch-models", True)],
)
def test_make_stops_at_a_failure_unless_the_step_is_done_again_later(tmp_path, failing, trains):
    status, steps = make(tmp_path, "train-eval", failing=failing)
    assert (status == 0) == ("train-eval" in steps) == trains
