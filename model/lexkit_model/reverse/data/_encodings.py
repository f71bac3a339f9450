"""Encoding every word and definition, which is most of the fused model's training time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lexkit_model.arrays import Floats, Indices
from lexkit_model.encoder import Encoder
from lexkit_model.encoder._bulk import encode_all, sketch
from lexkit_model.reverse._base_settings import ModelSettings
from lexkit_model.reverse.data._training_data import TrainingData
from lexkit_model.reverse.lexicon import Lexicon

_WORDS_PER_TEXT = 1 / 3  # of `exact_texts`
_COMMON = 3.5  # Past this Zipf frequency, a word is not asked for more often.


@dataclass(frozen=True)
class Group:
    """The `rows` that have each of the distinct `texts` at `places`. The first `exact` are not sketched."""

    name: str
    rows: Indices
    places: Indices
    texts: list[str]
    exact: int


def word_groups(lexicon: Lexicon, settings: ModelSettings) -> list[Group]:
    """The benchmark words are never sketched, since a word has few tokens to estimate it from."""
    ids = np.lexsort((-lexicon.zipf, ~lexicon.benchmark))
    exact = max(int(lexicon.benchmark.sum()), int(settings.exact_texts * _WORDS_PER_TEXT))
    return [_group("words", lexicon.words, ids, exact if settings.sketch else len(ids))]


def gloss_groups(data: TrainingData, settings: ModelSettings) -> list[Group]:
    """The withheld glosses are encoded apart, so that not even rounding ties the others to them."""
    glosses, lexicon = data.glosses, data.lexicon
    rows = np.flatnonzero(~glosses.unseen)
    ids = glosses.word_ids[rows]
    # Each dictionary lists the main senses of a part of speech first, and people seldom ask for the others.
    is_first = (np.diff(ids, prepend=-1) != 0) | (np.diff(glosses.pos[rows].astype(int), prepend=-1) != 0)
    place = np.arange(len(rows)) - np.flatnonzero(is_first)[is_first.cumsum() - 1]
    worth = lexicon.zipf[ids].clip(max=_COMMON) + lexicon.benchmark[ids] - np.log2(1 + place)
    exact = settings.exact_texts if settings.sketch else len(rows)
    return [
        _group("definitions", data.masked, rows[np.argsort(-worth, kind="stable")], exact),
        _group("withheld definitions", data.masked, np.flatnonzero(glosses.unseen), len(glosses.unseen)),
    ]


def _group(name: str, texts: Sequence[str], rows: Indices, exact: int) -> Group:
    places, distinct = pd.factorize(np.array(texts, object)[rows])
    return Group(name, rows, places, distinct.tolist(), exact)


def encode(groups: Sequence[Group], encoder: Encoder) -> Floats:
    """Return float16 [rows, width]."""
    vectors = np.zeros((sum(len(group.rows) for group in groups), encoder.width), np.float16)
    for group in groups:
        known, others = group.texts[: group.exact], group.texts[group.exact :]
        exact = encode_all(encoder, known, group.name)
        estimated = sketch(encoder, others, f"other {group.name}", known, exact)
        vectors[group.rows] = np.concatenate([exact, estimated])[group.places]
    return vectors
