"""Pretrained encoders, which turn texts into vectors.

Running one needs no torch. `pretrained` fetches and exports them, and `bulk` encodes a whole dataset.
"""

from lexkit_model.encoder._encoder import MAX_TOKENS, Encoder
from lexkit_model.encoder._graph import Graph, token_ids
from lexkit_model.encoder._stored import load_encoder

__all__ = ["MAX_TOKENS", "Encoder", "Graph", "load_encoder", "token_ids"]
