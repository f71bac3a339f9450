"""The candidate senses of some tokens, and the signals by which their context tells them apart."""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain
from zlib import crc32

import numpy as np
import pandas as pd

from lexkit.language import Language
from lexkit.text._grammar import CONTENT
from lexkit.text._sense_inventory import DIMENSIONS, ENTITIES, SenseInventory, hashed, mixed
from lexkit.text._trained import Parts

# The signals, with their weights for a dataset with no tagged text.
SIGNALS = {
    "prior": 0.9,
    "sentence": 2.0,
    "passage": 4.0,
    "overlap": 0.2,
    "lower-case name": -3.0,
    "neighbours": 0.0,
}
_MOST_SENSES = 16  # of a word are candidates
FEATURES = 1 << 21  # are hashed to this many weights
_PASSAGE = 25  # content words on each side
_REACH = 5  # tokens, within which a subject, object or verb is looked for
_BLOCK = 256  # vectors, which stay in the processor's cache while they are worked on
_QUOTES = str.maketrans("‘’“”", "''\"\"")
_NEAR = (-3, -2, -1, 1, 2, 3)  # content words

# A template joins attributes of the tokens at some places. Each is crossed with attributes of the sense.
_TEMPLATES = {
    "text@0": "sense",
    "ending@0": "lexname hypernym",
    "lemma@-1": "sense lexname hypernym",
    "lemma@1": "sense lexname hypernym",
    "lemma@-2": "sense",
    "lemma@2": "sense",
    "role@-1 ending@0": "sense lexname",
    "role@1": "sense hypernym",
    "role@-2 role@-1": "sense lexname",
    "role@1 role@2": "sense lexname",
    "role@-1 role@1": "sense lexname",
    "field@-1": "sense lexname",
    "field@1": "sense lexname",
    "lemma@object": "sense lexname hypernym",
    "field@object": "sense lexname hypernym",
    "hypernym@object": "sense lexname",
    "field@subject": "sense lexname hypernym",
    "lemma@verb": "sense lexname hypernym",
    "field@verb": "lexname",
}


@dataclass(frozen=True)
class NeighbourModel:
    """Weights of hashed features, and a matrix from the vectors around a word to that of its sense."""

    weights: np.ndarray
    matrix: np.ndarray

    @classmethod
    def of(cls, parts: Parts) -> "NeighbourModel | None":
        if "features" not in parts:
            return None
        weights, matrix = (parts[name]["weight"].to_numpy() for name in ("features", "matrix"))
        return cls(weights, matrix.reshape(-1, DIMENSIONS))

    def expected(self, surroundings: np.ndarray) -> np.ndarray:
        return np.asarray(surroundings @ self.matrix)

    def scores(self, features: np.ndarray, vectors: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """Each argument has a row for each candidate."""
        return np.asarray(self.weights.take(features).sum(1) + np.vecdot(vectors, expected))


class Candidates:
    """The senses that some tokens can have. A word here is a token that has any.

    Word `i` is the token at `places[i]`. Its candidates begin at `starts[i]`, and `owners` leads back to it.
    """

    def __init__(self, tokens: pd.DataFrame, inventory: SenseInventory, language: Language) -> None:
        self._tokens, self._inventory = tokens, inventory
        self._lemmas, self._pos = _hashes(tokens["lemma"]), _hashes(tokens["pos"])
        self._noun, self._verb = hashed([language.tags.get(name, name) for name in CONTENT[:2]])
        self._sentences = tokens["sentence"].to_numpy()
        self._entities = np.asarray(tokens.get("entity", [""] * len(tokens)), object)
        firsts, sizes = inventory.find(self._lemmas, self._pos)
        places = np.repeat(np.arange(len(tokens)), sizes)
        ranks = np.arange(len(places)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        senses, fits = firsts[places] + ranks, ranks < _MOST_SENSES
        named = np.flatnonzero((self._entities != "")[places])
        kinds = np.array([*ENTITIES, ""])[inventory.entities[senses[named]]]
        fits[named] = kinds == self._entities[places[named]]
        self.senses = senses[fits]
        self.places, self.starts, self.owners = np.unique(
            places[fits], return_index=True, return_inverse=True
        )
        self._likeliest = self.senses[self.starts]
        self._salience = inventory.salience[self._likeliest]

    def best(self, chances: np.ndarray) -> np.ndarray:
        """Return each word's candidate. Senses that share a lexname support each other."""
        fields = _groups(self.owners, self._inventory.lexnames[self.senses])
        merits = chances + np.bincount(fields, chances)[fields]
        tops = np.flatnonzero(merits == np.maximum.reduceat(merits, self.starts)[self.owners])
        return np.asarray(tops[np.searchsorted(tops, self.starts)])

    def signals(self, model: NeighbourModel | None, priors: np.ndarray) -> np.ndarray:
        """Return [candidates, signals]: those of `SIGNALS` for nouns, and then for other words."""
        sentence, passage, neighbours = self._fits(model)
        overlap, names = self._overlap(), self._lower_case_names()
        signals = np.column_stack(
            [np.log(priors[self.senses]), sentence, passage, overlap, names, neighbours]
        )
        is_noun = (self._pos == self._noun)[self.places[self.owners], None]
        return np.hstack([signals * is_noun, signals * ~is_noun])

    def _fits(self, model: NeighbourModel | None) -> np.ndarray:
        """Return how well each candidate fits its sentence, its passage and its neighbours, as three rows."""
        fits, passage = np.zeros((3, len(self.senses))), self._passage()
        expected = model.expected(self.surroundings()) if model else None
        for own in _blocks(len(self.senses)):
            vectors, owners = self._inventory.vectors(self.senses[own]), self.owners[own]
            fits[0, own] = np.vecdot(vectors, self._sentence.take(owners, 0))
            fits[1, own] = np.vecdot(vectors, passage.take(owners, 0))
            if model and expected is not None:
                fits[2, own] = model.scores(self.features(own), vectors, expected.take(owners, 0))
        return fits

    def features(self, own: slice = slice(None)) -> np.ndarray:
        """Return [candidates, features] for some or all candidates, as places among the weights."""
        inventory, senses, (contexts, widths) = self._inventory, self.senses[own], self._contexts
        crossed = np.stack(
            [senses, inventory.lexnames[senses], inventory.hypernyms[senses]], 1, dtype=np.int32
        )
        return np.asarray((contexts.take(self.owners[own], 0) + crossed.repeat(widths, 1)) & (FEATURES - 1))

    def surroundings(self) -> np.ndarray:
        """Return the vectors of each word's previous word, next word and sentence, side by side."""
        sides = np.zeros((len(self.places), 3, DIMENSIONS), np.float32)
        sides[1:, 0], sides[:-1, 1], sides[:, 2] = (
            self._word_vectors[:-1],
            self._word_vectors[1:],
            self._sentence,
        )
        for side, (_, is_there) in enumerate(map(self._near, (-1, 1))):
            sides[~is_there, side] = 0
        return sides.reshape(len(sides), -1)

    @cached_property
    def _word_vectors(self) -> np.ndarray:
        """A word's vector is the mean of its senses', by their priors."""
        kinds = 2 * self._likeliest + (self._entities[self.places] != "")  # Each has the same candidates.
        _, examples, kinds = np.unique(kinds, return_index=True, return_inverse=True)
        sizes = np.bincount(self.owners)[examples]
        sums = np.zeros((len(examples), DIMENSIONS), np.float32)
        for rank in range(sizes.max()):
            senses = self.senses[self.starts[examples[sizes > rank]] + rank]
            sums[sizes > rank] += self._inventory.vectors(senses) * self._inventory.priors[senses, None]
        return np.asarray(sums[kinds])

    @cached_property
    def _sentence(self) -> np.ndarray:
        return self._topic(*_bounds(self._sentences[self.places]))

    def _passage(self) -> np.ndarray:
        documents = np.asarray(self._tokens.get("document", np.zeros(len(self._tokens), int)))
        (starts, ends), words = _bounds(documents[self.places]), np.arange(len(self.places))
        return self._topic(np.maximum(starts, words - _PASSAGE), np.minimum(ends, words + _PASSAGE + 1))

    def _topic(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Return the direction of the other words in each word's span."""
        topics = np.empty_like(self._weighted)
        for own in _blocks(len(topics)):
            others = (self._totals[ends[own]] - self._totals[starts[own]]).astype(np.float32)
            others -= self._weighted[own]
            # The constant keeps a word or two from seeming as sure a guide as many.
            topics[own] = others / np.sqrt(1 + np.vecdot(others, others))[:, None]
        return topics

    @cached_property
    def _weighted(self) -> np.ndarray:
        return np.asarray(self._word_vectors * self._salience[:, None])

    @cached_property
    def _totals(self) -> np.ndarray:
        """The sum of the weighted vectors before each word, and then of all."""
        totals = np.zeros((len(self._weighted) + 1, DIMENSIONS))
        for own in _blocks(len(self._weighted)):
            totals[1:][own] = self._weighted[own].cumsum(0, np.float64) + totals[own.start]
        return totals

    def _near(self, gap: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the word that is so many words away from each, and whether the sentence has one there."""
        wanted, sentences = np.arange(len(self.places)) + gap, self._sentences[self.places]
        near = wanted.clip(0, len(wanted) - 1)
        return near, (near == wanted) & (sentences[near] == sentences)

    def _lower_case_names(self) -> np.ndarray:
        """A "burger" is no Chief Justice."""
        found = self._inventory.is_instance[self.senses]
        texts = self._tokens["text"].array.take(self.places[self.owners[found]])
        found[found] = [text.islower() for text in texts]
        return np.asarray(found)

    def _overlap(self) -> np.ndarray:
        """Return how many of the nearest words each candidate's gloss, examples and relatives mention."""
        stems, total = self._inventory.stems[self._likeliest], np.zeros(len(self.senses), np.float32)
        for near, is_there in map(self._near, _NEAR):
            weights = self._salience[near] * (is_there & (stems[near] != stems))
            total += self._inventory.mentions(self.senses, stems[near][self.owners]) * weights[self.owners]
        return total

    @cached_property
    def _contexts(self) -> tuple[np.ndarray, list[int]]:
        """Hashes [words, features], and how many are crossed with a sense, a lexname and a hypernym."""
        attributes, places, lemmas = self._attributes(), self._neighbours(), self._lemmas[self.places]
        bag = [lemmas[near] * is_there for near, is_there in map(self._near, _NEAR)]
        contexts: dict[str, list[np.ndarray]] = {"sense": bag, "lexname": [], "hypernym": []}
        for template, crossed in _TEMPLATES.items():
            parts = [
                attributes[name][places[place]]
                for name, place in (own.split("@") for own in template.split())
            ]
            for name in crossed.split():
                salt = np.array([crc32(f"{template} {name}".encode())], np.uint64)
                contexts[name].append(reduce(mixed, parts, salt))
        hashes = [mixed(own, own) >> np.uint64(40) for own in chain.from_iterable(contexts.values())]
        return np.array(hashes, np.int32).T.copy(), list(map(len, contexts.values()))

    @cached_property
    def _classes(self) -> np.ndarray:
        """Each content word's part of speech, or 0. "Some" is none, though it has an adjective's senses."""
        is_content = (self._pos == _hashes(self._tokens["tag"])) & (self._pos != hashed([""]))
        return np.asarray(np.where(self._entities != "", self._noun, self._pos * is_content))

    def _attributes(self) -> dict[str, np.ndarray]:
        """Return hashes for each token, and then a 0 for the places outside a sentence."""
        kinds, distinct = self._tokens["text"].array.factorize()
        forms = [text.lower().translate(_QUOTES) for text in distinct.tolist()]
        texts = hashed(forms)[kinds]
        endings = hashed([_ending(form) for form in forms])[kinds]
        is_name, is_content = self._entities != "", self._classes != 0
        lemmas = np.where(is_content, self._lemmas, texts)
        lemmas[is_name] = hashed(self._entities[is_name])
        fields, hypernyms = lemmas.copy(), lemmas.copy()
        is_common = (is_content & ~is_name)[self.places]
        fields[self.places[is_common]] = self._inventory.lexnames[self._likeliest[is_common]] + 1
        hypernyms[self.places[is_common]] = self._inventory.hypernyms[self._likeliest[is_common]] + 1
        attributes = {
            "text": texts,
            "ending": endings * (texts != self._lemmas),
            "lemma": lemmas,
            "role": np.where(is_content, self._classes, texts),  # of a content word only its part of speech
            "field": fields,
            "hypernym": hypernyms,
        }
        return {name: np.append(own, np.uint64(0)) for name, own in attributes.items()}

    def _neighbours(self) -> dict[str, np.ndarray]:
        """Return tokens for each word, or -1. The nearest nouns stand for its subject and object."""
        is_noun = self._classes == self._noun
        heads = np.flatnonzero(is_noun & ~np.append(is_noun[1:] & (np.diff(self._sentences) == 0), False))
        verbs = np.flatnonzero(self._pos == self._verb)
        found = {str(gap): self.places + gap for gap in range(-2, 3)}
        found["object"] = np.append(heads, -1)[np.searchsorted(heads, self.places, "right")]
        found["subject"] = np.append(heads, -1)[np.searchsorted(heads, self.places) - 1]
        found["verb"] = np.append(verbs, -1)[np.searchsorted(verbs, self.places) - 1]
        sentences = np.append(self._sentences, [-1, -1])
        return {
            name: np.where(
                (sentences[own] == sentences[self.places]) & (abs(own - self.places) <= _REACH), own, -1
            )
            for name, own in found.items()
        }


def _blocks(count: int) -> list[slice]:
    return [slice(start, start + _BLOCK) for start in range(0, max(count, 1), _BLOCK)]


def _hashes(texts: pd.Series) -> np.ndarray:
    kinds, distinct = texts.array.factorize(use_na_sentinel=False)
    return np.asarray(hashed(distinct)[kinds])


def _bounds(units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where the run of equal values that holds each item starts and ends."""
    runs = np.cumsum(np.append(True, units[1:] != units[:-1]))
    return np.searchsorted(runs, runs), np.searchsorted(runs, runs, "right")


def _ending(form: str) -> str:
    return form[-1:] if form.endswith("s") else form[-2:]


def _groups(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the distinct pairs of two arrays of integers."""
    return np.asarray(pd.factorize(pairs(first, second))[0])


def pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return one integer for each pair."""
    return np.asarray((first.astype(np.int64) << 32) + second)


def softmax(scores: np.ndarray, starts: np.ndarray, owners: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owners])
    return np.asarray(odds / np.bincount(owners, odds)[owners])
