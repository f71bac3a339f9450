"""What a model tells the registry: its settings, and how it is trained and loaded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from lexkit.store import Json
from lexkit_model.reverse._base_settings import ModelSettings
from lexkit_model.reverse.lexicon import Glosses, Lexicon
from lexkit_model.reverse.scoring import Model, Trained

if TYPE_CHECKING:
    from lexkit_model.reverse.data import TrainingData
    from lexkit_model.reverse.training import Checkpoints

_Own = TypeVar("_Own", bound=ModelSettings)


@dataclass(frozen=True, kw_only=True)
class Architecture(Generic[_Own]):
    """An entry of the registry.

    `channels` picks the default ones from a dataset's label tables, and is None if the model can use none.
    `train` returns the model and the record of its training.
    """

    settings: type[_Own]
    presets: Mapping[str, Json]
    channels: Callable[[Sequence[str]], Sequence[str]] | None
    train: Callable[["TrainingData", _Own, "Checkpoints"], tuple[Trained, Json]]
    load: Callable[[Path, Lexicon, Glosses, _Own], Model]
