"""The table `word_parts`: each word's likeliest parts, their confidence, and what they mean in that word."""

import hashlib
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from lexkit.dataset._columns import is_in
from lexkit.dataset._licences import closed_sources
from lexkit.lexicon._word_parts import Part, WordEvidence, segmentation, words_in
from lexkit.progress import stage
from lexkit.sources import fetch
from lexkit.store import cached
from lexkit.store._manifest import digest, file_digest
from lexkit_recipes.morphology._inventory import EVERYDAY_ZIPF, with_common_affixes
from lexkit_recipes.pipeline._build import Build, Tables
from lexkit_recipes.pipeline._cache import module_digest
from lexkit_recipes.readers._morphemes import Morpheme, read_roots

_Resources = TypeVar("_Resources")

_COLUMNS = ["word", "position", "surface", "canonical", "kind", "meaning", "confidence"]
_INPUTS = {
    "words": ("word", "zipf"),
    "definitions": ("word", "definition"),
    "morphemes": ("word", "label"),
    "morphology": ("word", "surface", "canonical", "kind"),
}
_SHORTEST_WORD = 3  # letters
_FUNCTION_ZIPF = 6.0  # A word as common as this is in a definition by chance.


class Meanings:
    """The meanings of roots and affixes, each for its own role: `al` before a root is not `al` after one."""

    def __init__(self, morphemes: Sequence[Morpheme], zipf: Mapping[str, float]) -> None:
        self._zipf = zipf
        self._by_role = defaultdict[tuple[str, str], list[Morpheme]](list)
        self._clues = {
            each.meaning: {word for word in words_in([each.meaning]) if zipf.get(word, 9) < _FUNCTION_ZIPF}
            for each in morphemes
        }
        for morpheme in morphemes:
            for form in morpheme.forms:
                self._by_role[morpheme.kind, form].append(morpheme)

    def part(self, word: str, surface: str, canonical: str, kind: str, definitions: Sequence[str]) -> Part:
        """An affix has the meanings of its role. A root needs a sign that it has its meaning in this word."""
        found = self._by_role.get((kind, canonical))
        if not found and kind == "root":
            found = self._by_role.get((kind, canonical.removesuffix("e")))
        if not found or surface == word:
            return Part(surface, canonical, kind)
        listed = [morpheme for morpheme in found if word in morpheme.examples]
        zipf = self._zipf.get(canonical, 0) if len(canonical) >= _SHORTEST_WORD else 0
        is_word = zipf >= EVERYDAY_ZIPF and kind != "inflection"
        if not listed and is_word and kind == "root":
            return Part(surface, canonical, kind)  # `man` in `fireman` is no hand
        if not listed and is_word and canonical in words_in(definitions):
            return Part(surface, canonical, "root")  # `ship` in `warship` is no suffix
        if not listed and kind == "suffix" and canonical == surface + "e":
            found = []  # Too little is left to tell `ine` in `imaginative` from chance.
        if not listed and kind == "root":
            used = words_in(definitions)
            found = [morpheme for morpheme in found if not used.isdisjoint(self._clues[morpheme.meaning])]
        meaning = " / ".join(dict.fromkeys(morpheme.meaning for morpheme in listed or found))
        return Part(surface, canonical, kind, meaning or None, bool(listed))


def with_word_parts(recipe: Callable[[Build, _Resources], Tables]) -> Callable[[Build, _Resources], Tables]:
    """Return a recipe's `tables` function that makes `word_parts` too, unless morphemes are characters."""

    def tables(build: Build, resources: _Resources) -> Tables:
        made = {name: rows for name, rows in recipe(build, resources).items() if rows is not None}
        if build.language.character_morphemes:
            return made
        # The table may be shared, so it must owe nothing to a dictionary that may not.
        closed = list(closed_sources(build.sources.records))
        definitions = made["definitions"][~is_in(made["definitions"]["source"], closed)]
        defined = made["words"][is_in(made["words"]["word"], definitions["word"])]
        roots = fetch("ecdict-roots") if build.sources.uses("ecdict-roots") else None
        with stage("Judging word parts"):
            parts = word_parts(made | {"words": defined, "definitions": definitions}, roots)
        return made | {"word_parts": parts} if len(parts) else made

    return tables


def word_parts(tables: Mapping[str, Any], roots: Path | None = None) -> pd.DataFrame:
    """Return rows for the words that have several parts. `roots` is the folder of `ecdict-roots`."""
    columns = [tables[name][column] for name in _INPUTS if name in tables for column in _INPUTS[name]]
    texts = ("\n".join(map(str, column.tolist())).encode() for column in columns)
    code = module_digest(__name__), file_digest(Path(inspect.getfile(segmentation)))
    key = digest([hashlib.sha256(text).hexdigest() for text in texts], _listed(roots), code)
    return cached("word-parts", key, lambda: _rows(tables, roots))


def _listed(roots: Path | None) -> list[Morpheme]:
    return with_common_affixes(read_roots(roots)) if roots else []


def _rows(tables: Mapping[str, Any], roots: Path | None) -> pd.DataFrame:
    rows = []
    for evidence in word_evidence(tables, roots):
        parts, confidence = segmentation(evidence)
        if len(parts) > 1:
            rows += [(evidence.word, place, *part[:4], confidence) for place, part in enumerate(parts)]
    return pd.DataFrame(rows, columns=_COLUMNS)


def word_evidence(tables: Mapping[str, Any], roots: Path | None) -> Iterator[WordEvidence]:
    """The `tables` are `words`, `definitions`, `morphemes`, and perhaps `morphology`."""
    zipf = dict(zip(tables["words"]["word"].tolist(), tables["words"]["zipf"].tolist(), strict=True))
    meanings = Meanings(_listed(roots), zipf)
    morphemes, definitions = (
        _ByWord(tables["morphemes"], "label"),
        _ByWord(tables["definitions"], "definition"),
    )
    fine = tables.get("morphology", pd.DataFrame(columns=_COLUMNS))
    morphs = _ByWord(fine, "surface", "canonical", "kind")
    for word in morphemes.spans:
        if " " in word:  # A phrase is just its words.
            yield WordEvidence(word, [], [], [], zipf.get)
            continue
        (labels,), (surfaces, forms, kinds) = morphemes[word], morphs[word]
        if len(surfaces or labels) > 1:
            (texts,) = definitions[word]
            parts = [meanings.part(word, *row, texts) for row in zip(surfaces, forms, kinds, strict=True)]
            yield WordEvidence(word, labels, parts, texts, zipf.get)


class _ByWord:
    """Slices of a table's columns. A list for each word would cost more than all the rest of the work."""

    def __init__(self, table: pd.DataFrame, *columns: str) -> None:
        numbers, words = pd.factorize(table["word"])
        order = np.argsort(numbers, kind="stable")
        self._columns = [table[name].iloc[order].tolist() for name in columns]
        ends = np.bincount(numbers).cumsum().tolist()
        self.spans = dict(zip(words.tolist(), pairwise([0, *ends]), strict=True))

    def __getitem__(self, word: str) -> list[list[str]]:
        start, end = self.spans.get(word, (0, 0))
        return [column[start:end] for column in self._columns]
