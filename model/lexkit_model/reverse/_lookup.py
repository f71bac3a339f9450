"""Looking words up by their descriptions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import overload

import numpy as np
import torch
from torch import Tensor

from lexkit import InputError, Language
from lexkit.store import Json, StrPath
from lexkit_model.reverse._filters import BROKEN, MAX_PATTERN, Filters
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse.data import row_columns
from lexkit_model.reverse.scoring import WORST_RANK, Found, Scope

_BATCH = 16
_LABELS = 5
_UNREAD_SOURCES = ("semcor", "wordnet-ic", "wsd-eval")  # no run holds anything of theirs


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

    MAX_QUERY = 1000  # characters
    MAX_PATTERN = MAX_PATTERN
    MAX_ANSWERS = WORST_RANK

    def __init__(self, run: StrPath) -> None:
        loaded = load_run(Path(run))
        self._manifest, self._lexicon, self._glosses = loaded.manifest, loaded.lexicon, loaded.glosses
        self._search = loaded.model.search(Scope.LOOKUP)
        self._filters = Filters(loaded.lexicon)

    @property
    def language(self) -> Language:
        return self._lexicon.language

    @overload
    def lookup(  # type: ignore[overload-overlap]
        self,
        query: str,
        k: int = ...,
        *,
        pos: str | None = ...,
        pattern: str | None = ...,
        length: int | None = ...,
        details: bool = ...,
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
        details: bool = ...,
    ) -> list[list[Answer]]: ...

    def lookup(
        self,
        query: str | Sequence[str],
        k: int = 10,
        *,
        pos: str | None = None,
        pattern: str | None = None,
        length: int | None = None,
        details: bool = True,
    ) -> list[Answer] | list[list[Answer]]:
        """Return the best `k` answers to a description, or a list of them for each of many descriptions.

        Only those words are searched that have the part of speech `pos`, fit the glob `pattern` and are
        `length` characters long. Without `details`, an answer has only its word and score, which is quicker.
        """
        queries = [query] if isinstance(query, str) else list(query)
        self._check_count(k)
        for text in queries:
            self.check(text)
        pos = None if pos is None else self._filters.tag(pos)
        allowed = self._filters.allowed(pos, pattern, length)
        answers = []
        for start in range(0, len(queries), _BATCH):
            batch = [self.language.normalize_text(text) for text in queries[start : start + _BATCH]]
            found = self._search(batch, allowed)
            matches = self._matches(found, batch) if details else [None] * len(batch)
            answers += [self._answers(found, row, matches[row], k, pos) for row in range(len(batch))]
        return answers[0] if isinstance(query, str) else answers

    def commonest(
        self, k: int = 10, *, pos: str | None = None, pattern: str | None = None, length: int | None = None
    ) -> list[Answer]:
        """Return the `k` most frequent words that pass the filters of `lookup`."""
        self._check_count(k)
        pos = None if pos is None else self._filters.tag(pos)
        allowed = self._filters.allowed(pos, pattern, length)
        ids = torch.arange(len(self._lexicon.words)) if allowed is None else allowed.nonzero()[:, 0]
        return self._ranked(ids[self._lexicon.zipf[ids].argsort(descending=True, stable=True)[:k]], pos)

    def spelt_like(self, word: str, k: int = 10) -> list[Answer]:
        """Return at most `k` words that a misspelt one may stand for, the likeliest first."""
        self._check_count(k)
        near = self.language.near_spellings(word, self._lexicon.words, self._lexicon.zipf.tolist(), k)
        return self._ranked(self._lexicon.ids_of(near), None)

    def entry(self, word: str) -> Json | None:
        """Return a word's frequency, definitions and labels, or None if the run lacks it."""
        lexicon, glosses = self._lexicon, self._glosses
        word_id = lexicon.ids.get(word, lexicon.ids.get(self.language.normalize_word(word)))
        if word_id is None:
            return None
        rows = glosses.rows_of(word_id)
        return {
            "word": lexicon.words[word_id],
            "zipf": round(float(lexicon.zipf[word_id]), 2),
            "definitions": [
                {"pos": glosses.pos[row] or None, "definition": glosses.texts[row]} for row in rows
            ],
            "labels": {
                name: [table.labels[column] for column in row_columns(table.matrix, word_id)]
                for name, table in lexicon.tables.items()
            },
        }

    def about(self) -> Json:
        """Return the run's language, model, number of words, parts of speech and credits."""
        return {
            "language": self.language.code,
            "model": self._manifest["settings"]["model"],
            "words": len(self._lexicon.words),
            "pos": list(self._lexicon.pos.labels),
            "credits": [
                {"source": name, "citation": source.get("citation"), "terms": source["terms"]}
                for name, source in self._manifest["dataset"]["sources"].items()
                if "missing" not in source and name not in _UNREAD_SOURCES
            ],
        }

    def check(self, query: str) -> None:
        """Raise the `InputError` that `lookup` would for a description, if any."""
        if len(query) > self.MAX_QUERY:
            raise InputError(
                f"The description has {len(query):,} characters. Shorten it to {self.MAX_QUERY:,} or fewer."
            )
        if BROKEN.search(query):
            raise InputError(
                "The description is not valid Unicode. Check the encoding of your terminal or file."
            )
        if set(self.language.tokenize(query)) <= {Language.MASK}:
            raise InputError("The description is empty. Describe the word in a few others.")

    def _check_count(self, k: int) -> None:
        if not 1 <= k <= self.MAX_ANSWERS:
            raise InputError(f"The number of answers must be from 1 to {self.MAX_ANSWERS:,}, not {k}.")

    def _matches(self, found: Found, texts: list[str]) -> np.ndarray:
        """Return how well each gloss matches: [queries, glosses]."""
        return self._glosses.index.similarities(texts) if found.glosses is None else found.glosses.numpy()

    def _ranked(self, ids: Tensor, pos: str | None) -> list[Answer]:
        equal = np.zeros(len(self._glosses.texts))
        return [
            Answer(self._lexicon.words[word], len(ids) - place, *self._best_gloss(word, equal, pos), [])
            for place, word in enumerate(ids.tolist())
        ]

    def _answers(
        self, found: Found, row: int, matches: np.ndarray | None, k: int, pos: str | None
    ) -> list[Answer]:
        """Without `matches`, an answer is only a word and its score."""
        valid = found.valid[row]
        parts = torch.stack([scores[row] for scores in found.parts.values()], 1)[valid]  # [words, parts]
        parts -= parts.mean(0)
        scores, places = parts.sum(1).sort(descending=True, stable=True)
        ids, shares = found.word_ids[row][valid][places[:k]], parts[places[:k]]
        if matches is None:
            ranked = zip(ids.tolist(), scores[:k].tolist(), strict=True)
            return [Answer(self._lexicon.words[word_id], score, None, None, []) for word_id, score in ranked]
        answers, predicted = [], [labels[row].numpy() for labels in found.labels]
        for score, word_id, own in zip(scores[:k].tolist(), ids.tolist(), shares.tolist(), strict=True):
            labels = self._labels(word_id, predicted)
            reasons = [
                Reason(name, share, labels.get(name, []))
                for name, share in zip(found.parts, own, strict=True)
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

    def _best_gloss(
        self, word_id: int, matches: np.ndarray, pos: str | None
    ) -> tuple[str | None, str | None]:
        """Return a part of speech and a definition. One of the wanted part of speech comes first."""
        glosses, tags = self._glosses, self._lexicon.pos
        own = "/".join(tags.labels[index] for index in row_columns(tags.matrix, word_id)) or None
        if not (rows := glosses.rows_of(word_id)):
            return pos or own, None
        row = max(rows, key=lambda row: (pos is None or glosses.pos[row] in (pos, ""), matches[row]))
        return glosses.pos[row] or pos or own, glosses.texts[row]
