"""From a dataset to a run."""

import json
import shutil
import tomllib
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from lexkit import Dataset, InputError, Language
from lexkit._background import seldom_collecting
from lexkit._errors import needing_extra
from lexkit.dataset._dataset import as_dataset, load
from lexkit.dataset._schema import GLOSS_FREE, PREDICTED
from lexkit.files import read_text
from lexkit.progress import say, warn
from lexkit.sources import write_notice
from lexkit.store import replacing
from lexkit.store._manifest import (
    Json,
    digest,
    digests,
    file_digest,
    has_manifest,
    read_manifest,
    write_json,
    write_manifest,
)
from lexkit.store._places import StrPath
from lexkit.store._replacing import check_replaceable
from lexkit_model import tensors
from lexkit_model._devices import on_device
from lexkit_model.reverse._data import ReverseData, predictions_of, sense_labels_of, word_parts_of
from lexkit_model.reverse._fit import CHECKPOINT, METRICS, Checkpoints
from lexkit_model.reverse._models import architecture_of, model_settings, pick_channels, recorded_settings
from lexkit_model.reverse._provenance import inputs_digest, revisions
from lexkit_model.reverse._run import QUERIES, REPORTS, RUN, STATS
from lexkit_model.reverse._scoring import Trained
from lexkit_model.reverse._settings import ModelSettings
from lexkit_model.tensors import joined_processes, process_rank


@needing_extra("model")
def train(
    dataset: Dataset | StrPath,
    out: StrPath,
    *,
    config: StrPath | None = None,
    resume: bool = False,
    device: str = "auto",
    **settings: Any,
) -> Path:
    """Train a reverse dictionary on a dataset, write the run to `out`, and return its path.

    The other keywords are the model's settings, as in `docs/reference/training.md`. Those that are not
    given come from the TOML file `config`, and then from the `preset`. `device` is `auto`, `cpu`, `cuda`,
    `cuda:N` or `mps`.

    A training that was stopped goes on if its settings and tables are the same, and is otherwise left alone.
    With `resume`, the settings that are not given are the earlier training's, and a finished run is kept.
    """
    training = Training.of(as_dataset(dataset), Path(out), given_settings(config, settings), resume)
    if training.is_kept:
        say(f"{out} is finished already.")
    else:
        training.run(device)
    return training.out


def given_settings(config: StrPath | None, settings: Json) -> Json:
    given = read_settings(Path(config)) if config else {}
    return given | {name: value for name, value in settings.items() if value is not None}


@dataclass(frozen=True)
class Training:
    """A training whose place and settings have been checked."""

    dataset: Dataset
    out: Path
    settings: ModelSettings
    is_begun: bool = False  # It goes on from a checkpoint.
    is_kept: bool = False  # It has finished, and `resume` asks for no other.

    @classmethod
    def of(cls, dataset: Dataset, out: Path, given: Json, resume: bool) -> Self:
        check_replaceable(out, RUN)
        checkpoints = Checkpoints.of(out)
        if has_manifest(checkpoints.folder) and (resume or checkpoints.has_progress()):
            earlier = _earlier_settings(checkpoints.folder, CHECKPOINT, dataset, given, inherit=resume)
            return cls(dataset, out, earlier, is_begun=True)
        if resume and has_manifest(out):
            return cls(dataset, out, _earlier_settings(out, RUN, dataset, given, inherit=True), is_kept=True)
        return cls(dataset, out, _new_settings(dataset, given))

    def is_done(self) -> bool:
        """Say whether `out` holds, undamaged, the run that this training would write."""
        if self.is_kept or not has_manifest(self.out):
            return self.is_kept
        manifest = read_manifest(self.out, RUN)
        wanted = self._manifest() | {"revisions": revisions(self.settings)}
        parts = {self.out / name: content for name, content in manifest["files"].items() if content}
        return digest(wanted) == digest({key: manifest.get(key) for key in wanted}) and all(
            file.is_file() and file_digest(file) == content for file, content in parts.items()
        )

    def run(self, device: str, before_saving: Callable[[], object] = lambda: None) -> None:
        dataset, chosen, checkpoints = self.dataset, self.settings, Checkpoints.of(self.out)
        manifest = self._manifest()
        begun = read_manifest(checkpoints.folder, CHECKPOINT) if self.is_begun else manifest
        if begun.get("inputs") != manifest["inputs"]:
            manifest["inputs"] = None  # It began with other code or files, so no training would repeat it.
        with on_device(device), joined_processes(), checkpoints.kept(None if self.is_begun else manifest):
            for note in dataset.notes:
                warn(note)
            with seldom_collecting():
                data = ReverseData.of(dataset, pick_channels(dataset, chosen), chosen.min_confidence)
            say(f"Training {chosen.model} on {len(data.train):,} definitions, on {tensors.device()}.")
            say(f"Channels: {', '.join(channel.table for channel in data.lexicon.channels) or 'none'}.")
            model, record = architecture_of(chosen.model).train(data, chosen, checkpoints)
            if process_rank():
                return
            before_saving()
            # The run shows the predictions that the dataset has now, even if it was completed meanwhile.
            if _reads_the_same(dataset.manifest["tables"], now := load(dataset.path), chosen):
                data = replace(data, dataset=now)
            manifest |= {"dataset": _content(data.dataset), "revisions": revisions(chosen)}
            _save(self.out, data, model, checkpoints, manifest | {"training": record})

    def _manifest(self) -> Json:
        return {
            "language": self.dataset.language,
            "settings": asdict(self.settings),
            "dataset": _content(self.dataset),
            "inputs": inputs_digest(self.settings),
        }


def _content(dataset: Dataset) -> Json:
    return {key: dataset.manifest[key] for key in ("notes", "sources", "tables")}


def _reads_the_same(before: Json, dataset: Dataset, settings: ModelSettings) -> bool:
    """Say whether a training would learn from this dataset what it does from the tables `before`."""
    now = dataset.manifest["tables"]
    predictions = [PREDICTED, GLOSS_FREE] if settings.min_confidence == 1 else [PREDICTED]
    unread = set(filter(dataset.has, predictions))
    return all(before.get(name) == now.get(name) for name in {*before, *now} - unread)


def _save(out: Path, data: ReverseData, model: Trained, checkpoints: Checkpoints, manifest: Json) -> None:
    with replacing(out, RUN) as folder:
        for part in (data.lexicon, data.glosses, sense_labels_of(data), model):
            part.save(folder)
        if data.dataset.has(PREDICTED):
            predictions_of(data.dataset).save(folder)
        if data.dataset.has("word_parts"):
            word_parts_of(data.dataset).save(folder)
        write_notice(folder, manifest["dataset"]["sources"])
        write_json(folder / QUERIES, data.queries)
        write_settings(folder / "settings.toml", manifest["settings"])
        shutil.copy(checkpoints.folder / METRICS, folder)
        # The reports are listed ahead of time, so that they go when this model is replaced.
        files = digests(folder) | dict.fromkeys([*REPORTS, STATS])
        write_manifest(folder, RUN, manifest | {"files": files})


def _new_settings(dataset: Dataset, given: Json) -> ModelSettings:
    settings: ModelSettings = model_settings(dataset.language, **given)
    return replace(settings, channels=pick_channels(dataset, settings))


def _earlier_settings(folder: Path, kind: str, dataset: Dataset, given: Json, inherit: bool) -> ModelSettings:
    """Return the settings of the training in `folder`, if it is the one that is asked for.

    With `inherit`, only the `given` settings have to agree with it.
    """
    manifest = read_manifest(folder, kind)
    earlier: ModelSettings = recorded_settings(manifest)
    start_over = "leave out --resume" if kind == RUN else f"delete {folder}"
    otherwise = f"To start a new training, choose another --out, or {start_over}."
    if not _reads_the_same(manifest["dataset"]["tables"], dataset, earlier):
        raise InputError(
            f"The training in {folder} began on other tables than {dataset.path} has. {otherwise}"
        )
    # Another model has other settings, and its name is the first to be compared.
    if inherit and str(given.get("model", earlier.model)).lower() == earlier.model:
        asked = recorded_settings(manifest, **given)
    else:
        asked = _new_settings(dataset, given)
    for name, value in asdict(earlier).items():
        if getattr(asked, name) != value:
            raise InputError(
                f"The training in {folder} began with {name} = {value!r}, not {getattr(asked, name)!r}. "
                f"To go on with it, give --resume and no settings. {otherwise}"
            )
    return earlier


def read_settings(file: Path) -> Json:
    try:
        values = tomllib.loads(read_text(file, Language.of("en")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f'{file} is not TOML ({error}). Write lines such as: model = "bilstm"') from None
    return {name.lower().replace("-", "_"): value for name, value in values.items()}


def write_settings(file: Path, settings: Json) -> None:
    # JSON writes strings, numbers, truth values and lists as TOML does.
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in settings.items()]
    file.write_text("".join(lines), encoding="utf-8")
