"""The folder `RUN.partial`, which holds the metrics and checkpoints of a training that has not finished."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import Tensor

from lexkit import InputError
from lexkit.store import Json, beside, check_replaceable, replacing_file, write_manifest
from lexkit_model.tensors import _processes as processes
from lexkit_model.tensors import save_tensors

CHECKPOINT = "checkpoint"
METRICS = "metrics.jsonl"


@dataclass(frozen=True)
class Checkpoints:
    """Every process reads it, and only the first writes."""

    folder: Path

    @classmethod
    def of(cls, run: Path) -> "Checkpoints":
        return cls(run.resolve().with_name(f"{run.resolve().name}.partial"))

    def has_progress(self) -> bool:
        return bool(self._files())

    def log(self, record: Json) -> None:
        if not processes.rank():
            with (self.folder / METRICS).open("a", encoding="utf-8") as file:
                file.write(json.dumps(record) + "\n")

    def save(self, stage: str, tensors: dict[str, Tensor], state: Json) -> None:
        if not processes.rank():
            notes = {"state": json.dumps(state), "logged": str((self.folder / METRICS).stat().st_size)}
            copies = {name: tensor.detach().cpu().clone() for name, tensor in tensors.items()}
            with replacing_file(self.folder / f"{stage}.safetensors") as draft:
                save_tensors(draft, copies, notes)

    def load(self, stage: str) -> tuple[dict[str, Tensor], Json] | None:
        file = self.folder / f"{stage}.safetensors"
        return (load_file(file), json.loads(_notes(file)["state"])) if file.exists() else None

    @contextmanager
    def kept(self, manifest: Json | None) -> Iterator[None]:
        """Start the folder with this manifest, or else go on with the old one. It goes if all ends well."""
        with ExitStack() as stack:
            with processes.first_goes_first():
                if not processes.rank():
                    stack.enter_context(self._written(manifest))
            yield

    @contextmanager
    def _written(self, manifest: Json | None) -> Iterator[None]:
        try:
            lock = FileLock(beside(self.folder, "lock"), timeout=0).acquire()
        except Timeout:
            raise InputError(
                f"Another training is using {self.folder}. Wait, or choose another --out."
            ) from None
        with lock:
            if manifest is not None:
                self._start(manifest)
            # What was logged after the last checkpoint will be logged again.
            (self.folder / METRICS).touch()
            sizes = [int(_notes(file)["logged"]) for file in self._files()]
            os.truncate(self.folder / METRICS, max(sizes, default=0))
            try:
                yield
            except Exception:
                if not self.has_progress():
                    shutil.rmtree(self.folder)
                raise
            shutil.rmtree(self.folder)

    def _start(self, manifest: Json) -> None:
        check_replaceable(self.folder, CHECKPOINT)
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        write_manifest(self.folder, CHECKPOINT, manifest)

    def _files(self) -> list[Path]:
        return list(self.folder.glob("*.safetensors"))


def _notes(checkpoint: Path) -> dict[str, str]:
    try:
        with safe_open(checkpoint, "pt") as file:
            return dict(file.metadata())
    except SafetensorError:
        raise InputError(f"{checkpoint} is damaged. Delete {checkpoint.parent} to start over.") from None
