"""Recipes that turn lexical resources into lexkit datasets.

The names in `__all__` are the whole public interface. They load on first use, so that importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexkit_recipes.annotation._api import annotate, annotate_text
    from lexkit_recipes.chinese._api import build_zh
    from lexkit_recipes.english._api import build_en
    from lexkit_recipes.multird._recipe import import_multird
    from lexkit_recipes.prediction._api import complete
    from lexkit_recipes.wordnets._api import build
    from lexkit_recipes.wordnets._catalogue import languages

__all__ = [
    "annotate",
    "annotate_text",
    "build",
    "build_en",
    "build_zh",
    "complete",
    "import_multird",
    "languages",
]

_HOMES = {
    "annotate": "annotation._api",
    "annotate_text": "annotation._api",
    "build": "wordnets._api",
    "build_en": "english._api",
    "build_zh": "chinese._api",
    "complete": "prediction._api",
    "import_multird": "multird._recipe",
    "languages": "wordnets._catalogue",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexkit_recipes' has no attribute {name!r}")
    return getattr(import_module(f"lexkit_recipes.{_HOMES[name]}"), name)
