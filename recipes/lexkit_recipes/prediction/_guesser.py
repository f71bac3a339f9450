"""Predictions for words and definitions that a dataset does not have."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from lexkit import Dataset, Language
from lexkit.dataset._corrections import Corrections
from lexkit.text._tfidf import document_frequency, idf
from lexkit_recipes.prediction._classifier import read_predictors
from lexkit_recipes.prediction._evidence import Evidence, Target
from lexkit_recipes.prediction._features import DEFINITIONS, MENTIONS, SENSES, Feature
from lexkit_recipes.prediction._matrices import (
    Floats,
    batches,
    binary,
    places,
    row_sums,
    scale_columns,
    unit_rows,
)
from lexkit_recipes.prediction._predictor import Predictor

_NAMES = [Feature(SENSES, "synonyms"), Feature(SENSES, "parents' words")]


class Guesser:
    """It takes some seconds to make, since the scorers are not stored."""

    def __init__(self, dataset: Dataset) -> None:
        saved, self._language = read_predictors(dataset), Language.of(dataset.language)
        self._evidence, self._corrections = Evidence(dataset), Corrections(dataset)
        self._targets = {name: Target(self._evidence, name) for name in saved}
        self._predictors = {
            name: (Predictor(self._targets[name], sources), classifier)
            for name, (sources, classifier) in saved.items()
        }

    def guess(self, words: Sequence[str], definitions: Sequence[str]) -> list[dict[str, dict[str, float]]]:
        """Return the confidence by table and label, for each word and its definition, which may be ""."""
        guesses: list[dict[str, dict[str, float]]] = [{name: {} for name in self._predictors} for _ in words]
        spelt, defined = pd.Series(words, dtype="str"), self._texts(words, definitions)
        for batch in batches(np.arange(len(words))):
            own_words, texts = (column[batch].reset_index(drop=True) for column in (spelt, defined))
            features = self._evidence.new_features(own_words, texts)
            word_ids = places(own_words, self._evidence.words["word"])
            for name, (predictor, classifier) in self._predictors.items():
                target = self._targets[name]
                # A labelled word's spelling would only lead back to the senses that it is known in.
                is_new = (word_ids < 0) | ~target.is_labelled[word_ids]
                with threadpool_limits(1):  # as in `complete`
                    rows = predictor.guess(features.as_new(is_new, np.ones_like(is_new)), classifier)
                is_covered = self._evidence.kinds.covered(target.scope, own_words, (texts != "").to_numpy())
                rows = rows[is_covered[rows["row"]]]
                for row, label, confidence in zip(
                    batch[rows["row"]], rows["label"], rows["confidence"], strict=True
                ):
                    if not self._corrections.forbid(name, words[row], label):
                        guesses[row][name][label] = confidence
        return guesses

    def likeness(self, words: Sequence[str], definitions: Sequence[str], sense_ids: Sequence[str]) -> Floats:
        """Return the cosine of each word's definition with a sense's gloss, synonyms and hypernyms."""
        evidence = self._evidence
        items = evidence.items_of(
            pd.DataFrame({"word_id": -1, "sense_id": pd.Series(sense_ids, dtype="str")})
        )
        features = evidence.features(items, [DEFINITIONS, SENSES]).matrices
        in_gloss = features[MENTIONS].floor()  # The word's other definitions weigh less than 1.
        of_senses = binary(in_gloss + sum(features[feature] for feature in _NAMES))
        of_texts = evidence.definitions.of(self._texts(words, definitions))[MENTIONS]
        known = evidence.definitions.known[MENTIONS]
        weights = idf(document_frequency(known), known.shape[0])
        ours, theirs = (unit_rows(scale_columns(rows, weights)) for rows in (of_senses, of_texts))
        return row_sums(ours.multiply(theirs))

    def _texts(self, words: Sequence[str], definitions: Sequence[str]) -> pd.Series:
        """A user's definition often names its own word, which a dictionary's does not."""
        pairs = zip(words, map(self._language.normalize_text, definitions), strict=True)
        return pd.Series([self._language.mask(text, word) for word, text in pairs], dtype="str")
