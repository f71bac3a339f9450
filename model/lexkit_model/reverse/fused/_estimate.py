"""How long training the fused model will take on this machine."""

import time
from collections.abc import Sequence
from statistics import fmean

from lexkit.progress import say
from lexkit_model.encoder import Encoder
from lexkit_model.reverse.data import Group, TrainingData
from lexkit_model.reverse.fused._settings import FusedSettings
from lexkit_model.reverse.fused._speller import TRAINING_TOKENS, Speller

_SAMPLE = 512
_TUNING_TOKENS = 45


def announce_time(
    encoder: Encoder,
    groups: Sequence[Group],
    speller: Speller | None,
    data: TrainingData,
    settings: FusedSettings,
) -> None:
    """Time the encoder on a sample, and scale that by the arithmetic of each stage."""

    def tokens_in(texts: list[str]) -> float:
        return len(texts) * fmean(map(len, encoder.tokens(texts[:: 1 + len(texts) // _SAMPLE])))

    sample = [data.train.texts[0]] * _SAMPLE
    encoder(sample[:8])
    start = time.monotonic()
    encoder(sample)
    per_weight = (time.monotonic() - start) / (tokens_in(sample) * encoder.model.size)

    exact = [group.texts for group in groups if group.texts and not group.sketched]
    encoding = encoder.model.size * sum(
        tokens_in(texts) * encoder.uncached(texts) / len(texts) for texts in exact
    )
    labels = sum(len(matrix.labels) for matrix in data.lexicon.channels.values())
    # A step costs three passes, and scoring the label sets about as much again.
    head = 6 * (settings.hidden * (labels + 2 * encoder.width) + settings.negatives * encoder.width)
    stages = [head * len(data.train) * settings.epochs]
    stages.append(2 * encoder.model.size * _TUNING_TOKENS * min(settings.tuning_pairs, len(data.train)))
    if speller:
        stages.append(2 * speller.model.size * TRAINING_TOKENS * min(settings.speller_pairs, len(data.train)))
    seconds = per_weight * encoding
    seconds += sum(min(per_weight * work, 60 * settings.minutes) for work in stages)
    say(f"Expected time: about {1 + round(seconds / 60)} min.")
