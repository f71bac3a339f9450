"""From a candidate's signals to its confidence, and what `complete` stores in a dataset."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from lexkit import Dataset, InputError
from lexkit.store._manifest import Json
from lexkit_recipes.prediction._matrices import Floats, Indices, Mask

_PARTS = 3  # of the words, for cross-validation
_HIDDEN = (48,)
_BATCH = 512
_STEPS = 900
_MOST_EPOCHS = 60
_DECAY = 20.0  # the penalty on weights, against the loss of all examples together
_LEAST_SPREAD = 0.05  # keeps a signal that hardly varies from being blown up
_RATE = 0.003

Network = list[tuple[Floats, Floats]]  # each layer's weights and biases

FIGURES, PREDICTORS = "predictions.json", "predictors.json"

# Raise it when the scorers or the signals change, since stored classifiers then misread them.
_SIGNALS_VERSION = 1


@dataclass(frozen=True)
class Classifier:
    """Small networks, and then Platt's calibration. It keeps only weights, so a dataset needs no pickle."""

    networks: list[Network]
    slope: float
    intercept: float

    @classmethod
    def fit(
        cls, signals: Floats, right: Mask, word_ids: Indices, negatives: tuple[Floats, Mask]
    ) -> tuple[Self, Floats]:
        """Learn from [items, candidates], and score each as if it had not been learnt from.

        The networks learn from the signals and answers of the `negatives` too. The calibration does not.
        """
        negative_signals, negative_answers = negatives
        parts = np.unique(word_ids, return_inverse=True)[1] % _PARTS
        networks, logits, confidence = [], np.empty(right.shape), np.empty(right.shape)
        for part in range(_PARTS):
            shown = np.vstack([signals[parts != part], negative_signals])
            networks.append(_learn(shown, np.vstack([right[parts != part], negative_answers])))
            logits[parts == part] = _logits(networks[-1], signals[parts == part])
        for part in range(_PARTS):
            slope, intercept = _platt(logits[parts != part], right[parts != part])
            confidence[parts == part] = expit(slope * logits[parts == part] + intercept)
        return cls(networks, *_platt(logits, right)), confidence

    def __call__(self, signals: Floats) -> Floats:
        logits = np.mean([_logits(network, signals) for network in self.networks], 0)
        confidence: Floats = expit(self.slope * logits + self.intercept)
        return confidence

    def to_json(self) -> Json:
        networks = [[[part.tolist() for part in layer] for layer in network] for network in self.networks]
        return {"networks": networks, "slope": self.slope, "intercept": self.intercept}

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        networks = [
            [(np.array(weights, np.float32), np.array(biases, np.float32)) for weights, biases in network]
            for network in saved["networks"]
        ]
        return cls(networks, saved["slope"], saved["intercept"])


def _learn(signals: Floats, right: Mask) -> Network:
    batch = min(_BATCH, right.size)
    learner = MLPClassifier(
        _HIDDEN,
        alpha=_DECAY * batch / right.size,
        batch_size=batch,
        learning_rate_init=_RATE,
        max_iter=min(_MOST_EPOCHS, -(-_STEPS * batch // right.size)),
        random_state=0,
    )
    examples = signals.reshape(right.size, -1)
    mean, spread = examples.mean(0), examples.std(0) + _LEAST_SPREAD
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        learner.fit((examples - mean) / spread, right.ravel())
    (weights, biases), *later = zip(learner.coefs_, learner.intercepts_, strict=True)
    # The first layer takes over the standardising.
    return [(weights / spread[:, None], biases - (mean / spread) @ weights), *later]


def _logits(network: Network, signals: Floats) -> Floats:
    state = signals.reshape(-1, signals.shape[-1])
    for weights, biases in network[:-1]:
        state = state @ weights
        state += biases
        np.maximum(state, 0, out=state)
    weights, biases = network[-1]
    return (state @ weights + biases).reshape(signals.shape[:-1])


def _platt(logits: Floats, right: Mask) -> tuple[float, float]:
    # One right and one wrong example that say nothing let a table with only one outcome be fitted too.
    line = LogisticRegression().fit(np.append(logits, [0, 0])[:, None], np.append(right, [True, False]))
    return float(line.coef_[0, 0]), float(line.intercept_[0])


def read_json(dataset: Dataset, name: str) -> Json:
    """Return one of the two files, which has an entry for each table that has been completed."""
    if name not in dataset.manifest["files"]:
        return {}
    try:
        return dict(json.loads((dataset.path / name).read_bytes()))
    except (OSError, ValueError, TypeError):
        raise InputError(f"{dataset.path / name} is missing or damaged; build the dataset again.") from None


def predictor_json(sources: Sequence[str], classifier: Classifier) -> Json:
    return {"version": _SIGNALS_VERSION, "sources": list(sources), "scorer": classifier.to_json()}


def read_predictors(dataset: Dataset) -> dict[str, tuple[list[str], Classifier]]:
    """Return each completed table's sources of evidence and its classifier."""
    saved = read_json(dataset, PREDICTORS)
    if any(own["version"] != _SIGNALS_VERSION for own in saved.values()):
        raise InputError(f"Another lexkit completed {dataset.path}. Run: lexkit complete {dataset.path}")
    return {name: (own["sources"], Classifier.from_json(own["scorer"])) for name, own in saved.items()}
