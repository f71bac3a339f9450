"""The settings of the fused model."""

from dataclasses import dataclass

from lexkit.store import Json
from lexkit_model.reverse.training import ModelSettings, check_ranges


@dataclass(frozen=True, kw_only=True)
class FusedSettings(ModelSettings):
    model: str = "fused"
    epochs: int = 2
    batch_size: int = 512
    learning_rate: float = 0.002
    hidden: int = 768
    dropout: float = 0.2
    negatives: int = 4096
    tuning_pairs: int = 0
    speller: str = ""
    speller_pairs: int = 30_000
    gloss_dropout: float = 0.3
    fusion_draws: int = 2

    def __post_init__(self) -> None:
        check_ranges(vars(self), also_positive=("speller_pairs", "fusion_draws"))


FUSED_PRESETS: dict[str, Json] = {
    "quick": {
        "sketch": True,
        "encoder_layers": 1,
        "tuning_pairs": 0,
        "speller": "",
        "hidden": 384,
        "epochs": 1,
        "minutes": 1,
        "fusion_draws": 1,
    },
    "default": {},
    "full": {"sketch": False, "epochs": 10, "speller_pairs": 200_000, "minutes": 90},
}
