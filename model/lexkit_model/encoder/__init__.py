"""Pretrained encoders, which turn texts into vectors.

Running one needs no torch. `_pretrained` fetches and exports them, and `_bulk` encodes a whole dataset.
"""

from lexkit_model.encoder._encoder import MAX_TOKENS, Encoder, Graph, load_encoder, token_ids

__all__ = ["MAX_TOKENS", "Encoder", "Graph", "load_encoder", "token_ids"]
