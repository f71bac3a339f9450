"""A run: the folder of JSON and safetensors that holds a trained model and its test queries."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from safetensors import SafetensorError

from lexkit import Dataset, InputError, SourceError
from lexkit._folders import Json, digests, read_manifest, replacing, write_json, write_manifest
from lexkit_model.reverse._fused import FusedModel
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._journal import METRICS, Journal
from lexkit_model.reverse._lexicon import Lexicon
from lexkit_model.reverse._material import Material
from lexkit_model.reverse._settings import Settings
from lexkit_model.reverse._settings_file import write_settings
from lexkit_model.reverse._token_model import TokenModel

KIND = "run"
REPORTS = ("report.json", "report.md")

Model = FusedModel | TokenModel


@dataclass(frozen=True)
class Run:
    path: Path
    manifest: Json
    lexicon: Lexicon
    glosses: Glosses
    model: Model
    queries: pd.DataFrame


def save_run(
    out: Path, dataset: Dataset, material: Material, model: Model, journal: Journal, manifest: Json
) -> None:
    with replacing(out, KIND) as folder:
        for part in (material.lexicon, material.glosses, model):
            part.save(folder)
        write_json(folder / "queries.json", dataset.table("queries").to_dict("list"))
        write_settings(folder / "settings.toml", manifest["settings"])
        shutil.copy(journal.folder / METRICS, folder)
        # The reports are listed ahead of time, so that they go when this model is replaced.
        write_manifest(
            folder, KIND, manifest | {"files": digests(folder) | dict.fromkeys([*REPORTS, "stats.html"])}
        )


def load_run(path: Path) -> Run:
    manifest = read_manifest(path, KIND)
    settings = Settings.resolve(manifest["language"], **manifest["settings"])
    try:
        for name, digest in manifest["files"].items():
            if digest:
                (path / name).stat()  # or a missing encoder would be looked for on the hub
        lexicon, glosses = Lexicon.load(path), Glosses.load(path)
        model = (FusedModel if settings.model == "fused" else TokenModel).load(
            path, lexicon, glosses, settings
        )
        queries = pd.DataFrame(json.loads((path / "queries.json").read_bytes()))
    except (FileNotFoundError, ValueError, SafetensorError, SourceError) as error:
        raise InputError(f"{path} is damaged ({error}). Copy it again, or train it again.") from None
    return Run(path, manifest, lexicon, glosses, model, queries)
