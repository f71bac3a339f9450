"""Clues from the tables that have rows for a word: its other labels, and its translations."""

import pandas as pd

from lexkit import Dataset
from lexkit_recipes.prediction._clues import LABELS, TRANSLATIONS, Clue
from lexkit_recipes.prediction._features import matrix_of, recurring
from lexkit_recipes.prediction._matrices import Matrix


def predictable_tables(dataset: Dataset) -> list[str]:
    """Morphemes are no set of labels: they spell their word, and have a model of their own."""
    return [name for name in dataset.label_tables if name != "morphemes"]


def label_clues(dataset: Dataset) -> dict[Clue, Matrix]:
    columns = dict.fromkeys(predictable_tables(dataset), "label")
    if dataset.has("synonym_groups"):
        columns["synonym_groups"] = "group"
    return {
        Clue(name, LABELS): _by_word(dataset, _column(dataset, name, column))
        for name, column in columns.items()
    }


def translation_clues(dataset: Dataset) -> dict[Clue, Matrix]:
    if not dataset.has("translations"):
        return {}
    texts = _column(dataset, "translations", "translation").str.lower()
    phrases = (
        texts.str.replace(r"\([^)]*\)", "", regex=True).str.split(";").explode().astype("str").str.strip()
    )
    terms = texts.str.findall(r"\w+").explode().dropna().astype("str")
    return {
        Clue(TRANSLATIONS, "terms"): _by_word(dataset, terms),
        Clue(TRANSLATIONS, "phrases"): _by_word(dataset, phrases[phrases != ""]),
    }


def _column(dataset: Dataset, table: str, column: str) -> pd.Series:
    return dataset.table(table, ["word_id", column]).set_index("word_id")[column]


def _by_word(dataset: Dataset, features: pd.Series) -> Matrix:
    return matrix_of(features, recurring(features), dataset.manifest["tables"]["words"]["rows"])
