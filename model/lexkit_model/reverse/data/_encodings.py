"""Encoding every word and definition, which is most of the fused model's training time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from lexkit_model.encoder import Encoder, sketch
from lexkit_model.reverse.data._lexicon import Lexicon
from lexkit_model.reverse.data._training_data import TrainingData
from lexkit_model.tensors import Indices

_BENCHMARK, _OTHER, _WITHHELD = range(3)


@dataclass(frozen=True)
class Group:
    """The texts in `rows`, which are the distinct `texts` at `places`."""

    name: str
    rows: Indices
    places: Indices
    texts: list[str]
    sketched: bool


def word_groups(lexicon: Lexicon, rough: bool) -> list[Group]:
    kinds = np.where(lexicon.benchmark, _BENCHMARK, _OTHER)
    return _groups(np.array(lexicon.words, object), kinds, ["benchmark words", "other words"], rough)


def gloss_groups(data: TrainingData, rough: bool) -> list[Group]:
    """Groups are encoded and cached apart, so that not even rounding ties the others to the withheld one."""
    glosses, texts = data.glosses, np.array(data.masked, object)
    benchmark = data.lexicon.benchmark.numpy()[glosses.word_ids]
    kinds = np.select([glosses.unseen, benchmark], [_WITHHELD, _BENCHMARK], _OTHER)
    # A text that several words share is encoded once, in the first of their groups.
    kinds = pd.Series(kinds).groupby([texts, glosses.unseen], sort=False).transform("min").to_numpy()
    names = ["definitions of benchmark words", "definitions of other words", "withheld definitions"]
    return _groups(texts, kinds, names, rough)


def _groups(texts: np.ndarray, kinds: np.ndarray, names: Sequence[str], rough: bool) -> list[Group]:
    groups = []
    for kind, name in enumerate(names):
        places, distinct = pd.factorize(texts[rows := np.flatnonzero(kinds == kind)])
        groups.append(Group(name, rows, places, distinct.tolist(), rough and kind == _OTHER))
    return groups


def encode(groups: Sequence[Group], encoder: Encoder) -> Tensor:
    """Return float16 [rows, width]."""
    vectors = torch.zeros(sum(len(group.rows) for group in groups), encoder.width, dtype=torch.float16)
    first = groups[_BENCHMARK]
    known = encoder.encode_all(first.texts, first.name)
    for group in groups:
        if group.sketched:
            encoded = sketch(encoder, group.texts, group.name, first.texts, known)
        else:
            encoded = known if group is first else encoder.encode_all(group.texts, group.name)
        vectors[group.rows] = encoded[group.places]
    return vectors
