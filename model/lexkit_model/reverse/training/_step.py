"""One step of training, in one process or shared among several."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from lexkit.store import Json
from lexkit_model.arrays import Indices
from lexkit_model.reverse._base_settings import ModelSettings
from lexkit_model.tensors import _processes as processes
from lexkit_model.tensors import device, fast_dtype, sent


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
        if processes.count() > 1:
            self.loss = nn.parallel.DistributedDataParallel(self.loss, find_unused_parameters=True)

    def __call__(self, rows: Indices, number: int) -> float:
        """Learn from a batch, and return this process's summed loss. `number` seeds the step's draws."""
        settings, rank, count = self.settings, processes.rank(), processes.count()
        # A process that gets no row still has to take part, with a row that counts for nothing.
        share, weight = (slice(rank, None, count), 1) if rank < len(rows) else (slice(1), 0)
        batch = Batch(rows, share, np.random.default_rng([settings.seed, 1, number]))
        self.optimizer.zero_grad()
        with torch.autocast(
            device().type, torch.bfloat16, settings.bfloat16 and fast_dtype() == torch.bfloat16
        ):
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
