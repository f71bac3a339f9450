"""Vectors that say more of a word than an encoder can tell from its spelling. None reads its own glosses."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from lexkit_model.arrays import Floats, Projection, Rows, Vectors, chunks, unit
from lexkit_model.reverse.data._links import lemmas_of, mentioned_words, relatives_of, traits_of
from lexkit_model.reverse.data._training_data import TrainingData
from lexkit_model.reverse.data._vectors import spelling_matrix
from lexkit_model.reverse.lexicon import Wording

_FEW_MENTIONS = 2.0  # With so many, the mean of a word's contexts counts half.
_FEW_NAMESAKES = 3.0  # and likewise
_KIN = (("synonyms", "similar", "derivations"), ("hypernyms",))
_WIDTH = 192


def target_features(data: TrainingData, vectors: Floats, width: int) -> Floats:
    """Return float16 [words, at most `width`]: the main directions of all the features."""
    features = np.hstack(_feature_blocks(data, vectors))
    typical = features[data.lexicon.benchmark].astype(np.float32)
    main = np.linalg.eigh(typical.T @ typical).eigenvectors[:, -width:]
    return np.vstack([part @ main for part in chunks(features)], dtype=np.float16)


def _feature_blocks(data: TrainingData, vectors: Floats) -> list[Floats]:
    """Return float16 [words, any] for each kind of feature, given the words' fixed `vectors`."""
    lexicon, count = data.lexicon, len(data.lexicon.words)
    space = Projection.of(vectors, np.flatnonzero(lexicon.benchmark), _WIDTH)
    words = Vectors.of(map(space, chunks(vectors[:count])))
    wording = Wording(lexicon, lemmas_of(data.dataset, lexicon))
    mentioned = mentioned_words(data, wording)
    weights = (wording.weights[mentioned.values], mentioned.values, mentioned.starts)
    glosses = unit(sparse.csr_array(weights, (len(mentioned), count)) @ words[np.arange(count)])
    traits = np.column_stack(list(traits_of(data, wording, mentioned).values())).astype(np.float32)
    typical, relatives = traits[lexicon.benchmark], relatives_of(data.dataset, count)
    meanings = _meanings(data, glosses)
    return [
        contexts(data, mentioned, glosses, words),
        kin(relatives, words),
        kin(relatives, Vectors.of([meanings])),
        _namesakes(meanings, spelling_matrix(lexicon.words)),
        ((traits - typical.mean(0)) / typical.std(0).clip(min=0.5)).astype(np.float16),
    ]


def _meanings(data: TrainingData, glosses: Floats) -> Floats:
    """Return the direction of each word's own glosses, which only other words may read."""
    rows, count = np.flatnonzero(~data.glosses.unseen & ~data.withheld), len(data.lexicon.words)
    own = sparse.csr_array(
        (np.ones(len(rows), np.float32), (data.glosses.word_ids[rows], rows)), (count, len(glosses))
    )
    return unit(own @ glosses)


def _namesakes(meanings: Floats, present: sparse.csr_array) -> Floats:
    """Return, for each word, the mean of the `meanings` of the others that share a term of its spelling."""
    has = np.asarray(meanings.any(1), np.float32)
    owners, values = present.nonzero()
    others = (present.T @ has)[values] - has[owners]
    shares = (1 / (others + _FEW_NAMESAKES) / np.diff(present.indptr)[owners]).astype(np.float32)
    weighted = sparse.csr_array((shares, (owners, values)), present.shape)
    means = weighted @ (present.T @ meanings) - weighted.sum(1)[:, None] * meanings
    return np.asarray(2 * means, np.float16)


def contexts(data: TrainingData, gloss_words: Rows, glosses: Floats, words: Vectors) -> Floats:
    """Return, for each word, the mean of the glosses that mention it and that of their headwords.

    They say how a word is used, where the encoder knows a rare one only by its spelling.
    """
    rows = np.flatnonzero(~data.glosses.unseen)
    places, mentioned = gloss_words.take(rows)
    rows, count = rows[places], len(data.lexicon.words)
    shares = (gloss_words.lengths(rows) ** -0.5).astype(np.float32)
    shares /= _FEW_MENTIONS + np.bincount(mentioned, shares, count)[mentioned]
    by_gloss = sparse.csr_array((shares, (mentioned, rows)), (count, len(glosses)))
    by_headword = sparse.csr_array((shares, (mentioned, data.glosses.word_ids[rows])), (count, count))
    means = (by_gloss @ glosses.astype(np.float32), by_headword @ words[np.arange(count)])
    return np.hstack([(2 * mean).astype(np.float16) for mean in means])


def kin(relatives: Mapping[str, Rows], words: Vectors) -> Floats:
    """Return, for each word, the mean vector of the words that mean the like, and that of its hypernyms."""
    ids = np.arange(len(words.codes))
    means, vectors = [], words[ids]
    for kinds in _KIN:
        if links := [relatives[kind].take(ids) for kind in kinds if kind in relatives]:
            owners, others = map(np.concatenate, zip(*links, strict=True))
            shares = 1 / (1 + np.bincount(owners)[owners]).astype(np.float32)
            means.append(sparse.csr_array((shares, (owners, others)), (len(ids),) * 2) @ vectors)
    return np.hstack([(2 * mean).astype(np.float16) for mean in means])
