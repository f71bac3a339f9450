"""All that differs between languages."""

from lexkit.language._language import Language
from lexkit.language._usage import split_usage

__all__ = ["Language", "split_usage"]
