"""Given and predicted labels, as the cells of a table."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

import pyarrow as pa

from lexkit import Dataset
from lexkit.dataset._corrections import Corrections
from lexkit.dataset._sorted import ByWord, SortedWords
from lexkit.files._file import MAX_WORD
from lexkit.lexicon._labels import Tags, WordLabels, label_names, predictable_tables
from lexkit.lexicon._matching import lexicon_tables
from lexkit.progress import stage
from lexkit_recipes.annotation._columns import free_name

SEPARATOR = "; "
CATEGORY_NAMES = "category_names"  # a column, since people cannot read Cilin's codes
_CACHED_WORDS = 1 << 14
_PREDICTED = ["word_id", "label", "sense_id", "table", "confidence"]
_FORMAL = ("pos", "morphemes")  # every other table says something of a word's meaning

if TYPE_CHECKING:
    from lexkit_recipes.prediction._guesser import Guesser

Guess = dict[str, dict[str, float]]  # the confidence by table and label, the surest first


class LabelCells(WordLabels):
    """`of` gives a word's cell for each table, in which the labels are joined by "; "."""

    def __init__(self, dataset: Dataset, words: SortedWords) -> None:
        super().__init__(dataset, words)
        self._dataset, self.of_forms = dataset, lexicon_tables(dataset)
        self.corrections = Corrections(dataset)
        # The further columns that predictions bring.
        predictable = predictable_tables(dataset)
        self.confidence_columns = {name: free_name(f"{name}_confidence", self.names) for name in predictable}
        self.sense_column = free_name("sense_id", self.names)
        self.of = lru_cache(_CACHED_WORDS)(self._of)
        self.of_all_senses = lru_cache(_CACHED_WORDS)(self._of_all_senses)

    def has_meaning(self, word: str, tags: Tags) -> bool:
        """A lexicon lists inflected forms too, and their other labels are still their lemmas'."""
        cells = self.of(word, tags)
        return any(cells[name] for name in cells.keys() - {*_FORMAL, *self.of_forms})

    @cached_property
    def category_names(self) -> dict[str, str]:
        return label_names(self._dataset).get("categories", {}) if "categories" in self.names else {}

    def named(self, categories: str) -> str:
        """Return the names of a cell's categories, in the same order."""
        return SEPARATOR.join(self.category_names.get(code, code) for code in categories.split(SEPARATOR))

    def _of(self, word: str, tags: Tags, sense_id: str | None = None) -> dict[str, str]:
        if word not in self:
            return {name: self._new_morphemes(word) if name == "morphemes" else "" for name in self.names}
        return {name: SEPARATOR.join(self.labels(name, word, tags, sense_id)) for name in self.names}

    def _of_all_senses(self, word: str, tags: Tags) -> dict[str, str]:
        return {name: SEPARATOR.join(self.commonest_first(name, word, tags)) for name in self.names}

    def _new_morphemes(self, word: str) -> str:
        if len(word) > MAX_WORD or not self._segment:
            return ""
        return SEPARATOR.join(" ".join(self._segment(word)).split())

    @cached_property
    def _segment(self) -> Callable[[str], list[str]] | None:
        from lexkit_recipes.morphology._segmenter import segmenter_of  # Running text never needs it.

        return segmenter_of(self._dataset)


class Predictions:
    """A dataset's predictions, held for quick answers, and what makes more for other words."""

    def __init__(self, dataset: Dataset, labels: LabelCells) -> None:
        self._dataset, self._labels = dataset, labels
        self._rows = ByWord.by_id(labels.words, pa.Table.from_pandas(dataset.predictions()[_PREDICTED]))

    def of(self, word: str, tags: Tags, sense_id: str | None = None) -> Guess:
        """Return the predictions that fit a part of speech or a sense, for a word of the dataset."""
        found: Guess = {}
        for table, own in groupby(self._rows[word], itemgetter(2)):
            surest_first = sorted(own, key=itemgetter(3), reverse=True)
            for label, _, _, confidence in self._labels.fitting(table, surest_first, word, tags, sense_id):
                found.setdefault(table, {}).setdefault(label, float(confidence))
        return found

    def guess(self, questions: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Guess]:
        """Predict afresh for each word and definition, of which the latter may be ""."""
        if not (distinct := list(dict.fromkeys(questions))):
            return {}
        return dict(zip(distinct, self.guesser.guess(*zip(*distinct, strict=True)), strict=True))

    @cached_property
    def guesser(self) -> "Guesser":
        from lexkit_recipes.prediction._guesser import Guesser  # It imports slowly, and is seldom needed.

        with stage("Getting ready to predict"):
            return Guesser(self._dataset)


@dataclass(frozen=True)
class ConfidentPredictions:
    """The predictions that are as confident as a user has asked for."""

    predictions: Predictions
    min_confidence: float

    def cells(self, confidence: Mapping[str, float]) -> tuple[str, str]:
        """Return the labels that are sure enough, and their confidences in the same order."""
        kept = {label: own for label, own in confidence.items() if own >= self.min_confidence}
        return SEPARATOR.join(kept), SEPARATOR.join(map(str, kept.values()))
