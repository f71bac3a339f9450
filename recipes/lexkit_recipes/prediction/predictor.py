"""Predicting the labels of one table."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from lexkit_recipes.prediction.candidates import Candidates, Nominator
from lexkit_recipes.prediction.clues import DEFINITIONS, SENSES, SPELLING, Clues
from lexkit_recipes.prediction.held_out import rounds
from lexkit_recipes.prediction.matrices import Floats, Indices
from lexkit_recipes.prediction.scorer import Scorer
from lexkit_recipes.prediction.target import Target
from lexkit_recipes.prediction.voters import Electorate, Voter

_BATCH = 4096
_USEFUL_SHARE = 0.01


def useful_sources(target: Target) -> list[str]:
    """Leave out a source that says nothing of the gaps, such as one from which the table itself was made."""
    evidence = target.evidence
    gaps = evidence.word_ids[target.gaps()]
    return [
        source
        for source in evidence.sources
        if source in (SPELLING, DEFINITIONS)
        or (source != target.name and evidence.words_with(source)[gaps].sum() > _USEFUL_SHARE * len(gaps))
    ]


class Predictor:
    def __init__(self, target: Target, sources: Sequence[str]) -> None:
        self.target, self.sources, self._evidence = target, sources, target.evidence
        truth = target.truth[target.teachers]
        self._electorate = Electorate(self._evidence.clues(target.teachers, sources), truth, target.names())
        self._nominate = Nominator(truth, target.levels)

    def examples(self) -> tuple[pd.DataFrame, Candidates]:
        parts, found = [], []
        for kind, items, clues, voters in self._questions():
            found.append(self._nominate(clues, voters))
            parts.append(pd.DataFrame({"kind": kind, "item": items}))
        labels, signals = zip(*((own.labels, own.signals) for own in found), strict=True)
        return pd.concat(parts, ignore_index=True), Candidates(np.vstack(labels), np.vstack(signals))

    def _questions(self) -> Iterator[tuple[str, Indices, Clues, list[Voter]]]:
        target, evidence = self.target, self._evidence
        for held_out in rounds(target):
            voters, items = self._electorate.voters(held_out.heard), target.teachers[held_out.asked]
            if not len(items):
                continue
            yield "words" if held_out.hides_words else "senses", items, self._clues(items), voters
            if not held_out.hides_words:
                continue
            if target.has_senses:
                words = np.unique(evidence.word_ids[items])[::2]
                yield "words without senses", words, self._clues(words), voters
            new = items[::2]
            turns = np.arange(len(new)) % 4
            yield "new words", new, evidence.clues(new, self.sources).only(turns != 0, turns != 1), voters

    def _clues(self, items: Indices) -> Clues:
        is_sense = items >= len(self._evidence.words)
        linked = is_sense if self.target.has_senses else np.full(len(items), SENSES in self.sources)
        return self._evidence.clues(items, self.sources, senses=linked)

    @cached_property
    def _voters(self) -> list[Voter]:
        return self._electorate.voters(np.ones(len(self.target.teachers), bool))
