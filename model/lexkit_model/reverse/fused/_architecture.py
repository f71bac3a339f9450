"""The registry's entry for the fused model."""

from lexkit_model.reverse.data import every_channel
from lexkit_model.reverse.fused._model import FusedModel
from lexkit_model.reverse.fused._settings import FUSED_PRESETS, FusedSettings
from lexkit_model.reverse.fused._train import train_fused
from lexkit_model.reverse.training import Architecture

FUSED = Architecture(
    settings=FusedSettings,
    presets=FUSED_PRESETS,
    channels=every_channel,
    train=train_fused,
    load=FusedModel.load,
)
