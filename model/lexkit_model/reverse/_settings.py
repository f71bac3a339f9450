"""The settings that every model has."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from lexkit import InputError, Language
from lexkit.store._manifest import Json

_POSITIVE = ("hidden", "epochs", "batch_size", "learning_rate")
_MOST = {"hidden": 16_384, "features": 2048, "copying": 2048, "alignment": 2048}


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    """What every model is told. A model's own settings extend these, and may give them other defaults."""

    model: str
    preset: str = "default"
    channels: tuple[str, ...] | None = None
    min_confidence: float = 1  # of predicted labels, none of which is ever certain
    encoder: str = Language.encoder
    encoder_layers: int = 0
    prefix: str = ""
    sketch: bool = True
    exact_texts: int = 150_000
    vectors: tuple[str, ...] = ("encoder",)
    epochs: int = 3
    steps: int = 0
    minutes: float = 0
    batch_size: int = 128
    learning_rate: float = 0.001
    bfloat16: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        check_ranges(vars(self))


def check_ranges(settings: Json, also_positive: Sequence[str] = ()) -> None:
    for name, value in settings.items():
        if name in (*_POSITIVE, *also_positive) and not 0 < value < math.inf:
            raise InputError(f"{name} must be above 0, not {value}.")
        if name == "minutes" and not 0 <= value < math.inf:
            raise InputError(f"minutes must be above 0, or 0 for no limit, not {value}.")
        if name == "frequency" and not 0 <= value < math.inf:
            raise InputError(f"frequency must be above 0, or 0 for no prior, not {value}.")
        if name == "min_confidence" and not 0 <= value <= 1:
            raise InputError(f"min_confidence must be from 0 to 1, not {value}.")
        if name.endswith("dropout") and not 0 <= value < 1:
            raise InputError(f"{name} must be at least 0 and below 1, not {value}.")
        most = _MOST.get(name, 2**32 - 1)
        if isinstance(value, int) and not 0 <= value <= most:
            raise InputError(f"{name} must be from 0 to {most:,}, not {value}.")
    if not settings["vectors"]:
        raise InputError("vectors must name at least one source, such as 'encoder'.")
    if settings["vectors"][0] == "subwords":
        raise InputError("vectors must name another source before 'subwords', which is made from that one.")
