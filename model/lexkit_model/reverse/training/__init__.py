"""What every network's training shares: the loop, its steps and the checkpoints."""

from lexkit_model.reverse.training._checkpoints import CHECKPOINT, METRICS, Checkpoints
from lexkit_model.reverse.training._fit import fit
from lexkit_model.reverse.training._step import Batch, Task

__all__ = ["CHECKPOINT", "METRICS", "Batch", "Checkpoints", "Task", "fit"]
