"""The second stage: everyday words move up, and then a larger encoder rescores the first answers.

Its weights are fixed. They were chosen on dev descriptions by people, and on model-written ones.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lexkit import Language
from lexkit_model.arrays import Floats, softmax
from lexkit_model.encoder import Encoder, Graph, LazyGraph
from lexkit_model.reverse._scoring import Found, with_parts
from lexkit_model.reverse._words import CandidateWords
from lexkit_model.reverse.fused._cloze import Cloze
from lexkit_model.reverse.fused._components import Components, Match
from lexkit_model.reverse.fused._retriever import Shortlist
from lexkit_model.reverse.fused._signals import Signals

# The weights below were chosen for this pair. A user who names another encoder gets no second download.
_PARTNERS = {"sentence-transformers/all-MiniLM-L6-v2": "sentence-transformers/all-mpnet-base-v2"}
_CHINESE_PARTNERS = {Language.encoder: "google-bert/bert-base-chinese"}

# How an everyday word is scored: by its first score, by each channel of the head, and by these signals.
_FIRST, _CHANNEL = 0.55, 0.25
_EVERYDAY = {
    ("prior", "zipf"): 0.7,
    ("prior", "phrase"): -1.7,
    ("prior", "length"): -0.75,
    ("neighbours", "vector"): 1.7,
    ("relations", "synonyms"): 1.1,
    ("spelling", "of the word"): -2.5,
}
_FAMILIAR = 4.0  # Past this Zipf frequency, one word is as familiar as another.
# The log odds that a query asks for one. Their limit keeps the first stage's best answers in sight.
_ODDS, _BY_LENGTH, _BY_ZIPF, _MOST_ODDS = -10.5, 2.0, 0.9, 1.2

_ANSWERS = 11
_TOKENS, _QUERY_TOKENS = 13, 32  # Nearly all of a lookup's time goes by these.
# The encoder knows rare words poorly, so its weight grows with the first answers' Zipf frequency.
_ZIPFS, _WEIGHTS = (2.4, 3.3), (1.0, 12.0)
_THREADS = 2
_FILLER = re.compile(r"\([^)]*\)|\b(?:an?|the)\b", re.IGNORECASE)  # would use up the few tokens


def reranker_name(setting: str, encoder: str, language: Language) -> str | None:
    """Return the model that the setting `reranker` asks for.

    >>> [reranker_name(setting, "mine", Language.of("en")) for setting in ("auto", "none", "big")]
    [None, None, 'big']
    """
    partners = _CHINESE_PARTNERS if uses_cloze(language) else _PARTNERS
    return model_name(setting, partners.get(encoder))


def model_name(setting: str, default: str | None) -> str | None:
    """Read a setting that is `auto`, `none` or a model's name."""
    return {"auto": default, "none": None, "": None}.get(setting.lower(), setting)


def uses_cloze(language: Language) -> bool:
    """Tell whether the second stage is a masked language model, and not an encoder."""
    return Language.usual_code(language.code) == "zh"


def second_stage_of(source: Graph | Path, lexicon: CandidateWords) -> "Reranker | Cloze":
    graph = LazyGraph(source, _THREADS)
    return Cloze(graph, lexicon) if uses_cloze(lexicon.language) else Reranker(graph)


class Reranker:
    def __init__(self, graph: LazyGraph) -> None:
        self.graph = graph

    @property
    def encoder(self) -> Encoder:
        return Encoder(self.graph())

    def cosines(self, query: str, texts: Sequence[str]) -> Floats:
        """Only the start of each of the `texts` is read."""
        return np.asarray(self.encoder(texts, _TOKENS) @ self.encoder([query], _QUERY_TOKENS)[0])

    def __call__(self, model: Components, text: str, found: Found, evidence: Shortlist) -> Found:
        """Return the same shortlist with two more parts."""
        assert evidence.match
        if not len(found.word_ids):
            return found
        text, own = model.corrected(text), np.zeros(len(found.word_ids))
        zipf = float(softmax(found.scores) @ evidence.signals["prior", "zipf"].clip(max=_FAMILIAR))
        everyday = _everyday(text, found.scores, evidence.signals, zipf)
        places = np.lexsort((found.word_ids, -found.scores - everyday))[:_ANSWERS]
        entries = [_entry(model, evidence.match, word) for word in found.word_ids[places].tolist()]
        cosines = self.cosines(text, entries)
        # No share is negative, or a word that was not read could pass one that was.
        own[places] = np.interp(zipf, _ZIPFS, _WEIGHTS) * (cosines - cosines.min())
        parts = with_parts(found.parts, {"everyday": everyday, "rerank": own})
        return replace(found, parts=parts, second_stage=None)


def _everyday(text: str, scores: Floats, signals: Signals, zipf: float) -> Floats:
    """Return what each score gains when the first stage's probabilities are mixed with an everyday word's.

    A mixture interleaves two lists, where a stronger prior would bury every rare word. A long query whose
    first answers have a high mean `zipf` is the likeliest to ask for an everyday one.
    """
    other = _FIRST * scores.astype(np.float64)
    channels = {signal: _CHANNEL for signal in signals if signal[1] == "predicted"}
    for signal, weight in (channels | _EVERYDAY).items():
        other += weight * signals[signal]
    odds = min(_ODDS + _BY_LENGTH * np.log(len(text)) + _BY_ZIPF * zipf, _MOST_ODDS)
    return np.asarray(np.logaddexp(0, odds + _log_softmax(other) - _log_softmax(scores)))


def _log_softmax(scores: Floats) -> Floats:
    return np.asarray(scores - np.logaddexp.reduce(scores))


def _entry(model: Components, match: Match, word_id: int) -> str:
    _, rows = match.glosses_of(np.array([word_id]))
    glosses = [model.glosses.texts.text(row) for row in rows[np.argsort(-match(rows), kind="stable")[:2]]]
    return f"{model.lexicon.words[word_id]}: {_FILLER.sub('', '; '.join(glosses))}"
