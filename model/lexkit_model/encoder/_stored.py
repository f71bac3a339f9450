"""The encoder in a run's folder."""

from pathlib import Path

from lexkit.store import digest, digests
from lexkit_model.encoder._encoder import Encoder
from lexkit_model.encoder._graph import Graph


def load_encoder(folder: Path) -> Encoder:
    """Format 1 stored torch's weights, which are exported once, into the cache."""
    if Graph.is_in(folder):
        return Encoder(Graph.load(folder))

    def export() -> Graph:
        from lexkit_model.encoder._pretrained import Pretrained

        return Pretrained(folder).export(quantised=False).graph

    return Encoder(Graph.cached(digest(digests(folder)), export))
