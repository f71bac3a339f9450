"""What the morpheme model learns from, for a plain list of words."""

import pandas as pd

from lexkit_recipes.morphology._learning import TrainingData


def lessons(words, folders):
    def empty(*columns):
        return pd.DataFrame(columns=columns, dtype="str")

    table = pd.DataFrame({"word": words, "zipf": 3.0, "benchmark": True, "display": words})
    return TrainingData(
        table, empty("word", "label"), empty("form", "pos", "lemma"), empty("word", "target_word"), folders
    )
