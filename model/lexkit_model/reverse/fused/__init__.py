"""The default model: channels on a pretrained encoder, gloss matching and a prior, under one fusion.

A lookup runs through `_model`, which ranks the shortlist of `_retriever` by the `_signals` of the
`_components`. Only `_train`, `_train_fusion` and `_tuning` need torch.
"""

from typing import TYPE_CHECKING

from lexkit.store._manifest import Json
from lexkit_model.reverse._models import Architecture
from lexkit_model.reverse._words import every_channel
from lexkit_model.reverse.fused._model import PRESETS, FusedModel, FusedSettings

if TYPE_CHECKING:
    from lexkit_model.reverse._data import ReverseData
    from lexkit_model.reverse._fit import Checkpoints


def _train_lazily(
    data: "ReverseData", settings: FusedSettings, checkpoints: "Checkpoints"
) -> tuple[FusedModel, Json]:
    from lexkit_model.reverse.fused._train import train_fused  # Only training needs torch.

    return train_fused(data, settings, checkpoints)


FUSED = Architecture(
    settings=FusedSettings, presets=PRESETS, channels=every_channel, train=_train_lazily, load=FusedModel.load
)
