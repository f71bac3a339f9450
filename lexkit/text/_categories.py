"""Chooses one of a word's Cilin categories. No corpus is tagged with them, so it learns from the dataset.

A category scores by how typical the word is of it, by the token's tag, and by how often definitions mention
it together with the categories of the words nearby. Other tables that lack senses get no such choice: a
user's labels may all hold at once, and nothing says which of a Chinese word's sememes belong together.
"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from lexkit.dataset._dataset import Dataset
from lexkit.dataset._schema import CORRECTIONS_SOURCE
from lexkit.dataset._sorted import SortedWords
from lexkit.language import Language
from lexkit.lexicon._labels import CILIN_CLASSES, label_names
from lexkit.text._trained import Parts, trained

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_INPUTS = ["words", "categories", "label_names", "sememes", "translations", "definitions"]
_CODE_LENGTHS = (1, 2, 4, 5)  # by level
_TOPIC = 4  # the length of the codes by which contexts are compared
_LONGEST_WORD = 4  # characters
_WINDOW = 8  # words on each side
_COMMONEST = 7  # on the Zipf scale; the commoner a word, the less it says about its neighbours

# The weights are rounded from a fit to the dev tokens of benchmarks/contexts.py.
_TYPICALITY = {"characters": 1.2, "sememes": 0.5, "translations": 4.0, "names": 0.5}
_TAG = 2.2
_CONTEXT = 2.0

_DEFINITION_WINDOW = 6  # words
_HEADWORD = 3  # what a headword counts for, beside a neighbour in its definition
_SMOOTHING = 5  # meetings that any two topics are given


class CategoryModel:
    def __init__(self, dataset: Dataset) -> None:
        parts = trained(dataset, "categories", _INPUTS, lambda: _train(dataset))
        rows, language = parts["candidates"], Language.of(dataset.language)
        self._words = SortedWords(pa.array(rows["word"]))
        self._cells, self._priors = rows["cell"].array, rows["prior"].to_numpy()
        self._topics, self._weights = rows["topic"].to_numpy(), rows["weight"].to_numpy()
        affinities = parts["affinities"]["affinity"].to_numpy()
        self._affinities = affinities.reshape(2 * [round(len(affinities) ** 0.5)])
        self._fits = {language.tag(name): rows[name].to_numpy() for name in CILIN_CLASSES}

    def choose(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """Add `categories` to a table from `Analyzer`: one category with those above it, or "" for none."""
        kinds, lemmas = pd.factorize(tokens["lemma"])
        words = np.array([self._words.place(lemma) for lemma in lemmas.tolist()], float)[kinds]
        known = np.flatnonzero(~np.isnan(words))
        chosen = np.full(len(tokens), -1)
        if len(known):
            tags, sentences = (tokens[name].to_numpy()[known] for name in ("tag", "sentence"))
            chosen[known] = self._best(words[known].astype(int), tags, sentences)
        return tokens.assign(categories=self._cells.take(chosen, allow_fill=True, fill_value=""))

    def _best(self, words: np.ndarray, tags: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """Return each token's row among the candidates. Its neighbours count by their own first choice."""
        starts = self._words.starts[words]
        sizes = self._words.starts[words + 1] - starts
        owners, firsts = np.arange(len(words)).repeat(sizes), sizes.cumsum() - sizes
        rows = np.arange(len(owners)) + (starts - firsts)[owners]
        scores = self._priors[rows]
        for tag, fits in self._fits.items():
            scores += _TAG * (fits[rows] & (tags == tag)[owners])
        likeliest = rows[_first_maxima(scores, owners, firsts)]

        topics, context, totals = self._topics[rows], np.zeros(len(rows)), np.ones(len(words))
        for step in (*range(-_WINDOW, 0), *range(1, _WINDOW + 1)):
            places = np.arange(len(words)) + step
            near = places.clip(0, len(words) - 1)
            counts = (near == places) & (sentences[near] == sentences) & (words[near] != words)
            weights = counts * self._weights[likeliest[near]] / abs(step) ** 0.5
            context += weights[owners] * self._affinities[topics, self._topics[likeliest[near]][owners]]
            totals += weights
        scores += _CONTEXT * context / totals[owners]
        return np.asarray(rows[_first_maxima(scores, owners, firsts)])


def _first_maxima(scores: np.ndarray, owners: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    best = np.flatnonzero(scores == np.maximum.reduceat(scores, firsts)[owners])
    return best[np.searchsorted(best, firsts)]


def _train(dataset: Dataset) -> Parts:
    rows = _candidates(dataset)
    rows["prior"] = sum(_TYPICALITY[name] * values for name, values in _typicality(dataset, rows))
    rows["weight"] = (_COMMONEST - rows["zipf"]).clip(0, 3)
    fits = {name: rows["label"].str[0].isin(list(classes)) for name, classes in CILIN_CLASSES.items()}
    affinities = _affinities(dataset, rows).round(1).astype(np.float32)
    return {
        "candidates": rows[["word", "cell", "prior", "topic", "weight"]].assign(**fits).round(3),
        "affinities": pd.DataFrame({"affinity": affinities.ravel()}),
    }


def _candidates(dataset: Dataset) -> pd.DataFrame:
    """Return a row for each word and finest category, in that order."""
    table = dataset.table("categories", ["word_id", "word", "label", "level", "source"])
    rows = pd.concat([table[table["level"] == table["level"].max()], _added_leaves(table)]).drop_duplicates(
        ["word", "label"]
    )
    rows = rows.sort_values(["word", "label"], ignore_index=True)
    labels = set(table["label"].unique())
    paths = {label: dict.fromkeys(label[:length] for length in _CODE_LENGTHS) for label in labels}
    cells = {label: "; ".join(filter(labels.__contains__, path)) for label, path in paths.items()}
    zipf = dataset.table("words", ["zipf"])["zipf"].to_numpy()[rows["word_id"]]
    return rows.assign(
        cell=rows["label"].map(cells),
        category=pd.factorize(rows["label"])[0],
        topic=pd.factorize(rows["label"].str[:_TOPIC])[0],
        zipf=zipf,
        # A common word with few categories shows best what one of them means.
        share=(1 + zipf) / rows.groupby("word")["label"].transform("size"),
    )


def _added_leaves(table: pd.DataFrame) -> pd.DataFrame:
    """Return the categories that a correction gave to a word with none of those below them."""
    added = table[table["source"] == CORRECTIONS_SOURCE]
    codes = table[table["word"].isin(added["word"])].groupby("word")["label"].agg(set)
    pairs = added[["word", "label"]].to_numpy().tolist()
    return added.loc[[sum(code.startswith(label) for code in codes[word]) == 1 for word, label in pairs]]


def _typicality(dataset: Dataset, rows: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the signs that a row's category is its word's usual one."""
    for name, traits in _traits(dataset, rows).items():
        yield name, (_like_others(rows, traits, "category") + _like_others(rows, traits, "topic")) / 2
    names, pairs = label_names(dataset).get("categories", {}), rows[["word", "label"]].to_numpy().tolist()
    named = [[word in names.get(own, "").split() for own in (label, label[:_TOPIC])] for word, label in pairs]
    yield "names", np.sum(named, axis=1)


def _traits(dataset: Dataset, rows: pd.DataFrame) -> dict[str, "csr_array"]:
    """Return TF-IDF vectors of each row's word, for each kind of trait that the dataset has."""
    from scipy.sparse import csr_array  # These import slowly, and only training needs them.
    from sklearn.feature_extraction.text import TfidfTransformer

    found = {"characters": rows.assign(trait=rows["word"].map(list))}
    if dataset.has("sememes"):
        found["sememes"] = dataset.table("sememes", ["word_id", "label"]).rename(columns={"label": "trait"})
    if dataset.has("translations"):
        table = dataset.table("translations", ["word_id", "translation"])
        found["translations"] = table.assign(trait=table["translation"].str.lower().str.findall("[a-z]{3,}"))
    traits = {}
    for name, table in found.items():
        pairs = table[["word_id", "trait"]].explode("trait").dropna().drop_duplicates()
        pairs = rows[["word_id"]].reset_index().merge(pairs)
        if len(pairs):
            columns, distinct = pd.factorize(pairs["trait"])
            counts = csr_array((np.ones(len(pairs)), (pairs["index"], columns)), (len(rows), len(distinct)))
            traits[name] = csr_array(TfidfTransformer().fit_transform(counts))
    return traits


def _like_others(rows: pd.DataFrame, traits: "csr_array", column: str) -> np.ndarray:
    """Return the cosine of each row's word with the sum of the other words in its category or topic."""
    from scipy.sparse import csr_array

    groups = rows[column].to_numpy()
    sums = csr_array((rows["share"], (groups, rows.index))) @ traits
    entries = traits.tocoo()
    dots = np.bincount(entries.row, entries.data * sums[groups[entries.row], entries.col], len(rows))
    own = rows.groupby(["word_id", column])["share"].transform("sum").to_numpy() * (
        np.diff(traits.indptr) > 0
    )
    squares = sums.power(2).sum(axis=1)[groups] - 2 * own * dots + own**2
    return np.asarray((dots - own) / np.sqrt(squares.clip(1e-6)))


def _affinities(dataset: Dataset, rows: pd.DataFrame) -> np.ndarray:
    """Return the pointwise mutual information of topics in definitions, where a word has its usual one."""
    usual, count = rows.loc[rows.groupby("word")["prior"].idxmax()], rows["topic"].max() + 1
    topics = dict(zip(usual["word"].tolist(), usual["topic"].tolist(), strict=True))
    if not dataset.has("definitions"):
        return np.zeros((count, count))
    table = dataset.table("definitions", ["word", "definition", "split"]).query("split == 'train'")
    table = table.merge(usual[["word", "topic"]])
    found = [list(_topics_in(text, topics)) for text in table["definition"].tolist()]
    inside = np.array([topic for own in found for topic in own], int)
    owners = np.arange(len(found)).repeat([len(own) for own in found])

    meetings = np.zeros((count, count))
    np.add.at(meetings, (table["topic"].to_numpy()[owners], inside), _HEADWORD)
    for step in range(1, _DEFINITION_WINDOW + 1):
        together = owners[:-step] == owners[step:]
        np.add.at(meetings, (inside[:-step][together], inside[step:][together]), 1)
    meetings = meetings + meetings.T
    totals = meetings.sum(axis=0)
    expected = np.outer(totals, totals) / max(totals.sum(), 1)
    return np.asarray(np.log((meetings + _SMOOTHING) / (expected + _SMOOTHING)))


def _topics_in(text: str, topics: Mapping[str, int]) -> Iterator[int]:
    """Take the longest word at each place, which is several times as fast as a segmenter."""
    start = 0
    while start < len(text):
        for length in range(_LONGEST_WORD, 0, -1):
            if (word := text[start : start + length]) in topics:
                yield topics[word]
                break
        start += length
