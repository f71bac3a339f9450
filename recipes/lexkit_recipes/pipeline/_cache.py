"""Doing again only the stages and builds whose inputs or code have changed.

Every key has a digest of the code, so that no cached result outlives the code that made it.
"""

import ast
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path
from typing import TypeVarTuple

import pandas as pd

import lexkit
from lexkit.progress import stage
from lexkit.store import cached
from lexkit.store._fingerprints import Fingerprints, code_digest
from lexkit.store._manifest import digest, file_digest

_Args = TypeVarTuple("_Args")

_CORE = Path(lexkit.__file__).parent
_LANGUAGE = Path(inspect.getfile(lexkit.Language)).parent
_RECIPES = Path(__file__).parents[1]
_LIBRARIES = "ipadic jieba morfessor nltk opencc OpenHowNet pypinyin pythainlp regex simplemma wordfreq"


def run_stage(
    name: str, inputs: object, read: Callable[[*_Args], pd.DataFrame], *args: *_Args
) -> pd.DataFrame:
    """Return `read(*args)`, running it only if `inputs`, or the code that its module reaches, have changed.

    `inputs` stands for the `args`, in values that JSON can hold.
    """

    def announced() -> pd.DataFrame:
        with stage(f"Reading {name}"):
            return read(*args)

    return cached(name, digest(inputs, module_digest(read.__module__)), announced)


def is_built(out: Path, inputs: object) -> bool:
    """Say whether `out` holds, byte for byte, what an earlier build wrote from the same inputs and code."""
    with suppress(PermissionError):
        return inputs in _fingerprints(out)
    return False


def mark_built(out: Path, inputs: object) -> None:
    _fingerprints(out).add(inputs)


@contextmanager
def fingerprints_kept(out: Path) -> Iterator[None]:
    """Let what was built stay so, while the block adds to the folder."""
    before = _fingerprints(out)
    yield
    _fingerprints(out).update(before)


def _fingerprints(out: Path) -> Fingerprints:
    return Fingerprints.of(out.glob("*"), whole_digest())


@cache
def module_digest(module: str) -> str:
    """Return a digest of a module, of all the recipes' code that it imports, and of the libraries' versions.

    Of the core, only `Language` and `cleaning` shape what a stage gives, so each counts where it is imported.
    """
    names, waiting, files = set[str](), [module], dict[str, str]()
    while waiting:
        names.add(name := waiting.pop())
        if file := _file_of(name):
            files[name] = file_digest(file)
            waiting += set(_imports(file)).difference(names, waiting)
    if module not in files:
        raise ValueError(f"{module} is not a module of the recipes, so its code cannot be followed.")
    if "lexkit.Language" in names:
        files["lexkit.Language"] = code_digest(_LANGUAGE)
    if any(name.startswith("lexkit.cleaning") for name in names):
        files["lexkit.cleaning"] = code_digest(_CORE / "cleaning")
    return digest(files, _versions())


@cache
def whole_digest() -> str:
    """Return a digest of all that a build may run or read of the core and the recipes."""
    return digest(code_digest(_CORE), code_digest(_RECIPES), _versions(), metadata.version("pyarrow"))


def _file_of(name: str) -> Path | None:
    """Return the file of one of the recipes' modules, or None for any other name."""
    package, *parts = name.split(".")
    if package != _RECIPES.name:
        return None
    place = _RECIPES.joinpath(*parts)
    return next(filter(Path.is_file, [place / "__init__.py", place.with_suffix(".py")]), None)


def _imports(file: Path) -> Iterator[str]:
    """Yield the full name of all that a file imports, inside functions too."""
    package = ".".join(file.parent.relative_to(_RECIPES.parent).parts)
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)


@cache
def _versions() -> list[str]:
    return list(map(metadata.version, _LIBRARIES.split()))
