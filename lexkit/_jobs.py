"""The jobs of the recipes and the models, which `lexkit` offers as its own. `_jobs.pyi` gives their types.

lazy_loader reaches only a package's own modules, so it finds the other packages' names here.
"""

from importlib import import_module
from typing import Any

from lexkit._errors import MissingExtraError, needing_extra

# Each job's package, and the extra that it needs.
_JOBS = {
    **dict.fromkeys(
        ["annotate", "annotate_text", "build", "complete", "import_multird", "languages"],
        ("lexkit_recipes", None),
    ),
    **dict.fromkeys(
        ["Annotator", "concordance", "count", "keyness", "token_tables"], ("lexkit_recipes", None)
    ),
    **dict.fromkeys(["compare", "evaluate", "train", "train_eval"], ("lexkit_model.reverse", "model")),
    "ReverseDictionary": ("lexkit_model.reverse", "lookup"),
    "Disambiguator": ("lexkit_model.senses", "lookup"),
    "serve": ("lexkit_model.server", "serve"),
}


def __getattr__(name: str) -> object:
    if name not in _JOBS:
        raise AttributeError(name)
    package, extra = _JOBS[name]

    def load() -> Any:
        with needing_extra(extra):
            return getattr(import_module(package), name)

    try:
        return load()
    except MissingExtraError:
        # The advice waits for a call, so that `help(lexkit)` and `from lexkit import *` need no extra.
        return lambda *args, **options: load()(*args, **options)
