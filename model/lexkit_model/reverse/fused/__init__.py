"""The default model: channels on a pretrained encoder, gloss matching and a prior, under one fusion."""

from lexkit_model.reverse.fused._architecture import FUSED
from lexkit_model.reverse.fused._matcher import GlossVectors, Match, Matcher
from lexkit_model.reverse.fused._settings import FusedSettings
from lexkit_model.reverse.fused._speller import Speller

__all__ = ["FUSED", "FusedSettings", "GlossVectors", "Match", "Matcher", "Speller"]
