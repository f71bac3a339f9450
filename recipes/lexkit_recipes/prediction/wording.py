"""Clues from the words of a definition."""

import re
import sys
from collections.abc import Iterable, Mapping
from itertools import dropwhile, takewhile

import pandas as pd

from lexkit import Dataset, Language
from lexkit_recipes.prediction.clues import DEFINITIONS, Clue
from lexkit_recipes.prediction.matrices import Matrix, binary, counts, numbered

_FUNCTION_ZIPF = 6.2  # "which" is commoner than this, and "person" is rarer
_CLAUSE_END = re.compile("[;:.，；：。]")
_ASIDE = re.compile(r"^\([^)]*\)")

_Features = dict[str, list[list[str]]]


class Wording:
    """`known` has the clues of some definitions. Other texts get theirs in the same columns."""

    def __init__(self, dataset: Dataset, word_ids: Mapping[str, int], texts: Iterable[str]) -> None:
        self._language, self._word_ids = Language.of(dataset.language), word_ids
        zipf = dataset.table("words", ["word", "zipf"]).set_index("word")["zipf"]
        self._function_words = set(zipf.index[zipf >= _FUNCTION_ZIPF])
        self._lemmas = _lemmas(dataset, zipf)
        strings = self._strings(texts)
        self._columns = {name: numbered(strings[name]) for name in ("terms", "edges")}
        self.known = self._matrices(strings)

    def of(self, texts: Iterable[str]) -> dict[Clue, Matrix]:
        return self._matrices(self._strings(texts))

    def tokens(self, text: str) -> list[str]:
        return [self._lemmas.get(token) or sys.intern(token) for token in self._language.tokenize(text)]

    def _strings(self, texts: Iterable[str]) -> _Features:
        strings: _Features = {"terms": [], "mentions": [], "edges": [], "heads": []}
        for text in texts:
            aside = _ASIDE.match(text)
            first, *later = _CLAUSE_END.split(text[aside.end() :] if aside else text, maxsplit=1)
            clause = self.tokens(first)
            tokens = clause + self.tokens(" ".join([aside[0], *later] if aside else later))
            heads = self._heads(clause)
            edges = [f"{place} {word}" for place, word in enumerate(heads)] + [" ".join(clause[:2])]
            characters = [sys.intern(own) for token in tokens if len(token) > 1 for own in token] if self._language.character_morphemes else []
            strings["terms"].append(tokens + characters)
            strings["mentions"].append(tokens)
            strings["edges"].append(list(map(sys.intern, edges)))
            strings["heads"].append(heads)
        return strings

    def _heads(self, clause: list[str]) -> list[str]:
        """Return where a definition tends to name its kind: both ends of its first phrase, and its last word."""
        is_function = self._function_words.__contains__
        phrase = list(takewhile(lambda token: not is_function(token), dropwhile(is_function, clause)))
        return [phrase[0], phrase[-1], clause[-1]] if phrase else []

    def _matrices(self, strings: _Features) -> dict[Clue, Matrix]:
        return {
            Clue(DEFINITIONS, name): binary(counts(rows, self._columns.get(name, self._word_ids)))
            for name, rows in strings.items()
        }


def _lemmas(dataset: Dataset, zipf: pd.Series) -> dict[str, str]:
    """Return each form's commonest lemma, unless that is far rarer than the form: "species" stays."""
    if not dataset.has("inflections"):
        return {}
    rows = dataset.table("inflections", ["form", "lemma"])
    rows["zipf"] = zipf.reindex(rows["lemma"]).to_numpy()
    rows = rows[rows["zipf"] + 1 >= zipf.reindex(rows["form"], fill_value=0).to_numpy()]
    rows = rows.sort_values("zipf", kind="stable")
    return dict(zip(rows["form"].tolist(), rows["lemma"].tolist(), strict=True))
