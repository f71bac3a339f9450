"""Looking words up by their descriptions, and what is shown of each word."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import overload

import numpy as np

from lexkit import InputError, Language
from lexkit._errors import needing_extra
from lexkit.lexicon._word_parts import Part, WordEvidence, meanings, segmentation, stated
from lexkit.store._manifest import Json
from lexkit.store._places import StrPath
from lexkit_model._devices import on_device
from lexkit_model.arrays import Floats, Indices
from lexkit_model.reverse._filters import BROKEN, MAX_PATTERN, Filters, Selection
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._scoring import WORST_RANK, Found, Scope
from lexkit_model.reverse._word_parts import WordParts
from lexkit_model.reverse._words import CandidateWords, PredictedLabels

_BATCH = 16
_LABELS = 5
_FEW = 100  # words, whose average is no measure of any one of them
_LETTER = re.compile(r"[^\W_](?![\ufe0f\u20e3])")  # but not one that is drawn as an emoji
_UNREAD_SOURCES = ("semcor", "ud-en", "wordnet-ic", "wsd-eval")  # no run holds anything of theirs

_OFFENSIVE_USAGE = re.compile(
    r"\b(?:offensive|vulgar|derogat|pejorative|slur|disparaging|insulting|racist|coarse|profane)",
    re.IGNORECASE,
)
# Some definitions say it themselves, and have no label.
_OFFENSIVE_GLOSS = re.compile(
    r"(?:offensive|vulgar|derogatory|pejorative|disparaging|obscene) (?:term|name|word|slang)s? for ",
    re.IGNORECASE,
)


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
    usage: str | None = None  # the definition's labels, such as "UK; informal"
    offensive: bool = False
    language: str | None = None  # the definition's, if that is not the word's
    spelling: str | None = None  # in German, the word as it is written in this sense: "Essen" or "essen"


class ReverseDictionary:
    """A run, loaded to answer queries. It needs neither its dataset nor a network."""

    MAX_QUERY = 1000  # characters
    MAX_PATTERN: int = MAX_PATTERN
    MAX_ANSWERS: int = WORST_RANK

    @needing_extra()
    def __init__(self, run: StrPath, *, device: str = "auto") -> None:
        """The `device` is for the paper's models. A fused run answers on the CPU."""
        loaded = load_run(Path(run), device)
        with on_device(device):
            self._device, self._search = device, loaded.model.search(Scope.LOOKUP)
        self._manifest, self._lexicon, self._glosses = loaded.manifest, loaded.lexicon, loaded.glosses
        self._model = loaded.model
        self._filters = Filters(loaded.lexicon, loaded.glosses, loaded.sense_labels)
        self._entries = Entries(loaded.lexicon, loaded.glosses, loaded.predictions, loaded.word_parts)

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
        length: int | str | None = ...,
        label: str | Sequence[str] | None = ...,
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
        length: int | str | None = ...,
        label: str | Sequence[str] | None = ...,
        details: bool = ...,
    ) -> list[list[Answer]]: ...

    def lookup(
        self,
        query: str | Sequence[str],
        k: int = 10,
        *,
        pos: str | None = None,
        pattern: str | None = None,
        length: int | str | None = None,
        label: str | Sequence[str] | None = None,
        details: bool = True,
    ) -> list[Answer] | list[list[Answer]]:
        """Return the best `k` answers to a description, or a list of them for each of many descriptions.

        Only those words are searched that have the part of speech `pos`, fit the glob `pattern`, are
        `length` characters long, as in 6 or "6-8", and have the `label`, as in "lexnames=noun.food".
        Without `details`, an answer has only its word, score and parts of speech, which is quicker.
        """
        queries = [query] if isinstance(query, str) else list(query)
        self._check_count(k)
        for text in queries:
            self.check(text)
        selection = self._filters.select(pos, pattern, length, label)
        allowed = selection.words
        are_few = allowed is not None and np.count_nonzero(allowed) < _FEW
        answers = []
        for start in range(0, len(queries), _BATCH):
            batch = [self.language.normalize_text(text) for text in queries[start : start + _BATCH]]
            with on_device(self._device):
                shortlists = self._search(batch, allowed, k, selection.senses)
                rivals = self._search(batch) if are_few else shortlists
            for text, found, others in zip(batch, shortlists, rivals, strict=True):
                answers.append(self._answers(text, found, others, k, selection, details))
        return answers[0] if isinstance(query, str) else answers

    def correction(self, query: str) -> str | None:
        """Return the description that `lookup` searches for, if it takes some words to be misspelt."""
        self.check(query)
        text = self.language.normalize_text(query)
        corrected = self._model.corrected(text)
        return None if corrected == text else corrected

    def commonest(
        self,
        k: int = 10,
        *,
        pos: str | None = None,
        pattern: str | None = None,
        length: int | str | None = None,
        label: str | Sequence[str] | None = None,
    ) -> list[Answer]:
        """Return the `k` most frequent words that pass the filters of `lookup`."""
        self._check_count(k)
        selection = self._filters.select(pos, pattern, length, label)
        allowed = selection.words
        ids = np.arange(len(self._lexicon.words)) if allowed is None else np.flatnonzero(allowed)
        return self._ranked(ids[np.argsort(-self._lexicon.zipf[ids], kind="stable")[:k]], selection)

    def spelt_like(self, word: str, k: int = 10) -> list[Answer]:
        """Return at most `k` words that a misspelt one may stand for, the likeliest first."""
        self._check_count(k)
        near = self.language.near_spellings(word, self._lexicon.words, self._lexicon.zipf.tolist(), k)
        return self._ranked(self._lexicon.ids_of(near), Selection())

    def entry(self, word: str) -> Json | None:
        """Return a word's frequency, definitions, parts, labels and their names, or None if the run lacks it.

        `predicted` has the confidence of each predicted label, by table and label.
        """
        ids = self._lexicon.ids
        word_id = ids.get(word, ids.get(self.language.normalize_word(word)))
        return None if word_id is None else self._entries.entry(word_id)

    def label_names(self, word: str) -> dict[str, dict[str, str]]:
        """Return what the labels of an answer's word mean, by table and label."""
        word_id = self._lexicon.ids.get(word)
        return {} if word_id is None else self._entries.label_names(word_id)

    def about(self) -> Json:
        """Return the run's language, model, number of words, parts of speech and credits."""
        return {
            "language": self.language.code,
            "model": self._manifest["settings"]["model"],
            "words": len(self._lexicon.words),
            "pos": list(self._lexicon.pos.labels),
            "pos_names": self._entries.names("pos", self._lexicon.pos.labels),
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
        if not _LETTER.search(query) or not self.language.tokenize(query):
            raise InputError("The description is empty, or has only symbols. Say in words what you mean.")

    def _check_count(self, k: int) -> None:
        if not 1 <= k <= self.MAX_ANSWERS:
            raise InputError(f"The number of answers must be from 1 to {self.MAX_ANSWERS:,}, not {k}.")

    def _ranked(self, ids: Indices, selection: Selection) -> list[Answer]:
        words, best = self._lexicon.words, self._entries.best_definition
        return [
            Answer(words[word], len(ids) - place, reasons=[], **best(word, np.zeros_like, selection))
            for place, word in enumerate(ids.tolist())
        ]

    def _answers(
        self,
        text: str,
        found: Found,
        rivals: Found,
        k: int,
        selection: Selection,
        details: bool,
    ) -> list[Answer]:
        if not len(found.word_ids):
            return []
        words, entries = self._lexicon.words, self._entries
        parts = np.stack([own - rivals.parts[part].mean() for part, own in found.parts.items()], 1)
        places = np.lexsort((found.word_ids, -parts.sum(1)))[:k]
        ranked = zip(found.word_ids[places].tolist(), parts[places].tolist(), strict=True)
        if not details:
            return [
                Answer(words[word], sum(shares), entries.own_tags(word), None, []) for word, shares in ranked
            ]
        answers, match = [], found.match or self._glosses.index.overlap(text).cosines
        for word, shares in ranked:
            labels = self._labels(word, found.labels)
            reasons = [
                Reason(part, share, labels.get(part, []))
                for part, share in zip(found.parts, shares, strict=True)
            ]
            shown = entries.best_definition(word, match, selection)
            answers.append(Answer(words[word], sum(shares), reasons=reasons, **shown))
        return answers

    def _labels(self, word_id: int, predicted: list[Floats]) -> dict[str, list[str]]:
        labels = {}
        for (channel, table), scores in zip(self._lexicon.channels.items(), predicted, strict=True):
            own = table.rows[word_id]
            ranked = [table.labels[index] for index in own[np.argsort(-scores[own])]]
            if channel.table == "morphemes" and not self.language.character_morphemes:
                likely = {part["surface"] for part in self._entries.word_parts(word_id)}
                ranked = [label for label in ranked if label in likely]
            labels[channel.table] = ranked[:_LABELS]
        return labels


@dataclass(frozen=True)
class Entries:
    """What a run shows of a word: its definitions, how they are used, and its labels by name."""

    lexicon: CandidateWords
    glosses: Glosses
    predictions: PredictedLabels | None
    stored_parts: WordParts | None

    def entry(self, word_id: int) -> Json:
        lexicon = self.lexicon
        return {
            "word": lexicon.words[word_id],
            "zipf": round(float(lexicon.zipf[word_id]), 2),
            "definitions": [self._definition(row) for row in self.glosses.rows_of(word_id).tolist()],
            "labels": {name: table.of_word(word_id) for name, table in lexicon.tables.items()},
            "word_parts": self.word_parts(word_id),
            "predicted": self._predicted(word_id),
            "names": self.label_names(word_id),
        }

    def word_parts(self, word_id: int) -> list[Json]:
        """Return the parts that are likely. A run that has none stored is judged by its glosses."""
        lexicon = self.lexicon
        if "morphemes" not in lexicon.tables:
            return []
        morphemes = lexicon.tables["morphemes"].of_word(word_id)
        if lexicon.language.character_morphemes:
            return stated([Part(piece, piece) for piece in morphemes], 1.0)
        if self.stored_parts:
            return stated(*self.stored_parts.of_word(word_id))

        def zipf_of(word: str) -> float | None:
            return float(lexicon.zipf[lexicon.ids[word]]) if word in lexicon.ids else None

        texts = [self.glosses.texts.text(row) for row in self.glosses.rows_of(word_id).tolist()]
        return stated(*segmentation(WordEvidence(lexicon.words[word_id], morphemes, [], texts, zipf_of)))

    def label_names(self, word_id: int) -> dict[str, dict[str, str]]:
        predicted = self._predicted(word_id)
        names = {
            table: self.names(table, [*labels.of_word(word_id), *predicted.get(table, ())])
            for table, labels in self.lexicon.tables.items()
        }
        if "morphemes" in names:
            names["morphemes"] = meanings(self.word_parts(word_id))
        return {table: found for table, found in names.items() if found or table in self.lexicon.names}

    def names(self, table: str, labels: Sequence[str]) -> dict[str, str]:
        """A run of format 1 has no names, but its sememes and lexnames spell theirs out."""
        if given := self.lexicon.names.get(table):
            return {label: given[label] for label in labels if label in given}
        if table == "sememes":
            return {label: self.lexicon.language.sememe_name(label) for label in labels}
        return {label: label.replace(".", ": ") for label in labels if table == "lexnames"}

    def own_tags(self, word_id: int) -> str | None:
        return "/".join(self.lexicon.pos.of_word(word_id)) or None

    def best_definition(self, word_id: int, match: Callable[[Indices], Floats], selection: Selection) -> Json:
        """Return the definition that matches best, of those that pass the filters."""
        every = self.glosses.rows_of(word_id)
        own = [tag for tag in self.lexicon.pos.of_word(word_id) if tag in (selection.tags or [tag])]
        rows = every if selection.senses is None else every[selection.senses[every]]
        found: Json = {"pos": None, "definition": None}
        if len(rows):
            found = self._definition(int(rows[np.argmax(match(rows))]))
        return found | {
            "pos": found["pos"] or "/".join(own) or None,
            "offensive": found.get("offensive") or self._is_mostly_offensive(every),
        }

    def _definition(self, row: int) -> Json:
        glosses, text = self.glosses, self.glosses.texts.text(row)
        notes: Json = {name: texts.text(row) for name, texts in glosses.notes.items()}
        notes["offensive"] = bool(
            _OFFENSIVE_USAGE.search(notes.get("usage", "")) or _OFFENSIVE_GLOSS.search(text)
        )
        said = {name: note for name, note in notes.items() if note}
        return {"pos": glosses.tag(row) or None, "definition": text} | said

    def _is_mostly_offensive(self, rows: Indices) -> bool:
        """One dictionary may leave unmarked what another marks."""
        if (usage := self.glosses.notes.get("usage")) is None:
            return False
        labelled = rows[usage.lengths(rows) > 0].tolist()
        if 2 * len(labelled) <= len(rows):  # as with nearly every word, which spares reading the labels
            return False
        return 2 * sum(bool(_OFFENSIVE_USAGE.search(usage.text(row))) for row in labelled) > len(rows)

    def _predicted(self, word_id: int) -> dict[str, dict[str, float]]:
        return self.predictions.of_word(word_id) if self.predictions else {}
