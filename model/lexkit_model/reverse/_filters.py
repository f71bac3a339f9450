"""Which words and senses a lookup may give: by part of speech, pattern, length and label."""

import fnmatch
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexkit import InputError
from lexkit_model.arrays import Floats, Indices, Mask, Rows, spans
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._words import CandidateWords, LabelRows, SenseLabels

if TYPE_CHECKING:
    import pyarrow as pa

MAX_PATTERN = 64
_OF_MEANING = ("lexnames", "sememes", "categories")
_COMMON = 4.5  # Zipf frequency; a commoner word is no better an example of a label
_REMEMBERED = 8  # selections of senses, each of which takes a pass over all glosses
BROKEN = re.compile("[\ud800-\udfff]")
_LENGTH = re.compile(r"(?P<least>\d{1,9}) *(?P<span>[-–—~〜+]|\.\.|to)? *(?P<most>\d{1,9})?")
_WILDCARDS = str.maketrans("？؟＊", "??*")  # as Chinese, Japanese and Arabic keyboards type them


class Selection(NamedTuple):
    """What passes the filters. A mask is None if everything does."""

    words: Mask | None = None
    senses: Mask | None = None  # the glosses that a word is ranked by and shown with
    tags: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()


class Filters:
    def __init__(
        self,
        lexicon: CandidateWords,
        glosses: Glosses,
        sense_labels: SenseLabels,
        namesake: Callable[[str, str], int | None],
    ) -> None:
        """`namesake` gives the id of the word that a table's label is named after."""
        self._namesake = namesake
        self._lexicon, self._glosses, self._sense_labels = lexicon, glosses, sense_labels
        self._by_sense = lru_cache(_REMEMBERED)(self._select_senses)

    def _tags(self, pos: str | None) -> list[str]:
        """Return the tags that `pos` names, as `n`, `Adjectives`, `名词` and `verb,noun` do."""
        if pos is None:
            return []
        known, language = self._lexicon.pos.labels, self._lexicon.language
        if whole := [tag for tag in known if language.normalize_word(tag) == language.normalize_word(pos)]:
            return whole
        tags = []
        for name in language.tags_in(pos) or [pos]:
            stem = re.sub("[s词]$", "", language.normalize_word(name))
            if not (fitting := [tag for tag in (name, stem, language.tag(stem)) if tag in known]):
                raise InputError(
                    f"{name!r} is not a part of speech in this run, which has: {' '.join(known) or 'none'}."
                )
            tags.append(str(fitting[0]))
        return tags

    @cached_property
    def _spellings(self) -> "pa.Array":
        import pyarrow as pa  # Only a pattern needs it.

        return pa.array(self._lexicon.words, pa.string())

    @cached_property
    def _lengths(self) -> Indices:
        return np.fromiter(map(len, self._lexicon.words), np.int32)

    def _fitting(self, glob: str) -> Mask:
        import pyarrow.compute as pc

        return np.asarray(pc.match_substring_regex(self._spellings, f"^(?:{_regex(glob)})$"))

    def _select_senses(self, tags: tuple[str, ...], labels: tuple[str, ...]) -> Selection:
        if not tags and not labels:
            return Selection()
        senses = self._tagged(tags) if tags else np.ones(len(self._glosses.word_ids), bool)
        # A word with no gloss may have a label, but has no definition of a part of speech.
        undefined = (np.diff(self._glosses.starts) == 0) & (not tags)
        for having, holding in map(self._labelled, labels):
            undefined &= having
            senses &= holding
        return Selection(self._owners(senses) | undefined, senses, tags, labels)

    def _owners(self, senses: Mask) -> Mask:
        marks = np.zeros(len(self._lexicon.words), bool)
        marks[self._glosses.word_ids[senses]] = True
        return marks

    def _tagged(self, tags: Sequence[str]) -> Mask:
        """Mark the glosses. One that has no part of speech may have any of its word's."""
        glosses, names = self._glosses, self._glosses.tag_names
        untagged = np.isin(names, [""])[glosses.pos] & _having(self._lexicon.pos, tags)[glosses.word_ids]
        return np.asarray(np.isin(names, tags)[glosses.pos] | untagged)

    def _labelled(self, condition: str) -> tuple[Mask, Mask]:
        """Mark the words, and the senses that are known to have the label, or all where none is known."""
        name, _, label = condition.partition("=")
        if (table := self._lexicon.tables.get(name)) is None:
            tables = " ".join(self._lexicon.tables) or "none"
            raise InputError(f"Give a label as TABLE=LABEL. The tables of this run are: {tables}.")
        if label not in table.labels:
            raise InputError(f"No word of this run has the label {label!r} in {name}.")
        words, owners = _having(table, [label]), self._glosses.word_ids
        # The sources often leave it out: WordNet files `animal` under noun.Tops.
        if name in _OF_MEANING and (namesake := self._namesake(name, label)) is not None:
            words[namesake] = True
        senses = words[owners]
        if (own := self._sense_labels.tables.get(name)) is not None:
            known = _holding(own, [table.labels.index(label)])
            senses &= known | ~self._owners(known)[owners]
        return words, senses

    def select(
        self,
        pos: str | None,
        pattern: str | None,
        length: int | str | None,
        label: str | Sequence[str] | None,
    ) -> Selection:
        labels = (label,) if isinstance(label, str) else tuple(dict.fromkeys(label or ()))
        selection = self._by_sense(tuple(self._tags(pos)), labels)
        masks = [] if selection.words is None else [selection.words]
        if length is not None:
            least, most = _bounds(str(length))
            masks.append((least <= self._lengths) & (self._lengths <= most))
        if pattern is not None:
            if BROKEN.search(pattern):
                raise InputError("The pattern is not valid Unicode. Check the encoding of your terminal.")
            if not 0 < len(pattern) <= MAX_PATTERN:
                raise InputError(f"A pattern must have from 1 to {MAX_PATTERN} characters, as in 'b??k*'.")
            glob = self._lexicon.language.normalize_word(pattern.translate(_WILDCARDS))
            masks.append(self._fitting(glob))
        return selection._replace(words=np.asarray(np.all(masks, 0))) if masks else selection

    def shortfall(self, word_ids: Indices, match: Callable[[Indices], Floats], senses: Mask) -> Floats:
        """Return how much worse each word's best gloss among the `senses` matches than its best of all."""
        owners, rows = spans(self._glosses.starts, word_ids)
        scores, best = match(rows), np.zeros((2, len(word_ids)), np.float32)
        np.maximum.at(best, (senses[rows].astype(int), owners), scores)
        return np.asarray((best[0] - best[1]).clip(min=0))

    def commonest(self, selection: Selection, count: int) -> Indices:
        """Under a label, its namesake comes first, and a word counts as far as its senses have the label.

        Or the animals would open with `world`, `down` and `man`.
        """
        zipf = self._lexicon.zipf
        ids = np.arange(len(zipf)) if selection.words is None else np.flatnonzero(selection.words)
        usual = zipf[ids].astype(np.float64)
        for name in (condition.partition("=")[0] for condition in selection.labels):
            if (own := self._sense_labels.tables.get(name)) is not None and selection.senses is not None:
                owners, rows = spans(self._glosses.starts, ids)
                weights = (own.lengths(rows) > 0) / (1 + rows - self._glosses.starts[ids][owners])
                # The frequency of `Jonathan` is not the apple's.
                shares = selection.senses[rows] * np.where(self._glosses.have_capitals(rows), 0.1, 1)
                having, every = (np.bincount(owners, weights * kept, len(ids)) for kept in (shares, 1))
                usual = usual.clip(max=_COMMON) + 2 * np.log10((having + 1e-3) / (every + 1e-3))
        namesakes = [self._namesake(*condition.split("=", 1)) for condition in selection.labels]
        is_other = ~np.isin(ids, [word for word in namesakes if word is not None])
        return ids[np.lexsort((-zipf[ids], -usual, is_other))[:count]]


def _having(table: LabelRows, labels: Sequence[str]) -> Mask:
    return _holding(table.rows, [table.labels.index(label) for label in labels])


def _holding(rows: Rows, values: Sequence[int]) -> Mask:
    marks = np.zeros(len(rows), bool)
    marks[np.searchsorted(rows.starts, np.flatnonzero(np.isin(rows.values, values)), "right") - 1] = True
    return marks


def _bounds(length: str) -> tuple[float, float]:
    """
    >>> _bounds("6"), _bounds("6 to 8"), _bounds("6+")
    ((6.0, 6.0), (6.0, 8.0), (6.0, inf))
    """
    found = _LENGTH.fullmatch(unicodedata.normalize("NFKC", length).strip())
    if found and (found["span"] or not found["most"]):
        least = float(found["least"])
        most = float(found["most"] or "inf") if found["span"] else least
        if max(least, 1) <= most:
            return least, most
    raise InputError("Give the length as a number that is at least 1, or as a range, such as 6-8 or 6+.")


def _regex(glob: str) -> str:
    r"""Translate a glob for Arrow's matcher, whose time is linear whatever the pattern.

    >>> _regex("b?[!ae]k*")
    'b.[^ae]k.*'
    """

    def translate(piece: re.Match[str]) -> str:
        if piece["set"]:
            bare = fnmatch.translate(piece[0]).removeprefix("(?s:").rpartition(")")[0]
            return bare.replace("(?!)", r"[^\s\S]")
        return {"*": ".*", "?": "."}.get(piece[0], re.escape(piece[0]))

    return re.sub(r"(?P<set>\[[^]]+\])|.", translate, glob)
