"""Many trainings on one dataset, which read it only once."""

import tempfile
from dataclasses import replace
from pathlib import Path

from lexkit_model.reverse.data import TrainingData
from lexkit_model.reverse.paper._train import Tokenized
from lexkit_model.reverse.training import Checkpoints

import lexkit
from lexkit_model.reverse._models import architecture_of
from lexkit_model.reverse._settings import model_settings, pick_channels


class Trials:
    def __init__(self, path, **shared):
        self.dataset, self.shared = lexkit.load(path), {"model": "bilstm"} | shared
        settings = model_settings(self.dataset.language, **self.shared)
        self.data = TrainingData.of(self.dataset, pick_channels(self.dataset, settings))
        self.tokenized = Tokenized.of(self.data, settings)

    def train(self, **chosen):
        """Return a model and the record of its training."""
        settings, lexicon = (
            model_settings(self.dataset.language, **self.shared | chosen),
            self.data.lexicon,
        )
        wanted = pick_channels(self.dataset, settings)
        channels = {
            channel: labels for channel, labels in lexicon.channels.items() if channel.table in wanted
        }
        data = replace(self.data, lexicon=replace(lexicon, channels=channels))
        with (
            tempfile.TemporaryDirectory() as scratch,
            (checkpoints := Checkpoints.of(Path(scratch, "run"))).kept({}),
        ):
            return architecture_of(settings.model).train(data, settings, checkpoints, self.tokenized)
