"""Which edits make a stage run again, tried on a copy of the recipes."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import lexkit
import lexkit_recipes
from lexkit_recipes.pipeline import _cache
from lexkit_recipes.pipeline._cache import run_stage
from lexkit_recipes.readers._cilin import read_cilin

STAGES = ["_moedict", "_wordnet", "_tagged_text", "_cilin"]


def forget():
    """A process reads its code once."""
    _cache.module_digest.cache_clear()
    _cache.whole_digest.cache_clear()


@pytest.fixture
def edit(tmp_path, monkeypatch):
    for package in (lexkit, lexkit_recipes):
        folder = Path(package.__file__).parent
        shutil.copytree(folder, tmp_path / folder.name, ignore=shutil.ignore_patterns("*.pyc*"))
    monkeypatch.setattr(_cache, "_RECIPES", tmp_path / "lexkit_recipes")
    monkeypatch.setattr(_cache, "_CORE", tmp_path / "lexkit")
    monkeypatch.setattr(_cache, "_LANGUAGE", tmp_path / "lexkit" / "language")
    monkeypatch.setenv("LEXKIT_HOME", str(tmp_path / "home"))

    def append(file, text="# edited"):
        assert (tmp_path / file).is_file()
        with (tmp_path / file).open("a") as stream:
            print(text, file=stream)
        forget()

    yield append
    forget()


def digests():
    return {name: _cache.module_digest(f"lexkit_recipes.readers.{name}") for name in STAGES}


@pytest.mark.parametrize(
    ("file", "redone"),
    [
        ("lexkit_recipes/_commands.py", []),
        ("lexkit_recipes/queries/en-dev.tsv", []),
        ("lexkit/progress.py", []),
        ("lexkit_recipes/readers/_moedict.py", ["_moedict"]),
        ("lexkit_recipes/readers/_wordnet.py", ["_wordnet", "_tagged_text"]),
        ("lexkit/cleaning/_wordnet.py", ["_wordnet", "_tagged_text"]),
        ("lexkit/language/languages.toml", STAGES),
    ],
)
def test_an_edit_outdates_the_dataset_but_only_the_stages_that_use_the_file(edit, file, redone):
    before, whole = digests(), _cache.whole_digest()
    edit(file)
    assert [name for name, digest in digests().items() if digest != before[name]] == redone
    assert _cache.whole_digest() != whole


@pytest.mark.parametrize("statement", ["from . import _cilin", "import lexkit_recipes.readers._cilin"])
def test_imports_inside_functions_are_followed(edit, statement):
    edit("lexkit_recipes/readers/_moedict.py", f"def later():\n    {statement}")
    before = digests()["_moedict"]
    edit("lexkit_recipes/readers/_cilin.py")
    assert digests()["_moedict"] != before


def test_a_stage_is_served_from_the_cache_until_its_reader_is_edited(edit):
    def words(text):
        return run_stage("cilin", "the same inputs", read_cilin, text, "file")["word"].unique().tolist()

    assert words("Aa01A01= 人") == ["人"]
    edit("lexkit_recipes/readers/_wiktionary.py")
    assert words("Aa01A01= 士") == ["人"]
    edit("lexkit_recipes/readers/_cilin.py")
    assert words("Aa01A01= 士") == ["士"]


def test_code_that_cannot_be_followed_is_not_cached():
    with pytest.raises(ValueError, match="not a module of the recipes"):
        run_stage("empty", None, pd.DataFrame)
