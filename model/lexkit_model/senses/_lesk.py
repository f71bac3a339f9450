"""elesk, the extended gloss overlap of Banerjee and Pedersen (2003), as an inner product.

A shared phrase of n words scores n squared. That is its n words, plus twice each of its longer runs.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit_model.senses._corpus import Corpus
from lexkit_model.senses._inventory import Inventory

_LONGEST = 4
_RELATIONS = (
    ("hypernym", "instance_hypernym"),
    ("hyponym", "instance_hyponym"),
    ("member_holonym", "substance_holonym", "part_holonym"),
    ("member_meronym", "substance_meronym", "part_meronym"),
    ("also_see",),
    ("attribute",),
    ("similar_to",),
    ("pertainym",),
)


def lesk_vectors(corpus: Corpus, inventory: Inventory) -> sparse.csr_array:
    """Return synsets by phrases. A phrase counts once in a synset's text, and once for each relation."""
    ends = corpus.ends[: len(inventory.synsets) + 1]
    tokens, text = corpus.tokens[: ends[-1]], np.repeat(np.arange(len(ends) - 1), np.diff(ends))
    blocks, phrases = [], np.zeros(len(tokens) + 1, np.int64)
    for extra in range(_LONGEST):
        phrases, distinct = pd.factorize(phrases[:-1] * len(corpus.lemmas) + tokens[extra:])
        starts = np.flatnonzero(text[: len(phrases)] == text[extra:])
        cells = (np.ones(len(starts), np.float32), (text[starts], phrases[starts]))
        blocks.append(sparse.csr_array(cells, (len(ends) - 1, len(distinct))).sign())
    weights = np.concatenate(
        [np.full(block.shape[1], 2**0.5 if extra else 1, "f") for extra, block in enumerate(blocks)]
    )
    own = sparse.hstack(blocks, "csr")
    extended = sum(((inventory.links(names) @ own).sign() for names in _RELATIONS), own)
    return sparse.csr_array(extended * weights)
