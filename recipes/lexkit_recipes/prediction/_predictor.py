"""Learning and predicting the labels of one table."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexkit.store import Json
from lexkit_recipes.prediction._candidates import Candidates, Nominator
from lexkit_recipes.prediction._clues import DEFINITIONS, SENSES, Clues
from lexkit_recipes.prediction._figures import HeldOut, band_floors, weights_like
from lexkit_recipes.prediction._held_out import Round, rounds
from lexkit_recipes.prediction._matrices import Floats, Indices, Mask, Matrix, batches
from lexkit_recipes.prediction._scorer import Scorer
from lexkit_recipes.prediction._target import Target
from lexkit_recipes.prediction._voters import Electorate, Voter

# The conditions under which held-out labels are predicted. All but `NEW` are those of real gaps.
USUAL, WITHOUT_SENSES, NEW, BESIDE_SENSES = "usual", "words_without_senses", "new_words", "further_senses"

_SPARSE_SHARE = 0.1  # of the words; a table that labels fewer needs decoys
_SAMPLED_GAPS = 600
_LEAST_KEPT = 0.1  # a confidence below which only the likeliest label is kept
_DOUBT = 0.001  # no prediction is impossible or certain


class Predictor:
    def __init__(self, target: Target, sources: Sequence[str]) -> None:
        self._target, self._sources, self._evidence = target, sources, target.evidence
        truth = target.truth[target.teachers]
        self._electorate = Electorate(self._evidence.clues(target.teachers, sources), truth, target.names())
        self._nominate = Nominator(truth, target.levels)

    def learn(self, words: int, gaps: Indices) -> tuple[Scorer, Json]:
        """Learn a scorer from at most this many held-out words, and return it with its figures."""
        conditions, asked, found, heard_of = [], [], [], []
        for hiding in rounds(self._target, words):
            voters = self._electorate.voters(hiding.heard)
            heard = self._target.truth[self._target.teachers[hiding.heard]]
            for condition, items, clues in self._questions(hiding):
                conditions += [condition] * len(items)
                asked.append(items)
                found.append(self._nominate(clues, voters))
                heard_of.append(np.isin(found[-1].labels, heard.indices))
        items, labels = np.concatenate(asked), np.vstack([own.labels for own in found])
        truth, word_ids = self._target.truth[items], self._evidence.word_ids[items]
        held_out = Candidates(labels, np.vstack([own.signals for own in found]))
        decoys = self._decoys(gaps, held_out, truth)
        # A label that only hidden words have would give itself away, as the one that no voter knows.
        right = held_out.right(truth) & np.vstack(heard_of)
        scorer, confidence = Scorer.fit(held_out.signals, right, word_ids, decoys)

        examples = self._evidence.words.take(word_ids).reset_index(drop=True)
        strata = self._strata(items, np.array(conditions))
        examples["weight"], matched = weights_like(self._strata(gaps, self._conditions(gaps)), strata)
        judged = HeldOut(examples, self._rows(labels, confidence), self._target.rows(*truth.nonzero()))
        figures = judged.of_rows(strata.index[strata["condition"] != NEW]).report() | {"matched": matched}
        for condition, own in strata.groupby("condition"):
            figures[condition] = judged.of_rows(own.index).summary()
        return scorer, figures

    def fill(self, items: Indices, scorer: Scorer) -> pd.DataFrame:
        """Return the `item`, `label` and `confidence` of the predictions for one item or more."""
        voters = self._voters

        def of_batch(batch: Indices) -> pd.DataFrame:
            rows = self._predict(self._clues(batch), voters, scorer)
            return rows.assign(item=batch[rows["row"]])[["item", "label", "confidence"]]

        with ThreadPoolExecutor(2) as pool:  # Most of the work releases the GIL.
            return pd.concat(pool.map(of_batch, batches(items)), ignore_index=True)

    def guess(self, clues: Clues, scorer: Scorer) -> pd.DataFrame:
        """Return the `row`, `label` and `confidence` of the predictions for words from outside."""
        return self._predict(clues.of_sources(self._sources), self._voters, scorer)

    def _predict(self, clues: Clues, voters: list[Voter], scorer: Scorer) -> pd.DataFrame:
        candidates = self._nominate(clues, voters)
        return self._rows(candidates.labels, scorer(candidates.signals))

    def _rows(self, labels: Indices, confidence: Floats) -> pd.DataFrame:
        """Keep the likely candidates, and the likeliest of each level in any case. The surest come first."""
        kept = confidence >= _LEAST_KEPT
        for level in np.unique(levels := self._nominate.levels):
            kept[np.arange(len(kept)), np.where(levels == level, confidence, -1).argmax(1)] = True
        rows = self._target.rows(kept.nonzero()[0], labels[kept])
        rows["confidence"] = confidence[kept].astype(float).clip(_DOUBT, 1 - _DOUBT).round(3)
        return rows.take(np.lexsort((-confidence[kept], rows["row"])))

    def _questions(self, hiding: Round) -> Iterator[tuple[str, Indices, Clues]]:
        """Put a round's items in each way that a real one may come."""
        target, evidence = self._target, self._evidence
        items = target.teachers[hiding.asked]
        yield USUAL if hiding.hides_words else BESIDE_SENSES, items, self._clues(items)
        if hiding.hides_words and target.has_senses:
            whole = np.unique(evidence.word_ids[items])[::2]
            yield WITHOUT_SENSES, whole, self._clues(whole)
        if hiding.hides_words and DEFINITIONS in self._sources:
            new = items[::2]
            turns = np.arange(len(new)) % 4
            yield NEW, new, evidence.clues(new, self._sources).as_new(turns != 1, turns != 3)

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

    def _decoys(self, gaps: Indices, held_out: Candidates, truth: Matrix) -> tuple[Floats, Mask]:
        """Give the gaps that are unlike any held-out item the labels of unrelated items.

        A few hundred labelled words say nothing of how the rest behave, so there a scorer must expect chance.
        """
        if self._target.is_labelled[: len(self._evidence.words)].mean() >= _SPARSE_SHARE or not len(gaps):
            return held_out.signals[:0], held_out.right(truth)[:0]
        sample = np.unique(np.random.default_rng(0).choice(gaps, _SAMPLED_GAPS))
        found = self._nominate(self._clues(sample), self._voters)
        unrelated, strange = np.arange(len(sample)) % truth.shape[0], found.unlike(held_out)
        return found.signals[strange], found.right(truth[unrelated])[strange]

    def _clues(self, items: Indices) -> Clues:
        return self._evidence.clues(items, self._sources, linked=self._linked(items))

    def _linked(self, items: Indices) -> Mask | bool:
        """Where senses are predicted, a word is asked for as a whole only if it has none."""
        return items >= len(self._evidence.words) if self._target.has_senses else SENSES in self._sources

    @cached_property
    def _voters(self) -> list[Voter]:
        return self._electorate.voters(np.ones(len(self._target.teachers), bool))
