"""The default model: channels on a pretrained encoder, gloss matching and a prior, under one fusion."""

from lexkit_model.reverse.fused._architecture import FUSED

__all__ = ["FUSED"]
