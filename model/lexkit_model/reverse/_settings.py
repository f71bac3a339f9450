"""What a training run is told, and the presets that fill in the rest."""

import math
from dataclasses import dataclass, fields
from os import PathLike
from typing import Any, Self

import torch

from lexkit import InputError
from lexkit_model._device import fast_dtype

_POSITIVE = ("hidden", "epochs", "minutes", "batch_size", "learning_rate", "speller_pairs")
_MOST = {"hidden": 16_384}
_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Every setting of a run. `docs/training.md` says what each one does."""

    model: str = "fused"
    preset: str = "default"
    channels: tuple[str, ...] | None = None
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    encoder_layers: int = 0
    sketch: bool = False
    vectors: tuple[str, ...] = ("encoder",)
    tuning_pairs: int = 0
    speller: str = ""
    speller_pairs: int = 30_000
    hidden: int = 300
    dropout: float = 0.1
    gloss_dropout: float = 0.3
    epochs: int = 3
    steps: int = 0
    minutes: float = 12
    batch_size: int = 128
    learning_rate: float = 0.001
    negatives: int = 1024
    bfloat16: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in _POSITIVE and not 0 < value < math.inf:
                raise InputError(f"{name} must be above 0, not {value}.")
            if name.endswith("dropout") and not 0 <= value < 1:
                raise InputError(f"{name} must be at least 0 and below 1, not {value}.")
            if isinstance(value, int) and not 0 <= value <= (most := _MOST.get(name, 2**32 - 1)):
                raise InputError(f"{name} must be from 0 to {most:,}, not {value}.")
        if not self.vectors:
            raise InputError("vectors must name at least one source, such as 'encoder'.")

    @classmethod
    def resolve(cls, language: str, **chosen: Any) -> Self:
        """Return the settings of a model and preset in a language, with `chosen` ones on top."""
        kinds = {field.name: field.type for field in fields(cls)}
        if unknown := sorted(chosen.keys() - kinds):
            raise InputError(f"{unknown[0]!r} is not a setting. The settings are {', '.join(kinds)}.")
        chosen = {
            name: _typed(name, value, kinds[name]) for name, value in chosen.items() if value is not None
        }
        model, preset = chosen.get("model", cls.model).lower(), chosen.get("preset", cls.preset).lower()
        if model not in _PRESETS:
            raise InputError(f"{model!r} is not a model. The models are {', '.join(_PRESETS)}.")
        if preset not in _PRESETS[model]:
            raise InputError(f"{preset!r} is not a preset. The presets are {', '.join(_PRESETS[model])}.")
        values = _LANGUAGES.get(language, {}) | _MODELS[model].get("", {}) | _MODELS[model].get(language, {})
        # Without bfloat16, encoding all words and definitions would take most of an hour.
        values["sketch"] = preset == "quick" or (preset == "default" and fast_dtype() != torch.bfloat16)
        return cls(**values | _PRESETS[model][preset] | chosen | {"model": model, "preset": preset})


def _typed(name: str, value: Any, kind: Any) -> Any:
    if kind not in _KINDS:
        return tuple(_typed(name, it, str) for it in (value if isinstance(value, list | tuple) else [value]))
    fitting = {str: (str, PathLike), float: (int, float)}.get(kind, kind)
    if not isinstance(value, fitting) or isinstance(value, bool) != (kind is bool):
        raise InputError(f"{name} must be {_KINDS[kind]}, not {value!r}.")
    return kind(value)


_Layers = dict[str, dict[str, Any]]

_LANGUAGES: _Layers = {"en": {"encoder": "sentence-transformers/all-MiniLM-L6-v2"}}
_MODELS: dict[str, _Layers] = {
    "fused": {
        "": {
            "hidden": 768,
            "dropout": 0.2,
            "epochs": 2,
            "batch_size": 512,
            "learning_rate": 0.002,
            "negatives": 4096,
        },
        "zh": {"speller": "google-bert/bert-base-chinese", "tuning_pairs": 6000, "minutes": 6},
    },
    **{model: {"zh": {"hidden": 200}} for model in ("bilstm", "bow", "rnn", "rdweci")},
}
_TOKEN_PRESETS: _Layers = {
    "quick": {"encoder_layers": 2, "hidden": 200, "steps": 500, "minutes": 1.5},
    "default": {},
    "full": {"epochs": 4, "minutes": 110, "negatives": 4096},
}
_PRESETS: dict[str, _Layers] = dict.fromkeys(_MODELS, _TOKEN_PRESETS) | {
    "fused": {
        "quick": {
            "encoder_layers": 1,
            "tuning_pairs": 0,
            "speller": "",
            "hidden": 384,
            "epochs": 1,
            "minutes": 1,
        },
        "default": {},
        "full": {"epochs": 10, "speller_pairs": 200_000, "minutes": 90},
    },
}
