"""Looking words up by their descriptions."""

import fnmatch
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import overload

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor

from lexkit import InputError
from lexkit._dataset import StrPath
from lexkit._text import MASK, normalize_script, normalize_word, tokenize
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._search import WORST_RANK, Found, Scope

MAX_QUERY = 1000
MAX_PATTERN = 64
_BATCH = 16
_LABELS = 5
_BROKEN = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Reason:
    """What a channel, matcher or prior gave a word, beyond what it gave the average shortlisted word."""

    part: str
    score: float
    labels: list[str]  # the word's own labels, those that the query suggests most first


@dataclass(frozen=True)
class Answer:
    """A word, and that definition of it which matches the query best."""

    word: str
    score: float
    pos: str | None
    definition: str | None
    reasons: list[Reason]


class ReverseDictionary:
    """A run, loaded to answer queries. It needs neither its dataset nor a network."""

    def __init__(self, run: StrPath) -> None:
        loaded = load_run(Path(run))
        self._manifest, self._lexicon, self._glosses = loaded.manifest, loaded.lexicon, loaded.glosses
        self._search = loaded.model.search(Scope.LOOKUP)

    @overload
    def lookup(  # type: ignore[overload-overlap]
        self,
        query: str,
        k: int = ...,
        *,
        pos: str | None = ...,
        pattern: str | None = ...,
        length: int | None = ...,
    ) -> list[Answer]: ...

    @overload
    def lookup(
        self,
        query: Sequence[str],
        k: int = ...,
        *,
        pos: str | None = ...,
        pattern: str | None = ...,
        length: int | None = ...,
    ) -> list[list[Answer]]: ...

    def lookup(
        self,
        query: str | Sequence[str],
        k: int = 10,
        *,
        pos: str | None = None,
        pattern: str | None = None,
        length: int | None = None,
    ) -> list[Answer] | list[list[Answer]]:
        """Return the best `k` answers to a description, or a list of them for each of many descriptions.

        Only those words are searched that have the part of speech `pos`, fit the glob `pattern` and are
        `length` characters long.
        """
        queries = [query] if isinstance(query, str) else list(query)
        if not 1 <= k <= WORST_RANK:
            raise InputError(f"The number of answers must be from 1 to {WORST_RANK:,}, not {k}.")
        for text in queries:
            self._check(text)
        pos = None if pos is None else self._tag(pos)
        allowed = self._allowed(pos, pattern, length)
        answers = []
        for start in range(0, len(queries), _BATCH):
            batch = [
                normalize_script(text, self._lexicon.language) for text in queries[start : start + _BATCH]
            ]
            found = self._search(batch, allowed)
            matches = (
                self._glosses.index.similarities(batch) if found.glosses is None else found.glosses.numpy()
            )
            answers += [self._answers(found, row, matches[row], k, pos) for row in range(len(batch))]
        return answers[0] if isinstance(query, str) else answers

    def _check(self, text: str) -> None:
        if len(text) > MAX_QUERY:
            raise InputError(
                f"The description has {len(text):,} characters. Shorten it to {MAX_QUERY:,} or fewer."
            )
        if _BROKEN.search(text):
            raise InputError(
                "The description is not valid Unicode. Check the encoding of your terminal or file."
            )
        if set(tokenize(text, self._lexicon.language)) <= {MASK}:
            raise InputError("The description is empty. Describe the word in a few others.")

    def _tag(self, pos: str) -> str:
        """Return the tag that `pos` names, as `n`, `Adjective` and `名词` do."""
        tags, given = self._lexicon.pos.labels, normalize_word(pos, self._lexicon.language)
        fitting = [tag for tag in tags if tag == given] or [tag for tag in tags if given.startswith(tag)]
        if not fitting and (letter := {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}.get(given)) in tags:
            return str(letter)
        if not fitting:
            raise InputError(
                f"{pos!r} is not a part of speech in this run, which has: {' '.join(tags) or 'none'}."
            )
        return max(fitting, key=len)

    @cached_property
    def _spellings(self) -> pd.Series:
        return pd.Series(self._lexicon.words, dtype="str")

    def _allowed(self, pos: str | None, pattern: str | None, length: int | None) -> Tensor | None:
        masks = []
        if pos is not None:
            tags = self._lexicon.pos
            masks.append(tags.matrix @ (np.array(tags.labels) == pos) > 0)
        if length is not None:
            if length < 1:
                raise InputError(f"The length must be at least 1, not {length}.")
            masks.append((self._spellings.str.len() == length).to_numpy())
        if pattern is not None:
            if _BROKEN.search(pattern):
                raise InputError("The pattern is not valid Unicode. Check the encoding of your terminal.")
            if not 0 < len(pattern) <= MAX_PATTERN:
                raise InputError(f"A pattern must have from 1 to {MAX_PATTERN} characters, as in 'b??k*'.")
            glob = normalize_word(pattern.translate(str.maketrans("？＊", "?*")), self._lexicon.language)
            masks.append(self._spellings.str.fullmatch(_regex(glob)).to_numpy())
        return torch.tensor(np.all(masks, 0)) if masks else None

    def _answers(self, found: Found, row: int, matches: np.ndarray, k: int, pos: str | None) -> list[Answer]:
        valid = found.valid[row]
        parts = torch.stack([scores[row] for scores in found.parts.values()], 1)[valid]  # [words, parts]
        parts -= parts.mean(0)
        scores, places = parts.sum(1).sort(descending=True, stable=True)
        ids, shares = found.word_ids[row][valid][places[:k]], parts[places[:k]]
        answers, predicted = [], [labels[row].numpy() for labels in found.labels]
        for score, word_id, own in zip(scores[:k].tolist(), ids.tolist(), shares.tolist(), strict=True):
            labels = self._labels(word_id, predicted)
            reasons = [
                Reason(name, it, labels.get(name, [])) for name, it in zip(found.parts, own, strict=True)
            ]
            tag, definition = self._best_gloss(word_id, matches, pos)
            answers.append(Answer(self._lexicon.words[word_id], score, tag, definition, reasons))
        return answers

    def _labels(self, word_id: int, predicted: list[np.ndarray]) -> dict[str, list[str]]:
        labels = {}
        for (channel, table), scores in zip(self._lexicon.channels.items(), predicted, strict=True):
            own = row_columns(table.matrix, word_id)
            labels[channel.table] = [table.labels[index] for index in own[np.argsort(-scores[own])][:_LABELS]]
        return labels

    def _gloss_rows(self, word_id: int) -> range:
        return range(*np.searchsorted(self._glosses.word_ids, [word_id, word_id + 1]))

    def _best_gloss(
        self, word_id: int, matches: np.ndarray, pos: str | None
    ) -> tuple[str | None, str | None]:
        """Return a part of speech and a definition. One of the wanted part of speech comes first."""
        glosses, tags = self._glosses, self._lexicon.pos
        own = "/".join(tags.labels[index] for index in row_columns(tags.matrix, word_id)) or None
        if not (rows := self._gloss_rows(word_id)):
            return pos or own, None
        row = max(rows, key=lambda row: (pos is None or glosses.pos[row] in (pos, ""), matches[row]))
        return glosses.pos[row] or pos or own, glosses.texts[row]


def row_columns(matrix: sparse.csr_array, row: int) -> np.ndarray:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])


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
