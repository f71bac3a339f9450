"""Clues from WordNet's synsets and relations."""

import numpy as np
import pandas as pd

from lexkit import Dataset
from lexkit_recipes.prediction._clues import SENSES, Clue
from lexkit_recipes.prediction._matrices import Matrix, binary, of_pairs, places

# An adjective's nearest thing to a hypernym is the head of its cluster, or the noun that it pertains to.
_UPWARD = ("hypernym", "instance_hypernym", "similar_to", "pertainym")
_GENERATIONS = 5
_DECAY = 0.6  # what an ancestor counts for, beside its child


def synset_clues(dataset: Dataset, senses: pd.DataFrame, members: Matrix) -> dict[Clue, Matrix]:
    """`members` is synsets by words, in the order in which `senses` first has the synsets."""
    synsets = senses.drop_duplicates("synset").set_index("synset")
    size = len(synsets)
    columns = ["synset", "relation", "target"]
    relations = (
        dataset.table("relations") if dataset.has("relations") else pd.DataFrame(columns=columns, dtype="str")
    )
    starts, ends = (places(relations[column], synsets.index) for column in ("synset", "target"))

    def linked(kept: pd.Series) -> Matrix:
        return binary(of_pairs(starts[kept], ends[kept], (size, size)))

    is_upward = relations["relation"].isin(_UPWARD)
    is_downward = relations["relation"].str.endswith("hyponym")
    parents, related = linked(is_upward), linked(~is_upward & ~is_downward)
    itself = of_pairs(np.arange(size), np.arange(size), (size, size))
    lineage, hypernyms = itself, linked(relations["relation"].str.endswith("hypernym"))
    for _ in range(_GENERATIONS):
        lineage = itself + _DECAY * hypernyms @ lineage
    lexnames, names = pd.factorize(synsets["lexname"])
    matrices = {
        "synset": itself,
        "parents": parents,
        "children": linked(is_downward),
        "lineage": parents @ lineage,
        "related": related,
        "lexname": of_pairs(np.arange(size), lexnames, (size, len(names))),
        "synonyms": members,
        "parents' words": binary(parents @ members),
    }
    return {Clue(SENSES, name): matrix.astype(np.float32) for name, matrix in matrices.items()}
