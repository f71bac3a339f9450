"""The training loop that every network shares, with its steps and its checkpoints."""

import json
import math
import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import Tensor, nn

from lexkit import InputError
from lexkit.progress import say, track, warn
from lexkit.store._manifest import Json, write_manifest
from lexkit.store._places import beside
from lexkit.store._replacing import check_replaceable, replacing_file
from lexkit_model.arrays import Indices, equal_length_batches
from lexkit_model.reverse._scoring import CUTOFFS, accuracies
from lexkit_model.reverse._settings import ModelSettings
from lexkit_model.tensors import (
    device,
    fast_dtype,
    first_goes_first,
    process_count,
    process_rank,
    process_sums,
    save_tensors,
    sent,
)

CHECKPOINT = "checkpoint"
METRICS = "metrics.jsonl"

_LOG_STEPS = 50
_CHECKPOINT_SECONDS = 30


@dataclass(frozen=True)
class Checkpoints:
    """The folder `RUN.partial`, which holds the metrics and checkpoints of an unfinished training.

    Every process reads it, and only the first writes.
    """

    folder: Path

    @classmethod
    def of(cls, run: Path) -> "Checkpoints":
        return cls(run.resolve().with_name(f"{run.resolve().name}.partial"))

    def has_progress(self) -> bool:
        return bool(self._files())

    def log(self, record: Json) -> None:
        if not process_rank():
            with (self.folder / METRICS).open("a", encoding="utf-8") as file:
                file.write(json.dumps(record) + "\n")

    def save(self, stage: str, tensors: dict[str, Tensor], state: Json) -> None:
        if not process_rank():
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
            with first_goes_first():
                if not process_rank():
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
                check_replaceable(self.folder, CHECKPOINT)
                shutil.rmtree(self.folder, ignore_errors=True)
                self.folder.mkdir()
                write_manifest(self.folder, CHECKPOINT, manifest)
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

    def _files(self) -> list[Path]:
        return list(self.folder.glob("*.safetensors"))


def _notes(checkpoint: Path) -> dict[str, str]:
    try:
        with safe_open(checkpoint, "pt") as file:
            return dict(file.metadata())
    except SafetensorError:
        raise InputError(f"{checkpoint} is damaged. Delete {checkpoint.parent} to start over.") from None


@dataclass(frozen=True)
class Batch:
    """Each process learns from its `share` of the `rows`. All draw the same numbers from `rng`."""

    rows: Indices
    share: slice
    rng: np.random.Generator

    @property
    def own(self) -> Indices:
        return self.rows[self.share]

    def dropout(self, values: Tensor, rate: float) -> Tensor:
        """A row loses the same values whichever process has it."""
        shape = (len(self.rows), *values.shape[1:])
        # Each raw number serves four values, which is several times quicker than drawing floats.
        draws = self.rng.bit_generator.random_raw(math.prod(shape) // 4 + 1).view(np.uint16)
        kept = draws[: math.prod(shape)].reshape(shape)[self.share] >= int(rate * 2**16)
        return values * sent(kept.view(np.uint8)).to(values.dtype).div_(1 - rate)


@dataclass(frozen=True)
class Task:
    """`loss` sums over a batch's own examples, which have equal `lengths`. `dev` summarizes each dev set."""

    name: str
    network: nn.Module
    lengths: Indices
    loss: Callable[[Batch], Tensor]
    dev: Callable[[], Mapping[str, Json]] = dict


class Stepper:
    def __init__(self, task: Task, settings: ModelSettings) -> None:
        self.settings = settings
        self.weights = {
            name: weight for name, weight in task.network.named_parameters() if weight.requires_grad
        }
        self.optimizer = torch.optim.Adam(self.weights.values(), settings.learning_rate, fused=True)
        self.loss: nn.Module = _Loss(task)
        if process_count() > 1:
            self.loss = nn.parallel.DistributedDataParallel(self.loss, find_unused_parameters=True)

    def __call__(self, rows: Indices, number: int) -> float:
        """Learn from a batch, and return this process's summed loss. `number` seeds the step's draws."""
        settings, rank, count = self.settings, process_rank(), process_count()
        # A process that gets no row still has to take part, with a row that counts for nothing.
        share, weight = (slice(rank, None, count), 1) if rank < len(rows) else (slice(1), 0)
        batch = Batch(rows, share, np.random.default_rng([settings.seed, 1, number]))
        self.optimizer.zero_grad()
        is_bfloat16 = settings.bfloat16 and fast_dtype() == torch.bfloat16
        with torch.autocast(device().type, torch.bfloat16, is_bfloat16):
            loss = self.loss(batch) * weight
        # The last batch of each length is small, and its examples must not weigh more for that.
        (loss * count / settings.batch_size).backward()
        nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        self.optimizer.step()
        return float(loss.item())


class _Loss(nn.Module):
    """DistributedDataParallel wraps a module, and has to see the whole forward pass."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.network, self.loss = task.network, task.loss

    def forward(self, batch: Batch) -> Tensor:
        return self.loss(batch)


@dataclass
class _State:
    """With the weights and the optimizer's moments, all that decides the steps to come."""

    step: int = 0
    seconds: float = 0
    loss: float = 0  # summed over this epoch's `pairs`
    pairs: int = 0
    epochs: list[Json] = field(default_factory=list)
    best_epoch: int = 0
    best_score: float = -1


def fit(task: Task, settings: ModelSettings, checkpoints: Checkpoints) -> Json:
    """Train, leave the network at the epoch that is best on dev, and return the record of the training."""
    return _Fit(task, settings, checkpoints).run()


class _Fit:
    def __init__(self, task: Task, settings: ModelSettings, checkpoints: Checkpoints) -> None:
        self.task, self.settings, self.checkpoints = task, settings, checkpoints
        self.stepper, self.state = Stepper(task, settings), _State()
        self.best: dict[str, Tensor] = {}
        self.per_epoch = len(equal_length_batches(task.lengths, settings.batch_size))
        whole = self.per_epoch * settings.epochs
        self.steps = min(whole, settings.steps or whole)
        self.epochs = -(-self.steps // self.per_epoch)
        if checkpoint := checkpoints.load(task.name):
            self._restore(*checkpoint)
            say(f"Resuming at step {self.state.step:,} of {self.steps:,}.")
        self.start, self.saved = time.monotonic() - self.state.seconds, self.state.seconds

    def run(self) -> Json:
        state = self.state
        # A checkpoint may fall between an epoch's last step and its scoring.
        while self._progress() < 1 or state.pairs:
            self._train(len(state.epochs))
            self._score(len(state.epochs) + 1)
            self._save()
        if state.step < self.steps:
            warn(f"training stopped at its limit of {self.settings.minutes:g} minutes. --minutes raises it.")
        self._set(self.best)
        self.task.network.eval()
        record = {"pairs": len(self.task.lengths), "steps": state.step, "best_epoch": state.best_epoch}
        return record | {"epochs": state.epochs}

    def _progress(self) -> float:
        """With `minutes` the clock may lead, so that the rate has still fallen when time runs out."""
        limit = 60 * self.settings.minutes or math.inf
        return max(self.state.step / self.steps, self.state.seconds / limit)

    def _train(self, epoch: int) -> None:
        rng = np.random.default_rng([self.settings.seed, 0, epoch])
        batches = equal_length_batches(self.task.lengths, self.settings.batch_size, rng)
        first = epoch * self.per_epoch
        self.task.network.train()
        steps = range(self.state.step, min(first + self.per_epoch, self.steps))
        for step in track(steps, f"Epoch {epoch + 1} of {self.epochs}"):
            if self._progress() >= 1:
                break
            self._step(batches[step - first])

    def _step(self, rows: Indices) -> None:
        state = self.state
        rate = self.settings.learning_rate * min(1, 2 * (1 - self._progress()))
        self.stepper.optimizer.param_groups[0]["lr"] = rate
        loss = self.stepper(rows, state.step)
        # All processes go by the first one's clock.
        loss, state.seconds = process_sums(loss, 0 if process_rank() else time.monotonic() - self.start)
        if not math.isfinite(loss):
            raise InputError(f"The loss is {loss} at step {state.step + 1:,}. Choose a lower learning_rate.")
        state.step, state.loss, state.pairs = state.step + 1, state.loss + loss, state.pairs + len(rows)
        if state.step % _LOG_STEPS == 0:
            self._log({"epoch": len(state.epochs) + 1, "loss": loss / len(rows), "learning_rate": rate})
        if state.seconds - self.saved >= _CHECKPOINT_SECONDS:
            self._save()

    def _score(self, epoch: int) -> None:
        state = self.state
        self.task.network.eval()
        dev, loss = self.task.dev(), state.loss / state.pairs
        state.epochs.append({"epoch": epoch, "loss": loss, "seconds": round(state.seconds, 1), "dev": dev})
        state.loss, state.pairs = 0, 0
        self._log(state.epochs[-1])
        shown = "".join(f", {name} {accuracies(summary)}" for name, summary in dev.items())
        say(f"Epoch {epoch} of {self.epochs}: loss {loss:.3g}{shown} ({state.seconds:.0f} s)")
        # With no dev data every epoch scores 0, and the last is kept.
        score = fmean([summary[f"acc{cutoff}"] for summary in dev.values() for cutoff in CUTOFFS] or [0])
        if score >= state.best_score:
            state.best_score, state.best_epoch = score, epoch
            self.best = {name: weight.detach().clone() for name, weight in self.stepper.weights.items()}

    def _log(self, record: Json) -> None:
        when = {"stage": self.task.name, "step": self.state.step, "seconds": round(self.state.seconds, 1)}
        self.checkpoints.log(when | record)

    def _save(self) -> None:
        groups: dict[object, Mapping[str, Tensor]] = {"weights": self.stepper.weights, "best": self.best}
        groups |= self.stepper.optimizer.state_dict()["state"]  # by each weight's number
        tensors = {
            f"{group}/{name}": tensor for group, named in groups.items() for name, tensor in named.items()
        }
        self.checkpoints.save(self.task.name, tensors, asdict(self.state))
        self.saved = self.state.seconds

    def _restore(self, tensors: Mapping[str, Tensor], state: Json) -> None:
        groups: dict[str, dict[str, Tensor]] = {}
        for key, tensor in tensors.items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = tensor.clone()
        if groups["weights"].keys() != self.stepper.weights.keys():
            raise InputError(
                f"{self.checkpoints.folder} is from a version with another network. Delete it to start over."
            )
        self._set(groups.pop("weights"))
        self.best, self.state = groups.pop("best", {}), _State(**state)
        moments = {int(number): named for number, named in groups.items()}
        self.stepper.optimizer.load_state_dict(self.stepper.optimizer.state_dict() | {"state": moments})

    @torch.no_grad()
    def _set(self, weights: Mapping[str, Tensor]) -> None:
        for name, values in weights.items():
            self.stepper.weights[name].copy_(values)
