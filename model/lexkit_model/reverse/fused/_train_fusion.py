"""Learning the fusion from queries that the head has not been trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from scipy import optimize
from torch import Tensor, nn

from lexkit.progress import track
from lexkit_model.arrays import Floats, Indices, Mask, one_blas_thread, softmax
from lexkit_model.reverse._data import ReverseData
from lexkit_model.reverse._scoring import Pairs, Scope
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.fused._kinds import recognise
from lexkit_model.reverse.fused._model import EXTREME, FusedSettings, Fusion, inputs_of
from lexkit_model.reverse.fused._retriever import Retriever
from lexkit_model.reverse.fused._signals import Signal
from lexkit_model.tensors import with_bias

_HIDDEN = 24
_EPOCHS = 7
_BATCH = 32
_RATE = 0.01
_PENALTY = 45.0  # on leaving the start, divided by the number of examples
_LINEAR_PENALTY = 6.0
_FOR_SCALE = 100  # queries that only show how widely each signal varies
_SOME_LINKED, _MOSTLY_LINKED = 0.1, 0.5  # shares of the glosses; with no descriptions, definitions must teach
_PARAPHRASE = (0.77, 0.97)  # Below this cosine two glosses are of different senses; above it one is a copy.
# What a dataset with no dev data is left with, for each standard deviation. Any other signal starts at 0.
_START = {"predicted": 0.5, "direct": 0.3, "soft maximum": 1.0, "cosine": 0.5, "zipf": 0.3}


@dataclass(frozen=True)
class Example:
    """A whole shortlist that holds its target. With only strong rivals, weak words would seem to win."""

    inputs: Floats
    target: int


@dataclass(frozen=True)
class FusionExamples:
    signals: list[Signal]
    typical: Floats  # some inputs, which set the scale even if no target was found
    found: list[Example]

    @classmethod
    def of(cls, retriever: Retriever, sets: Sequence[tuple[Pairs, bool]], settings: FusedSettings) -> Self:
        """A set that is marked holds definitions, which must not find themselves."""
        rng, lexicon = np.random.default_rng(settings.seed), retriever.model.lexicon
        queries = [
            (*pair, hides)
            for pairs, hides in sets
            for pair in zip(lexicon.ids_of(pairs.words), pairs.texts, strict=True)
        ]
        found, typical, signals = [], [], list[Signal]()
        dropped = rng.random(len(lexicon.words)) < settings.gloss_dropout
        with one_blas_thread():
            for target, text, hides in track(queries, "Gathering evidence"):
                # The target loses its glosses as often as any rival, so that having none says nothing.
                hidden = np.roll(dropped, rng.integers(len(dropped))) if hides else None
                evidence = retriever(text, hidden=hidden)
                inputs = inputs_of(evidence, signals := list(evidence.signals))
                typical.append(inputs[:: 1 + len(queries) // 100].copy())
                places = np.flatnonzero(evidence.word_ids == target)
                found += [Example(inputs, int(place)) for place in places]
        return cls(signals, np.vstack(typical), found)


def kind_examples(model: Components, data: ReverseData, settings: FusedSettings, kind: str) -> FusionExamples:
    retriever, pairs = (
        Retriever(model, Scope.ALL, glosses=True, kinds=[kind]),
        _descriptions(data, settings, kind),
    )
    # The retriever reads a query once its spelling is corrected, which may make it a description.
    kept = [row for row, text in enumerate(pairs.texts) if retriever.request(text).kind]
    return FusionExamples.of(retriever, [(_some(pairs, kept), False)], settings)


def gloss_examples(model: Components, data: ReverseData, settings: FusedSettings) -> FusionExamples:
    """Descriptions teach how people ask. Definitions add rare words, and stand in where there are none."""
    rng, most = np.random.default_rng(settings.seed), settings.fusion_queries
    descriptions = _descriptions(data, settings)
    retriever = Retriever(model, Scope.ALL, glosses=True)
    rows = data.dataset.table("definitions", ["sense_id", "language"])
    is_foreign = (rows["language"].fillna(data.dataset.language) != data.dataset.language).to_numpy()
    linked = rows["sense_id"].isin(rows["sense_id"][is_foreign].dropna()).mean()
    if linked > (_SOME_LINKED if descriptions else _MOSTLY_LINKED):
        return _linked_examples(retriever, data, descriptions, is_foreign, settings)
    count = max(most // 4, (most - len(descriptions)) // 2)
    word_ids = data.glosses.word_ids
    rare = np.flatnonzero(~data.lexicon.benchmark[word_ids] & ~data.glosses.unseen & ~data.withheld)
    rare = rare[np.isin(word_ids[rare], word_ids[rng.permutation(rare)[: 10 * count]])]
    reworded = np.r_[
        _one_each(data, _paraphrased(model, data.dev_rows), rng)[: 2 * count // 3],
        _one_each(data, _paraphrased(model, rare), rng)[: count // 3],
    ]
    verbatim = _one_each(data, np.r_[data.dev_rows, data.train_rows[:1]], rng)[: 1 + count // 10]
    sets = [(descriptions, False), (_pairs(data, reworded), True), (_pairs(data, verbatim), False)]
    return FusionExamples.of(retriever, sets, settings)


def glossless_examples(model: Components, data: ReverseData, settings: FusedSettings) -> FusionExamples:
    rows = _one_each(data, np.r_[data.dev_rows, data.train_rows[:1]], np.random.default_rng(settings.seed))
    pairs = _pairs(data, rows[: 1 + settings.fusion_queries // 2])
    return FusionExamples.of(Retriever(model, Scope.BENCHMARK, glosses=False), [(pairs, False)], settings)


def _descriptions(data: ReverseData, settings: FusedSettings, kind: str = "") -> Pairs:
    """Return some of the dev descriptions that a lookup would take to be of this kind."""
    pairs, language = data.dev.get("dev descriptions", Pairs()), data.lexicon.language
    order = np.random.default_rng(settings.seed).permutation(len(pairs))
    rows = [row for row in order if recognise(pairs.texts[row], language).kind == kind]
    return _some(pairs, rows[: settings.fusion_queries])


def _some(pairs: Pairs, rows: Sequence[int]) -> Pairs:
    return Pairs([pairs.words[row] for row in rows], [pairs.texts[row] for row in rows])


def _linked_examples(
    retriever: Retriever, data: ReverseData, descriptions: Pairs, is_foreign: Mask, settings: FusedSettings
) -> FusionExamples:
    """In a linked wordnet a hidden definition finds its word by its own translation, which would mislead.

    So only descriptions teach, with a few definitions that find themselves. With none, nothing is learnt.
    """
    rng = np.random.default_rng(settings.seed)
    if not descriptions:
        sample = _pairs(data, _one_each(data, data.train_rows, rng)[:_FOR_SCALE])
        return replace(FusionExamples.of(retriever, [(sample, True)], settings), found=[])
    own = data.dev_rows if is_foreign[data.dev_rows].all() else data.dev_rows[~is_foreign[data.dev_rows]]
    verbatim = _pairs(data, _one_each(data, own, rng)[: len(descriptions) // 4])
    return FusionExamples.of(retriever, [(descriptions, False), (verbatim, False)], settings)


def _paraphrased(model: Components, rows: Indices) -> Indices:
    """Keep the glosses that say what another of their word's says, in other words."""
    kept = []
    for own in np.split(rows, np.flatnonzero(np.diff(model.glosses.word_ids[rows])) + 1):
        vectors = model.gloss_vectors.exact[own]
        closest = (vectors @ vectors.T - np.eye(len(own))).max(1, initial=0)
        kept.append(own[(_PARAPHRASE[0] < closest) & (closest < _PARAPHRASE[1])])
    return np.concatenate(kept)


def _one_each(data: ReverseData, rows: Indices, rng: np.random.Generator) -> Indices:
    rows = rng.permutation(rows)
    return rows[np.sort(np.unique(data.glosses.word_ids[rows], return_index=True)[1])]


def _pairs(data: ReverseData, rows: Indices) -> Pairs:
    words = [data.lexicon.words[word] for word in data.glosses.word_ids[rows]]
    return Pairs(words, [data.masked[row] for row in rows])


def fit_fusion(examples: FusionExamples, seed: int) -> Fusion:
    """Learn to rank each target first."""
    signals, count = examples.signals, len(examples.found)
    mean, spread = examples.typical.mean(0), examples.typical.std(0).clip(min=0.03)
    standard = [torch.from_numpy((example.inputs - mean) / spread) for example in examples.found]
    torch.manual_seed(seed)
    hidden, gates = nn.Linear(len(mean), _HIDDEN), nn.Linear(_HIDDEN, len(signals))
    start = torch.tensor([_START.get(name, 0.0) for _, name in signals])
    gates.weight.data.zero_()
    gates.bias.data.copy_(start)

    def loss(batch: Indices) -> Tensor:
        inputs = torch.cat([standard[row] for row in batch])
        scores = (inputs[:, : len(signals)] * gates(hidden(inputs.clamp(-EXTREME, EXTREME)).tanh())).sum(1)
        lists = list(torch.split(scores, [len(standard[row]) for row in batch]))
        padded = nn.utils.rnn.pad_sequence(lists, True, -torch.inf)
        targets = torch.tensor([examples.found[row].target for row in batch])
        drift = (
            hidden.weight.square().sum() / 4
            + gates.weight.square().sum()
            + (gates.bias - start).square().sum() / 4
        )
        return nn.functional.cross_entropy(padded, targets) + _PENALTY / count * drift

    rng = np.random.default_rng(seed)
    optimizer = torch.optim.Adam([*hidden.parameters(), *gates.parameters()], fused=True)
    batches = [
        batch
        for _ in range(_EPOCHS * bool(count))
        for batch in np.array_split(rng.permutation(count), 1 + count // _BATCH)
    ]
    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = _RATE * (1 - step / len(batches))
        optimizer.zero_grad()
        loss(batch).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    return Fusion(signals, mean, spread, with_bias(hidden), with_bias(gates))


def fit_linear_fusion(examples: FusionExamples) -> Fusion:
    """Learn one fixed weight for each signal. From a hundred examples a network would learn accidents."""
    signals, count = examples.signals, len(examples.signals)
    mean, spread = examples.typical.mean(0), examples.typical.std(0).clip(min=0.03)
    standard = [((example.inputs - mean) / spread)[:, :count] for example in examples.found]

    def loss(weights: Floats) -> tuple[float, Floats]:
        total, gradient = _LINEAR_PENALTY * weights @ weights, 2 * _LINEAR_PENALTY * weights
        for inputs, example in zip(standard, examples.found, strict=True):
            chances = softmax((inputs @ weights.astype(np.float32)).astype(np.float64))
            total -= np.log(chances[example.target] + 1e-300)
            gradient += chances.astype(np.float32) @ inputs - inputs[example.target]
        return float(total), gradient

    weights = optimize.minimize(loss, np.zeros(count), method="L-BFGS-B", jac=True, tol=1e-4).x
    gates = np.array([np.zeros(count), weights], np.float32)
    return Fusion(signals, mean, spread, np.zeros((len(mean) + 1, 1), np.float32), gates)
