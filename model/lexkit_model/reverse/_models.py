"""The registry. A model is a folder that exports an `Architecture`, and one entry here."""

from pkgutil import resolve_name
from typing import Any

from lexkit import InputError
from lexkit_model.reverse._architecture import Architecture

# They are imported when they are asked for, since some need torch.
MODELS = {
    "fused": "lexkit_model.reverse.fused:FUSED",
    "bilstm": "lexkit_model.reverse.paper:BILSTM",
    "bow": "lexkit_model.reverse.paper:BOW",
    "rnn": "lexkit_model.reverse.paper:RNN",
    "rdweci": "lexkit_model.reverse.paper:RDWECI",
    "supersense": "lexkit_model.reverse.supersense:SUPERSENSE",
    "ms-lstm": "lexkit_model.reverse.ms_lstm:MS_LSTM",
}


def architecture_of(model: str) -> Architecture[Any]:
    if model not in MODELS:
        raise InputError(f"{model!r} is not a model of this lexkit. The models are {', '.join(MODELS)}.")
    found: Architecture[Any] = resolve_name(MODELS[model])
    return found
