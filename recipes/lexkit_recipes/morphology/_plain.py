"""Morphemes by Morfessor alone, which needs nothing but a language's words."""

from functools import cache

import pandas as pd

from lexkit.store import cached, digest
from lexkit_recipes.morphology._baseline import Baseline, train_baseline
from lexkit_recipes.morphology._segmenter import TOKEN, Segmenter
from lexkit_recipes.morphology._settings import PLAIN
from lexkit_recipes.pipeline._code import module_digest


def plain_morphemes(general: pd.DataFrame, wanted: pd.Series, seed: int) -> tuple[pd.DataFrame, str]:
    """Learn from the `general` words and their zipf. Return the `wanted` ones' rows, and the model."""
    ranked = general.sort_values(["zipf", "word"], ascending=[False, True])["word"].tolist()
    key, ordered = digest(ranked, seed, module_digest(__name__)), sorted(wanted.tolist())
    morphs = cached("morfessor", key, lambda: _train(ranked, seed))
    counts = dict(zip(morphs["morph"].tolist(), morphs["count"].tolist(), strict=True))
    rows = cached("morphemes", digest(key, ordered), lambda: _cut(ordered, Baseline(counts, {}, PLAIN)))
    return rows, Segmenter(counts, {}, [], PLAIN).to_json()


def _train(ranked: list[str], seed: int) -> pd.DataFrame:
    tokens = dict.fromkeys(token for word in ranked for token in TOKEN.findall(word) if token[0].isalpha())
    counts = train_baseline(list(tokens), {}, PLAIN, seed).counts if tokens else {}
    return pd.DataFrame(sorted(counts.items()), columns=["morph", "count"])


def _cut(words: list[str], baseline: Baseline) -> pd.DataFrame:
    """This gives the pieces of `Segmenter.segment`, without its work on English roots and affixes."""
    split = cache(lambda token: baseline.split(token) if token[0].isalpha() else [token])
    rows = [
        (word, position, piece)
        for word in words
        for position, piece in enumerate(piece for token in TOKEN.findall(word) for piece in split(token))
    ]
    return pd.DataFrame(rows, columns=["word", "position", "label"]).assign(source="morfessor")
