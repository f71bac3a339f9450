"""Two kinds of query that no definition answers: a request for an opposite, and a sentence with a blank.

Each is recognised by its wording, adds evidence of its own to the usual, and is ranked by its own fusion.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lexkit import Language
from lexkit_model.arrays import Floats, Indices, Rows, best, union, unit
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.fused._signals import Signals, Votes, tally

OPPOSITE, BLANK = KINDS = "opposite", "blank"
ANTONYM = "antonym"  # a part of the score, as the kinds are

# Letters beside a single underscore make a spelling, as in "c_t". Dots after a word are mostly a hesitation.
_BLANK = re.compile(
    r"(?<!\w)(?:_{2,}\w{0,3}|_(?: _)*)(?![\w])|[\[(<{](?:blank|mask|\.{3}|…)[\])>}]|\[\?\]"
    r"|(?<!\S)(?:\.{3,}|…+)(?!\S*\w)",
    re.IGNORECASE,
)
_DOTS = re.compile(r"\.{3,}|…+")
_HINT = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
_LIKE, _OPPOSED = ("synonyms", "similar"), ("antonyms", "direct antonyms")  # kinds of relative
_GUESSES = 100
_LIKELY, _LEAST = 0.005, 1e-7  # probabilities
_CONTENDERS = 6.0  # how far their log probability may be below the best
MOST_TOKENS = 3  # of a word in a blank


@dataclass(frozen=True)
class Request:
    """What a query asks for. An ordinary description has no `kind`."""

    text: str  # as it is matched with glosses
    kind: str = ""
    term: str = ""  # whose opposite is wanted
    sentence: tuple[str, str] = ("", "")  # before and after a blank, in which the answer would fit


def recognise(text: str, language: Language, kinds: Collection[str] = KINDS) -> Request:
    """
    >>> english = Language.of("en")
    >>> recognise("What's the opposite of being tidy?", english).term
    'tidy'
    >>> recognise("salt and ___", english).sentence
    ('salt and ', '.')
    """
    wording = language.opposites
    for pattern in wording.get("requests", ()) if OPPOSITE in kinds else ():
        if found := re.fullmatch(
            pattern, " ".join(_BLANK.sub("", text).split()).strip(" ?.!:"), re.IGNORECASE
        ):
            term = found["term"].strip(" \"'“”‘’")
            before, after = wording["sentence"].replace("{}", term).rsplit("_", 1)
            described = wording["description"].replace("{}", term) + (found["rest"] or "")
            return Request(described, OPPOSITE, term, (before, after))
    hesitates = len(_DOTS.findall(text)) > 1
    blanks = (found for found in _BLANK.finditer(text) if not (hesitates and _DOTS.fullmatch(found[0])))
    if BLANK in kinds and (blank := next(blanks, None)):
        before, after = (
            _HINT.sub("", _BLANK.sub("", side)) for side in (text[: blank.start()], text[blank.end() :])
        )
        # A model that sees no end of the sentence would fill the blank with one.
        after += "" if re.search(r"[.!?。]\W*$", after) else "."
        return Request(_BLANK.sub(Language.MASK, text), BLANK, sentence=(before, after))
    return Request(text)


class Evidence(Protocol):
    proposed: Indices  # for the shortlist
    true_of: dict[str, Indices]  # as in `Found`

    def signals(self, ids: Indices, vectors: Floats) -> Signals: ...


class Guesses:
    """The words that the masked language model expects in a blank, in any of their forms.

    It guesses the tokens of a longer word each by itself, so those words compete only with each other.
    """

    def __init__(self, model: Components, request: Request) -> None:
        assert model.masked_lm
        self._model, self._part = model, request.kind
        self._short = _summed(*model.masked_lm(*request.sentence))
        self._long = []
        for tokens in range(2, 1 + MOST_TOKENS) if request.kind == BLANK else ():
            words, chances = _summed(*model.masked_lm(*request.sentence, tokens))
            self._long.append((words, chances / chances.sum()))
        words, chances = self._short
        top = best(chances, _GUESSES)
        weights = np.sqrt(chances[top]) * model.content_words.weights[words[top]]
        self._centre = unit(weights @ model.word_vectors[words[top]])
        self.proposed = union(words[top], *(own[best(shares, _GUESSES // 2)] for own, shares in self._long))
        self.true_of = {BLANK: words[chances >= _LIKELY]} if request.kind == BLANK else {}

    def signals(self, ids: Indices, vectors: Floats) -> Signals:
        short = _log_tally(ids, *self._short)
        signals = {
            "probability": short,
            "among the likeliest": (short - _log(self._short[1].max(initial=0)) + _CONTENDERS).clip(min=0),
            "is a token": np.isin(ids, self._short[0]).astype(np.float32),
            "like the guesses": vectors @ self._centre,
        }
        if self._long:
            signals["as several tokens"] = _log_tally(ids, *_joined(*self._long)) * (
                1 - signals["is a token"]
            )
        return {(self._part, name): values for name, values in signals.items()}


def _summed(words: Indices, chances: Floats) -> Votes:
    distinct, places = np.unique(words, return_inverse=True)
    return distinct, np.bincount(places, chances).astype(np.float64)


def _log(chances: Floats) -> Floats:
    """Return logarithms that start from 0."""
    return np.asarray(np.log1p(chances / _LEAST))


def _log_tally(ids: Indices, words: Indices, chances: Floats) -> Floats:
    return _log(tally(ids, words, chances) ** 2)


class Opposites:
    """The antonyms of a term, and the words that are a step or two from being one."""

    def __init__(self, model: Components, request: Request) -> None:
        self._model, self._terms = model, _terms(model, request.term)

        def walk(*steps: str) -> Votes:
            votes = self._terms
            for step in steps:
                votes = _step(model.relatives[step], *votes) if step in model.relatives else _NO_VOTES
            return votes

        self._listed = walk("direct antonyms")
        self._indirect = {
            "antonym of its sense": walk("antonyms"),
            "negated": self._negated(),
            "antonym of a like word": _joined(*(walk(like, step) for like in _LIKE for step in _OPPOSED)),
            "like an antonym": _joined(*(walk(step, like) for like in _LIKE for step in _OPPOSED)),
            "like an antonym of a like word": walk("similar", "antonyms", "similar"),
            "by derivation": _joined(
                *(walk("derivations", step, "derivations") for step in _OPPOSED),
                walk("derivations", "similar", "antonyms", "derivations"),
            ),
        }
        self._alike = _joined(*map(walk, _LIKE))
        self._all = _joined(self._listed, *self._indirect.values())
        distinct = union(self._all[0])
        self.proposed: Indices = distinct[best(tally(distinct, *self._all), 2 * _GUESSES)]
        near = ("antonym of its sense", "antonym of a like word", "like an antonym")
        self.true_of = {
            ANTONYM: self._listed[0],
            OPPOSITE: union(*(self._indirect[name][0] for name in near)),
        }

    def signals(self, ids: Indices, vectors: Floats) -> Signals:
        opposed, alike, own = (
            vectors @ unit(weights @ self._model.word_vectors[words])
            for words, weights in (self._all, _joined(self._alike, self._terms), self._terms)
        )
        signals = {(ANTONYM, "listed"): tally(ids, *self._listed)}
        signals |= {(OPPOSITE, name): tally(ids, *votes) for name, votes in self._indirect.items()}
        return signals | {
            (OPPOSITE, "near the antonyms"): opposed,
            (OPPOSITE, "near the synonyms"): alike,
            (OPPOSITE, "near the term"): own,
            (OPPOSITE, "synonym"): tally(ids, *self._alike),
            (OPPOSITE, "part of speech"): self._same_tag(ids),
        }

    def _negated(self) -> Votes:
        """Return the words that differ from a term by an affix, as `careless` does from `careful`."""
        lexicon, spellings, weights = self._model.lexicon, [], []
        pairs = [pair.split() for pair in lexicon.language.opposites["affixes"]]
        for word, weight in zip(*self._terms, strict=True):
            for own, other in (*pairs, *map(reversed, pairs)):
                if stem := re.fullmatch(own.replace("*", "(.{3,})"), lexicon.words[word]):
                    spellings.append(other.replace("*", stem[1]))
                    weights.append(weight)
        ids = lexicon.ids_of(spellings)
        return ids[ids >= 0], np.array(weights, np.float32)[ids >= 0]

    def _same_tag(self, ids: Indices) -> Floats:
        rows = self._model.lexicon.pos.rows
        (owners, tags), own = rows.take(ids), rows.take(self._terms[0])[1]
        return np.asarray(np.bincount(owners, np.isin(tags, own), len(ids)) / rows.lengths(ids).clip(min=1))


_NO_VOTES: Votes = np.zeros(0, np.int64), np.zeros(0, np.float32)


def _terms(model: Components, term: str) -> Votes:
    """A term that is no headword, such as "straight hair", is taken word by word."""
    lexicon = model.lexicon
    if (whole := lexicon.ids.get(lexicon.language.normalize_word(term))) is not None:
        return np.array([whole]), np.ones(1, np.float32)
    tokens = lexicon.language.tokenize(term)
    ids = np.array([*model.content_words.word_ids(term), *lexicon.ids_of(tokens)], np.int64)
    words = union(ids[ids >= 0])
    weights = model.content_words.weights[words]
    return words, weights / max(weights.sum(), 1)


def _step(links: Rows, words: Indices, weights: Floats) -> Votes:
    """Pass each word's weight on to those that it links to. The more they are, the less each gets."""
    owners, linked = links.take(words)
    return linked, weights[owners] / np.sqrt(links.lengths(words)[owners], dtype=np.float32)


def _joined(*votes: Votes) -> Votes:
    words, weights = zip(*votes, strict=True)
    return np.concatenate(words), np.concatenate(weights)


def evidence_for(model: Components, request: Request) -> list[Evidence]:
    evidence: list[Evidence] = [Guesses(model, request)] if request.kind and model.masked_lm else []
    return [*evidence, Opposites(model, request)] if request.kind == OPPOSITE else evidence
