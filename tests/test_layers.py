"""The contracts of import-linter refuse what they are meant to."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
OFFENCES = {
    "lexkit_recipes/_offender.py": "lexkit_model.reverse",
    "lexkit/store/_offender.py": "lexkit.reports",
}


def test_an_import_of_the_models_by_a_recipe_and_a_cycle_between_folders_are_refused(tmp_path):
    for package in ("lexkit", "recipes/lexkit_recipes", "model/lexkit_model"):
        shutil.copytree(
            ROOT / package, tmp_path / Path(package).name, ignore=shutil.ignore_patterns("*.pyc*")
        )
    for file, imported in OFFENCES.items():
        (tmp_path / file).write_text(f"import {imported}\n")
    command = [
        Path(sys.executable).with_name("lint-imports"),
        "--config",
        ROOT / "pyproject.toml",
        "--no-cache",
    ]
    result = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | {"COLUMNS": "200"}
    )
    assert result.returncode == 1
    assert "lexkit_recipes._offender -> lexkit_model.reverse" in result.stdout
    assert "Imports between folders run one way BROKEN" in result.stdout
