"""Doing again only those stages of a recipe whose inputs or code have changed."""

from collections.abc import Callable
from typing import TypeVarTuple

import pandas as pd

from lexkit.progress import stage
from lexkit.store import cached, digest
from lexkit_recipes.pipeline._code import module_digest

_Args = TypeVarTuple("_Args")


def run_stage(
    name: str, inputs: object, read: Callable[[*_Args], pd.DataFrame], *args: *_Args
) -> pd.DataFrame:
    """Return `read(*args)`, running it only if `inputs`, or the code that its module reaches, have changed.

    `inputs` stands for the `args`, in values that JSON can hold.
    """

    def announced() -> pd.DataFrame:
        with stage(f"Reading {name}"):
            return read(*args)

    return cached(name, digest(inputs, module_digest(read.__module__)), announced)
