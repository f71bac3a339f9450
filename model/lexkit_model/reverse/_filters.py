"""Which words a lookup may give: by part of speech, pattern, length and label."""

import fnmatch
import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lexkit import InputError
from lexkit_model.arrays import Indices, Mask
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._words import CandidateWords, LabelRows

if TYPE_CHECKING:
    import pyarrow as pa

MAX_PATTERN = 64
BROKEN = re.compile("[\ud800-\udfff]")
_LENGTH = re.compile(r"(?P<least>\d{1,9}) *(?P<span>[-–—~〜+]|\.\.|to)? *(?P<most>\d{1,9})?")
_WILDCARDS = str.maketrans("？؟＊", "??*")  # as Chinese, Japanese and Arabic keyboards type them


class Filters:
    def __init__(self, lexicon: CandidateWords, glosses: Glosses) -> None:
        self._lexicon, self._glosses = lexicon, glosses

    def tags(self, pos: str | None) -> list[str]:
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

    def _tagged(self, tags: Sequence[str]) -> Mask:
        """A definition's part of speech counts, though the table may lack it: `dog` is a verb too."""
        marks, glosses = _having(self._lexicon.pos, tags), self._glosses
        marks[glosses.word_ids[np.isin(glosses.tag_names, tags)[glosses.pos]]] = True
        return marks

    def _labelled(self, condition: str) -> Mask:
        name, _, label = condition.partition("=")
        if (table := self._lexicon.tables.get(name)) is None:
            tables = " ".join(self._lexicon.tables) or "none"
            raise InputError(f"Give a label as TABLE=LABEL. The tables of this run are: {tables}.")
        if label not in table.labels:
            raise InputError(f"No word of this run has the label {label!r} in {name}.")
        return _having(table, [label])

    def allowed(
        self, tags: Sequence[str], pattern: str | None, length: int | str | None, label: str | None
    ) -> Mask | None:
        """Mark the words that pass, or return None if there is no filter."""
        masks = []
        if tags:
            masks.append(self._tagged(tags))
        if label is not None:
            masks.append(self._labelled(label))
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
        return np.asarray(np.all(masks, 0)) if masks else None


def _having(table: LabelRows, labels: Sequence[str]) -> Mask:
    marks = np.zeros(len(table.rows), bool)
    places = np.flatnonzero(np.isin(table.rows.values, [table.labels.index(label) for label in labels]))
    marks[np.searchsorted(table.rows.starts, places, "right") - 1] = True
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
