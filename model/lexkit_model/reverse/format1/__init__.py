"""Runs of format 1. They are read into today's structures as they open, and answer with their own weights."""

from lexkit_model.reverse.format1._fused import FusedModel
from lexkit_model.reverse.format1._tables import read_tables

__all__ = ["FusedModel", "read_tables"]
