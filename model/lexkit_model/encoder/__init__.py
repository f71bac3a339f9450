"""Pretrained encoders, which turn texts into vectors.

Running one needs no torch. `_pretrained` and `_large` fetch and export them, `_exports` keeps what they
make, and `_bulk` encodes a whole dataset.
"""

from pathlib import Path

from lexkit.store._manifest import digest, digests
from lexkit_model.encoder._encoder import MAX_TOKENS, Encoder, Graph, LazyGraph, token_ids

__all__ = ["MAX_TOKENS", "Encoder", "Graph", "LazyGraph", "load_encoder", "token_ids"]


def load_encoder(folder: Path) -> Encoder:
    """Open a run's encoder. Format 1 stored torch's weights, which are exported once, into the cache."""
    if Graph.is_in(folder):
        return Encoder(Graph.load(folder))

    def export() -> Graph:
        from lexkit_model.encoder._pretrained import Pretrained

        return Pretrained(folder).export(quantised=False).graph

    return Encoder(Graph.cached(digest(digests(folder)), export))
