"""A run's definitions, and lexical matching of texts as TF-IDF vectors of hashed terms."""

import re
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np

from lexkit_model.arrays import Floats, Indices, Mask, Rows, Tree, map_arrays, write_arrays

_MOST_BUCKETS = 1 << 21
_STEM = 6
_COMMON = (0.04, 5000)  # A term says nothing if this share of the texts have it, and at least so many.
_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_KATAKANA = "\u30a1-\u30fa\u30fc"  # A loan word ends where they do.
_UNIT = re.compile(rf"[{_HAN}]|[{_KATAKANA}]+|[^\W_{_HAN}{_KATAKANA}]+")

Terms = Callable[[str], list[str]]

_NOTES = "gloss-notes"  # a folder that earlier runs lack


def phrase_terms(text: str) -> list[str]:
    """Return the units and the pairs of units. A unit is a Chinese character, or the start of a word.

    >>> phrase_terms("Travelling fast"), phrase_terms("银河")
    (['travel', 'fast', 'travel fast'], ['银', '河', '银 河'])
    """
    units = [unit[:_STEM] for unit in _UNIT.findall(text.lower())]
    return [*units, *map(" ".join, pairwise(units))]


def spelling_terms(text: str) -> list[str]:
    """Return the runs of four letters, and the Chinese characters.

    >>> spelling_terms("road"), spelling_terms("银河")
    (['<roa', 'road', 'oad>'], ['<银>', '<河>'])
    """
    units = (f"<{unit}>" for unit in _UNIT.findall(text.lower()))
    return [unit[start : start + 4] for unit in units for start in range(max(1, len(unit) - 3))]


@dataclass(frozen=True)
class Overlap:
    """What a query has in common with each text. The methods give shares, from 0 to 1."""

    shared: Floats  # the squared weights of the terms that both have
    own: float  # those of all the query's terms
    sizes: Floats  # those of each text's

    def cosines(self, texts: Indices) -> Floats:
        return np.asarray(self.shared[texts] / np.sqrt(self.own * self.sizes[texts]), np.float32)

    def of_query(self, texts: Indices) -> Floats:
        return self.shared[texts] / self.own

    def of_texts(self, texts: Indices) -> Floats:
        return self.shared[texts] / self.sizes[texts]


@dataclass(frozen=True)
class TermIndex:
    terms: Terms
    idf: Floats  # of each bucket
    postings: Rows  # the texts that have each bucket
    sizes: Floats

    @classmethod
    def of(cls, terms: Terms, texts: Sequence[str], counted: Mask) -> Self:
        """Index all `texts`. Only those that are `counted` decide how rare a term is."""
        from lexkit.text._tfidf import idf  # Its package imports pandas, which a lookup does without.

        total = int(counted.sum())
        size = min(_MOST_BUCKETS, 2**14 + 8 * total)
        owners, buckets = hashed_terms(terms, texts, size).take(np.arange(len(texts)))
        frequency = np.bincount(buckets[counted[owners]], minlength=size)
        weights = idf(frequency, total, (2, 1)) * (frequency < max(_COMMON[0] * total, _COMMON[1]))
        kept = weights[buckets] > 0
        postings = Rows.of_pairs(buckets[kept], owners[kept], size)
        return cls.of_postings(terms, weights.astype(np.float16), postings, len(texts))

    @classmethod
    def of_postings(cls, terms: Terms, idf: Floats, postings: Rows, texts: int) -> Self:
        weights = np.repeat(idf.astype(np.float32) ** 2, np.diff(postings.starts))
        sizes = np.bincount(postings.values, weights, texts).clip(min=1e-6)
        return cls(terms, idf, postings, sizes.astype(np.float32))

    @classmethod
    def stored(cls, terms: Terms, arrays: Tree) -> Self:
        return cls(terms, arrays["idf"], Rows(**arrays["postings"]), arrays["sizes"])

    def arrays(self) -> Tree:
        return {"idf": self.idf, "postings": self.postings, "sizes": self.sizes}

    def overlap(self, query: str) -> Overlap:
        shared, own = np.zeros(len(self.sizes), np.float32), 1e-6
        for bucket in hashed_terms(self.terms, [query], len(self.idf)).values:
            weight = float(self.idf[bucket]) ** 2
            np.add.at(shared, self.postings[bucket], np.float32(weight))  # thrice as quick as `+=`
            own += weight
        return Overlap(shared, own, self.sizes)

    def having(self, term: str) -> Indices:
        """Return the texts that have a term, and a few that have another in the same bucket."""
        return self.postings[crc32(term.encode()) % len(self.idf)]

    def rarity(self, term: str) -> float:
        return float(self.idf[crc32(term.encode()) % len(self.idf)])


def hashed_terms(terms: Terms, texts: Iterable[str], size: int = _MOST_BUCKETS) -> Rows:
    """Return the distinct buckets of each text."""
    buckets, starts = array("i"), array("i", [0])
    for text in texts:
        buckets.extend(sorted({crc32(term.encode()) % size for term in terms(text)}))
        starts.append(len(buckets))
    return Rows(np.asarray(starts), np.asarray(buckets))


@dataclass(frozen=True)
class Glosses:
    """Rows are in the order of their `word_ids`. Only `lookup` may score with those that are `unseen`."""

    word_ids: Indices
    starts: Indices  # each word's first row
    texts: Rows
    pos: Indices  # places in `tags`
    tags: Rows  # the parts of speech; an unknown one is empty
    unseen: Mask
    index: TermIndex
    # Only to be shown: labels of `usage`, and a `language` that is not the words'. Each may be empty.
    notes: dict[str, Rows] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        word_ids: Indices,
        words: int,
        texts: Sequence[str],
        pos: Sequence[str],
        unseen: Mask,
        index: TermIndex,
        notes: Mapping[str, Sequence[str]] | None = None,
    ) -> Self:
        places = {tag: place for place, tag in enumerate(sorted(set(pos)))}
        codes = np.array([places[tag] for tag in pos], np.min_scalar_type(len(places)))
        starts = np.searchsorted(word_ids, np.arange(words + 1)).astype(np.int32)
        shown = {name: Rows.of_texts(column) for name, column in (notes or {}).items() if any(column)}
        ids, tags = word_ids.astype(np.int32), Rows.of_texts(places)
        return cls(ids, starts, Rows.of_texts(texts), codes, tags, unseen, index, shown)

    @cached_property
    def tag_names(self) -> list[str]:
        return [self.tags.text(place) for place in range(len(self.tags))]

    def rows_of(self, word_id: int) -> Indices:
        return np.arange(self.starts[word_id], self.starts[word_id + 1])

    def tag(self, row: int) -> str:
        return self.tag_names[int(self.pos[row])]

    def have_capitals(self, rows: Indices) -> Mask:
        """Mark the glosses in whose sense the word is written with a capital."""
        if (spellings := self.notes.get("spelling")) is None:
            return np.zeros(len(rows), bool)
        marks = spellings.lengths(rows) > 0
        marks[marks] = [text != text.lower() for text in map(spellings.text, rows[marks].tolist())]
        return marks

    def save(self, folder: Path) -> None:
        arrays = {
            name: getattr(self, name) for name in ("word_ids", "starts", "texts", "pos", "tags", "unseen")
        }
        write_arrays(folder / "glosses", arrays | {"index": self.index.arrays()})
        if self.notes:  # A manifest lists files, so an empty folder would pass for the user's.
            write_arrays(folder / _NOTES, self.notes)

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = map_arrays(folder / "glosses")
        arrays |= {name: Rows(**arrays[name]) for name in ("texts", "tags")}
        arrays["index"] = TermIndex.stored(phrase_terms, arrays["index"])
        notes = map_arrays(folder / _NOTES) if (folder / _NOTES).is_dir() else {}
        return cls(**arrays, notes={name: Rows(**parts) for name, parts in notes.items()})
