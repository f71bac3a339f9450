"""A run: the folder that holds a trained model and its test queries."""

import json
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError

from lexkit import InputError, SourceError
from lexkit.store._manifest import Json, read_manifest
from lexkit_model._devices import on_device
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._models import architecture_of, recorded_settings
from lexkit_model.reverse._scoring import Model
from lexkit_model.reverse._word_parts import WordParts
from lexkit_model.reverse._words import CandidateWords, PredictedLabels, SenseLabels

RUN = "run"
REPORTS = ("report.json", "report.md")
STATS = "stats.html"
QUERIES = "queries.json"


@dataclass(frozen=True)
class ReverseRun:
    path: Path
    manifest: Json
    lexicon: CandidateWords
    glosses: Glosses
    model: Model
    queries: Json  # the columns of the dataset's table
    predictions: PredictedLabels | None
    sense_labels: SenseLabels
    word_parts: WordParts | None
    device: str  # as it was asked for; the model searches `on_device` this

    @property
    def reranks(self) -> bool:
        """Tell whether the run has a second stage."""
        return getattr(self.model, "reranker", None) is not None


def load_run(path: Path, device: str = "auto") -> ReverseRun:
    manifest = read_manifest(path, RUN)
    settings = recorded_settings(manifest)
    load = architecture_of(settings.model).load
    try:
        for name, digest in manifest["files"].items():
            if digest:
                (path / name).stat()  # or a missing encoder would be looked for on the hub
        if manifest["format_version"] == 1:
            from lexkit_model.reverse._format1 import Format1Model, read_tables  # It needs torch.

            lexicon, glosses = read_tables(path)
            load = Format1Model.load if settings.model == "fused" else load
        else:
            lexicon, glosses = CandidateWords.load(path), Glosses.load(path)
        with on_device(device):
            model = load(path, lexicon, glosses, settings)
        queries = json.loads((path / QUERIES).read_bytes())
        predictions, sense_labels = PredictedLabels.load(path), SenseLabels.load(path)
        parts = WordParts.load(path)
    except (FileNotFoundError, EOFError, ValueError, RuntimeError, SafetensorError, SourceError) as error:
        if "out of memory" in str(error):
            raise InputError(f"{path} does not fit into the GPU's memory. Try --device cpu.") from None
        raise InputError(f"{path} is damaged ({error}). Copy it again, or train it again.") from None
    return ReverseRun(
        path, manifest, lexicon, glosses, model, queries, predictions, sense_labels, parts, device
    )
