"""Labels for running text."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from lexkit.files._file import MAX_WORD
from lexkit.text._models import SenseChooser
from lexkit.text._passages import Passage
from lexkit_recipes.annotation._columns import free_name
from lexkit_recipes.annotation._labels import CATEGORY_NAMES, SEPARATOR, ConfidentPredictions, Guess
from lexkit_recipes.annotation._loaded import LoadedDataset, SenseRunFolder

_CACHED_READINGS = 1 << 16
_NAME_LEXNAMES = {entity: f"noun.{entity}" for entity in ("person", "location", "group")}

Columns = dict[str, list[str]]


class Reading(NamedTuple):
    """All that a token's labels depend on. What does not apply is ""."""

    lemma: str
    tag: str
    pos: str
    entity: str
    sense_id: str
    categories: str  # those that the context chose
    listed: str  # the cells that the user's lexicons give, joined by tabs

    @property
    def is_unlisted_name(self) -> bool:
        return bool(self.entity) and not self.sense_id


class TokenLabeller:
    """What an `Annotator` loads. The arguments are that class's."""

    def __init__(
        self,
        tools: LoadedDataset,
        senses: SenseChooser | SenseRunFolder | None,
        all_senses: bool,
        terms: bool,
        min_confidence: float | None,
    ) -> None:
        self._analyzer, self._labels, self._lexicons = tools.analyzer, tools.labels, tools.lexicons
        self._all_senses, self._terms, self._confident = all_senses, terms, tools.confident(min_confidence)
        chooser = senses.load() if isinstance(senses, SenseRunFolder) else senses
        if chooser and hasattr(chooser, "for_dataset"):  # A run takes its candidates from the dataset.
            chooser = chooser.for_dataset(tools.dataset)
        self._choosers = [chooser] if chooser else tools.choosers
        self._cached_cells = lru_cache(_CACHED_READINGS)(self._cells)

    def label(self, batch: Sequence[Passage]) -> pd.DataFrame:
        """Return the batch's token table, in which each passage's sentences count from 0."""
        tokens = self._analyzer.analyze_batch(batch, terms=self._terms)
        for chooser in self._choosers:
            tokens = chooser.choose(tokens)
        sentences = _within_documents(tokens["sentence"].to_numpy(), tokens["document"].to_numpy())
        if self._lexicons.names:
            tokens = tokens.assign(
                listed=list(map("\t".join, zip(*self._lexicons.cells(tokens), strict=True)))
            )
        readings, places = _distinct_readings(tokens)
        sense_ids = pd.array([reading.sense_id or None for reading in readings], "str").take(places)
        confidences = np.asarray(tokens.get("sense_confidence", np.nan), float).round(3)
        table = {
            "document": tokens["document"].array,
            "sentence": sentences,
            **{name: tokens[name].array for name in ("start", "end", "text", "lemma", "tag")},
            "sense_id": sense_ids,
            "sense_confidence": np.where(sense_ids.isna(), np.nan, confidences),
            "zipf": np.array([self._labels.zipf(reading.lemma) for reading in readings], float)[places],
        }
        for name, cells in self._columns(readings).items():
            table[free_name(name, table)] = pd.array(cells, "str").take(places)
        return pd.DataFrame(table, copy=False)

    def _columns(self, readings: list[Reading]) -> Columns:
        labels = self._labels
        found = list(map(self._cached_cells, readings))
        columns = {name: [cells.get(name, "") for cells in found] for name in labels.names}
        if self._confident:
            columns = self._with_predictions(columns, readings, self._confident)
        if "lexnames" in columns:
            pairs = zip(columns["lexnames"], readings, strict=True)
            columns["lexnames"] = [own or self._head_lexnames(reading) for own, reading in pairs]
        if "sememes" in columns and labels.has_senses:
            columns["sememes_from"] = [
                "tag" if cells.get("sememes") else "prediction" if sememes else ""
                for cells, sememes in zip(found, columns["sememes"], strict=True)
            ]
        if labels.category_names:
            columns[CATEGORY_NAMES] = list(map(labels.named, columns["categories"]))
        return columns

    def _head_lexnames(self, reading: Reading) -> str:
        """An English compound noun with no senses has the lexname of its last word, as when left apart."""
        labels, noun = self._labels, self._labels.language.tag("noun")
        if " " not in reading.lemma or reading.pos != noun or labels.senses_of(reading.lemma):
            return ""
        head = self._analyzer.head(reading.lemma)
        if head is None or head not in labels or labels.language.code != "en" or " of " in reading.lemma:
            return ""
        lexnames = labels.commonest_first("lexnames", head, (noun,))
        return SEPARATOR.join(lexnames if self._all_senses else lexnames[:1])

    def _cells(self, reading: Reading) -> dict[str, str]:
        labels, lemma = self._labels, reading.lemma
        tags = labels.tags_of(reading.tag, reading.pos)
        # Words outside the dataset are mostly names, and finding their morphemes would double the time.
        if lemma not in labels or (reading.is_unlisted_name and labels.senses_of(lemma)):
            cells = {}
        elif self._all_senses and not reading.entity:
            cells = labels.of_all_senses(lemma, tags)
        else:
            cells = labels.of(lemma, tags, reading.sense_id)
        if reading.categories and not self._all_senses:
            cells = cells | {"categories": reading.categories}
        if reading.is_unlisted_name:
            cells = cells | {"lexnames": self._name_lexnames(reading)}
        return cells | dict(zip(self._lexicons.names, reading.listed.split("\t"), strict=False))

    def _name_lexnames(self, reading: Reading) -> str:
        """Return the kind of a name that has no sense. The corrections of a common word do not add to it."""
        labels, lemma, kind = self._labels, reading.lemma, _NAME_LEXNAMES.get(reading.entity, "")
        if lemma in labels and labels.corrections.touch("lexnames", lemma) and not labels.senses_of(lemma):
            kind = labels.of(lemma, None).get("lexnames") or kind
        return "" if labels.corrections.forbid("lexnames", lemma, kind) else kind

    def _with_predictions(
        self, columns: Columns, readings: list[Reading], confident: ConfidentPredictions
    ) -> Columns:
        """Fill the empty cells."""
        guesses, beside, filled = self._guesses(readings, confident), self._labels.confidence_columns, {}
        for name, given in columns.items():
            pairs = [
                (own, "") if own else confident.cells(guess.get(name, {}))
                for own, guess in zip(given, guesses, strict=True)
            ]
            filled[name] = [own for own, _ in pairs]
            if name in beside:
                filled[beside[name]] = [confidence for _, confidence in pairs]
        return filled

    def _guesses(self, readings: list[Reading], confident: ConfidentPredictions) -> list[Guess]:
        """Nothing is predicted for names, nor for punctuation and addresses, which have no tag."""
        labels, predictions = self._labels, confident.predictions
        new = predictions.guess(
            (lemma, "")
            for lemma, tag, _, entity, *_ in readings
            if tag and not entity and lemma not in labels and lemma[0].isalpha() and len(lemma) <= MAX_WORD
        )

        def guess(reading: Reading) -> Guess:
            if reading.is_unlisted_name:
                return {}
            if reading.lemma not in labels:
                return new.get((reading.lemma, ""), {})
            sense_id = "" if self._all_senses and not reading.entity else reading.sense_id
            return predictions.of(reading.lemma, labels.tags_of(reading.tag, reading.pos), sense_id)

        return list(map(guess, readings))


def _distinct_readings(tokens: pd.DataFrame) -> tuple[list[Reading], np.ndarray]:
    """Return the readings, and each token's place among them."""
    keys = np.zeros(len(tokens), int)
    for name in filter(tokens.__contains__, Reading._fields):
        numbers, distinct = tokens[name].array.factorize(use_na_sentinel=False)
        keys = pd.factorize(keys * len(distinct) + numbers)[0]
    firsts = np.unique(keys, return_index=True)[1]
    columns = [
        tokens[name].array.take(firsts).to_numpy(object, na_value="")
        if name in tokens
        else [""] * len(firsts)
        for name in Reading._fields
    ]
    return list(map(Reading._make, zip(*columns, strict=True))), keys


def _within_documents(sentences: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """Number each document's sentences from 0. Both arrays ascend."""
    numbers = np.unique(sentences, return_inverse=True)[1]
    return np.asarray(numbers - numbers[np.searchsorted(documents, documents)])
