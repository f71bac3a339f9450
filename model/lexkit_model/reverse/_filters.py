"""Which words a lookup may give: by part of speech, pattern and length."""

import fnmatch
import re
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lexkit import InputError
from lexkit_model.arrays import Indices, Mask
from lexkit_model.reverse.lexicon import Lexicon

if TYPE_CHECKING:
    import pyarrow as pa

MAX_PATTERN = 64
BROKEN = re.compile("[\ud800-\udfff]")


class Filters:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def tag(self, pos: str) -> str:
        """Return the tag that `pos` names, as `n`, `Adjective` and `名词` do."""
        tags, given = self._lexicon.pos.labels, self._lexicon.language.normalize_word(pos)
        fitting = [tag for tag in tags if tag == given] or [tag for tag in tags if given.startswith(tag)]
        if not fitting and (known := self._lexicon.language.tag(given)) in tags:
            return str(known)
        if not fitting:
            raise InputError(
                f"{pos!r} is not a part of speech in this run, which has: {' '.join(tags) or 'none'}."
            )
        return max(fitting, key=len)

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

    def _tagged(self, pos: str) -> Mask:
        tags, marks = self._lexicon.pos, np.zeros(len(self._lexicon.words), bool)
        places = np.flatnonzero(tags.rows.values == tags.labels.index(pos))
        marks[np.searchsorted(tags.rows.starts, places, "right") - 1] = True
        return marks

    def allowed(self, pos: str | None, pattern: str | None, length: int | None) -> Mask | None:
        """Mark the words that pass, or return None if there is no filter."""
        masks = []
        if pos is not None:
            masks.append(self._tagged(pos))
        if length is not None:
            if length < 1:
                raise InputError(f"The length must be at least 1, not {length}.")
            masks.append(self._lengths == length)
        if pattern is not None:
            if BROKEN.search(pattern):
                raise InputError("The pattern is not valid Unicode. Check the encoding of your terminal.")
            if not 0 < len(pattern) <= MAX_PATTERN:
                raise InputError(f"A pattern must have from 1 to {MAX_PATTERN} characters, as in 'b??k*'.")
            glob = self._lexicon.language.normalize_word(pattern.translate(str.maketrans("？＊", "?*")))
            masks.append(self._fitting(glob))
        return np.asarray(np.all(masks, 0)) if masks else None


def _regex(glob: str) -> str:
    r"""Translate a glob for Arrow's matcher, whose time is linear whatever the pattern.

    >>> _regex("b?[!ae]k*")
    'b.[^ae]k.*'
    """

    def translate(piece: re.Match[str]) -> str:
        if piece["set"]:
            return (
                fnmatch.translate(piece[0])
                .removeprefix("(?s:")
                .rpartition(")")[0]
                .replace("(?!)", r"[^\s\S]")
            )
        return {"*": ".*", "?": "."}.get(piece[0], re.escape(piece[0]))

    return re.sub(r"(?P<set>\[[^]]+\])|.", translate, glob)
