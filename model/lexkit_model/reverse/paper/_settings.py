"""The settings of the paper's model and of its baselines."""

from dataclasses import dataclass

from lexkit.store import Json
from lexkit_model.reverse._base_settings import ModelSettings


@dataclass(frozen=True, kw_only=True)
class PaperSettings(ModelSettings):
    model: str = "bilstm"
    hidden: int = 300
    dropout: float = 0.1
    negatives: int = 1024
    features: int = 0  # the width of what a word has beside its vector, as a target
    copying: int = 0  # the width of its spelling, which `bilstm` can copy from a query's words


PAPER_PRESETS: dict[str, Json] = {
    "quick": {"exact_texts": 60_000, "encoder_layers": 2, "hidden": 200, "steps": 500},
    "default": {},
    "full": {"sketch": False, "epochs": 4, "negatives": 4096},
}
BILSTM_PRESETS = PAPER_PRESETS | {
    "full": {"epochs": 4, "features": 384, "dropout": 0.2, "batch_size": 256, "learning_rate": 0.002}
}
