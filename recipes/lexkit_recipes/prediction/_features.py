"""Features as columns that stay the same from a dataset's own words to any others."""

from collections.abc import Mapping

import pandas as pd

from lexkit_recipes.prediction._matrices import Matrix, binary, of_pairs, places

Features = Mapping[str, pd.Series]  # by name, the features of some rows, each indexed by its row


def matrix_of(features: pd.Series, columns: pd.Series, rows: int) -> Matrix:
    """Return a one for each feature of each row. A feature that is not among the `columns` is skipped."""
    return binary(of_pairs(features.index, places(features, columns), (rows, len(columns))))


def recurring(features: pd.Series) -> pd.Series:
    """Return the features that occur at least twice, since no other can liken one row to another."""
    counts = features.value_counts(sort=False)
    return counts.index[counts > 1].to_series()
