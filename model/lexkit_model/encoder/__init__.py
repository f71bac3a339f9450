"""Pretrained encoders, which turn texts into vectors."""

from lexkit_model.encoder._encoder import Encoder
from lexkit_model.encoder._sketch import sketch
from lexkit_model.encoder._transformer import Transformer

__all__ = ["Encoder", "Transformer", "sketch"]
