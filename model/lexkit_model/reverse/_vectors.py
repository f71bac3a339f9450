"""Fixed vectors of words and definitions, and features that say more of a word than its spelling does.

Vectors come from an encoder, the spelling, a word2vec or GloVe file, or a spaCy model. No feature of a word
reads that word's own glosses.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from scipy import sparse

from lexkit import InputError
from lexkit.files._vectors import read_vectors
from lexkit.progress import say
from lexkit_model.arrays import Floats, Indices, Projection, Rows, Vectors, chunks, unit
from lexkit_model.encoder import Encoder
from lexkit_model.encoder._bulk import encode_all, sketch
from lexkit_model.reverse._data import (
    ReverseData,
    content_words_of,
    gloss_traits_of,
    mentioned_words,
    relatives_of,
    traits_of,
)
from lexkit_model.reverse._glosses import hashed_terms, spelling_terms
from lexkit_model.reverse._settings import ModelSettings
from lexkit_model.reverse._words import CandidateWords

_WORDS_PER_TEXT = 1 / 3  # of `exact_texts`
_COMMON = 3.5  # Past this Zipf frequency, a word is not asked for more often.
_RARE = 2.0  # Below it, a corpus has seen too little of a word.
_BONUS = {"idiom": 1.3, "new word": 0.7, "dated": -1.0}  # to the Zipf frequency, for such a gloss

_SPELLING_WIDTH = 256

_FEW_MENTIONS = 2.0  # With so many, the mean of a word's contexts counts half.
_FEW_SHARING = 3.0  # and likewise
_RELATED = (("synonyms", "similar", "derivations"), ("hypernyms",))
_FEATURE_WIDTH = 192


@dataclass(frozen=True)
class Group:
    """The `rows` that have each of the distinct `texts` at `places`. The first `exact` are not sketched."""

    name: str
    rows: Indices
    places: Indices
    texts: list[str]
    exact: int


def word_groups(lexicon: CandidateWords, settings: ModelSettings) -> list[Group]:
    """The benchmark words are never sketched, since a word has few tokens to estimate it from."""
    ids = np.lexsort((-lexicon.zipf, ~lexicon.benchmark))
    exact = max(int(lexicon.benchmark.sum()), int(settings.exact_texts * _WORDS_PER_TEXT))
    return [_group("words", lexicon.words, ids, exact if settings.sketch else len(ids))]


def gloss_groups(data: ReverseData, settings: ModelSettings) -> list[Group]:
    """The withheld glosses are encoded apart, so that not even rounding ties the others to them."""
    glosses, lexicon = data.glosses, data.lexicon
    rows = np.flatnonzero(~glosses.unseen)
    ids = glosses.word_ids[rows]
    # Each dictionary lists the main senses of a part of speech first, and people seldom ask for the others.
    is_first = (np.diff(ids, prepend=-1) != 0) | (np.diff(glosses.pos[rows].astype(int), prepend=-1) != 0)
    place = np.arange(len(rows)) - np.flatnonzero(is_first)[is_first.cumsum() - 1]
    worth = lexicon.zipf[ids].clip(max=_COMMON) + lexicon.benchmark[ids] - np.log2(1 + place)
    worth += sum(_BONUS.get(name, 0) * marks[rows] for name, marks in gloss_traits_of(data).items())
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
        distinct = np.concatenate([exact, estimated])
        for rows, places in zip(chunks(group.rows), chunks(group.places), strict=True):
            vectors[rows] = distinct[places]
    return vectors


def word_vectors(
    lexicon: CandidateWords, tokens: Sequence[str], sources: Sequence[str], encoded: Callable[[], Floats]
) -> Floats:
    """Return float16 [words + tokens, width]. Sources are set side by side; `encoded` gives the encoder's.

    Each source is centred on the benchmark words and scaled to unit length, so that one learning rate serves
    all. A word that a source lacks is zero there.
    """
    blocks: list[Floats] = []
    texts = [*lexicon.words, *tokens]
    for source in sources:
        if source == "encoder":
            block = encoded()
        elif source == "spelling":
            block = _spelling_vectors(texts)
        elif source == "subwords":
            block = _subword_vectors(texts, blocks[-1], lexicon.zipf)
        else:
            block = unit(read_vectors(texts, source, lexicon.language))
        known = np.asarray(block.any(1))
        sample = block[: len(lexicon.words)][lexicon.benchmark & known[: len(lexicon.words)]]
        if not len(sample):
            raise InputError(
                f"{source} has no vector for any benchmark word. Is it in the dataset's language?"
            )
        say(f"{source} has vectors for {len(sample):,} of {lexicon.benchmark.sum():,} benchmark words.")
        mean = sample.mean(0, np.float32)
        blocks.append(_in_halves(block.shape, (unit(part - mean) for part in chunks(block))))
        blocks[-1][~known] = 0
    return np.hstack(blocks)


def _in_halves(shape: tuple[int, ...], parts: Iterable[Floats]) -> Floats:
    """Stack some rows in float16, with only one part in float32 at a time."""
    stacked = np.empty(shape, np.float16)
    for rows, part in zip(chunks(stacked), parts, strict=True):
        torch.from_numpy(rows).copy_(torch.from_numpy(part))  # NumPy takes ten times as long to round.
    return stacked


def _doubled_means(shares: sparse.csr_array, vectors: Floats) -> Floats:
    parts = (2 * (shares[rows] @ vectors) for rows in chunks(np.arange(shares.shape[0])))
    return _in_halves((shares.shape[0], vectors.shape[1]), parts)


def copied_spellings(lexicon: CandidateWords, tokens: Sequence[str], width: int) -> Floats:
    """Return float16 [words + tokens, width], in which a term weighs more the rarer it is."""
    present = spelling_matrix([*lexicon.words, *tokens])
    rarity = np.log1p(lexicon.benchmark.sum() / (1 + present[np.flatnonzero(lexicon.benchmark)].sum(0)))
    directions = _directions(present, width)
    directions *= np.sqrt(rarity / rarity[present.indices].mean() / width)[:, None]
    shares = sparse.diags_array(present.sum(1).clip(min=1) ** -0.5) @ present
    return np.asarray(shares @ directions, np.float16)


def _spelling_vectors(words: Sequence[str]) -> Floats:
    """Each spelling term has a random direction, and a word has the sum of its own."""
    present = spelling_matrix(words)
    return unit(present @ _directions(present, _SPELLING_WIDTH))


def _subword_vectors(words: Sequence[str], vectors: Floats, zipf: Floats) -> Floats:
    """A spelling term has the mean of the `vectors` of its commoner words, and a word the sum of its own."""
    present = spelling_matrix(words)
    rows = np.flatnonzero(vectors[: len(zipf)].any(1) & (zipf > _RARE))
    owners = present[rows].T
    terms = (owners @ vectors[rows].astype(np.float32)) / (_FEW_SHARING + owners.sum(1))[:, None]
    return unit(present @ terms)


def spelling_matrix(words: Sequence[str]) -> sparse.csr_array:
    present = hashed_terms(spelling_terms, words)
    columns = np.unique(present.values, return_inverse=True)[1]
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, present.starts))


def _directions(present: sparse.csr_array, width: int) -> Floats:
    return np.random.default_rng(0).standard_normal((present.shape[1], width), np.float32)


def target_features(data: ReverseData, vectors: Floats, width: int) -> Floats:
    """Return float16 [words, at most `width`]: the main directions of all the features."""
    features = np.hstack(_feature_blocks(data, vectors))
    typical = features[data.lexicon.benchmark].astype(np.float32)
    main = np.linalg.eigh(typical.T @ typical).eigenvectors[:, -width:]
    return np.vstack([part @ main for part in chunks(features)], dtype=np.float16)


def _feature_blocks(data: ReverseData, vectors: Floats) -> list[Floats]:
    """Return float16 [words, any] for each kind of feature, given the words' fixed `vectors`."""
    lexicon, count = data.lexicon, len(data.lexicon.words)
    space = Projection.of(vectors, np.flatnonzero(lexicon.benchmark), _FEATURE_WIDTH)
    words = Vectors.of(map(space, chunks(vectors[:count])))
    content_words = content_words_of(data)
    mentioned = mentioned_words(data, content_words)
    weights = (content_words.weights[mentioned.values], mentioned.values, mentioned.starts)
    glosses = unit(sparse.csr_array(weights, (len(mentioned), count)) @ words[np.arange(count)])
    traits = np.column_stack(list(traits_of(data, content_words, mentioned).values())).astype(np.float32)
    typical, relatives = traits[lexicon.benchmark], relatives_of(data.dataset, count)
    meanings = _meanings(data, glosses)
    return [
        contexts(data, mentioned, glosses, words),
        related_means(relatives, words),
        related_means(relatives, Vectors.of([meanings])),
        _shared_spelling(meanings, spelling_matrix(lexicon.words)),
        ((traits - typical.mean(0)) / typical.std(0).clip(min=0.5)).astype(np.float16),
    ]


def _meanings(data: ReverseData, glosses: Floats) -> Floats:
    """Return the direction of each word's own glosses, which only other words may read."""
    rows, count = np.flatnonzero(~data.glosses.unseen & ~data.withheld), len(data.lexicon.words)
    own = sparse.csr_array(
        (np.ones(len(rows), np.float32), (data.glosses.word_ids[rows], rows)), (count, len(glosses))
    )
    return unit(own @ glosses)


def _shared_spelling(meanings: Floats, present: sparse.csr_array) -> Floats:
    """Return, for each word, the mean of the `meanings` of the others that share a term of its spelling."""
    has = np.asarray(meanings.any(1), np.float32)
    owners, values = present.nonzero()
    others = (present.T @ has)[values] - has[owners]
    shares = (1 / (others + _FEW_SHARING) / np.diff(present.indptr)[owners]).astype(np.float32)
    weighted = sparse.csr_array((shares, (owners, values)), present.shape)
    means = weighted @ (present.T @ meanings) - weighted.sum(1)[:, None] * meanings
    return np.asarray(2 * means, np.float16)


def contexts(data: ReverseData, gloss_words: Rows, glosses: Floats, words: Vectors) -> Floats:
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
    of_glosses = _doubled_means(by_gloss, glosses.astype(np.float32))
    return np.hstack([of_glosses, _doubled_means(by_headword, words[np.arange(count)])])


def related_means(relatives: Mapping[str, Rows], words: Vectors) -> Floats:
    """Return, for each word, the mean vector of the words that mean the like, and that of its hypernyms."""
    ids = np.arange(len(words.codes))
    means, vectors = [], words[ids]
    for kinds in _RELATED:
        if links := [relatives[kind].take(ids) for kind in kinds if kind in relatives]:
            owners, others = map(np.concatenate, zip(*links, strict=True))
            shares = 1 / (1 + np.bincount(owners)[owners]).astype(np.float32)
            means.append(
                _doubled_means(sparse.csr_array((shares, (owners, others)), (len(ids),) * 2), vectors)
            )
    return np.hstack(means)
