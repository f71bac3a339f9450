"""The settings of a run of sense vectors."""

import math
from dataclasses import dataclass

from lexkit import InputError

_MAX_DIMENSIONS = 1000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The first four are those of Guo and Diab (2012). `docs/senses.md` says what each one does."""

    dimensions: int = 100
    regularization: float = 20
    missing_weight: float = 0.01
    iterations: int = 30
    lda_iterations: int = 100
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("dimensions", "regularization", "iterations", "lda_iterations"):
            if not 0 < getattr(self, name) < math.inf:
                raise InputError(f"{name} must be above 0, not {getattr(self, name)}.")
        if self.dimensions > _MAX_DIMENSIONS:
            raise InputError(f"dimensions must be at most {_MAX_DIMENSIONS:,}, not {self.dimensions}.")
        if not 0 <= self.missing_weight < 1:
            raise InputError(f"missing_weight must be at least 0 and below 1, not {self.missing_weight}.")
        if not 0 <= self.seed < 2**31:
            raise InputError(f"seed must be from 0 to 2^31, not {self.seed}.")
