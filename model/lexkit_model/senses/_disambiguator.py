"""Giving the words of raw text their senses, and finding senses near a sense."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from lexkit import Dataset, InputError, Language
from lexkit.store._manifest import digest
from lexkit.store._places import StrPath
from lexkit.text._grammar import CONTENT
from lexkit_model.arrays import unit
from lexkit_model.senses._inventory import ENGLISH, Inventory, Method, choose_senses
from lexkit_model.senses._run import SenseRun

MAX_TEXT = 10_000_000
# The weights are fitted with SemCor's own tokens, lemmas and tags. No sense is right where ours are wrong.
_CEILING = 0.95
# Another language's wordnet often lacks the sense that is meant, however clearly one of the rest wins.
_MOST_IF_LINKED = 0.75
_LETTERS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}


@dataclass(frozen=True)
class Tag:
    """A word or term of a text, from the character `start` to `end`, with its sense.

    If no sense fits, `sense_id`, `synset`, `lexname` and `gloss` are None.
    """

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


@dataclass(frozen=True)
class Chooser:
    """A method, with the senses that it chooses among. Only `best` is `calibrated`."""

    inventory: Inventory
    method: Method
    calibrated: bool

    def choose(self, tokens: pd.DataFrame) -> pd.DataFrame:
        return self.with_senses(tokens).drop(columns="sense")

    def with_senses(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """The column `sense` is a row of the inventory, or -1."""
        senses, chances = choose_senses(tokens, self.inventory, self.method)
        lemmas, sense_ids, pos = (
            pd.Series(self.inventory.senses[name].array.take(senses, allow_fill=True), tokens.index)
            for name in ("word", "sense_id", "pos")
        )
        is_changed = (senses >= 0) & (pos != tokens["pos"])
        return tokens.assign(
            lemma=lemmas.fillna(tokens["lemma"]),
            tag=tokens["tag"].mask(is_changed, pos),
            pos=tokens["pos"].mask(is_changed, pos),
            sense_id=sense_ids.fillna(""),
            sense_confidence=self._confidences(chances),
            sense=senses,
        )

    def _confidences(self, chances: np.ndarray) -> np.ndarray:
        if not self.calibrated:
            return np.full_like(chances, np.nan)
        is_english = self.inventory.language.code == ENGLISH.code
        return np.asarray(np.minimum(_CEILING * chances, 1 if is_english else _MOST_IF_LINKED))


class Disambiguator:
    """Gives the words of a text their WordNet senses.

    `run` is the folder that `lexkit wsd train` wrote, and `method` is one of its ways to choose a sense. It
    needs neither the dataset nor a network.
    """

    def __init__(self, run: StrPath, method: str = "best") -> None:
        self._run, self._name = SenseRun(Path(run)), method.lower()
        self._run.check_method(self._name)
        self._linked: dict[str, Chooser] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle holds only the run's path, and each process loads that once."""
        return _loaded, (self._run.path.resolve(), self._name, digest(self._run.manifest["files"]))

    def tag(self, text: str) -> list[Tag]:
        """Return the content words, names and multiword terms of a text, in order, each with its sense."""
        if len(text) > MAX_TEXT:
            raise InputError(f"The text has {len(text):,} characters. Give at most {MAX_TEXT:,} at a time.")
        return [tag for tokens in self._run.analyzer.analyze(text) for tag in self._tags(tokens)]

    def choose(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """Return a table from `lexkit.text.Analyzer` with each row's `sense_id`, or "", and its lemma.

        `sense_confidence` is null unless the method is `best`.
        """
        return self._chooser.choose(tokens)

    def for_dataset(self, dataset: Dataset) -> Chooser:
        """Return what chooses among a dataset's own senses, in its language. `annotate` calls this."""
        run = self._run
        if dataset.language != ENGLISH.code and not (run.settings.multilingual and self._name == "best"):
            raise InputError(
                f"{run.path} knows only English with the method {self._name}, and {dataset.path} is in "
                "another language. Use best with a run from `lexkit wsd train --multilingual`."
            )
        if self._name != "best":
            return self._chooser
        if (key := dataset.manifest["tables"]["senses"]["digest"]) not in self._linked:
            inventory = Inventory(run.table, dataset.table("senses"), Language.of(dataset.language))
            if (inventory.synset_of < 0).all():
                raise InputError(f"{dataset.path} has none of the synsets of {run.path}. Leave out --senses.")
            self._linked[key] = Chooser(inventory, run.best(inventory), calibrated=True)
        return self._linked[key]

    def similar(self, sense: str, k: int = 10) -> list[Neighbour]:
        """Return the `k` synsets whose vectors are nearest to a sense's, by cosine.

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

    @property
    def _inventory(self) -> Inventory:
        return self._run.inventory

    @cached_property
    def _chooser(self) -> Chooser:
        from lexkit_model.senses._methods import method_of  # It imports SciPy, which `annotate` can spare.

        return Chooser(self._inventory, method_of(self._name, self._run), self._name == "best")

    @cached_property
    def _directions(self) -> np.ndarray:
        return unit(self._run.vectors("wmfvec"))

    @cached_property
    def _usual_sense(self) -> np.ndarray:
        order = np.argsort(-self._inventory.counts, kind="stable")
        return order[np.unique(self._inventory.synset_of[order], return_index=True)[1]]

    def _tags(self, tokens: pd.DataFrame) -> Iterator[Tag]:
        rows = self._chooser.with_senses(tokens).query("pos != '' or entity != ''")
        rows["pos"] = rows["pos"].mask(rows["pos"] == "", rows["tag"])
        about = iter(self._about(rows.loc[rows["sense"] >= 0, "sense"].tolist()))
        columns = [rows[name].tolist() for name in ("sense", "text", "start", "end", "lemma", "pos")]
        for sense, text, start, end, lemma, pos in zip(*columns, strict=True):
            yield Tag(text, start, end, lemma, pos, *(next(about) if sense >= 0 else (None,) * 4))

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


@lru_cache(2)
def _loaded(run: Path, method: str, version: str) -> Disambiguator:
    return Disambiguator(run, method)
