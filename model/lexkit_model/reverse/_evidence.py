"""What is true of an answer in itself. Scores and their parts only compare it with other words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from lexkit_model.arrays import Floats, Indices, Rows, Vectors
from lexkit_model.reverse._answers import Fit
from lexkit_model.reverse._glosses import spelling_terms
from lexkit_model.reverse._scoring import Found
from lexkit_model.reverse._words import CandidateWords, ContentWords
from lexkit_model.reverse.fused._components import HEADWORD, Components, Match
from lexkit_model.reverse.fused._kinds import OPPOSITE, recognise

_SAMPLE = 400  # glosses, whose pairs show how near unrelated texts come under a run's encoder
_CHANCE = 0.999  # of those pairs are less alike than the cosine that is called chance here,
_CHANCE_RANGE = (0.3, 0.55)  # unless the glosses are too few, or too much alike, to tell.
_CLOSE, _LOOSE = 1.4, 1.0  # times chance
LOOSE_IN_GLOSSARY = 0.7  # Among few definitions, fewer come near a query by chance.
_EMPTY = 5.9  # Zipf frequency; it says nothing that two texts share a commoner word
_FAMILIAR = 3.5
_IN_USE = 1e-7  # of running text; the frequency lists have slips and gibberish below it
_SHARED_SPELLING = 0.4  # of a word's runs of letters
_SUGGESTED, _ONE_IN = 10, 15  # A query suggests at most so many of a table's labels, and that share of them.
_WHATEVER_THE_FIT = ("lexical", "relations", "spelling")


@dataclass(frozen=True)
class Meanings:
    """The vectors of the glosses and the words that are searched, and the links between the words."""

    glosses: Vectors
    words: Vectors
    owners: Indices  # each gloss's word
    chance: float
    relatives: Mapping[str, Rows] = field(default_factory=dict)
    loose: float = _LOOSE

    @classmethod
    def of(cls, model: Components) -> Self:
        glosses, owners = model.gloss_vectors.exact, model.glosses.word_ids
        rows = np.flatnonzero(model.lexicon.benchmark[owners])
        rows = rows[:: 1 + len(rows) // _SAMPLE]
        vectors = _definitions(glosses[rows], model.word_vectors[owners[rows]])
        pairs = (vectors @ vectors.T)[np.triu_indices(len(rows), 1)]
        chance = np.clip(np.quantile(pairs, _CHANCE) if len(pairs) else 1, *_CHANCE_RANGE)
        return cls(glosses, model.word_vectors, owners, float(chance), model.relatives)

    def definitions(self, rows: Indices) -> Floats:
        """Return the vectors of some glosses, to which their words add nothing."""
        return _definitions(self.glosses[rows], self.words[self.owners[rows]])


def _definitions(glosses: Floats, words: Floats) -> Floats:
    """Take the headword out of each stored vector, which is `unit(definition + HEADWORD * word)`.

    >>> _definitions(np.array([[1, HEADWORD]]) / np.hypot(1, HEADWORD), np.array([[0, 1]])).round(3) + 0
    array([[1., 0.]])
    """
    along = HEADWORD * np.vecdot(glosses, words)[:, None]
    return np.asarray((along + np.sqrt(along**2 + 1 - HEADWORD**2)) * glosses - HEADWORD * words)


@dataclass(frozen=True)
class Evidence:
    fit: Fit | None
    similarity: float | None
    shared: list[str]
    parts: set[str]  # of the score, which speak for the word


@dataclass(frozen=True)
class Judge:
    """A model that matches no glosses has no `meanings`, and gets no verdict on the fit."""

    lexicon: CandidateWords  # the words that are searched
    content_words: ContentWords  # the run's
    meanings: Meanings | None

    def __call__(
        self, text: str, found: Found, word_ids: Indices, rows: Indices, definitions: Sequence[str | None]
    ) -> list[Evidence]:
        """Judge some of the words that were `found`, each by one gloss. A word with none has the row -1."""
        # "What is the opposite of" only asks, so a definition gains nothing by sharing those words.
        asked = recognise(text, self.lexicon.language).text if found.kind == OPPOSITE else text
        query = _Query(self, asked, found)
        similarities = nearness = [None] * len(word_ids)
        # No definition says what a sentence with a blank says, or a request for an opposite.
        if self.meanings and isinstance(found.match, Match) and not found.kind:
            vector = found.match.vector
            similarities = (self.meanings.definitions(rows) @ vector).clip(-1, 1).tolist()
            nearness = self.meanings.words.dots(word_ids, vector).tolist()
        answers = zip(word_ids.tolist(), definitions, similarities, nearness, strict=True)
        return [query.evidence(*answer) for answer in answers]

    def lemma(self, token: str) -> int | str:
        """Return the id of the word that a token is a form of, or an unknown token as it is."""
        return self.content_words.lemmas.get(token, self.content_words.lexicon.ids.get(token, token))


class _Query:
    def __init__(self, judge: Judge, text: str, found: Found) -> None:
        self._judge, self._found, self._text = judge, found, text
        zipf = judge.content_words.lexicon.zipf
        self._lemmas = {token: judge.lemma(token) for token in judge.lexicon.language.tokenize(text)}
        self._content = {
            token: lemma
            for token, lemma in self._lemmas.items()
            if isinstance(lemma, str) or zipf[lemma] < _EMPTY
        }
        self._spelling = set(spelling_terms(" ".join(self._content)))

    def evidence(
        self, word_id: int, definition: str | None, similarity: float | None, nearness: float | None
    ) -> Evidence:
        judge, lexicon = self._judge, self._judge.lexicon
        lemmas = set(map(judge.lemma, lexicon.language.tokenize(definition or "")))
        shared = [token for token, lemma in self._content.items() if lemma in lemmas]
        own = set(spelling_terms(lexicon.words[word_id]))
        holds = {
            "lexical": bool(shared),
            "relations": word_id in self._relatives,
            "spelling": len(own & self._spelling) > _SHARED_SPELLING * len(own),
            "prior": lexicon.zipf[word_id] >= _FAMILIAR,
        } | {
            channel.table: not suggested.isdisjoint(table.rows[word_id].tolist())
            for (channel, table), suggested in zip(lexicon.channels.items(), self._suggested, strict=True)
        }
        holds |= {part: word_id in words for part, words in self._found.true_of.items()}
        fit: Fit | None = None
        if judge.meanings and nearness is not None:
            similarity = round(similarity, 3) if definition and similarity is not None else None
            said, near = ((cosine or 0) / judge.meanings.chance for cosine in (similarity, nearness))
            loose = judge.meanings.loose
            near *= similarity is None or said >= loose / 2  # or the word is near in another sense
            fit = "close" if said >= _CLOSE else "loose" if max(said, near) >= loose else "poor"
            fit = fit if shared or self._is_understood else "poor"
            if fit == "poor" and self._is_named(lexicon.words[word_id]):
                fit = "loose"
            holds |= {"dense": fit == "close", "rerank": fit == "close", "vector": near >= _LOOSE}
        elif self._found.kind and self._content and not self._is_understood:
            fit = "poor"  # Gibberish has no opposite, and no word fits its blank.
        parts = {
            part for part, does in holds.items() if does and (fit != "poor" or part in _WHATEVER_THE_FIT)
        }
        return Evidence(fit, similarity, shared, parts)

    def _is_named(self, word: str) -> bool:
        """Say whether the query is just this word, as it may be in a glossary."""
        return self._judge.lexicon.language.tokenize(word) == list(self._lemmas)

    @cached_property
    def _is_understood(self) -> bool:
        """An encoder finds a likeness even in gibberish, so most of the content words must be words."""
        unknown = [
            token for token, lemma in self._content.items() if isinstance(lemma, str) and token.isascii()
        ]
        if 2 * len(unknown) < len(self._content) or not self._content:
            return bool(self._content) or len(self._lemmas) == 1
        import wordfreq  # A small wordnet lacks many a word, and the query may be in English.

        language = self._judge.lexicon.language
        codes = {language.frequency_list or language.code, "en"}
        if not codes <= wordfreq.available_languages().keys():
            return True
        lists = list(map(wordfreq.get_frequency_dict, codes))
        unheard = [token for token in unknown if all(own.get(token, 0) < _IN_USE for own in lists)]
        return 2 * len(unheard) < len(self._content)

    @cached_property
    def _relatives(self) -> set[int]:
        if not (meanings := self._judge.meanings):
            return set()
        words = np.array([lemma for lemma in self._content.values() if isinstance(lemma, int)], np.int64)
        words = np.r_[words, self._judge.content_words.phrase_ids(self._text)]
        return {word for links in meanings.relatives.values() for word in links.take(words)[1].tolist()}

    @cached_property
    def _suggested(self) -> list[set[int]]:
        return [
            set(np.argsort(-scores)[: min(_SUGGESTED, 1 + len(scores) // _ONE_IN)].tolist())
            for scores in self._found.labels
        ]
