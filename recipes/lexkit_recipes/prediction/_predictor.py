"""Learning and predicting the labels of one table."""

import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexkit.store._manifest import Json
from lexkit_recipes.prediction._candidates import CandidateGenerator, LabelCandidates, NeighbourIndex, Scorer
from lexkit_recipes.prediction._classifier import Classifier
from lexkit_recipes.prediction._evidence import Target
from lexkit_recipes.prediction._features import DEFINITIONS, SENSES, Features
from lexkit_recipes.prediction._figures import HeldOut, band_floors, weights_like
from lexkit_recipes.prediction._matrices import Floats, Indices, Mask, Matrix, batches

_HIDDEN_SHARE = 0.06  # of the labelled words in one round; more would make it harder than the real task
_MOST_ROUNDS = 10
_SYNSET_STRIDE = 16  # one synset in so many is hidden while its words keep their other senses

# The conditions under which held-out labels are predicted. All but `NEW` are those of real gaps.
USUAL, WITHOUT_SENSES, NEW, BESIDE_SENSES = "usual", "words_without_senses", "new_words", "further_senses"

_SPARSE_SHARE = 0.1  # of the words; a table that labels fewer needs negatives
_SAMPLED_GAPS = 600
_LEAST_KEPT = 0.1  # a confidence below which only the likeliest label is kept
_DOUBT = 0.001  # no prediction is impossible or certain


@dataclass(frozen=True)
class Round:
    """Some labels are hidden, so that predicting them can be learnt and measured."""

    asked: Mask  # of the training items
    visible: Mask  # of the training items
    hides_words: bool


def rounds(target: Target, most_words: int) -> Iterator[Round]:
    """Hide whole words, together with the words that share a synset with them."""
    evidence, labelled = target.evidence, np.unique(target.evidence.word_ids[target.training_items])
    owners = evidence.word_ids[target.training_items]
    hashes = [zlib.crc32(word.encode()) for word in evidence.words["word"].array[labelled].tolist()]
    chosen = labelled[np.argsort(hashes, kind="stable")[:most_words]]

    def marked(word_ids: Indices) -> Mask:
        return np.bincount(word_ids, minlength=len(evidence.words)) > 0

    hidden_share = evidence.with_synonyms(marked(chosen))[owners].mean()
    count = min(int(np.ceil(hidden_share / _HIDDEN_SHARE)), _MOST_ROUNDS, len(chosen))
    for words in map(marked, np.array_split(chosen, count)):
        yield Round(words[owners], ~evidence.with_synonyms(words)[owners], hides_words=True)
    if target.has_senses:
        # Many gaps are senses of a word whose other senses have labels, and those may or may not carry over.
        synsets = np.concatenate([np.full(len(evidence.words), -1), evidence.synsets])[target.training_items]
        if (asked := synsets % _SYNSET_STRIDE == 0).any():
            yield Round(asked, ~asked, hides_words=False)


class Predictor:
    def __init__(self, target: Target, sources: Sequence[str]) -> None:
        self._target, self._sources, self._evidence = target, sources, target.evidence
        truth = target.truth[target.training_items]
        self._index = NeighbourIndex(
            self._evidence.features(target.training_items, sources), truth, target.names()
        )
        self._generate = CandidateGenerator(truth, target.levels)

    def learn(self, words: int, gaps: Indices) -> tuple[Classifier, Json]:
        """Learn a classifier from at most this many held-out words, and return it with its figures."""
        conditions, asked, found, is_known = [], [], [], []
        for hiding in rounds(self._target, words):
            scorers = self._index.scorers(hiding.visible)
            visible = self._target.truth[self._target.training_items[hiding.visible]]
            for condition, items, features in self._questions(hiding):
                conditions += [condition] * len(items)
                asked.append(items)
                found.append(self._generate(features, scorers))
                is_known.append(np.isin(found[-1].labels, visible.indices))
        items, labels = np.concatenate(asked), np.vstack([own.labels for own in found])
        truth, word_ids = self._target.truth[items], self._evidence.word_ids[items]
        held_out = LabelCandidates(labels, np.vstack([own.signals for own in found]))
        negatives = self._negatives(gaps, held_out, truth)
        # A label that only hidden words have would give itself away, as the one that no scorer knows.
        right = held_out.right(truth) & np.vstack(is_known)
        classifier, confidence = Classifier.fit(held_out.signals, right, word_ids, negatives)

        examples = self._evidence.words.take(word_ids).reset_index(drop=True)
        strata = self._strata(items, np.array(conditions))
        examples["weight"], matched = weights_like(self._strata(gaps, self._conditions(gaps)), strata)
        judged = HeldOut(examples, self._rows(labels, confidence), self._target.rows(*truth.nonzero()))
        figures = judged.of_rows(strata.index[strata["condition"] != NEW]).report() | {"matched": matched}
        for condition, own in strata.groupby("condition"):
            figures[condition] = judged.of_rows(own.index).summary()
        return classifier, figures

    def fill(self, items: Indices, classifier: Classifier) -> pd.DataFrame:
        """Return the `item`, `label` and `confidence` of the predictions for one item or more."""
        scorers = self._scorers

        def of_batch(batch: Indices) -> pd.DataFrame:
            rows = self._predict(self._features(batch), scorers, classifier)
            return rows.assign(item=batch[rows["row"]])[["item", "label", "confidence"]]

        with ThreadPoolExecutor(2) as pool:  # Most of the work releases the GIL.
            return pd.concat(pool.map(of_batch, batches(items)), ignore_index=True)

    def guess(self, features: Features, classifier: Classifier) -> pd.DataFrame:
        """Return the `row`, `label` and `confidence` of the predictions for words from outside."""
        return self._predict(features.of_sources(self._sources), self._scorers, classifier)

    def _predict(self, features: Features, scorers: list[Scorer], classifier: Classifier) -> pd.DataFrame:
        candidates = self._generate(features, scorers)
        return self._rows(candidates.labels, classifier(candidates.signals))

    def _rows(self, labels: Indices, confidence: Floats) -> pd.DataFrame:
        """Keep the likely candidates, and the likeliest of each level in any case. The surest come first."""
        kept = confidence >= _LEAST_KEPT
        for level in np.unique(levels := self._generate.levels):
            kept[np.arange(len(kept)), np.where(levels == level, confidence, -1).argmax(1)] = True
        rows = self._target.rows(kept.nonzero()[0], labels[kept])
        rows["confidence"] = confidence[kept].astype(float).clip(_DOUBT, 1 - _DOUBT).round(3)
        return rows.take(np.lexsort((-confidence[kept], rows["row"])))

    def _questions(self, hiding: Round) -> Iterator[tuple[str, Indices, Features]]:
        """Put a round's items in each way that a real one may come."""
        target, evidence = self._target, self._evidence
        items = target.training_items[hiding.asked]
        yield USUAL if hiding.hides_words else BESIDE_SENSES, items, self._features(items)
        if hiding.hides_words and target.has_senses:
            whole = np.unique(evidence.word_ids[items])[::2]
            yield WITHOUT_SENSES, whole, self._features(whole)
        if hiding.hides_words and DEFINITIONS in self._sources:
            new = items[::2]
            turns = np.arange(len(new)) % 4
            yield NEW, new, evidence.features(new, self._sources).as_new(turns != 1, turns != 3)

    def _conditions(self, gaps: Indices) -> NDArray[np.str_]:
        """Return the held-out condition that each gap is really in."""
        if not self._target.has_senses:
            return np.full(len(gaps), USUAL)
        is_word = gaps < len(self._evidence.words)
        has_labels = self._target.is_labelled[self._evidence.word_ids[gaps]]
        return np.select([is_word, has_labels], [WITHOUT_SENSES, BESIDE_SENSES], USUAL)

    def _strata(self, items: Indices, conditions: NDArray[np.str_]) -> pd.DataFrame:
        """Describe items by what makes labelled words easier than the rest."""
        zipf = self._evidence.words["zipf"].take(self._evidence.word_ids[items]).reset_index(drop=True)
        is_defined = self._evidence.is_defined(items, linked=self._linked(items))
        return pd.DataFrame({"condition": conditions, "band": band_floors(zipf), "defined": is_defined})

    def _negatives(self, gaps: Indices, held_out: LabelCandidates, truth: Matrix) -> tuple[Floats, Mask]:
        """Give the gaps that are unlike any held-out item the labels of unrelated items.

        A few hundred labelled words say nothing of the rest, so there a classifier must expect chance.
        """
        if self._target.is_labelled[: len(self._evidence.words)].mean() >= _SPARSE_SHARE or not len(gaps):
            return held_out.signals[:0], held_out.right(truth)[:0]
        sample = np.unique(np.random.default_rng(0).choice(gaps, _SAMPLED_GAPS))
        found = self._generate(self._features(sample), self._scorers)
        unrelated, strange = np.arange(len(sample)) % truth.shape[0], found.unlike(held_out)
        return found.signals[strange], found.right(truth[unrelated])[strange]

    def _features(self, items: Indices) -> Features:
        return self._evidence.features(items, self._sources, linked=self._linked(items))

    def _linked(self, items: Indices) -> Mask | bool:
        """Where senses are predicted, a word is asked for as a whole only if it has none."""
        return items >= len(self._evidence.words) if self._target.has_senses else SENSES in self._sources

    @cached_property
    def _scorers(self) -> list[Scorer]:
        return self._index.scorers(np.ones(len(self._target.training_items), bool))
