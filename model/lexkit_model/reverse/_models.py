"""The registry. A model is a folder that exports an `Architecture`, and one entry here."""

from typing import Any

from lexkit_model.reverse.fused import FUSED
from lexkit_model.reverse.paper import BILSTM, BOW, RDWECI, RNN
from lexkit_model.reverse.training import Architecture

MODELS: dict[str, Architecture[Any]] = {
    "fused": FUSED,
    "bilstm": BILSTM,
    "bow": BOW,
    "rnn": RNN,
    "rdweci": RDWECI,
}
