"""Which edits make a stage run again, tried on a copy of the recipes."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import lexkit
import lexkit_recipes
from lexkit_recipes.pipeline import _code as code
from lexkit_recipes.pipeline._stages import run_stage
from lexkit_recipes.readers._cilin import read_cilin

STAGES = ["morphology.segmenter", "readers.moedict", "readers.wordnet", "readers.tagged_text"]


def forget():
    """A process reads its code once."""
    code.module_digest.cache_clear()
    code.whole_digest.cache_clear()


@pytest.fixture
def edit(tmp_path, monkeypatch):
    for package in (lexkit, lexkit_recipes):
        shutil.copytree(Path(package.__file__).parent, tmp_path / package.__name__)
    monkeypatch.setattr(code, "_RECIPES", tmp_path / "lexkit_recipes")
    monkeypatch.setattr(code, "_CORE", tmp_path / "lexkit")
    monkeypatch.setattr(code, "_LANGUAGE", tmp_path / "lexkit" / "language")
    monkeypatch.setenv("LEXKIT_HOME", str(tmp_path / "home"))

    def append(file, text="# edited"):
        assert (tmp_path / file).is_file()
        with (tmp_path / file).open("a") as stream:
            print(text, file=stream)
        forget()

    yield append
    forget()


def digests():
    return {name: code.module_digest(f"lexkit_recipes.{name}") for name in STAGES}


@pytest.mark.parametrize(
    ("file", "redone"),
    [
        ("lexkit_recipes/annotation/table.py", []),
        ("lexkit_recipes/queries/en-dev.tsv", []),
        ("lexkit/dataset/_writer.py", []),
        ("lexkit_recipes/morphology/segmenter.py", ["morphology.segmenter"]),
        ("lexkit_recipes/readers/segmentations.py", ["morphology.segmenter"]),
        ("lexkit_recipes/readers/moedict_text.py", ["readers.moedict"]),
        ("lexkit_recipes/readers/wordnet_files.py", ["readers.wordnet", "readers.tagged_text"]),
        ("lexkit/language/languages.toml", STAGES),
    ],
)
def test_an_edit_outdates_the_dataset_but_only_the_stages_that_use_the_file(edit, file, redone):
    before, whole = digests(), code.whole_digest()
    edit(file)
    assert [name for name, digest in digests().items() if digest != before[name]] == redone
    assert code.whole_digest() != whole


@pytest.mark.parametrize("statement", ["from . import cilin", "import lexkit_recipes.readers._cilin"])
def test_imports_inside_functions_are_followed(edit, statement):
    edit("lexkit_recipes/readers/moedict_text.py", f"def later():\n    {statement}")
    before = digests()["readers.moedict"]
    edit("lexkit_recipes/readers/cilin.py")
    assert digests()["readers.moedict"] != before


def test_a_stage_is_served_from_the_cache_until_its_reader_is_edited(edit):
    def words(text):
        return run_stage("cilin", "the same inputs", read_cilin, text, "file")["word"].unique().tolist()

    assert words("Aa01A01= 人") == ["人"]
    edit("lexkit_recipes/readers/wiktionary.py")
    assert words("Aa01A01= 士") == ["人"]
    edit("lexkit_recipes/readers/cilin.py")
    assert words("Aa01A01= 士") == ["士"]


def test_code_that_cannot_be_followed_is_not_cached():
    with pytest.raises(ValueError, match="not a module of the recipes"):
        run_stage("empty", None, pd.DataFrame)
