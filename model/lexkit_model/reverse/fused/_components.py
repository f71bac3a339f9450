"""The fused model's sources of evidence, as a run stores them: gloss matching, a speller and the head."""

import copy
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from tokenizers import Tokenizer

from lexkit_model.arrays import (
    Floats,
    Indices,
    Mask,
    Projection,
    Rows,
    Signs,
    Tree,
    Vectors,
    best,
    map_arrays,
    smallest,
    softmax,
    spans,
    union,
    write_arrays,
)
from lexkit_model.encoder import Encoder, Graph, LazyGraph, load_encoder, token_ids
from lexkit_model.reverse._glosses import Glosses, TermIndex, spelling_terms
from lexkit_model.reverse._words import CandidateWords, ContentWords
from lexkit_model.reverse.fused._typos import Corrector

_ROUGH = 2500  # glosses that the signs choose
_BY_TERMS = 300
_SAME_TEXT = 0.999

SLOTS = 4
_SPELLER_TOKENS = 48
_AROUND = 32  # tokens on each side of a blank

SHARPNESS = 4.0  # Both sides' unit vectors are scaled by this, so that their softmax is not flat.
HEADWORD = 0.7  # A gloss is matched together with this much of its word, which often says more.
_FOLDER, _MASKED_LM = "fused", "masked-lm"
_ARRAYS = (
    "head",
    "space",
    "style",
    "gloss_vectors",
    "gloss_words",
    "word_vectors",
    "relatives",
    "traits",
    "gloss_traits",
)


@dataclass(frozen=True)
class GlossVectors:
    exact: Vectors
    signs: Signs

    @classmethod
    def of(cls, exact: Vectors) -> Self:
        return cls(exact, Signs.of(exact))

    @classmethod
    def stored(cls, arrays: Tree) -> Self:
        return cls(Vectors(**arrays["exact"]), Signs(**arrays["signs"]))


class Matcher:
    """It matches the glosses that are `readable`. The others change nothing."""

    def __init__(self, glosses: Glosses, vectors: GlossVectors, readable: Mask) -> None:
        self.glosses, self.vectors, self.readable = glosses, vectors.exact, readable
        self.rows: Indices = np.flatnonzero(readable)
        self.signs = vectors.signs.only(readable)


class Match:
    """A query beside the glosses. In learning, its copies and the `hidden` words' glosses are left out."""

    def __init__(self, matcher: Matcher, text: str, vector: Floats, hidden: Mask | None = None) -> None:
        self._matcher, self.vector, self._hidden = matcher, vector, hidden
        self._distances = matcher.signs.distances(vector)
        self.terms = matcher.glosses.index.overlap(text)
        self._readable = matcher.readable

    def within(self, senses: Mask | None) -> Self:
        """Return the same match, for which a word has only those of its glosses that `senses` marks."""
        if senses is None:
            return self
        narrowed = copy.copy(self)
        narrowed._readable = self._readable & senses
        return narrowed

    def dense(self, rows: Indices) -> Floats:
        return self._matcher.vectors.dots(rows, self.vector)

    def __call__(self, rows: Indices) -> Floats:
        return self.dense(rows) + self.terms.cosines(rows) / 2

    def nearest(self, allowed: Mask | None = None, count: int = 0) -> tuple[Indices, Floats]:
        """Return the best glosses of the `allowed` words and their scores, the best first.

        A rough pass over all glosses chooses the few that are scored exactly.
        """
        matcher, distances, rows = self._matcher, self._distances, self._matcher.rows
        sharing = np.flatnonzero((self.terms.shared > 0) & matcher.readable)
        if allowed is not None:
            kept = allowed[matcher.glosses.word_ids] & self._readable
            distances, rows, sharing = distances[kept[rows]], rows[kept[rows]], sharing[kept[sharing]]
        by_terms = sharing[best(self.terms.cosines(sharing), _BY_TERMS)]
        rows = union(rows[smallest(distances, max(_ROUGH, 8 * count))], by_terms)
        rows = rows[self._visible(rows)]
        scores = self(rows)
        order = np.argsort(-scores, kind="stable")
        return rows[order], scores[order]

    def nearest_among(self, places: Indices, count: int) -> tuple[Indices, Floats]:
        """Return about `count` near glosses, of those at some `places` of the matcher, and their scores."""
        rows = self._matcher.rows[places[smallest(self._distances[places], count)]]
        rows = rows[self._readable[rows] & self._visible(rows)]
        return rows, self(rows)

    def glosses_of(self, word_ids: Indices) -> tuple[Indices, Indices]:
        """Return the words' glosses, after the place in `word_ids` that each belongs to."""
        owners, rows = spans(self._matcher.glosses.starts, word_ids)
        kept = self._readable[rows] & self._visible(rows)
        return owners[kept], rows[kept]

    def _visible(self, rows: Indices) -> Mask:
        if self._hidden is None:
            return np.ones(len(rows), bool)
        return ~self._hidden[self._matcher.glosses.word_ids[rows]] & (self.terms.cosines(rows) < _SAME_TEXT)


@dataclass(frozen=True)
class Speller:
    """A masked language model that spells the word which a description asks for.

    It reads `[MASK][MASK][MASK][MASK]: description`. A word is its first `pieces`, and then padding.
    """

    graph: Graph
    pieces: Indices  # [words, SLOTS]

    def __call__(self, text: str) -> Floats:
        """Return each word's log probability."""
        prompt = prompts(self.graph.tokenizer, [text], _SPELLER_TOKENS)
        slots = self.graph("slots", prompt)[0]  # [SLOTS, vocabulary]
        return np.asarray(slots[np.arange(SLOTS), self.pieces].sum(1))


def prompts(tokenizer: Tokenizer, texts: Sequence[str], limit: int) -> list[list[int]]:
    return token_ids(tokenizer, [f"{'[MASK]' * SLOTS}: {text}" for text in texts], limit)


@dataclass(frozen=True)
class MaskedLM:
    """A masked language model that guesses the word in a blank."""

    graph: LazyGraph
    # For forms of one token, of two and so on: [forms, 1 + tokens], with the word that each stands for first.
    forms: dict[str, Indices]

    def __call__(self, before: str, after: str, tokens: int = 1) -> tuple[Indices, Floats]:
        """Return the words of the forms that have so many `tokens`, and the probability of each form."""
        graph, forms = self.graph(), self.forms[str(tokens)]
        mask = graph.about["mask"]
        ids = graph.tokenizer.encode(before + mask * tokens + after).ids
        (mask_id,) = graph.tokenizer.encode(mask, add_special_tokens=False).ids
        place = ids.index(mask_id)
        start, end = max(1, place - _AROUND), min(len(ids) - 1, place + _AROUND)
        logits = graph("logits", [[ids[0], *ids[start:end], ids[-1]]])[0, 1 + place - start :]
        chances = [softmax(logits[slot])[forms[:, 1 + slot]] for slot in range(tokens)]
        return forms[:, 0], np.prod(chances, 0, np.float64)


@dataclass(frozen=True)
class Head:
    """It predicts a word from a query. Each word's target is a vector plus the embeddings of its labels."""

    hidden: Floats  # [width + 1, hidden], with the bias last
    output: Floats  # [hidden + 1, width]
    tags: Floats  # [hidden + 1, the glosses' parts of speech]
    targets: Vectors  # around their mean, which changes no order
    labels: dict[str, Floats]  # each channel's [labels, width]

    def __call__(self, vector: Floats) -> tuple[Floats, Floats]:
        """Return the vector to multiply targets by, and the probability of each part of speech."""
        state = (np.append(SHARPNESS * vector, np.float32(1)) @ self.hidden).clip(min=0)
        state = np.append(state, np.float32(1))
        return SHARPNESS * vector + state @ self.output, softmax(state @ self.tags)


@dataclass(frozen=True)
class Components:
    lexicon: CandidateWords
    glosses: Glosses
    encoder: Encoder
    content_words: ContentWords
    head: Head
    space: Projection  # of all the vectors
    style: Floats  # what descriptions have in common, and definitions have not
    gloss_vectors: GlossVectors
    gloss_words: Rows  # the words that each gloss mentions
    word_vectors: Vectors
    relatives: dict[str, Rows]  # each word's synonyms, hypernyms and so on
    traits: dict[str, Floats]  # what is known of each word whatever the query
    spelling: TermIndex
    speller: Speller | None
    corrects_spelling: bool
    # Earlier runs have neither.
    gloss_traits: dict[str, Mask] = field(default_factory=dict)
    masked_lm: MaskedLM | None = None

    @cached_property
    def corrected(self) -> Callable[[str], str]:
        return Corrector(self.content_words, self.glosses.index) if self.corrects_spelling else str

    def save(self, folder: Path) -> None:
        arrays = {name: getattr(self, name) for name in _ARRAYS} | {"spelling": self.spelling.arrays()}
        arrays |= {"pieces": self.speller.pieces} if self.speller else {}
        arrays |= {"forms": self.masked_lm.forms} if self.masked_lm else {}
        write_arrays(folder / _FOLDER, arrays)
        (folder / _FOLDER / "lemmas.json").write_text(json.dumps(self.content_words.lemmas), encoding="utf-8")
        self.encoder.graph.save(folder / "encoder")
        if self.speller:
            self.speller.graph.save(folder / "speller")
        if self.masked_lm:
            self.masked_lm.graph().save(folder / _MASKED_LM)

    @classmethod
    def load(cls, folder: Path, lexicon: CandidateWords, glosses: Glosses, corrects_spelling: bool) -> Self:
        arrays = map_arrays(folder / _FOLDER)
        lemmas = json.loads((folder / _FOLDER / "lemmas.json").read_bytes())
        head = {"labels": {}} | arrays["head"]  # An empty folder may be lost when a run is copied.
        head["targets"] = Vectors(**head["targets"])
        return cls(
            lexicon,
            glosses,
            load_encoder(folder / "encoder"),
            ContentWords(lexicon, lemmas),
            Head(**head),
            Projection(**arrays["space"]),
            arrays["style"],
            GlossVectors.stored(arrays["gloss_vectors"]),
            Rows(**arrays["gloss_words"]),
            Vectors(**arrays["word_vectors"]),
            {kind: Rows(**rows) for kind, rows in arrays["relatives"].items()},
            arrays["traits"],
            TermIndex.stored(spelling_terms, arrays["spelling"]),
            Speller(Graph.load(folder / "speller"), arrays["pieces"]) if "pieces" in arrays else None,
            corrects_spelling,
            arrays.get("gloss_traits", {}),
            MaskedLM(LazyGraph(folder / _MASKED_LM), arrays["forms"]) if "forms" in arrays else None,
        )
