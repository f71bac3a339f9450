"""Reading Wiktionary, which a second process does while the first reads WordNet."""

from pathlib import Path

import pandas as pd

from lexkit_recipes.english._capitals import count_spellings
from lexkit_recipes.pipeline._stages import run_stage
from lexkit_recipes.readers._wiktionary import read_wiktionary, sense_table


def wiktionary_senses(folder: Path | None, digest: str | None) -> pd.DataFrame:
    """There are no rows if Wiktionary is left out."""
    rows = run_stage("wiktionary", digest, read_wiktionary, folder) if folder else sense_table([])
    return rows.assign(source="wiktionary-en")


def spellings(wiktionary: pd.DataFrame, synsets: pd.DataFrame, digests: list[str | None]) -> pd.DataFrame:
    """Count how the definitions and examples of both dictionaries spell each word."""
    columns = [rows[name] for rows in (wiktionary, synsets) for name in ("definition", "examples")]
    return run_stage("spellings", digests, _count, columns)


def _count(columns: list[pd.Series]) -> pd.DataFrame:
    return count_spellings(text for column in columns for text in column.dropna().tolist())
