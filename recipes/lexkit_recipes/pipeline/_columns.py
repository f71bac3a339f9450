"""Column operations for which pandas is too slow on a whole table of text."""

from collections.abc import Collection

import pandas as pd


def is_in(texts: pd.Series, allowed: pd.Series | Collection[str]) -> pd.Series:
    """On a column of text, pandas' own `isin` converts the `allowed` values one by one."""
    return texts.astype(object).isin(allowed)
