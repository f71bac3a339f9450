"""Recipes that turn lexical resources into lexkit datasets.

The names in `__all__` are the public interface. They load on first use, so that importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexkit_recipes._annotate import annotate
    from lexkit_recipes._chinese import build_zh
    from lexkit_recipes._english import build_en
    from lexkit_recipes._multird_import import import_multird

__all__ = ["annotate", "build_en", "build_zh", "import_multird"]

_HOMES = {
    "annotate": "_annotate",
    "build_en": "_english",
    "build_zh": "_chinese",
    "import_multird": "_multird_import",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexkit_recipes' has no attribute {name!r}")
    return getattr(import_module(f"lexkit_recipes.{_HOMES[name]}"), name)
