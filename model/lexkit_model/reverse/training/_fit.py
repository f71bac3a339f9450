"""The training loop that every model shares."""

import math
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from lexkit import InputError
from lexkit.progress import say, track, warn
from lexkit.store import Json
from lexkit_model.arrays import Indices, equal_length_batches
from lexkit_model.reverse._base_settings import ModelSettings
from lexkit_model.reverse.scoring import CUTOFFS, accuracies
from lexkit_model.reverse.training._checkpoints import Checkpoints
from lexkit_model.reverse.training._step import Stepper, Task
from lexkit_model.tensors import _processes as processes

_LOG_STEPS = 50
_CHECKPOINT_SECONDS = 30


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
        loss, state.seconds = processes.total(loss, 0 if processes.rank() else time.monotonic() - self.start)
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
        state = self.state
        self.checkpoints.log(
            {"stage": self.task.name, "step": state.step, "seconds": round(state.seconds, 1)} | record
        )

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
