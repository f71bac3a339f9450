"""The labels of one kind: their names, their hierarchy and their words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

# Halves of a sememe or a lexname, and the meanings that a name lists.
_LABEL_PARTS = re.compile(r"[|.]")
_NAME_PARTS = re.compile(r"[,;/，；、]|(?<=[^\x00-\xff])\s|\bor\b")
# Dictionaries write affixes with hyphens, and Cilin's codes with a mark.
_ORNAMENTS = "-‐‑–=#@? "


class Taxonomy:
    """`rows` has `word_id` and `label`. A label's words include those of the labels below it."""

    def __init__(
        self,
        rows: pa.Table,
        names: Mapping[str, str],
        parents: Mapping[str, str],
        spell: Callable[[str], str],
    ) -> None:
        self.names, self.parents, self._spell = names, parents, spell
        labels = rows["label"].combine_chunks().dictionary_encode()
        codes = labels.indices.to_numpy()
        self._codes = {label: code for code, label in enumerate(labels.dictionary.to_pylist())}
        # The words of the label with code `i` lie between `_starts[i]` and `_starts[i + 1]`.
        self._word_ids = rows["word_id"].to_numpy()[np.argsort(codes)]
        self._starts = np.append(0, np.bincount(codes).cumsum())
        self._counts: dict[str, int] = {}

    @cached_property
    def labels(self) -> set[str]:
        """The labels that words have, and those above them."""
        parents = {self.parents[label] for label in self.parents.keys() & self._codes}
        return {*self._codes, *(above for parent in parents for above in self.lineage(parent))}

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for label in sorted(self.labels.intersection(self.parents)):
            children[self.parents[label]].append(label)
        return dict(children)

    @cached_property
    def word_count(self) -> int:
        return int(np.count_nonzero(np.bincount(self._word_ids)))

    def lineage(self, label: str) -> list[str]:
        """Return a label, its parent, and so on to the root."""
        lineage = [label]
        while (parent := self.parents.get(lineage[-1])) and parent not in lineage:
            lineage.append(parent)
        return lineage

    def with_descendants(self, labels: Iterable[str]) -> set[str]:
        found, level = set[str](), set(labels)
        while level:
            found |= level
            level = {child for label in level for child in self.children.get(label, ())} - found
        return found

    def word_ids(self, labels: Iterable[str]) -> NDArray[np.intp]:
        """Return the words that have any of these labels, in order."""
        codes = [self._codes[label] for label in self.with_descendants(labels) if label in self._codes]
        parts = [self._word_ids[self._starts[code] : self._starts[code + 1]] for code in codes]
        return np.unique(np.concatenate(parts))

    def count(self, label: str) -> int:
        if label not in self._counts:
            self._counts[label] = len(self.word_ids([label]))
        return self._counts[label]

    def exactly(self, text: str) -> list[str]:
        return [text] if text in self.labels else []

    def by_code(self, text: str) -> list[str]:
        """Return the labels that are typed, in any letter case unless one is typed exactly."""
        return self.exactly(text) or self._by_code.get(self._key(text), [])

    def by_name(self, text: str) -> list[str]:
        """Return the labels that have this half or name, or else those whose name lists it."""
        key = self._key(text)
        return self._by_name.get(key) or self._by_part_of_name.get(key, [])

    def near(self, text: str) -> list[str]:
        """Return a few labels that mistyped text may stand for."""
        key, known = self._key(text), self._by_part_of_name | self._by_name | self._by_code
        # One wrong character costs a short text more of its likeness.
        cutoff = 70 if len(key) > 3 else 50
        close = process.extract(key, list(known), scorer=fuzz.ratio, score_cutoff=cutoff, limit=20)
        likeness = {label: score for other, score, _ in reversed(close) for label in known[other][:5]}
        return sorted(likeness, key=lambda label: (-likeness[label], -self.count(label), label))[:5]

    @cached_property
    def _by_code(self) -> dict[str, list[str]]:
        return self._grouped(lambda label: [label])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(lambda label: [*_halves(label), self.names.get(label, "")])

    @cached_property
    def _by_part_of_name(self) -> dict[str, list[str]]:
        return self._grouped(lambda label: _NAME_PARTS.split(self.names.get(label, "")))

    def _grouped(self, texts_of: Callable[[str], list[str]]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for label in sorted(self.labels):
            for key in {self._key(text) for text in texts_of(label) if text} - {""}:
                groups[key].append(label)
        return dict(groups)

    def _key(self, text: str) -> str:
        return self._spell(text).strip(_ORNAMENTS)


def _halves(label: str) -> list[str]:
    halves = _LABEL_PARTS.split(label)
    return halves if len(halves) > 1 else []
