"""The second stage: a larger encoder reads the first answers, each with its best gloss, and rescores them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lexkit import Language
from lexkit_model.arrays import Floats
from lexkit_model.encoder import Encoder, Graph, LazyGraph
from lexkit_model.reverse._scoring import Found
from lexkit_model.reverse.fused._cloze import Cloze
from lexkit_model.reverse.fused._components import Components, Match
from lexkit_model.reverse.fused._retriever import Shortlist

PART = "rerank"

# The weights below were chosen for this pair. A user who names another encoder gets no second download.
_PARTNERS = {"sentence-transformers/all-MiniLM-L6-v2": "sentence-transformers/all-mpnet-base-v2"}
_CHINESE_PARTNERS = {Language.encoder: "google-bert/bert-base-chinese"}

_ANSWERS = 14
_TOKENS = 13
_WEIGHT = 8.0
_THREADS = 2


def reranker_name(setting: str, encoder: str, language: Language) -> str | None:
    """Return the model that the setting `reranker` asks for.

    >>> [reranker_name(setting, "mine", Language.of("en")) for setting in ("auto", "none", "big")]
    [None, None, 'big']
    """
    partners = _CHINESE_PARTNERS if uses_cloze(language) else _PARTNERS
    return {"auto": partners.get(encoder), "none": None, "": None}.get(setting.lower(), setting)


def uses_cloze(language: Language) -> bool:
    """Tell whether the second stage is a masked language model, and not an encoder."""
    return Language.usual_code(language.code) == "zh"


def second_stage_of(source: Graph | Path, language: Language) -> "Reranker | Cloze":
    graph = LazyGraph(source, _THREADS)
    return Cloze(graph) if uses_cloze(language) else Reranker(graph)


class Reranker:
    def __init__(self, graph: LazyGraph) -> None:
        self.graph = graph

    @property
    def encoder(self) -> Encoder:
        return Encoder(self.graph())

    def cosines(self, query: str, texts: Sequence[str]) -> Floats:
        """Only the start of each of the `texts` is read."""
        return np.asarray(self.encoder(texts, _TOKENS) @ self.encoder([query])[0])

    def applies(self, text: str, evidence: Shortlist) -> bool:
        """It reads glosses."""
        return evidence.match is not None

    def __call__(self, model: Components, text: str, found: Found, evidence: Shortlist) -> Found:
        """Return the same shortlist with one more part."""
        assert evidence.match
        places = np.lexsort((found.word_ids, -found.scores))[:_ANSWERS]
        own = np.zeros(len(found.word_ids), np.float32)
        if len(places):
            entries = [_entry(model, evidence.match, word) for word in found.word_ids[places].tolist()]
            cosines = self.cosines(model.corrected(text), entries)
            own[places] = _WEIGHT * (cosines - cosines.min())
        return replace(found, parts=found.parts | {PART: own}, second_stage=None)


def _entry(model: Components, match: Match, word_id: int) -> str:
    _, rows = match.glosses_of(np.array([word_id]))
    glosses = [model.glosses.texts.text(row) for row in rows[np.argsort(-match(rows), kind="stable")[:2]]]
    return f"{model.lexicon.words[word_id]}: {'; '.join(glosses)}"
