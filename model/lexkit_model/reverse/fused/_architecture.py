"""The registry's entry for the fused model."""

from typing import TYPE_CHECKING

from lexkit.store import Json
from lexkit_model.reverse._architecture import Architecture
from lexkit_model.reverse.fused._model import FusedModel
from lexkit_model.reverse.fused._settings import FUSED_PRESETS, FusedSettings
from lexkit_model.reverse.lexicon import every_channel

if TYPE_CHECKING:
    from lexkit_model.reverse.data import TrainingData
    from lexkit_model.reverse.training import Checkpoints


def _train(
    data: "TrainingData", settings: FusedSettings, checkpoints: "Checkpoints"
) -> tuple[FusedModel, Json]:
    from lexkit_model.reverse.fused._train import train_fused  # Only training needs torch.

    return train_fused(data, settings, checkpoints)


FUSED = Architecture(
    settings=FusedSettings, presets=FUSED_PRESETS, channels=every_channel, train=_train, load=FusedModel.load
)
