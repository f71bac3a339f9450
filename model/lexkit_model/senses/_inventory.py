"""WordNet's senses as the tables give them, and documents whose words are to be given those senses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from lexkit import Language
from lexkit.lexicon._graph import SynsetGraph
from lexkit.text import Lemmatizer

ENGLISH = Language.of("en")
TABLES = ("senses", "synsets", "relations", "inflections")

# Not the language's function words: stored vectors were learnt without exactly these, such as "especially".
_STOP_WORDS = """
    a about above after against all also am among an and any are as at be because been before being below
    between both but by can could did do does during e each either eg especially etc for from g had has have
    having he her hers herself him himself his how i if in into is it its itself may me might must my myself
    neither no nor not of off on one oneself onto or other our ours out over s shall she should so some
    someone something such t than that the their theirs them themselves then there these they this those
    through to under until up upon us very was we were what when where whether which while who whom whose why
    will with within without would you your yours yourself
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_SENTENCES = 200  # of raw text are disambiguated together


class Inventory:
    """A sense is a row of `senses`, and a synset a row of `synsets`."""

    def __init__(self, table: Callable[[str], pd.DataFrame]) -> None:
        self.table, self.senses, self.synsets = table, table("senses"), table("synsets")
        self.synset_rows = pd.Index(self.synsets["synset"])
        self.synset_of: np.ndarray = self.synset_rows.get_indexer(self.senses["synset"])
        self.counts: np.ndarray = self.senses["count"].to_numpy()
        entries = self.senses[["word", "pos"]].drop_duplicates()  # a word's senses adjoin, in rank order
        ends = [*entries.index[1:].tolist(), len(self.senses)]
        keys = zip(entries["word"].tolist(), entries["pos"].tolist(), strict=True)
        self._senses = dict(zip(keys, map(range, entries.index.tolist(), ends), strict=True))

    def senses_of(self, lemma: str, pos: str) -> range:
        return self._senses.get((lemma, pos), range(0))

    @cached_property
    def graph(self) -> SynsetGraph:
        return SynsetGraph(self.synset_rows, self.table("relations"))

    @cached_property
    def lemmatizer(self) -> Lemmatizer:
        return Lemmatizer(ENGLISH, senses=self.senses, inflections=self.table("inflections"))

    @cached_property
    def synonyms(self) -> list[list[str]]:
        """The words of each synset, the most frequent first."""
        words: list[list[str]] = [[] for _ in range(len(self.synsets))]
        order = np.argsort(-self.counts, kind="stable")
        for synset, word in zip(self.synset_of[order], self.senses["word"].iloc[order].tolist(), strict=True):
            words[synset].append(word)
        return words


class Word(NamedTuple):
    sentence: int
    position: int
    lemma: str
    senses: Sequence[int]  # not empty


@dataclass(frozen=True)
class Document:
    """A node is one sense of one of the `words`. A word's nodes adjoin, in rank order."""

    sentences: list[list[str]]
    words: list[Word]

    @cached_property
    def senses(self) -> np.ndarray:
        """The sense of each node."""
        return np.array([sense for word in self.words for sense in word.senses], np.int64)

    @cached_property
    def starts(self) -> np.ndarray:
        """Each word's first node, and then the number of nodes."""
        return np.cumsum([0, *(len(word.senses) for word in self.words)])

    @cached_property
    def owners(self) -> np.ndarray:
        """The word of each node."""
        return np.repeat(np.arange(len(self.words)), np.diff(self.starts))

    @cached_property
    def lemmas(self) -> np.ndarray:
        """For each word, a number that stands for its lemma."""
        return np.unique([word.lemma for word in self.words], return_inverse=True)[1]

    def choose(self, method: "Method") -> list[int]:
        """Return each word's sense with the highest score. Of equals, the first wins."""
        scores = method(self) if self.words else np.empty(0)
        return [int(self.senses[start + scores[start:end].argmax()]) for start, end in pairwise(self.starts)]


Method = Callable[[Document], np.ndarray]


def choose_senses(tokens: pd.DataFrame, inventory: Inventory, method: Method) -> np.ndarray:
    """Return the sense of each row of a table from `Analyzer.analyze`, or -1 where it has none."""
    chosen = np.full(len(tokens), -1)
    for _, rows in tokens.reset_index(drop=True).groupby(tokens["sentence"].to_numpy() // _SENTENCES):
        content = rows[rows["pos"] != ""]
        columns = [content[name].tolist() for name in ("text", "lemma", "pos")]
        senses = pd.Series(list(map(partial(_candidates, inventory), *columns)), content.index, object)
        document, places = _document(rows, senses)
        chosen[places] = document.choose(method)
    return chosen


def documents(rows: pd.DataFrame, inventory: Inventory) -> Iterator[tuple[Document, pd.Index]]:
    """Yield each document of one corpus of `tagged_text`, and the rows that its words came from."""
    for _, tokens in rows.groupby("document", sort=False):
        content = tokens["instance"].notna() | (tokens["pos"].notna() & ~tokens["lemma"].isin(STOP_WORDS))
        senses = map(inventory.senses_of, tokens.loc[content, "lemma"], tokens.loc[content, "pos"])
        yield _document(tokens, pd.Series(list(senses), tokens.index[content], object))


def _candidates(inventory: Inventory, text: str, lemma: str, pos: str) -> list[int]:
    """An inflected form may have senses of its own, as "glasses" and "better" do."""
    form = ENGLISH.normalize_word(text)
    senses = [sense for word in dict.fromkeys([lemma, form]) for sense in inventory.senses_of(word, pos)]
    if senses or pos != "adj" or not form.endswith(("ed", "en", "ing")):
        return senses
    # A participle that WordNet lacks as an adjective has its verb's senses.
    return list(inventory.senses_of(inventory.lemmatizer.lemma(form, "verb") or "", "verb"))


def _document(tokens: pd.DataFrame, senses: pd.Series) -> tuple[Document, pd.Index]:
    """`senses` has the candidates of some of the tokens. Those that have any are the document's words."""
    tokens = tokens.assign(sentence=pd.factorize(tokens["sentence"])[0])
    tokens = tokens.assign(position=tokens.groupby("sentence").cumcount(), candidates=senses)
    content = tokens.loc[senses.index[senses.map(len) > 0], ["sentence", "position", "lemma", "candidates"]]
    words = list(map(Word._make, content.itertuples(index=False)))
    sentences = np.split(tokens["text"].to_numpy(), np.flatnonzero(np.diff(tokens["sentence"])) + 1)
    return Document([forms.tolist() for forms in sentences], words), content.index
