"""A run: the folder of JSON and safetensors that holds a trained model and its test queries."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from safetensors import SafetensorError

from lexkit import Dataset, InputError, SourceError
from lexkit.store import Json, digests, read_manifest, replacing, write_json, write_manifest
from lexkit_model.reverse._models import MODELS
from lexkit_model.reverse._settings import model_settings
from lexkit_model.reverse._settings_file import write_settings
from lexkit_model.reverse.data import Glosses, Lexicon, TrainingData
from lexkit_model.reverse.scoring import Model
from lexkit_model.reverse.training import METRICS, Checkpoints

RUN = "run"
REPORTS = ("report.json", "report.md")


@dataclass(frozen=True)
class Run:
    path: Path
    manifest: Json
    lexicon: Lexicon
    glosses: Glosses
    model: Model
    queries: pd.DataFrame


def save_run(
    out: Path, dataset: Dataset, data: TrainingData, model: Model, checkpoints: Checkpoints, manifest: Json
) -> None:
    with replacing(out, RUN) as folder:
        for part in (data.lexicon, data.glosses, model):
            part.save(folder)
        write_json(folder / "queries.json", dataset.table("queries").to_dict("list"))
        write_settings(folder / "settings.toml", manifest["settings"])
        shutil.copy(checkpoints.folder / METRICS, folder)
        # The reports are listed ahead of time, so that they go when this model is replaced.
        write_manifest(
            folder, RUN, manifest | {"files": digests(folder) | dict.fromkeys([*REPORTS, "stats.html"])}
        )


def load_run(path: Path) -> Run:
    manifest = read_manifest(path, RUN)
    settings = model_settings(manifest["language"], **manifest["settings"])
    try:
        for name, digest in manifest["files"].items():
            if digest:
                (path / name).stat()  # or a missing encoder would be looked for on the hub
        lexicon, glosses = Lexicon.load(path), Glosses.load(path)
        model = MODELS[settings.model].load(path, lexicon, glosses, settings)
        queries = pd.DataFrame(json.loads((path / "queries.json").read_bytes()))
    except (FileNotFoundError, ValueError, SafetensorError, SourceError) as error:
        raise InputError(f"{path} is damaged ({error}). Copy it again, or train it again.") from None
    return Run(path, manifest, lexicon, glosses, model, queries)
