"""WordNet's senses as the tables give them, and documents whose words are to be given those senses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexkit import Language
from lexkit.dataset._sorted import SortedWords
from lexkit.text import Lemmatizer

if TYPE_CHECKING:  # SciPy is slow to import, and `best` does not need it.
    from lexkit.lexicon._graph import SynsetGraph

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


class Tables(Protocol):
    def __call__(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame: ...


class Inventory:
    """A sense is a row of `senses`, and a synset a row of `synsets`.

    The `senses` may be another wordnet's. Where it has a synset that the tables lack, `synset_of` is -1.
    """

    def __init__(
        self, table: Tables, senses: pd.DataFrame | None = None, language: Language = ENGLISH
    ) -> None:
        self.table, self.language = table, language
        self.senses = table("senses") if senses is None else senses
        self.synset_rows = pd.Index(table("synsets", ["synset"])["synset"])
        self.synset_of = self._rows_of(self.senses["synset"])
        self.counts: np.ndarray = self.senses["count"].to_numpy()
        self._words = SortedWords(pa.array(self.senses["word"]))
        self._pos, names = pd.factorize(self.senses["pos"])
        self._pos_numbers = {name: number for number, name in enumerate(names)}
        self.senses_of = cache(self._senses_of)

    def _senses_of(self, lemma: str, pos: str) -> list[int]:
        """The table has them in rank order."""
        if (place := self._words.place(lemma)) is None:
            return []
        start, end = self._words.starts[place : place + 2]
        return list((start + np.flatnonzero(self._pos[start:end] == self._pos_numbers.get(pos))).tolist())

    def _rows_of(self, synsets: pd.Series) -> np.ndarray:
        return np.asarray(pc.index_in(pa.array(synsets), pa.array(self.synset_rows)).fill_null(-1))

    @cached_property
    def synsets(self) -> pd.DataFrame:
        return self.table("synsets")

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many words each synset has, but at least one."""
        return np.bincount(self.synset_of[self.synset_of >= 0], minlength=len(self.synset_rows)).clip(min=1)

    @cached_property
    def instances(self) -> set[int]:
        """The synsets that are one person, place or thing."""
        links = self.table("relations", ["synset", "relation"])
        return set(self._rows_of(links.loc[links["relation"] == "instance_hypernym", "synset"]).tolist())

    @cached_property
    def graph(self) -> "SynsetGraph":
        from lexkit.lexicon._graph import SynsetGraph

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

    def softmax(self, scores: np.ndarray) -> np.ndarray:
        """Return each node's probability among those of its word."""
        odds = np.exp(scores - np.maximum.reduceat(scores, self.starts[:-1])[self.owners])
        return np.asarray(odds / np.bincount(self.owners, odds)[self.owners])

    def choose(self, method: "Method") -> tuple[np.ndarray, np.ndarray]:
        """Return each word's sense with the highest score, and its softmax. Of equals, the first wins."""
        if not self.words:
            return np.empty(0, int), np.empty(0)
        scores = method(self)
        nodes = np.lexsort((-scores, self.owners))[self.starts[:-1]]
        return self.senses[nodes], self.softmax(scores)[nodes]


Method = Callable[[Document], np.ndarray]


def choose_senses(
    tokens: pd.DataFrame, inventory: Inventory, method: Method
) -> tuple[np.ndarray, np.ndarray]:
    """Return the sense of each row of a table from `Analyzer`, or -1 where it has none, and its softmax."""
    chosen, chances = np.full(len(tokens), -1), np.full(len(tokens), np.nan)
    texts, lemmas, pos = (tokens[name].tolist() for name in ("text", "lemma", "pos"))
    entities = tokens["entity"].tolist() if "entity" in tokens else [""] * len(tokens)
    candidates = list(map(cache(partial(_candidates, inventory)), texts, lemmas, pos, entities))
    sentences = tokens["sentence"].to_numpy()
    for part in _parts(sentences, np.asarray(tokens.get("document", np.zeros(len(tokens))))):
        document, places = _document(sentences[part], texts[part], lemmas[part], candidates[part])
        chosen[part.start + places], chances[part.start + places] = document.choose(method)
    return chosen, chances


def documents(rows: pd.DataFrame, inventory: Inventory) -> Iterator[tuple[Document, pd.Index]]:
    """Yield each document of one corpus of `tagged_text`, and the rows that its words came from."""
    content = rows["instance"].notna() | (rows["pos"].notna() & ~rows["lemma"].isin(STOP_WORDS))
    for _, tokens in rows.assign(pos=rows["pos"].where(content)).groupby("document", sort=False):
        texts, lemmas, pos = (tokens[name].fillna("").tolist() for name in ("text", "lemma", "pos"))
        candidates = list(map(inventory.senses_of, lemmas, pos))
        document, places = _document(tokens["sentence"].to_numpy(), texts, lemmas, candidates)
        yield document, tokens.index[places]


def _candidates(inventory: Inventory, text: str, lemma: str, pos: str, entity: str) -> list[int]:
    if not pos:
        return []
    if entity:
        return _as_name(inventory, inventory.senses_of(lemma, pos), entity)
    if inventory.language.code != ENGLISH.code:
        return inventory.senses_of(lemma, pos)
    # An inflected form may have senses of its own, as "glasses" and "better" do.
    form = ENGLISH.normalize_word(text)
    senses = [sense for word in dict.fromkeys([lemma, form]) for sense in inventory.senses_of(word, pos)]
    if senses or pos != "adj" or not form.endswith(("ed", "en", "ing")):
        return senses
    # A participle that WordNet lacks as an adjective has its verb's senses.
    return inventory.senses_of(inventory.lemmatizer.lemma(form, "verb") or "", "verb")


def _as_name(inventory: Inventory, senses: list[int], entity: str) -> list[int]:
    """A name keeps its class. WordNet does not mark most groups as instances, so any of them will do."""
    lexnames = [f"noun.{entity}", *["noun.object"] * (entity == "location")]
    senses = [sense for sense in senses if inventory.senses["lexname"].iat[sense] in lexnames]
    instances = [sense for sense in senses if inventory.synset_of[sense] in inventory.instances]
    return instances or (senses if entity == "group" else [])


def _parts(sentences: np.ndarray, documents: np.ndarray) -> Iterator[slice]:
    """Yield the rows to disambiguate together. Those of a document do not depend on the other documents."""
    for start, end in _runs(documents):
        for first, last in _runs((sentences[start:end] - sentences[start]) // _SENTENCES):
            yield slice(start + first, start + last)


def _runs(values: np.ndarray) -> list[tuple[int, int]]:
    """Return the start and end of each run of equal values."""
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    return list(pairwise([0, *changes.tolist(), len(values)])) if len(values) else []


def _document(
    sentences: np.ndarray, texts: list[str], lemmas: list[str], candidates: list[list[int]]
) -> tuple[Document, np.ndarray]:
    """The tokens that have any candidates are the document's words. Their places come with it."""
    spans = _runs(sentences)
    words = [
        Word(sentence, place - start, lemmas[place], candidates[place])
        for sentence, (start, end) in enumerate(spans)
        for place in range(start, end)
        if candidates[place]
    ]
    places = np.flatnonzero(list(map(len, candidates)))
    return Document([texts[start:end] for start, end in spans], words), places
