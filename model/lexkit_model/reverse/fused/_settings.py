"""The settings of the fused model."""

from dataclasses import dataclass

from lexkit.store import Json
from lexkit_model.reverse._base_settings import ModelSettings, check_ranges


@dataclass(frozen=True, kw_only=True)
class FusedSettings(ModelSettings):
    model: str = "fused"
    epochs: int = 2
    batch_size: int = 1024
    learning_rate: float = 0.002
    hidden: int = 768
    dropout: float = 0.2
    negatives: int = 2048
    tuning_pairs: int = 0
    speller: str = ""
    speller_pairs: int = 30_000
    gloss_dropout: float = 0.05
    fusion_queries: int = 2000
    mend_spelling: bool = True

    def __post_init__(self) -> None:
        check_ranges(vars(self), also_positive=("speller_pairs", "fusion_queries"))


FUSED_PRESETS: dict[str, Json] = {
    "quick": {
        "encoder_layers": 1,
        "exact_texts": 60_000,
        "tuning_pairs": 0,
        "hidden": 384,
        "epochs": 1,
        "fusion_queries": 400,
    },
    "default": {},
    "full": {"sketch": False, "epochs": 3},
}
