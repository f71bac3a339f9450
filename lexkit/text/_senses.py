"""The default choice of one sense for each token: a log-linear model over the senses of its lemma.

A sense's score is a weighted sum of a few signals. Most need only the wordnet. One is a linear model of the
neighbouring words, which learns from any text in the dataset that is tagged with senses.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from lexkit.dataset._dataset import Dataset
from lexkit.language import Language
from lexkit.progress import stage
from lexkit.text._grammar import CONTENT, function_words, grammar_of
from lexkit.text._sense_inventory import DIMENSIONS, ENTITIES, INPUTS, SenseInventory, priors
from lexkit.text._sense_signals import FEATURES, SIGNALS, Candidates, NeighbourModel, pairs, softmax
from lexkit.text._trained import Parts, trained

# No sense is right if a token, its lemma or its tag is wrong, and a wordnet lacks some meanings.
_CEILING = 0.94
_LINKED_CEILING = 0.8  # The other languages' wordnets lack many more.

_FEWEST_EXAMPLES = 1000  # with fewer, nothing is learnt
_HELD_OUT = 7  # The signals are weighed on one document in so many.
_RATE = 0.03
_MATRIX_RATE = 0.12
_SMALLEST_ERROR = 0.01  # that is learnt from

_Example = tuple[Candidates, np.ndarray]  # a document's candidates, and which are right


class SenseModel:
    """Chooses senses by their priors and their context. It needs only a dataset that has `senses`."""

    def __init__(self, dataset: Dataset) -> None:
        self._inventory = inventory = SenseInventory(dataset)
        self._language = Language.of(dataset.language)
        self._ceiling = _CEILING if dataset.language == "en" else _LINKED_CEILING
        parts = trained(dataset, "senses", [*INPUTS, "tagged_text"], lambda: _train(dataset, inventory))
        self._weights = parts["signals"]["weight"].to_numpy()
        self._neighbours = NeighbourModel.of(parts)

    def choose(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """Add `sense_id` and `sense_confidence` to a table from `Analyzer`, or nulls if no sense fits."""
        senses, confidences = np.full(len(tokens), -1), np.full(len(tokens), np.nan)
        candidates = Candidates(tokens, self._inventory, self._language)
        if len(candidates.senses):
            signals = candidates.signals(self._neighbours, self._inventory.priors)
            chances = softmax(signals @ self._weights, candidates.starts, candidates.owners)
            best = candidates.best(chances)
            senses[candidates.places] = candidates.senses[best]
            confidences[candidates.places] = (self._ceiling * chances[best]).round(3)
        sense_ids = self._inventory.sense_ids.take(senses, allow_fill=True)
        return tokens.assign(sense_id=sense_ids, sense_confidence=confidences)


def _train(dataset: Dataset, inventory: SenseInventory) -> Parts:
    untrained = {"signals": pd.DataFrame({"weight": [*SIGNALS.values()] * 2})}
    corpus = grammar_of(Language.of(dataset.language)).corpus
    if not (corpus and dataset.has("tagged_text")):
        return untrained
    with stage("Training the sense model, once for these tables"):
        documents = _Corpus(dataset, corpus, inventory)
        if documents.size < _FEWEST_EXAMPLES or len(documents.names) < _HELD_OUT:
            return untrained
        spared, learner = documents.names[::_HELD_OUT], _Learner(inventory)
        learner.learn(documents.examples(documents.names.difference(spared)))
        held_out = list(documents.examples(spared))
        weights = _signal_weights(held_out, learner.model, _priors_without(held_out, dataset, inventory))
        learner.learn(held_out)
    tables = {"signals": weights, "features": learner.model.weights, "matrix": learner.model.matrix.ravel()}
    return {name: pd.DataFrame({"weight": own}) for name, own in tables.items()}


class _Corpus:
    """The documents of `tagged_text` that have senses. `size` counts those."""

    def __init__(self, dataset: Dataset, corpus: str, inventory: SenseInventory) -> None:
        self._inventory, self._language = inventory, Language.of(dataset.language)
        columns = ["corpus", "document", "position", "text", "tag", "lemma", "pos", "senses"]
        rows = dataset.table("tagged_text", columns)
        rows = rows[rows["corpus"] == corpus].reset_index(drop=True)
        keys = rows["senses"].dropna().str.split().explode()
        senses = pd.Index(inventory.sense_ids).get_indexer(keys)
        places = keys.index.to_numpy()[senses >= 0]
        self._right = np.sort(pairs(places, senses[senses >= 0]))
        self._documents = _as_analyzed(rows, self._language).groupby(rows["document"])
        self.names, self.size = pd.Index(rows["document"].take(places).unique()), len(places)

    def examples(self, names: pd.Index) -> Iterator[_Example]:
        """Yield some documents, shuffled. Their candidates are large, and so are made as needed."""
        for name in np.random.default_rng(0).permutation(names):
            tokens = self._documents.get_group(name)
            candidates = Candidates(tokens, self._inventory, self._language)
            own = pairs(tokens.index.to_numpy()[candidates.places[candidates.owners]], candidates.senses)
            is_right = np.searchsorted(self._right, own, "right") > np.searchsorted(self._right, own)
            if len(own):
                yield candidates, is_right


def _as_analyzed(rows: pd.DataFrame, language: Language) -> pd.DataFrame:
    """Return a corpus's tokens as `Analyzer` would give them."""
    forms, grammar = rows["text"].str.lower(), grammar_of(language)
    # In half of SemCor only the verbs have senses and lemmas, so the other words take those of the rest.
    pos = rows["tag"].str[:2].map(grammar.corpus_tags)
    is_content = pos.isin(CONTENT) & (pos != "verb") & ~forms.isin(function_words(language))
    pos = rows["pos"].fillna(pos.where(is_content)).fillna("")
    is_name = rows["tag"].str.startswith("NNP")
    lemmas = rows["lemma"].mask(is_name)
    return pd.DataFrame(
        {
            "text": rows["text"].replace({"``": '"', "''": '"'}),
            "lemma": lemmas.fillna(lemmas.groupby([forms, pos]).transform("first")).fillna(forms),
            "tag": pos,
            "pos": pos,
            "entity": rows["lemma"].where(rows["lemma"].isin(ENTITIES), "other").where(is_name, ""),
            "sentence": (rows["position"].diff() <= 0).cumsum(),
        }
    )


class _Learner:
    """AdaGrad, a document at a time. The model learns only what the context adds to the priors."""

    def __init__(self, inventory: SenseInventory) -> None:
        self._inventory = inventory
        weights, matrix = np.zeros(FEATURES, np.float32), np.zeros((3 * DIMENSIONS, DIMENSIONS), np.float32)
        self.model = NeighbourModel(weights, matrix)
        self._squares, self._matrix_squares = np.full_like(weights, 0.1), np.full_like(matrix, 0.1)

    def learn(self, examples: Iterable[_Example]) -> None:
        for example in examples:
            self._step(*example)

    def _step(self, candidates: Candidates, is_right: np.ndarray) -> None:
        features, surroundings = candidates.features(), candidates.surroundings()
        vectors, owners = self._inventory.vectors(candidates.senses), candidates.owners
        scores = self.model.scores(features, vectors, self.model.expected(surroundings)[owners])
        chances = softmax(
            scores + np.log(self._inventory.priors[candidates.senses]), candidates.starts, owners
        )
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
    return np.asarray(priors(senses.assign(count=counts, rank=ranks), dataset.language))


def _signal_weights(examples: list[_Example], model: NeighbourModel, priors: np.ndarray) -> np.ndarray:
    """Return the likeliest weights on documents that the model has not seen, which calibrates it too."""
    from scipy.optimize import minimize

    signals = np.vstack([own.signals(model, priors) for own, _ in examples])
    is_right = np.concatenate([own for _, own in examples])
    sizes = np.concatenate([np.bincount(own.owners) for own, _ in examples])
    starts, owners = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    usual = np.array([*SIGNALS.values()] * 2)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(signals @ weights, starts, owners)
        right, change = np.bincount(owners, chances * is_right), weights - usual
        gradient = _errors(chances, is_right, owners) @ signals
        return change @ change / 2 - np.log(right[right > 0]).sum(), gradient + change

    return np.asarray(minimize(loss, usual, jac=True, method="L-BFGS-B", tol=1e-6).x)


def _errors(chances: np.ndarray, is_right: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Return the gradient of the log loss by the scores. It is 0 for a word with no right candidate."""
    right = np.bincount(owners, chances * is_right)[owners]
    return np.asarray((chances - chances * is_right / right.clip(min=1e-30)) * (right > 0), np.float32)
