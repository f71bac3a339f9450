"""Sense vectors, and word sense disambiguation."""

from lexkit_model.senses._disambiguator import Disambiguator, Neighbour, Tag
from lexkit_model.senses._evaluate import evaluate
from lexkit_model.senses._train import train

__all__ = ["Disambiguator", "Neighbour", "Tag", "evaluate", "train"]
