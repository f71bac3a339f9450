"""Giving the words of raw text their senses, and finding senses near a sense."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from lexkit import InputError
from lexkit.store import StrPath
from lexkit.text._grammar import CONTENT
from lexkit_model.arrays import unit
from lexkit_model.senses._inventory import ENGLISH, Method, choose_senses
from lexkit_model.senses._methods import check_method, method_of
from lexkit_model.senses._run import SenseRun

MAX_TEXT = 10_000_000
_LETTERS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}


@dataclass(frozen=True)
class Tag:
    """The characters `start` to `end` of a text. Where WordNet lacks the lemma, the last four are None."""

    text: str
    start: int
    end: int
    lemma: str
    pos: str
    sense_id: str | None
    synset: str | None
    lexname: str | None
    gloss: str | None


@dataclass(frozen=True)
class Neighbour:
    """A synset, by its most frequent word, and its cosine with the sense that was asked for."""

    word: str
    score: float
    sense_id: str
    synset: str
    lexname: str
    gloss: str


class Disambiguator:
    """A run, loaded to tag text with one `method`. It needs neither its dataset nor a network."""

    def __init__(self, run: StrPath, method: str = "best") -> None:
        self._run, self._name = SenseRun(Path(run)), method.lower()
        self._inventory = self._run.inventory
        check_method(self._name, self._run)

    def tag(self, text: str) -> list[Tag]:
        """Return the content words and multiword expressions of a text, in order, each with its sense."""
        if len(text) > MAX_TEXT:
            raise InputError(f"The text has {len(text):,} characters. Give at most {MAX_TEXT:,} at a time.")
        return [tag for tokens in self._run.analyzer.analyze(text) for tag in self._tags(tokens)]

    def choose(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """Return a table from `lexkit.text.Analyzer` with each row's `sense_id`, or "", and its lemma."""
        return self._chosen(tokens).drop(columns="sense")

    def similar(self, sense: str, k: int = 10) -> list[Neighbour]:
        """Return the `k` synsets whose wmfvec is nearest to a sense's, by cosine.

        `sense` is a key (`mouse%1:05:00::`), a synset (`mouse.n.01`), the paper's form (`mouse#n#1`), or a
        word, which stands for its most frequent sense.
        """
        if k < 1:
            raise InputError(f"The number of senses must be at least 1, not {k}.")
        inventory = self._inventory
        own = inventory.synset_of[self._sense(sense)]
        cosines, neighbours = self._directions @ self._directions[own], []
        for synset in [near for near in np.argsort(-cosines, kind="stable")[: k + 1] if near != own][:k]:
            row = self._usual_sense[synset]
            neighbours.append(
                Neighbour(inventory.senses["word"].iat[row], float(cosines[synset]), *self._about([row])[0])
            )
        return neighbours

    @cached_property
    def _method(self) -> Method:
        return method_of(self._name, self._run)

    @cached_property
    def _directions(self) -> np.ndarray:
        return unit(self._run.vectors("wmfvec"))

    @cached_property
    def _usual_sense(self) -> np.ndarray:
        order = np.argsort(-self._inventory.counts, kind="stable")
        return order[np.unique(self._inventory.synset_of[order], return_index=True)[1]]

    def _tags(self, tokens: pd.DataFrame) -> Iterator[Tag]:
        rows = self._chosen(tokens).query("pos != ''")
        about = iter(self._about(rows.loc[rows["sense"] >= 0, "sense"].tolist()))
        columns = [rows[name].tolist() for name in ("sense", "text", "start", "end", "lemma", "pos")]
        for sense, text, start, end, lemma, pos in zip(*columns, strict=True):
            yield Tag(text, start, end, lemma, pos, *(next(about) if sense >= 0 else (None,) * 4))

    def _chosen(self, tokens: pd.DataFrame) -> pd.DataFrame:
        senses = choose_senses(tokens, self._inventory, self._method)
        rows = self._inventory.senses[["word", "sense_id", "pos"]].reindex(senses).set_axis(tokens.index)
        lemmas, pos = rows["word"].fillna(tokens["lemma"]), rows["pos"].fillna(tokens["pos"])
        tags = tokens["tag"].where(pos == tokens["pos"], pos)
        return tokens.assign(
            lemma=lemmas, tag=tags, pos=pos, sense_id=rows["sense_id"].fillna(""), sense=senses
        )

    def _about(self, senses: list[int]) -> list[tuple[str, str, str, str]]:
        """Return the key, synset, lexname and gloss of each sense."""
        inventory = self._inventory
        columns = [inventory.senses[name].take(senses) for name in ("sense_id", "synset", "lexname")]
        columns.append(inventory.synsets["gloss"].take(inventory.synset_of[senses]))
        return list(zip(*(column.tolist() for column in columns), strict=True))

    def _sense(self, name: str) -> int:
        inventory, spelt = self._inventory, "_".join(name.lower().split())
        rows = np.flatnonzero((inventory.senses["sense_id"] == spelt) | (inventory.senses["synset"] == spelt))
        if len(rows):
            return int(rows[0])
        if numbered := re.fullmatch(r"(.+)[#.]([nvasr])[#.]0*([1-9]\d?)", spelt):
            senses = list(inventory.senses_of(ENGLISH.normalize_word(numbered[1]), _LETTERS[numbered[2]]))
            senses = senses[int(numbered[3]) - 1 :][:1]
        else:
            word = ENGLISH.normalize_word(name)
            senses = [sense for pos in CONTENT for sense in inventory.senses_of(word, pos)[:1]]
            senses = senses or [
                sense
                for pos in CONTENT
                for sense in inventory.senses_of(inventory.lemmatizer.lemma(word, pos) or "", pos)[:1]
            ]
        if not senses:
            raise InputError(
                f"No sense: WordNet has no {name!r}. Give a word, a sense key, or a form like mouse.n.01."
            )
        return max(senses, key=inventory.counts.__getitem__)
