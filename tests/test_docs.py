"""The examples in the docs run, and their links lead somewhere."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lexkit

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/using-tables.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"^## (.+)\n(?:(?!## ).*\n)*?```python\n((?s:.*?))```", PAGE, re.MULTILINE))


@pytest.mark.parametrize("tool", ["pandas", "Polars", "DuckDB", "datasets", "DataLoader"])
def test_an_example_finds_the_sememe_of_road(tool, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "tests/format-1/dataset", tmp_path / "data/en")
    monkeypatch.chdir(tmp_path)
    if tool == "datasets":
        monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
        monkeypatch.setattr("datasets.config.HF_HUB_OFFLINE", True)
    (code,) = (code for title, code in EXAMPLES.items() if tool in title)
    exec(code, {})
    printed = capsys.readouterr().out
    assert "route|道路" in printed and "livestock" not in printed


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.+)", target.read_text(encoding="utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings]


def test_the_recipe_of_the_manual_runs_in_another_project(tmp_path):
    page = (ROOT / "docs/extending.md").read_text(encoding="utf-8")
    assert not re.search(r"\b_\w", page)
    (tmp_path / "recipe.py").write_text(
        re.search("```python\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8"
    )
    (tmp_path / "dictionnaire.csv").write_text(
        "word;definition\nThé;Une infusion.\nChat;Un félin.\n", "utf-8"
    )
    (tmp_path / "topics.csv").write_text("word,label\nthé,boisson\nchat,animal\n", "utf-8")
    result = subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == "['animal', 'boisson']\n", result.stderr
    assert lexkit.describe(tmp_path / "data/fr", "THÉ")["labels"]["topics"][0]["label"] == "boisson"
