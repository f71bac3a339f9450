"""What every model's training shares: its settings, the loop, the losses and the checkpoints."""

from lexkit_model.reverse.training._architecture import Architecture, ModelSettings, check_ranges
from lexkit_model.reverse.training._checkpoints import CHECKPOINT, METRICS, Checkpoints
from lexkit_model.reverse.training._fit import fit
from lexkit_model.reverse.training._loss import rank_loss, softmax_loss
from lexkit_model.reverse.training._step import Batch, Task

__all__ = [
    "CHECKPOINT",
    "METRICS",
    "Architecture",
    "Batch",
    "Checkpoints",
    "ModelSettings",
    "Task",
    "check_ranges",
    "fit",
    "rank_loss",
    "softmax_loss",
]
