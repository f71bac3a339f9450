"""What a dataset says of its words and senses, and which of them lack the labels of a table."""

import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from lexkit import Dataset, Language
from lexkit.lexicon._labels import label_names, word_labels
from lexkit.text._grammar import CLOSED_CLASSES, CONTENT, by_word, commonest_forms, function_words, grammar_of
from lexkit.text._lemmatizer import lemmas_by_form
from lexkit_recipes.morphology._segmenter import segmenter_of
from lexkit_recipes.prediction._features import (
    DEFINITIONS,
    FREQUENCY,
    MENTIONS,
    SENSES,
    SPELLING,
    DefinitionFeatures,
    Feature,
    Features,
    SpellingFeatures,
    label_features,
    synset_features,
    translation_features,
)
from lexkit_recipes.prediction._figures import band_floors
from lexkit_recipes.prediction._matrices import (
    Floats,
    Indices,
    Mask,
    Matrix,
    binary,
    has_values,
    keep_rows,
    of_pairs,
    places,
    row_sums,
    scale_rows,
)
from lexkit_recipes.readers._frequencies import read_jieba_dictionary

_OTHER_DEFINITIONS = 0.5  # what those of no sense count for a word's only sense, beside its gloss

_FUNCTION, _NUMBER, _SYMBOL = "function word", "number", "symbol"
_JIEBA_CLOSED = "[cpruy]"  # the first letters of its tags for the closed classes
_COMMON_ZIPF = 5
_DEFINED_ZIPF = 4  # A word this common that no dictionary defines is mostly a name, or a sound such as "hmm".

# A table labels a kind if it has enough such words, and a share of as many as their frequencies predict.
_FEWEST_WORDS = 5
_FEWEST_SHARE = 0.05  # of the labelled words, which is what suffices in a small table
_LEAST_SHARE = 0.1
# Many function words are labelled only as something else that is spelt alike: WordNet's "in" is an inch.
# So are many inflected forms.
_LEAST_HOMOGRAPH_SHARE = 0.8

_USEFUL_SHARE = 0.01  # of the gaps
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")


class Evidence:
    """The items are the dataset's words, by `word_id`, and then its senses."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.words = dataset, dataset.table("words", ["word", "zipf", "benchmark"])
        self.senses = self._table("senses", ["word_id", "sense_id", "synset", "lexname", "rank"])
        sense_words = self.senses["word_id"].to_numpy(np.int64)
        self.word_ids = np.concatenate([np.arange(len(self.words)), sense_words])  # of each item
        self.synsets, names = pd.factorize(self.senses["synset"])  # of each sense
        self.sense_counts = np.bincount(sense_words, minlength=len(self.words))
        self._members = of_pairs(self.synsets, sense_words, (len(names), len(self.words)))
        self.kinds = WordKinds(dataset, self.words)

        morphemes = self._table("morphemes", ["word_id", "label"]).set_index("word_id")["label"]
        self._spelling = SpellingFeatures(Language.of(dataset.language), self.words["word"], morphemes)
        self._by_word = self._spelling.known | label_features(dataset) | translation_features(dataset)
        self._by_synset = synset_features(dataset, self.senses, self._members) if len(names) else {}
        senses = np.arange(len(self.senses))
        self._synsets_of = self._by_item(of_pairs(senses, self.synsets, (len(senses), len(names))))

        definitions = self._table("definitions", ["word_id", "definition", "sense_id"])
        self.definitions = DefinitionFeatures(dataset, self.words, definitions["definition"])
        self._glosses_of, self._other_definitions_of = self._definitions_of(definitions)

    def further_sources(self) -> dict[str, Mask]:
        """Return the sources beside spelling and definitions, each with the words that it knows."""
        tables = {
            feature.source: has_values(rows)
            for feature, rows in self._by_word.items()
            if feature.source != SPELLING
        }
        return tables | {SENSES: self.sense_counts > 0}

    def items_of(self, rows: pd.DataFrame) -> Indices:
        """Return the item of each row of a table: its sense if that is known, and else its word."""
        word_ids: Indices = rows["word_id"].to_numpy(np.int64)
        if "sense_id" not in rows:
            return word_ids
        senses = places(rows["sense_id"], self.senses["sense_id"])
        return np.where(senses < 0, word_ids, len(self.words) + senses)

    def with_synonyms(self, words: Mask) -> Mask:
        """Mark also the words that share a synset with these."""
        widened: Mask = words | (self._members.T @ (self._members @ words) > 0)
        return widened

    def features(self, items: Indices, sources: Collection[str], *, linked: Mask | bool = True) -> Features:
        """Return what some sources say. Only the `linked` items have their synsets and glosses."""
        word_ids, linked = self.word_ids[items], np.broadcast_to(linked, items.shape)
        synsets = keep_rows(self._synsets_of[items], linked)
        definitions = self._other_definitions_of[items] + keep_rows(self._glosses_of[items], linked)
        matrices = {
            feature: rows[word_ids] for feature, rows in self._by_word.items() if feature.source in sources
        }
        for chosen, units in ((synsets, self._by_synset), (definitions, self.definitions.known)):
            matrices |= {
                feature: chosen @ rows for feature, rows in units.items() if feature.source in sources
            }
        words = self.words.take(word_ids)
        traits = _traits(
            words["word"], words["zipf"], np.diff(definitions.indptr), self.sense_counts[word_ids] * linked
        )
        return Features(matrices, traits).of_sources(sources)

    def is_defined(self, items: Indices, *, linked: Mask | bool) -> Mask:
        """Mark the items whose features hold a definition."""
        return has_values(self._other_definitions_of)[items] | (has_values(self._glosses_of)[items] & linked)

    def new_features(self, words: pd.Series, definitions: pd.Series) -> Features:
        """Return the features of words from outside, which are indexed from 0. Either text may be ""."""
        units = self._by_word | self._by_synset
        matrices = {feature: of_pairs([], [], (len(words), rows.shape[1])) for feature, rows in units.items()}
        morphemes = words.map(self._segment).explode().dropna().astype("str")
        matrices |= self._spelling.of(words, morphemes) | self.definitions.of(definitions)
        spelt, defined, none = (words != "").to_numpy(), (definitions != "").to_numpy(), np.zeros(len(words))
        return Features(matrices, _traits(words, none, defined, none)).as_new(spelt, defined)

    @cached_property
    def _segment(self) -> Callable[[str], list[str]]:
        return segmenter_of(self.dataset) or str.split

    def _table(self, name: str, columns: list[str]) -> pd.DataFrame:
        if self.dataset.has(name):
            return self.dataset.table(name, columns)
        return pd.DataFrame(columns=columns, dtype="str").astype({"word_id": int})

    def _by_item(self, by_sense: Matrix) -> Matrix:
        """Return a row for each item. A word has the rows of all its senses, the usual ones most."""
        shape = (len(self.words), len(self.senses))
        weights = self.senses["rank"].to_numpy(np.float32) ** -0.5
        senses_of = of_pairs(self.senses["word_id"], np.arange(len(self.senses)), shape, weights)
        return sparse.vstack([senses_of @ by_sense, by_sense], "csr")

    def _definitions_of(self, definitions: pd.DataFrame) -> tuple[Matrix, Matrix]:
        """Return items by definitions: for the glosses of senses, and for the definitions of no sense."""
        rows, senses = np.arange(len(definitions)), self.items_of(definitions) - len(self.words)
        glosses = self._by_item(of_pairs(senses, rows, (len(self.senses), len(rows))))
        owners = definitions["word_id"][senses < 0]
        weights = (1 + owners.groupby(owners).cumcount().to_numpy()) ** -0.5
        others = of_pairs(owners, rows[senses < 0], (len(self.words), len(rows)), weights)
        sense_words = self.word_ids[len(self.words) :]
        shared = keep_rows(others[sense_words], self.sense_counts[sense_words] == 1)
        shared = scale_rows(shared, _OTHER_DEFINITIONS / row_sums(shared).clip(min=1))
        return glosses, sparse.vstack([others, shared], "csr")


def _traits(
    words: pd.Series, zipf: ArrayLike, definitions: ArrayLike, senses: ArrayLike
) -> dict[Feature, Floats]:
    counts = {
        Feature(FREQUENCY, "zipf"): zipf,
        Feature(FREQUENCY, "known"): np.ones(len(words)),
        Feature(SPELLING, "length"): words.str.len(),
        Feature(SPELLING, "spaces"): words.str.count(" "),
        Feature(DEFINITIONS, "count"): definitions,
        Feature(SENSES, "count"): senses,
    }
    return {feature: np.log1p(np.asarray(values, np.float32)) for feature, values in counts.items()}


@dataclass(frozen=True)
class LabelledKinds:
    """What a table could label."""

    forms: set[str]
    words: Mask  # of the dataset


class WordKinds:
    """Finds the kinds of word that a table does not label. Held-out words cannot speak for those.

    A word has a form, which is its script or else one of the three kinds above, and parts of speech.
    """

    def __init__(self, dataset: Dataset, words: pd.DataFrame) -> None:
        self._language, self._words = Language.of(dataset.language), words["word"]
        self._bands = band_floors(words["zipf"])
        self._content_tags = self._tags(CONTENT)
        self._pos = pd.DataFrame({"word_id": np.zeros(0, int), "label": pd.Series(dtype="str")})
        if dataset.has("pos"):
            self._pos = word_labels(dataset, "pos")
        self._function_words = function_words(self._language)
        is_closed = self._has_tag(self._tags(CLOSED_CLASSES))
        usual_tags = by_word(grammar_of(self._language).usual_tags)
        is_closed |= self._words.map(usual_tags).isin(CLOSED_CLASSES).to_numpy()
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
        self._has_senses = self._is_in(dataset, "senses")
        # Dictionaries give "ran" a rare noun too. A form such as "glasses" is a word if the wordnet has it.
        inflected = lemmas_by_form(dataset).index.astype("str")
        self._is_inflected = (places(self._words, inflected) >= 0) & ~self._has_senses
        self._is_undefined = (words["zipf"] >= _DEFINED_ZIPF).to_numpy() & ~self._is_in(
            dataset, "definitions"
        )

    def labelled_by(self, is_labelled: Mask) -> LabelledKinds:
        """Return the kinds that a table labels, given the words that it labels."""
        labelled, is_function = pd.Series(is_labelled), self._forms == _FUNCTION
        chances = self._bands.map(labelled[~is_function].groupby(self._bands).mean()).fillna(labelled.mean())
        words = pd.DataFrame({"found": labelled, "expected": chances})
        fewest = min(_FEWEST_WORDS, _FEWEST_SHARE * labelled.sum())

        forms = words.groupby(self._forms).sum()
        is_kept = (forms["found"] >= fewest) & (forms["found"] >= _LEAST_SHARE * forms["expected"])
        if _FUNCTION in forms.index:
            expected = chances[is_function].mean() * (is_function.sum() + self._absent)
            is_kept[_FUNCTION] &= forms["found"][_FUNCTION] >= _LEAST_HOMOGRAPH_SHARE * expected
        kept_forms = set(forms.index[is_kept])

        sole = self._pos.drop_duplicates("word_id", keep=False).set_index("word_id")["label"]
        tags = words.groupby(sole).sum().reindex(self._pos["label"].unique(), fill_value=0)
        has_enough = (tags["found"] >= fewest) & (tags["found"] >= _LEAST_SHARE * tags["expected"])
        is_shunned = (tags["found"] == 0) & (tags["expected"] >= _FEWEST_WORDS)
        is_content = tags.index.isin(self._content_tags)
        kept_tags = set(tags.index[np.where(is_content, ~is_shunned, has_enough)])
        if _FUNCTION not in kept_forms:
            kept_tags -= self._tags(CLOSED_CLASSES)
        fits = self._has_tag(kept_tags) | ~self._has_tag(tags.index)
        # A rare noun does not make "ouch" a content word, but a sense in the wordnet does.
        fits &= self._has_senses | ~self._has_tag(set(tags.index) - kept_tags - self._content_tags)
        for is_of_kind, share in (
            (self._is_inflected, _LEAST_HOMOGRAPH_SHARE),
            (self._is_undefined & ~self._is_inflected, _LEAST_SHARE),
        ):
            if labelled[is_of_kind].sum() < share * chances[is_of_kind].sum():
                fits &= ~is_of_kind
        return LabelledKinds(kept_forms, self._forms.isin(kept_forms).to_numpy() & fits)

    def covered(self, scope: LabelledKinds, words: pd.Series, is_defined: Mask) -> Mask:
        """Mark the words that a table could label. They may be from outside the dataset."""
        word_ids, forms = places(words, self._words), self._forms_of(words)
        # A list of function words is never whole, but few other common words are missing from a dataset.
        forms = forms.mask(words.isin(self._common) & ~is_defined, _FUNCTION)
        is_telling = ~forms.isin([_NUMBER, _SYMBOL]) | is_defined
        return np.where(word_ids < 0, forms.isin(scope.forms) & is_telling, scope.words[word_ids])

    def _tags(self, names: Collection[str]) -> set[str]:
        return {self._language.tags.get(name, name) for name in names}

    def _is_in(self, dataset: Dataset, table: str) -> Mask:
        word_ids = dataset.table(table, ["word_id"])["word_id"] if dataset.has(table) else np.zeros(0, int)
        return np.bincount(word_ids, minlength=len(self._words)) > 0

    def _has_tag(self, tags: Collection[str]) -> Mask:
        word_ids = self._pos["word_id"][self._pos["label"].isin(tags)]
        return np.bincount(word_ids, minlength=len(self._words)) > 0

    def _forms_of(self, words: pd.Series) -> pd.Series:
        letters = words.str.replace(r"\PL+", "", regex=True).str[:1]
        scripts = {own: unicodedata.name(own, "?").split()[0] for own in letters.unique() if own}
        others = np.where(words.str.contains(r"\pN"), _NUMBER, _SYMBOL)
        forms = letters.map(scripts).astype("str").where(letters != "", others)
        return forms.mask(words.isin(self._function_words), _FUNCTION)


class Target:
    """The table to complete. `truth` is items by labels. A word has the labels of all its senses.

    With `by_sense`, a table that ties its labels to senses is learnt and predicted sense by sense.
    """

    def __init__(self, evidence: Evidence, name: str, *, by_sense: bool = True) -> None:
        self.evidence, self.name = evidence, name
        rows, words = evidence.dataset.table(name), len(evidence.words)
        places, self.labels = pd.factorize(rows["label"], sort=True)
        shape = (len(evidence.word_ids), len(self.labels))
        items = evidence.items_of(rows if by_sense else rows[["word_id"]])
        self.truth = binary(of_pairs(items, places, shape) + of_pairs(rows["word_id"], places, shape))
        self.is_labelled = has_values(self.truth)
        self.scope = evidence.kinds.labelled_by(self.is_labelled[:words])
        self.has_senses = bool((items >= words).any())
        self.training_items: Indices = np.unique(items)  # the items that rows of the table are about
        levels = rows["level"] if "level" in rows else pd.Series(0, rows.index)
        self.levels: Indices = levels.groupby(places).first().to_numpy()  # of each label

    def rows(self, rows: Indices, labels: Indices) -> pd.DataFrame:
        """Spell out labels that are given by their places."""
        return pd.DataFrame({"row": rows, "label": self.labels[labels], "level": self.levels[labels]})

    def gaps(self) -> Indices:
        """Return the items that lack labels and could have them.

        Where senses are predicted, they stand for their word, and the noun "will" is no function word.
        """
        words = len(self.evidence.words)
        is_wanted = np.arange(len(self.is_labelled)) < words
        if self.has_senses:
            is_wanted = ~is_wanted
            is_wanted[:words] = self.evidence.sense_counts == 0
        is_wanted[:words] &= self.scope.words
        return np.flatnonzero(is_wanted & ~self.is_labelled)

    def useful_sources(self, gaps: Indices) -> list[str]:
        """Leave out a source that says nothing of the gaps, such as the one that the table was made from."""
        word_ids, further = self.evidence.word_ids[gaps], self.evidence.further_sources()
        del further[self.name]
        useful = [
            name for name, words in further.items() if words[word_ids].sum() > _USEFUL_SHARE * len(gaps)
        ]
        return [SPELLING, FREQUENCY, DEFINITIONS, *useful]

    def names(self) -> Matrix:
        """Return words by labels, with a one where the word is in the label or in its name."""
        names = label_names(self.evidence.dataset).get(self.name, {})
        texts = [f"{_CAMEL_HUMP.sub(' ', label)} {names.get(label, '')}" for label in self.labels]
        return self.evidence.definitions.of(pd.Series(texts, dtype="str"))[MENTIONS].T.tocsr()
