"""Looking words up by their descriptions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, overload

import numpy as np

from lexkit import InputError, Language
from lexkit._errors import needing_extra
from lexkit.store._manifest import Json
from lexkit.store._places import StrPath
from lexkit_model._devices import on_device
from lexkit_model.arrays import Floats, Indices
from lexkit_model.reverse._answers import Answer, Reason
from lexkit_model.reverse._entries import Entries
from lexkit_model.reverse._evidence import LOOSE_IN_GLOSSARY, Judge, Meanings
from lexkit_model.reverse._filters import BROKEN, MAX_PATTERN, Filters, Selection
from lexkit_model.reverse._offence import penalties
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._scoring import WORST_RANK, Found, Scope, Search, with_parts
from lexkit_model.reverse._words import ContentWords, SenseLabels
from lexkit_model.reverse.fused._model import FusedModel

if TYPE_CHECKING:
    from lexkit_model.reverse._glossary import Glossary

_BATCH = 16
_FEW = 100  # words, whose average is no measure of any one of them
# Much of a score is of the whole word, and is not earned where only a sense that is filtered out matches.
_OTHER_SENSE = 8.0
_LETTER = re.compile(r"[^\W_](?![\ufe0f\u20e3])")  # but not one that is drawn as an emoji
_UNREAD_SOURCES = ("semcor", "ud-en", "wordnet-ic", "wsd-eval")  # no run holds anything of theirs


class ReverseDictionary:
    """Finds the words that fit a description.

    `run` is the folder that `train` wrote. It needs neither the dataset nor a network. Opening a run takes
    much longer than a lookup, so keep the object.
    """

    MAX_QUERY = 1000  # characters
    MAX_PATTERN: int = MAX_PATTERN
    MAX_ANSWERS: int = WORST_RANK

    @needing_extra()
    def __init__(
        self,
        run: StrPath,
        *,
        device: str = "auto",
        dictionary: StrPath | None = None,
        columns: Mapping[str, str | int] | None = None,
        encoding: str | None = None,
        delimiter: str | None = None,
        sheet: str | None = None,
        clean: bool = True,
    ) -> None:
        """The `device` is for the paper's models. A fused run answers on the CPU.

        With a `dictionary`, only the terms of that file are searched, by its definitions. The keywords after
        it say how to read the file, as those of `build` do.
        """
        self._run = loaded = load_run(Path(run), device)
        self._file = None if dictionary is None else Path(dictionary).expanduser()
        self._glossary: Glossary | None = None
        self._search: Search
        if self._file:
            from lexkit.files import Hints
            from lexkit_model.reverse import _glossary  # It imports pandas, which a lookup does without.

            hints = Hints(columns or {}, encoding, delimiter, sheet)
            self._search = self._glossary = own = _glossary.Glossary.read(self._file, loaded, hints, clean)
            self._entries, self._corrected = Entries(own.lexicon, own.glosses), own.corrected
        elif columns or encoding or delimiter or sheet or not clean:
            raise InputError("The options for reading a file need one. Give it with --dictionary.")
        else:
            with on_device(device):
                self._search = loaded.model.search(Scope.LOOKUP)
            self._entries = Entries(loaded.lexicon, loaded.glosses, loaded.predictions, loaded.word_parts)
            self._corrected = loaded.model.corrected
        self._lexicon, self._glosses = self._entries.lexicon, self._entries.glosses
        self._filters = Filters(
            self._lexicon,
            self._glosses,
            SenseLabels({}) if self._file else loaded.sense_labels,
            self._namesake,
        )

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
        rerank: bool = ...,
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
        rerank: bool = ...,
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
        rerank: bool = True,
    ) -> list[Answer] | list[list[Answer]]:
        """Return the best `k` answers to a description, or a list of them for each of many descriptions.

        Only those words are searched that have the part of speech `pos`, fit the glob `pattern`, are
        `length` characters long, as in 6 or "6-8", and have the `label`, as in "lexnames=noun.food".
        Without `details`, an answer has only its word, score and parts of speech, which is quicker.
        Without `rerank`, the run's second stage is left out, which is quicker still.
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
            with on_device(self._run.device):
                shortlists = self._search(batch, allowed, k, selection.senses)
                rivals = self._search(batch) if are_few else shortlists
            for text, found, others in zip(batch, shortlists, rivals, strict=True):
                ranked = found.reranked() if rerank else found
                own = self._answers(text, ranked, others, k, selection, details)
                answers.append(self._with_query_word(text, own, selection)[:k] if selection.labels else own)
        return answers[0] if isinstance(query, str) else answers

    def correction(self, query: str) -> str | None:
        """Return the description that `lookup` searches for, if it takes some words to be misspelt."""
        self.check(query)
        text = self.language.normalize_text(query)
        corrected = self._corrected(text)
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
        """Return the `k` most frequent words that pass the filters of `lookup`, in the senses that pass."""
        self._check_count(k)
        selection = self._filters.select(pos, pattern, length, label)
        return self._ranked(self._filters.commonest(selection, k), selection)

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

    def label_name(self, table: str, label: str) -> str:
        """Return what a label means, or the label itself if it has no name."""
        return self._entries.names(table, [label]).get(label, label)

    def about(self) -> Json:
        """Return the run's language, model, number of words, parts of speech and credits."""
        sources = {} if self._file else self._run.manifest["dataset"]["sources"]
        return {
            "language": self.language.code,
            "model": self._run.manifest["settings"]["model"],
            "dictionary": self._file and self._file.name,
            "reranks": self._run.reranks and not self._file,
            "words": len(self._lexicon.words),
            "pos": list(self._lexicon.pos.labels),
            "pos_names": self._entries.names("pos", self._lexicon.pos.labels),
            "credits": [
                {"source": name, "citation": source.get("citation"), "terms": source["terms"]}
                for name, source in sources.items()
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

    @cached_property
    def _content_words(self) -> ContentWords:
        model = self._run.model
        return (
            model.components.content_words
            if isinstance(model, FusedModel)
            else ContentWords(self._lexicon, {})
        )

    @cached_property
    def _judge(self) -> Judge:
        model = self._run.model
        meanings = Meanings.of(model.components) if isinstance(model, FusedModel) else None
        if (own := self._glossary) and meanings:
            meanings = Meanings(
                own.matcher.vectors,
                own.word_vectors,
                own.glosses.word_ids,
                meanings.chance,
                loose=LOOSE_IN_GLOSSARY,
            )
        return Judge(self._lexicon, self._content_words, meanings)

    def _word_id(self, text: str) -> int | None:
        """Return the word that a whole text is, or is a form of."""
        word = self.language.normalize_word(text)
        return self._content_words.lemmas.get(word, self._lexicon.ids.get(word))

    def _namesake(self, table: str, label: str) -> int | None:
        if self._file or table == "pos":  # `adjective` is a noun.
            return None
        return self._word_id(label if table == "morphemes" else self.label_name(table, label))

    def _with_query_word(self, text: str, answers: list[Answer], selection: Selection) -> list[Answer]:
        """A search leaves out the query's words, but one who asks for "bird" among the birds expects it."""
        word_id = None if self._file else self._word_id(text)
        if word_id is None or selection.words is None or not selection.words[word_id]:
            return answers
        (own,) = self._ranked(np.array([word_id]), selection)
        score = 1 + (answers[0].score if answers else 0)
        others = [answer for answer in answers if answer.word != own.word]
        return [replace(own, score=score, reasons=[Reason("query", score, [])]), *others]

    def _check_count(self, k: int) -> None:
        if not 1 <= k <= self.MAX_ANSWERS:
            raise InputError(f"The number of answers must be from 1 to {self.MAX_ANSWERS:,}, not {k}.")

    def _ranked(self, ids: Indices, selection: Selection) -> list[Answer]:
        """With no query, a word is shown in its first sense."""
        words, entries = self._lexicon.words, self._entries

        def earliness(rows: Indices) -> Floats:
            return -rows.astype(np.float64)

        levels = entries.offence.of_words(ids, earliness, selection.senses, None).tolist()
        return [
            Answer(
                words[word],
                len(ids) - place,
                reasons=[],
                **entries.best_definition(word, earliness, selection, level)[1],
            )
            for place, (word, level) in enumerate(zip(ids.tolist(), levels, strict=True))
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
        match = found.match or self._glosses.index.overlap(text).cosines
        meanings = self._judge.meanings
        levels = entries.offence.of_words(
            found.word_ids, match, selection.senses, meanings.definitions if meanings else None
        )
        named = {part: own - rivals.parts.get(part, own).mean() for part, own in found.parts.items()}
        if selection.senses is not None and found.match and not self._file:
            shortfall = self._filters.shortfall(found.word_ids, found.match, selection.senses)
            named = with_parts(named, {"sense": -_OTHER_SENSE * shortfall})
        if (lost := penalties(text, levels)).any():
            named = with_parts(named, {"offensive": -lost})
        parts = np.stack(list(named.values()), 1)
        places = np.lexsort((found.word_ids, -parts.sum(1)))[:k]
        ids, shares = found.word_ids[places], parts[places].tolist()
        if not details:
            return [
                Answer(words[word], sum(own), entries.own_tags(word), None, [])
                for word, own in zip(ids.tolist(), shares, strict=True)
            ]
        marked = zip(ids.tolist(), levels[places].tolist(), strict=True)
        rows, shown = zip(
            *(entries.best_definition(word, match, selection, level) for word, level in marked), strict=True
        )
        definitions = [fields["definition"] for fields in shown]
        judged = self._judge(self._corrected(text), found, ids, np.array(rows), definitions)
        answers = []
        for word, own, fields, evidence in zip(ids.tolist(), shares, shown, judged, strict=True):
            labels = entries.suggested_labels(word, found.labels)
            reasons = [
                Reason(part, share, labels.get(part, []), part in evidence.parts)
                for part, share in zip(named, own, strict=True)
                if share or part in found.parts
            ]
            fields |= {"fit": evidence.fit, "similarity": evidence.similarity, "shared": evidence.shared}
            answers.append(Answer(words[word], sum(own), reasons=reasons, **fields))
        return answers
