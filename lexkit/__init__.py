"""Parquet label tables from lexical resources.

The names in `__all__` are the public interface. They load on first use, so that importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexkit._errors import InputError, LexkitError, SourceError

if TYPE_CHECKING:
    from lexkit._dataset import Dataset, LabelMatrix, load
    from lexkit._export import export
    from lexkit._show import describe
    from lexkit._stats import stats
    from lexkit._validate import validate

__version__ = "0.1.0"
__all__ = [
    "Dataset",
    "InputError",
    "LabelMatrix",
    "LexkitError",
    "SourceError",
    "describe",
    "export",
    "load",
    "stats",
    "validate",
]

_HOMES = {
    "Dataset": "_dataset",
    "LabelMatrix": "_dataset",
    "describe": "_show",
    "export": "_export",
    "load": "_dataset",
    "stats": "_stats",
    "validate": "_validate",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexkit' has no attribute {name!r}")
    return getattr(import_module(f"lexkit.{_HOMES[name]}"), name)
