"""The reverse dictionary: describe a word, and get the word.

Names load on first use, so that a lookup imports nothing that only training needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexkit_model.reverse._lookup import Answer, Reason, ReverseDictionary
    from lexkit_model.reverse._settings import Settings
    from lexkit_model.reverse._train import train
    from lexkit_model.reverse.evaluation import compare, evaluate

__all__ = ["Answer", "Reason", "ReverseDictionary", "Settings", "compare", "evaluate", "train"]

_HOMES = {
    **dict.fromkeys(["Answer", "Reason", "ReverseDictionary"], "_lookup"),
    **dict.fromkeys(["compare", "evaluate"], "evaluation"),
    "Settings": "_settings",
    "train": "_train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
