"""The default choice of one sense for each token: a log-linear model over the senses of its lemma.

A sense's score is a weighted sum of a few signals. Most need only the wordnet. One is a linear model of the
neighbouring words, which learns from any text in the dataset that is tagged with senses.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lexkit.dataset._dataset import Dataset
from lexkit.language import Language
from lexkit.progress import stage
from lexkit.text._grammar import CONTENT, grammar_of
from lexkit.text._sense_inventory import DIMENSIONS, ENTITIES, INPUTS, SenseInventory, hashed, mixed, priors
from lexkit.text._trained import Parts, trained

# The signals' weights for a dataset with no tagged text.
_UNTRAINED = {
    "prior": 0.9,
    "sentence": 2.0,
    "passage": 4.0,
    "overlap": 0.2,
    "lower-case name": -3.0,
    "neighbours": 0.0,
}
# No sense is right if a token, its lemma or its tag is wrong, and a wordnet lacks some meanings.
_CEILING = 0.94
_LINKED_CEILING = 0.8  # The other languages' wordnets lack many more.

_MOST_SENSES = 16  # of a word are candidates
_FEATURES = 1 << 21  # are hashed to this many weights
_PASSAGE = 25  # content words on each side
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

_FEWEST_EXAMPLES = 1000  # with fewer, nothing is learnt
_HELD_OUT = 7  # The signals are weighed on one document in so many.
_EPOCHS = 1
_RATE = 0.03
_MATRIX_RATE = 0.12
_SMALLEST_ERROR = 0.01  # that is learnt from


class SenseModel:
    """Chooses senses by their priors and their context. It needs only a dataset that has `senses`."""

    def __init__(self, dataset: Dataset) -> None:
        self._inventory = inventory = SenseInventory(dataset)
        self._language = Language.of(dataset.language)
        self._ceiling = _CEILING if dataset.language == "en" else _LINKED_CEILING
        parts = trained(dataset, "senses", [*INPUTS, "tagged_text"], lambda: _train(dataset, inventory))
        self._weights = parts["signals"]["weight"].to_numpy()
        self._neighbours = _NeighbourModel.of(parts)

    def choose(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """Add `sense_id` and `sense_confidence` to a table from `Analyzer`, or nulls if no sense fits."""
        senses, confidences = np.full(len(tokens), -1), np.full(len(tokens), np.nan)
        candidates = _Candidates(tokens, self._inventory, self._language)
        if len(candidates.senses):
            chances = candidates.softmax(
                candidates.signals(self._neighbours, self._inventory.priors) @ self._weights
            )
            best = candidates.best(chances)
            senses[candidates.places] = candidates.senses[best]
            confidences[candidates.places] = (self._ceiling * chances[best]).round(3)
        sense_ids = self._inventory.sense_ids.take(senses, allow_fill=True)
        return tokens.assign(sense_id=sense_ids, sense_confidence=confidences)


class _Candidates:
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
        fits[named] = (
            np.array([*ENTITIES, ""])[inventory.entities[senses[named]]] == self._entities[places[named]]
        )
        self.senses = senses[fits]
        self.places, self.starts, self.owners = np.unique(
            places[fits], return_index=True, return_inverse=True
        )
        self._likeliest = self.senses[self.starts]
        self._salience = inventory.salience[self._likeliest]

    def softmax(self, scores: np.ndarray) -> np.ndarray:
        return _softmax(scores, self.starts, self.owners)

    def best(self, chances: np.ndarray) -> np.ndarray:
        """Return each word's candidate. Senses that share a lexname support each other."""
        fields = _groups(self.owners, self._inventory.lexnames[self.senses])
        merits = chances + np.bincount(fields, chances)[fields]
        tops = np.flatnonzero(merits == np.maximum.reduceat(merits, self.starts)[self.owners])
        return np.asarray(tops[np.searchsorted(tops, self.starts)])

    def signals(self, model: "_NeighbourModel | None", priors: np.ndarray) -> np.ndarray:
        """Return [candidates, signals]: those of `_UNTRAINED` for nouns, and then for other words."""
        vectors, owners = self._inventory.vectors(self.senses), self.owners
        topics = [
            np.einsum("ij,ij->i", vectors, topic[owners]) for topic in (self._sentence, self._passage())
        ]
        neighbours = np.zeros(len(self.senses))
        if model:
            neighbours = model.scores(self.features(), self.surroundings(), vectors, owners)
        signals = np.column_stack(
            [np.log(priors[self.senses]), *topics, self._overlap(), self._lower_case_names(), neighbours]
        )
        is_noun = (self._pos == self._noun)[self.places[owners], None]
        return np.hstack([signals * is_noun, signals * ~is_noun])

    def features(self) -> np.ndarray:
        """Return [candidates, features], as places among the weights."""
        inventory, senses = self._inventory, self.senses
        crossed = {
            "sense": senses.astype(np.int32),
            "lexname": inventory.lexnames[senses],
            "hypernym": inventory.hypernyms[senses],
        }
        return np.asarray(
            np.hstack([self._contexts[name][self.owners] + own[:, None] for name, own in crossed.items()])
            & (_FEATURES - 1)
        )

    def surroundings(self) -> np.ndarray:
        """Return the vectors of each word's previous word, next word and sentence, side by side."""
        before, after = (
            self._word_vectors[near] * is_there[:, None] for near, is_there in map(self._near, (-1, 1))
        )
        return np.hstack([before, after, self._sentence])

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
        weighted = self._word_vectors * self._salience[:, None]
        totals = np.zeros((len(weighted) + 1, DIMENSIONS))
        np.cumsum(weighted, 0, np.float64, totals[1:])
        others = (totals[ends] - totals[starts]).astype(np.float32) - weighted
        # The constant keeps a word or two from seeming as sure a guide as many.
        return np.asarray(others / np.sqrt(1 + np.einsum("ij,ij->i", others, others))[:, None])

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
    def _contexts(self) -> dict[str, np.ndarray]:
        """Return [words, templates] of hashes, for each attribute of a sense that they are crossed with."""
        attributes, places = self._attributes(), self._neighbours()
        contexts: dict[str, list[np.ndarray]] = {"sense": [], "lexname": [], "hypernym": []}
        for template, crossed in _TEMPLATES.items():
            values = np.zeros(len(self.places), np.uint64)
            for name, place in (part.split("@") for part in template.split()):
                values = mixed(values, attributes[name][places[place]])
            for name in crossed.split():
                contexts[name].append(values)
        stacked = {name: np.column_stack(own) for name, own in contexts.items()}
        salted = {
            name: mixed(own, hashed([f"{name} {at}" for at in range(own.shape[1])]))
            for name, own in stacked.items()
        }
        lemmas = self._lemmas[self.places]
        bag = [lemmas[near] * is_there for near, is_there in map(self._near, _NEAR)]
        salted["sense"] = np.column_stack([salted["sense"], *bag])
        return {name: (mixed(own, own) >> np.uint64(40)).astype(np.int32) for name, own in salted.items()}

    def _attributes(self) -> dict[str, np.ndarray]:
        """Return hashes for each token, and then a 0 for the places outside a sentence."""
        kinds, distinct = pd.factorize(self._tokens["text"])
        forms = [text.lower() for text in distinct.tolist()]
        texts = hashed(forms)[kinds]
        endings = hashed([_ending(form) for form in forms])[kinds]
        is_name, is_content = self._entities != "", self._pos != hashed([""])
        lemmas = np.where(is_content, self._lemmas, texts)
        lemmas[is_name] = hashed(self._entities[is_name])
        fields, hypernyms = lemmas.copy(), lemmas.copy()
        is_common = ~is_name[self.places]
        fields[self.places[is_common]] = self._inventory.lexnames[self._likeliest[is_common]] + 1
        hypernyms[self.places[is_common]] = self._inventory.hypernyms[self._likeliest[is_common]] + 1
        attributes = {
            "text": texts,
            "ending": endings * (texts != self._lemmas),
            "lemma": lemmas,
            "role": np.where(is_content, self._pos, texts),  # of a content word only its part of speech
            "field": fields,
            "hypernym": hypernyms,
        }
        return {name: np.append(own, np.uint64(0)) for name, own in attributes.items()}

    def _neighbours(self) -> dict[str, np.ndarray]:
        """Return tokens for each word, or -1. The nearest nouns stand for its subject and object."""
        is_noun = self._pos == self._noun
        heads = np.flatnonzero(is_noun & ~np.append(is_noun[1:] & (np.diff(self._sentences) == 0), False))
        verbs = np.flatnonzero(self._pos == self._verb)
        found = {str(gap): self.places + gap for gap in range(-2, 3)}
        found["object"] = np.append(heads, -1)[np.searchsorted(heads, self.places, "right")]
        found["subject"] = np.append(heads, -1)[np.searchsorted(heads, self.places) - 1]
        found["verb"] = np.append(verbs, -1)[np.searchsorted(verbs, self.places) - 1]
        sentences = np.append(self._sentences, [-1, -1])
        return {
            name: np.where((sentences[own] == sentences[self.places]) & (abs(own - self.places) < 6), own, -1)
            for name, own in found.items()
        }


def _hashes(texts: pd.Series) -> np.ndarray:
    kinds, distinct = pd.factorize(texts, use_na_sentinel=False)
    return np.asarray(hashed(distinct)[kinds])


def _bounds(units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where the run of equal values that holds each item starts and ends."""
    runs = np.cumsum(np.append(True, units[1:] != units[:-1]))
    return np.searchsorted(runs, runs), np.searchsorted(runs, runs, "right")


def _ending(form: str) -> str:
    return form[-1:] if form.endswith("s") else form[-2:]


def _groups(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the distinct pairs of two arrays of integers."""
    return np.asarray(pd.factorize((first.astype(np.int64) << 32) + second)[0])


def _softmax(scores: np.ndarray, starts: np.ndarray, owners: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owners])
    return np.asarray(odds / np.bincount(owners, odds)[owners])


def _errors(chances: np.ndarray, is_right: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Return the gradient of the log loss by the scores. It is 0 for a word with no right candidate."""
    right = np.bincount(owners, chances * is_right)[owners]
    return np.asarray((chances - chances * is_right / right.clip(min=1e-30)) * (right > 0), np.float32)


@dataclass(frozen=True)
class _NeighbourModel:
    """Weights of hashed features, and a matrix from the vectors around a word to that of its sense."""

    weights: np.ndarray
    matrix: np.ndarray

    @classmethod
    def of(cls, parts: Parts) -> "_NeighbourModel | None":
        if "features" not in parts:
            return None
        return cls(
            parts["features"]["weight"].to_numpy(),
            parts["matrix"]["weight"].to_numpy().reshape(-1, DIMENSIONS),
        )

    def scores(
        self, features: np.ndarray, surroundings: np.ndarray, vectors: np.ndarray, owners: np.ndarray
    ) -> np.ndarray:
        expected = surroundings @ self.matrix
        return np.asarray(self.weights[features].sum(1) + np.einsum("ij,ij->i", vectors, expected[owners]))


_Example = tuple[_Candidates, np.ndarray]  # a document's candidates, and which are right


def _train(dataset: Dataset, inventory: SenseInventory) -> Parts:
    untrained = {"signals": pd.DataFrame({"weight": [*_UNTRAINED.values()] * 2})}
    corpus = grammar_of(Language.of(dataset.language)).corpus
    if not (corpus and dataset.has("tagged_text")):
        return untrained
    with stage("Training the sense model, once for these tables"):
        examples = list(_examples(dataset, corpus, inventory))
        if sum(is_right.sum() for _, is_right in examples) < _FEWEST_EXAMPLES or len(examples) < _HELD_OUT:
            return untrained
        held_out = examples[::_HELD_OUT]
        del examples[::_HELD_OUT]
        learner = _Learner(inventory)
        learner.learn(examples)
        weights = _signal_weights(held_out, learner.model, _priors_without(held_out, dataset, inventory))
        learner.learn(held_out)
    tables = {"signals": weights, "features": learner.model.weights, "matrix": learner.model.matrix.ravel()}
    return {name: pd.DataFrame({"weight": own}) for name, own in tables.items()}


def _examples(dataset: Dataset, corpus: str, inventory: SenseInventory) -> Iterator[_Example]:
    """Yield the documents of a corpus, with their tokens as `Analyzer` would give them."""
    language = Language.of(dataset.language)
    columns = ["corpus", "document", "position", "text", "tag", "lemma", "pos", "senses"]
    rows = dataset.table("tagged_text", columns)
    rows = rows[rows["corpus"] == corpus].reset_index(drop=True)
    forms, grammar = rows["text"].str.lower(), grammar_of(language)
    # In half of SemCor only the verbs have senses and lemmas, so the other words take those of the rest.
    pos = rows["tag"].str[:2].map(grammar.corpus_tags)
    pos = rows["pos"].fillna(pos.where(pos.isin(CONTENT) & (pos != "verb"))).fillna("")
    is_name = rows["tag"].str.startswith("NNP")
    lemmas = rows["lemma"].mask(is_name)
    tokens = pd.DataFrame(
        {
            "text": rows["text"].replace({"``": '"', "''": '"'}),
            "lemma": lemmas.fillna(lemmas.groupby([forms, pos]).transform("first")).fillna(forms),
            "pos": pos,
            "entity": rows["lemma"].where(rows["lemma"].isin(ENTITIES), "other").where(is_name, ""),
            "sentence": (rows["position"].diff() <= 0).cumsum(),
        }
    )
    keys = rows["senses"].dropna().str.split().explode()
    senses = pd.Index(inventory.sense_ids).get_indexer(keys)
    right = np.sort((keys.index.to_numpy() << 32)[senses >= 0] + senses[senses >= 0])
    for _, document in tokens.groupby(rows["document"]):
        candidates = _Candidates(document, inventory, language)
        own = (document.index.to_numpy()[candidates.places][candidates.owners] << 32) + candidates.senses
        is_right = np.searchsorted(right, own, "right") > np.searchsorted(right, own)
        if is_right.any():
            yield candidates, is_right


class _Learner:
    """AdaGrad, a document at a time. The model learns only what the context adds to the priors."""

    def __init__(self, inventory: SenseInventory) -> None:
        self._inventory = inventory
        weights, matrix = np.zeros(_FEATURES, np.float32), np.zeros((3 * DIMENSIONS, DIMENSIONS), np.float32)
        self.model = _NeighbourModel(weights, matrix)
        self._squares, self._matrix_squares = np.full_like(weights, 0.1), np.full_like(matrix, 0.1)

    def learn(self, examples: list[_Example]) -> None:
        random = np.random.default_rng(0)
        for _ in range(_EPOCHS):
            for number in random.permutation(len(examples)):
                self._step(*examples[number])

    def _step(self, candidates: _Candidates, is_right: np.ndarray) -> None:
        features, surroundings = candidates.features(), candidates.surroundings()
        vectors, owners = self._inventory.vectors(candidates.senses), candidates.owners
        scores = self.model.scores(features, surroundings, vectors, owners)
        chances = candidates.softmax(scores + np.log(self._inventory.priors[candidates.senses]))
        errors = _errors(chances, is_right, owners)
        wrong = np.flatnonzero(abs(errors) > _SMALLEST_ERROR)
        places, gradient = features[wrong].ravel(), errors[wrong].repeat(features.shape[1])
        np.add.at(self._squares, places, gradient**2)
        np.add.at(self.model.weights, places, -_RATE * gradient / np.sqrt(self._squares[places]))
        gradient = surroundings[owners[wrong]].T @ (vectors[wrong] * errors[wrong, None])
        self._matrix_squares += gradient**2
        self.model.matrix[:] -= _MATRIX_RATE * gradient / np.sqrt(self._matrix_squares)


def _priors_without(examples: list[_Example], dataset: Dataset, inventory: SenseInventory) -> np.ndarray:
    """WordNet's counts and ranks come from SemCor. Return the priors as if it lacked these documents."""
    senses = dataset.table("senses").set_index("sense_id").loc[inventory.sense_ids].reset_index()
    uses = np.bincount(
        np.concatenate([own.senses[is_right] for own, is_right in examples]), minlength=len(senses)
    )
    words = senses.groupby(["word_id", "pos"]).ngroup()
    counts = (senses["count"] - uses).clip(lower=0)
    drawn = (counts + np.random.default_rng(0).random(len(senses))).groupby(words).rank(ascending=False)
    ranks = drawn.where(words.isin(words[uses > 0]), senses["rank"])
    return priors(senses.assign(count=counts, rank=ranks), dataset.language).to_numpy()


def _signal_weights(examples: list[_Example], model: _NeighbourModel, priors: np.ndarray) -> np.ndarray:
    """Return the likeliest weights on documents that the model has not seen, which calibrates it too."""
    from scipy.optimize import minimize

    signals = np.vstack([own.signals(model, priors) for own, _ in examples])
    is_right = np.concatenate([own for _, own in examples])
    sizes = np.concatenate([np.bincount(own.owners) for own, _ in examples])
    starts, owners = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    usual = np.array([*_UNTRAINED.values()] * 2)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances = _softmax(signals @ weights, starts, owners)
        right, change = np.bincount(owners, chances * is_right), weights - usual
        gradient = _errors(chances, is_right, owners) @ signals
        return change @ change / 2 - np.log(right[right > 0]).sum(), gradient + change

    return np.asarray(minimize(loss, usual, jac=True, method="L-BFGS-B", tol=1e-6).x)
