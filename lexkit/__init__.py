"""Parquet label tables from lexical resources.

The names in `__all__` are the public interface. They load on first use, so that importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexkit._errors import InputError, LexkitError, SourceError

if TYPE_CHECKING:
    from lexkit.dataset._dataset import Dataset, LabelMatrix, load
    from lexkit.dataset._export import export
    from lexkit.dataset._schema import check_table_name
    from lexkit.dataset._splits import safe_splits, withhold
    from lexkit.dataset._validate import validate
    from lexkit.dataset._writer import Draft, extend_dataset, write_dataset
    from lexkit.language import Language
    from lexkit.lexicon._lexicon import Lexicon, describe, find
    from lexkit.reports._diff import diff
    from lexkit.reports._stats import stats

__version__ = "0.1.0"
__all__ = [
    "Dataset",
    "Draft",
    "InputError",
    "LabelMatrix",
    "Language",
    "Lexicon",
    "LexkitError",
    "SourceError",
    "check_table_name",
    "describe",
    "diff",
    "export",
    "extend_dataset",
    "find",
    "load",
    "safe_splits",
    "stats",
    "validate",
    "withhold",
    "write_dataset",
]

_HOMES = {
    "Dataset": "dataset._dataset",
    "Draft": "dataset._writer",
    "LabelMatrix": "dataset._dataset",
    "Language": "language",
    "Lexicon": "lexicon._lexicon",
    "check_table_name": "dataset._schema",
    "describe": "lexicon._lexicon",
    "diff": "reports._diff",
    "export": "dataset._export",
    "extend_dataset": "dataset._writer",
    "find": "lexicon._lexicon",
    "load": "dataset._dataset",
    "safe_splits": "dataset._splits",
    "withhold": "dataset._splits",
    "stats": "reports._stats",
    "validate": "dataset._validate",
    "write_dataset": "dataset._writer",
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexkit' has no attribute {name!r}")
    return getattr(import_module(f"lexkit.{_HOMES[name]}"), name)
