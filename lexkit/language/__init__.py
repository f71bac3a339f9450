"""All that differs between languages."""

from lexkit.language._language import Language

__all__ = ["Language"]
