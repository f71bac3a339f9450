"""Definitions as lists of lemmas, and the paper's two baselines that are made from them: ldavec and elesk."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from lexkit.lexicon._graph import HYPERNYMS, HYPONYMS
from lexkit.progress import track
from lexkit.text._grammar import CONTENT
from lexkit_model.senses._inventory import STOP_WORDS, Inventory
from lexkit_model.senses._run import SenseSettings

_LETTERS = re.compile(r"[^\W\d_]+")

_LDA_PRIOR = 0.05  # the paper's alpha and beta
_AVERAGED = 10  # last samples

_LONGEST_PHRASE = 4
_LESK_RELATIONS = (
    HYPERNYMS,
    HYPONYMS,
    ("member_holonym", "substance_holonym", "part_holonym"),
    ("member_meronym", "substance_meronym", "part_meronym"),
    ("also_see",),
    ("attribute",),
    ("similar_to",),
    ("pertainym",),
)


@dataclass(frozen=True)
class Corpus:
    """Text `i` is the `lemmas` with the numbers `tokens[ends[i]:ends[i + 1]]`. The synsets' come first."""

    lemmas: list[str]
    tokens: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, inventory: Inventory, others: Iterable[str] = ()) -> Self:
        """A synset's text is its words, its gloss and its examples. Stop words are left out."""
        synsets, lemmatizer, numbers = inventory.synsets, inventory.lemmatizer, dict[str, int]()
        texts = (
            synsets["gloss"]
            + " "
            + synsets["examples"].fillna("")
            + " "
            + list(map(" ".join, inventory.synonyms))
        )

        @cache
        def number(form: str) -> int:
            return numbers.setdefault(lemmatizer.commonest_lemma(form, CONTENT), len(numbers))

        tokens, ends = array("i"), array("i", [0])
        for text in (*texts.tolist(), *others):
            tokens.extend(number(form) for form in _LETTERS.findall(text.lower()) if form not in STOP_WORDS)
            ends.append(len(tokens))
        return cls(list(numbers), np.array(tokens), np.array(ends))

    def counts(self) -> sparse.csr_array:
        """Return texts by lemmas."""
        parts = (np.ones(len(self.tokens), np.float32), self.tokens, self.ends)
        counts = sparse.csr_array(parts, (len(self.ends) - 1, len(self.lemmas)), copy=True)
        counts.sum_duplicates()
        return counts


def other_definitions(definitions: pd.DataFrame) -> list[str]:
    """Return the texts of the definitions that are not WordNet's, each with its headword."""
    rows = definitions[definitions["source"] != "wordnet"]
    return list((rows["definition"] + " " + rows["word"]).tolist())


def topics_of_lemmas(corpus: Corpus, settings: SenseSettings) -> np.ndarray:
    """Return P(topic | lemma), as [lemmas, topics], by Gibbs sampling. ldavec sums it over a text."""
    import tomotopy

    model = tomotopy.LDAModel(k=settings.dimensions, alpha=_LDA_PRIOR, eta=_LDA_PRIOR, seed=settings.seed)
    model.optim_interval = 0
    for start, end in pairwise(corpus.ends):
        model.add_doc([corpus.lemmas[token] for token in corpus.tokens[start:end].tolist()])
    joint = 0
    for done in track(range(settings.lda_iterations), "Sampling"):
        model.train(1, workers=1)  # with more workers, the seed would not fix the result
        if done >= settings.lda_iterations - _AVERAGED:
            topics = range(settings.dimensions)
            joint += np.stack([model.get_topic_word_dist(topic, normalize=False) for topic in topics], 1)
    rows = {lemma: row for row, lemma in enumerate(model.used_vocabs)}
    ordered = np.asarray(joint)[[rows[lemma] for lemma in corpus.lemmas]]
    return np.asarray(ordered / ordered.sum(1, keepdims=True), np.float32)


def lesk_vectors(corpus: Corpus, inventory: Inventory) -> sparse.csr_array:
    """Return synsets by phrases. Their inner product is elesk, of Banerjee and Pedersen (2003).

    A shared phrase of n words scores n squared. That is its n words, plus twice each of its longer runs.
    A phrase counts once in a synset's text, and once for each relation.
    """
    ends = corpus.ends[: len(inventory.synsets) + 1]
    tokens, text = corpus.tokens[: ends[-1]], np.repeat(np.arange(len(ends) - 1), np.diff(ends))
    blocks, phrases = [], np.zeros(len(tokens) + 1, np.int64)
    for extra in range(_LONGEST_PHRASE):
        phrases, distinct = pd.factorize(phrases[:-1] * len(corpus.lemmas) + tokens[extra:])
        starts = np.flatnonzero(text[: len(phrases)] == text[extra:])
        cells = (np.ones(len(starts), np.float32), (text[starts], phrases[starts]))
        blocks.append(sparse.csr_array(cells, (len(ends) - 1, len(distinct))).sign())
    weights = np.concatenate(
        [np.full(block.shape[1], 2**0.5 if extra else 1, "f") for extra, block in enumerate(blocks)]
    )
    own = sparse.hstack(blocks, "csr")
    extended = sum(
        ((inventory.graph.links(names, loops=False) @ own).sign() for names in _LESK_RELATIONS), own
    )
    return sparse.csr_array(extended * weights)
