"""A text whose content words are to be given senses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from lexkit_model.senses._corpus import FUNCTION_WORDS
from lexkit_model.senses._inventory import ENGLISH, Inventory

_SENTENCES = 200  # of raw text are disambiguated together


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
        content = tokens["instance"].notna() | (tokens["pos"].notna() & ~tokens["lemma"].isin(FUNCTION_WORDS))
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
