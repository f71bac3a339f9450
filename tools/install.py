"""Install lexkit and some of its extras into a virtual environment, unless they are there already.

`make` runs this before each target. It needs only the standard library, and an old Python must get as far
as the check of its version.
"""

from __future__ import annotations

import argparse
import ast
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TORCH = "torch==2.13.0"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")  # those for which that torch has wheels
WITH_TORCH = {"model", "ms-lstm", "paper", "serve"}
EXTRAS = sorted({"dev", "lookup", "spacy", *WITH_TORCH})
# jieba and ipadic come only as source, like lexkit itself, but it is plain Python.
NO_COMPILER = ("--only-binary=:all:", *(f"--no-binary={name}" for name in ("jieba", "ipadic", "lexkit")))
# The settings by which pip reaches a mirror, and uv's variables for them.
PIP_SETTINGS = {"index-url": "UV_DEFAULT_INDEX", "cert": "SSL_CERT_FILE", "trusted-host": "UV_INSECURE_HOST"}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("extras", nargs="*", metavar="EXTRA", help=", ".join(EXTRAS))
    parser.add_argument("--venv", type=Path, default=ROOT / ".venv", metavar="DIR")
    parser.add_argument("--torch", default="", metavar="ARGS", help="what `pip install` gets, for torch")
    parser.add_argument(
        "--ahead", action="store_true", help="only add the extras' packages, as lexkit is running meanwhile"
    )
    options = parser.parse_args(arguments)
    for extra in set(options.extras).difference(EXTRAS):
        parser.error(f"there is no extra {extra!r}; there are {', '.join(EXTRAS)}")
    try:
        install(options.venv.resolve(), set(options.extras), options.torch, options.ahead)
    except subprocess.CalledProcessError as error:
        sys.exit(f"The installation stopped at: {shlex.join(error.cmd)}\nRun it again to go on from there.")


def install(venv: Path, extras: set[str], torch: str, ahead: bool) -> None:
    python = str(venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
    stamp = venv / ".installed"
    before = json.loads(stamp.read_bytes() or "{}") if stamp.exists() else {}
    # A moved environment's commands still name the old place.
    if before.get("venv", str(venv)) != str(venv) or version_of(python) not in PYTHONS:
        make_venv(venv)
        before = {}
    recipe = b"".join([bytes(ROOT), (ROOT / "pyproject.toml").read_bytes(), TORCH.encode()])
    wanted = {
        "venv": str(venv),
        "recipe": hashlib.sha256(recipe).hexdigest(),
        "extras": sorted(extras.union(before.get("extras", ()))),
        "torch": torch or before.get("torch", ""),
    }
    if wanted == before:
        return
    say(f"Installing {' and '.join(['lexkit', *wanted['extras']])} into {venv}")
    run(python, "-m", "pip", "install", "--disable-pip-version-check", "uv>=0.9")
    share_index(python)
    uv = [python, "-m", "uv", "pip", "install", "--python", python]
    if sys.dont_write_bytecode:  # Otherwise Python compiles each module, once, when it is first imported.
        uv.append("--compile-bytecode")
    pinned = [install_torch(python, uv, wanted["torch"])] if WITH_TORCH.intersection(wanted["extras"]) else []
    if ahead and before.get("recipe") == wanted["recipe"]:
        add_packages(python, [*uv, *NO_COMPILER, *pinned], wanted["extras"])
    else:
        install_project(
            uv, [*pinned, "--editable", f"{ROOT}[{','.join(wanted['extras'])}]".removesuffix("[]")]
        )
    draft = stamp.with_suffix(".draft")
    draft.write_text(json.dumps(wanted))
    draft.replace(stamp)


def install_project(uv: list[str], project: list[str]) -> None:
    try:  # Left to itself, uv takes a package's newest version even if only an older one has a wheel.
        run(*uv, *NO_COMPILER, *project)
    except subprocess.CalledProcessError:
        say("Wheels alone were not enough. Trying again with source packages, which may need a compiler.")
        run(*uv, *project)


def add_packages(python: str, uv: list[str], extras: list[str]) -> None:
    """Install what the extras need, without changing any package that a running process may yet import."""
    # Torch needs a newer setuptools than Python 3.11 brings, and lexkit does not use it.
    freeze = ["-m", "uv", "pip", "freeze", "--python", python, "--exclude-editable", "--exclude=setuptools"]
    installed = output(python, *freeze)
    with tempfile.TemporaryDirectory() as scratch:
        (kept := Path(scratch, "kept.txt")).write_text(installed or "")
        chosen = [f"--extra={extra}" for extra in extras]
        run(*uv, "--constraints", str(kept), "--requirements", str(ROOT / "pyproject.toml"), *chosen)


def make_venv(venv: Path) -> None:
    if (version := version_of(sys.executable)) not in PYTHONS:
        newest = PYTHONS[-1]
        example = f"make install PYTHON=python{newest}"
        if sys.platform == "win32":
            example = rf"py -{newest} tools\install.py"
        sys.exit(
            f"lexkit needs Python {PYTHONS[0]} to {newest}, and {sys.executable} is {version}. "
            f"Install one of those, and name it, as in: {example}"
        )
    if (venv / "pyvenv.cfg").exists():
        say(f"{venv} was moved, or its Python is gone or unfit. It is made again.")
    elif venv.exists() and any(venv.iterdir()):
        sys.exit(f"{venv} is not a virtual environment, and will not be replaced. Move it away.")
    try:
        run(sys.executable, "-m", "venv", "--clear", str(venv))
    except BaseException:  # Half an environment, which has Python and no pip, would pass for a whole one.
        shutil.rmtree(venv, ignore_errors=True)
        raise


def install_torch(python: str, uv: list[str], chosen: str) -> str:
    """Install the build that suits this machine, and return a requirement that no other build meets."""
    pip = [python, "-m", "pip", "install", "--no-compile"]
    if chosen:
        run(*pip, *split_arguments(chosen))
    elif shutil.which("nvidia-smi"):
        say("Installing the build of torch that suits NVIDIA's driver. With CUDA, it is about 3 GB.")
        run(*uv, "--torch-backend", "auto", TORCH)
    elif sys.platform != "linux":
        run(*uv, TORCH)
    else:  # Only here does the usual build bring CUDA's libraries.
        say(f"Installing the CPU build of torch, as there is no NVIDIA GPU. For CUDA, set TORCH={TORCH}")
        # Pip may be set up with a nearer copy, of which uv knows nothing.
        if output(*pip, "--no-deps", f"{TORCH}+cpu") is None:
            run(*uv, "--torch-backend", "cpu", TORCH)
    return "torch==" + str(output(python, "-c", "import importlib.metadata as m; print(m.version('torch'))"))


def share_index(python: str) -> None:
    """Tell uv of any mirror that pip is set up with."""
    # `pip config get` would read one file. The list has the system's files and the environment too.
    lines = (output(python, "-m", "pip", "config", "list") or "").splitlines()
    settings = dict(line.split("=", 1) for line in lines if "=" in line)
    for name, variable in PIP_SETTINGS.items():
        for section in (":env:", "install", "global"):  # in pip's order of precedence
            if quoted := settings.get(f"{section}.{name}"):
                os.environ.setdefault(variable, ast.literal_eval(quoted).strip().replace("\n", " "))


def split_arguments(line: str) -> list[str]:
    """Split as a shell does. On Windows, a backslash is part of a path and escapes nothing."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""
    return list(lexer)


def version_of(python: str) -> str | None:
    return output(python, "-c", "import sys; print(*sys.version_info[:2], sep='.')")


def output(*command: str) -> str | None:
    """Return what a command prints, or None if it fails."""
    try:
        return subprocess.run(command, check=True, capture_output=True, errors="replace").stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def run(*command: str) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
