"""From a built dataset to an evaluated run, with every core at work and no work done twice."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import lexkit
from lexkit._background import in_background
from lexkit._errors import LexkitError, needing_extra
from lexkit.dataset._dataset import Dataset, as_dataset, load
from lexkit.files._vectors import is_pinned
from lexkit.language import Language
from lexkit.progress import say, stage
from lexkit.sources import fetch
from lexkit.store._fingerprints import Fingerprints
from lexkit.store._manifest import MANIFEST, Json
from lexkit.store._places import StrPath
from lexkit.store._replacing import replacing_file
from lexkit_model.encoder._exports import open_encoder
from lexkit_model.reverse._evaluate import evaluate
from lexkit_model.reverse._models import model_settings
from lexkit_model.reverse._provenance import model_code_digest
from lexkit_model.reverse._run import REPORTS, STATS
from lexkit_model.reverse._train import Training, given_settings
from lexkit_model.reverse.fused._model import FusedSettings


@needing_extra("model")
def train_eval(
    dataset: Dataset | StrPath,
    out: StrPath,
    *,
    config: StrPath | None = None,
    resume: bool = False,
    device: str = "auto",
    **settings: Any,
) -> Json:
    """Complete a dataset, train the run `out`, evaluate it, and return the report.

    The run also gets `stats.html`, the report on the dataset's coverage. The keywords are those of `train`.
    A step is skipped if its inputs, its settings and lexkit's code are as they were when it was last done.
    """
    path, out, given = as_dataset(dataset).path, Path(out), given_settings(config, settings)
    training = Training.of(load(path), out, given, resume)
    # Predictions come first where training learns from them, or where they decide whether it is needed.
    if training.settings.min_confidence < 1 or training.is_done():
        training = Training.of(lexkit.complete(path), out, given, resume)
        if training.is_done():
            say(f"{out} is up to date.")
        else:
            training.run(device)
    else:
        say("Predicting the missing labels, in the processor time that training leaves.")
        with in_background(lexkit.complete, path, urgent=False) as completing:

            def wait() -> None:
                with stage("Waiting for the predictions"), suppress(LexkitError):
                    completing()

            training.run(device, before_saving=wait)
            completing()  # A failure is raised only now, so that the run is kept.
    return _report(load(path), out, device)


@needing_extra("model")
def fetch_models(language: str, *, config: StrPath | None = None, **settings: Any) -> None:
    """Download the pretrained models that a training with these settings uses, and cache their exports."""
    chosen = model_settings(Language.usual_code(language), **given_settings(config, settings))
    for source in filter(is_pinned, chosen.vectors):
        fetch(source)
    if isinstance(chosen, FusedSettings):
        from lexkit_model.reverse.fused._train import fetch_models

        fetch_models(chosen, Language.of(language))
    elif "encoder" in chosen.vectors:
        open_encoder(chosen.encoder, chosen.encoder_layers, chosen.prefix)


def _report(dataset: Dataset, run: Path, device: str) -> Json:
    from lexkit.reports._stats_html import page

    def fingerprints() -> Fingerprints:
        return Fingerprints.of([run / name for name in (MANIFEST, *REPORTS, STATS)], model_code_digest())

    if dataset.manifest in fingerprints():
        say(f"The reports in {run} are up to date.")
        return dict(json.loads((run / REPORTS[0]).read_bytes()))
    with stage("Evaluating"), in_background(lexkit.stats, dataset) as coverage:
        report = evaluate(run, device=device)
        with replacing_file(run / STATS) as draft:
            draft.write_text(page(coverage()), encoding="utf-8", newline="\n")
    fingerprints().add(dataset.manifest)
    return report
