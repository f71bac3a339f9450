"""The kinds of word that a table does not label. Held-out words cannot speak for those."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lexkit import Dataset, Language
from lexkit.text import commonest_forms, function_words
from lexkit_recipes.prediction._figures import band_floors
from lexkit_recipes.prediction._matrices import Mask, places
from lexkit_recipes.readers._frequencies import read_jieba_dictionary

_FUNCTION, _NUMBER, _SYMBOL = "function word", "number", "symbol"
_CONTENT_TAGS = ("noun", "verb", "adj", "adv")
_CLOSED_TAGS = ("conj", "det", "particle", "prep", "pron")
_JIEBA_CLOSED = "[cpruy]"  # the first letters of its tags for those classes
_COMMON_ZIPF = 5

# A table labels a kind if it has enough such words, and a share of as many as their frequencies predict.
_FEWEST_WORDS = 5
_FEWEST_SHARE = 0.05  # of the labelled words, which is what suffices in a small table
_LEAST_SHARE = 0.1
# Many function words are labelled only as something else that is spelt alike: WordNet's "in" is an inch.
_LEAST_FUNCTION_SHARE = 0.8


@dataclass(frozen=True)
class Scope:
    """What a table could label."""

    forms: set[str]
    words: Mask  # of the dataset


class WordKinds:
    """A word has a form, which is its script or else one of the three kinds above, and parts of speech."""

    def __init__(self, dataset: Dataset, words: pd.DataFrame) -> None:
        self._language, self._words = Language.of(dataset.language), words["word"]
        self._bands = band_floors(words["zipf"])
        self._content_tags = self._tags(_CONTENT_TAGS)
        self._pos = pd.DataFrame({"word_id": np.zeros(0, int), "label": pd.Series(dtype="str")})
        if dataset.has("pos"):
            self._pos = dataset.table("pos", ["word_id", "label"]).drop_duplicates()
        self._function_words = function_words(self._language)
        is_closed = self._has_tag(self._tags(_CLOSED_TAGS))
        if self._language.segmenter == "jieba":  # The table takes some pronouns, such as 什么, for nouns.
            tagged = read_jieba_dictionary()
            is_closed |= self._words.isin(tagged["word"][tagged["tag"].str.match(_JIEBA_CLOSED)]).to_numpy()
        # Dictionaries give "with" a noun too, but a common word that can be a function word mostly is one.
        self._forms = self._forms_of(self._words).mask(is_closed & (words["zipf"] >= _COMMON_ZIPF), _FUNCTION)
        self._common = pd.Series(commonest_forms(self._language, _COMMON_ZIPF), dtype="str")
        # A dataset that is made from a wordnet lacks the function words that the wordnet lacks. They count as
        # unlabelled, as far as the dataset has other common words.
        absent = len(self._function_words) - self._words.isin(self._function_words).sum()
        self._absent = absent * self._words.isin(self._common).sum() / max(len(self._common), 1)

    def labelled_by(self, is_labelled: Mask) -> Scope:
        """Return the kinds that a table labels, given the words that it labels."""
        labelled, is_function = pd.Series(is_labelled), self._forms == _FUNCTION
        chances = self._bands.map(labelled[~is_function].groupby(self._bands).mean()).fillna(labelled.mean())
        words = pd.DataFrame({"found": labelled, "expected": chances})
        fewest = min(_FEWEST_WORDS, _FEWEST_SHARE * labelled.sum())

        forms = words.groupby(self._forms).sum()
        is_kept = (forms["found"] >= fewest) & (forms["found"] >= _LEAST_SHARE * forms["expected"])
        if _FUNCTION in forms.index:
            expected = chances[is_function].mean() * (is_function.sum() + self._absent)
            is_kept[_FUNCTION] &= forms["found"][_FUNCTION] >= _LEAST_FUNCTION_SHARE * expected
        kept_forms = set(forms.index[is_kept])

        sole = self._pos.drop_duplicates("word_id", keep=False).set_index("word_id")["label"]
        tags = words.groupby(sole).sum().reindex(self._pos["label"].unique(), fill_value=0)
        has_enough = (tags["found"] >= fewest) & (tags["found"] >= _LEAST_SHARE * tags["expected"])
        is_shunned = (tags["found"] == 0) & (tags["expected"] >= _FEWEST_WORDS)
        is_content = tags.index.isin(self._content_tags)
        kept_tags = set(tags.index[np.where(is_content, ~is_shunned, has_enough)])
        if _FUNCTION not in kept_forms:
            kept_tags -= self._tags(_CLOSED_TAGS)
        fits = self._has_tag(kept_tags) | ~self._has_tag(tags.index)
        return Scope(kept_forms, self._forms.isin(kept_forms).to_numpy() & fits)

    def covered(self, scope: Scope, words: pd.Series, is_defined: Mask) -> Mask:
        """Mark the words that a table could label. They may be from outside the dataset."""
        word_ids, forms = places(words, self._words), self._forms_of(words)
        # A list of function words is never whole, but few other common words are missing from a dataset.
        forms = forms.mask(words.isin(self._common) & ~is_defined, _FUNCTION)
        is_telling = ~forms.isin([_NUMBER, _SYMBOL]) | is_defined
        return np.where(word_ids < 0, forms.isin(scope.forms) & is_telling, scope.words[word_ids])

    def _tags(self, names: Collection[str]) -> set[str]:
        return {self._language.tags.get(name, name) for name in names}

    def _has_tag(self, tags: Collection[str]) -> Mask:
        word_ids = self._pos["word_id"][self._pos["label"].isin(tags)]
        return np.bincount(word_ids, minlength=len(self._words)) > 0

    def _forms_of(self, words: pd.Series) -> pd.Series:
        letters = words.str.replace(r"\PL+", "", regex=True).str[:1]
        scripts = {own: unicodedata.name(own, "?").split()[0] for own in letters.unique() if own}
        others = np.where(words.str.contains(r"\pN"), _NUMBER, _SYMBOL)
        forms = letters.map(scripts).astype("str").where(letters != "", others)
        return forms.mask(words.isin(self._function_words), _FUNCTION)
