"""The fused model: its settings, its search, and the fusion that ranks a shortlist.

The fusion is a sum of the signals, with weights that a small network sets for each query and word.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from lexkit.store._manifest import Json, write_json
from lexkit_model.arrays import Floats, Mask, map_arrays, one_blas_thread, write_arrays
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._scoring import WORST_RANK, Found, Scope, Search
from lexkit_model.reverse._settings import ModelSettings, check_ranges
from lexkit_model.reverse._words import CandidateWords
from lexkit_model.reverse.fused._cloze import Cloze
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.fused._kinds import KINDS
from lexkit_model.reverse.fused._reranker import Reranker, second_stage_of
from lexkit_model.reverse.fused._retriever import Retriever, Shortlist
from lexkit_model.reverse.fused._signals import Signal

EXTREME = 8.0  # standard deviations; past them the network has seen nothing

_FUSIONS = ("fusion", "fusion-without-glosses")
_KIND_FUSION = "fusion-{}"
_RERANKER = "reranker"


@dataclass(frozen=True, kw_only=True)
class FusedSettings(ModelSettings):
    model: str = "fused"
    epochs: int = 2
    batch_size: int = 1024
    learning_rate: float = 0.002
    hidden: int = 768
    dropout: float = 0.2
    negatives: int = 2048
    tuning_pairs: int = 0
    speller: str = ""
    speller_pairs: int = 30_000
    gloss_dropout: float = 0.05
    fusion_queries: int = 2000
    mend_spelling: bool = True
    reranker: str = "auto"
    masked_lm: str = "auto"

    def __post_init__(self) -> None:
        check_ranges(vars(self), also_positive=("speller_pairs", "fusion_queries"))


PRESETS: dict[str, Json] = {
    "quick": {
        "encoder_layers": 1,
        "exact_texts": 60_000,
        "tuning_pairs": 0,
        "hidden": 384,
        "epochs": 1,
        "fusion_queries": 400,
        "reranker": "none",
        "masked_lm": "none",
    },
    "default": {},
    "full": {"sketch": False, "epochs": 3},
}


@dataclass(frozen=True)
class Fusion:
    """Its inputs are the signals and then the context. Since the score is a sum, each part has its share."""

    signals: list[Signal]
    mean: Floats
    spread: Floats
    hidden: Floats  # [inputs + 1, hidden], with the bias last
    gates: Floats  # [hidden + 1, signals]

    def weighted(self, inputs: Floats) -> Floats:
        """Map [words, signals + context] to [words, signals]."""
        standard = (inputs - self.mean) / self.spread
        state = np.tanh(standard.clip(-EXTREME, EXTREME) @ self.hidden[:-1] + self.hidden[-1])
        return np.asarray(standard[:, : len(self.signals)] * (state @ self.gates[:-1] + self.gates[-1]))

    def parts(self, evidence: Shortlist) -> dict[str, Floats]:
        """Return what each part gives each shortlisted word."""
        weighted = self.weighted(inputs_of(evidence, self.signals))
        parts: dict[str, Floats] = {}
        for (part, _), scores in zip(self.signals, weighted.T, strict=True):
            parts[part] = parts[part] + scores if part in parts else scores
        return parts

    def save(self, folder: Path) -> None:
        write_arrays(folder, {name: getattr(self, name) for name in ("mean", "spread", "hidden", "gates")})
        write_json(folder / "signals.json", self.signals)

    @classmethod
    def load(cls, folder: Path) -> Self:
        signals = [(part, name) for part, name in json.loads((folder / "signals.json").read_bytes())]
        return cls(signals, **map_arrays(folder))


def inputs_of(evidence: Shortlist, signals: list[Signal]) -> Floats:
    """Return [words, signals + context]."""
    values = np.array([evidence.signals[signal] for signal in signals], np.float32).T
    return np.hstack([values, np.broadcast_to(evidence.context, (len(values), len(evidence.context)))])


@dataclass(frozen=True)
class FusedModel:
    components: Components
    fusion: Fusion
    glossless_fusion: Fusion
    reranker: Reranker | Cloze | None = None
    kind_fusions: dict[str, Fusion] = field(default_factory=dict)  # for opposites and blanks

    def search(self, scope: Scope, *, glosses: bool = True) -> Search:
        fusions = {"": self.fusion} | self.kind_fusions if glosses else {"": self.glossless_fusion}
        return FusedSearch(Retriever(self.components, scope, glosses, fusions), fusions, self.reranker)

    def corrected(self, text: str) -> str:
        return self.components.corrected(text)

    def save(self, folder: Path) -> None:
        self.components.save(folder)
        for name, fusion in zip(_FUSIONS, (self.fusion, self.glossless_fusion), strict=True):
            fusion.save(folder / name)
        for kind, fusion in self.kind_fusions.items():
            fusion.save(folder / _KIND_FUSION.format(kind))
        if self.reranker:
            self.reranker.graph().save(folder / _RERANKER)

    @classmethod
    def load(cls, folder: Path, lexicon: CandidateWords, glosses: Glosses, settings: FusedSettings) -> Self:
        components = Components.load(folder, lexicon, glosses, settings.mend_spelling)
        fusion, glossless_fusion = (Fusion.load(folder / name) for name in _FUSIONS)
        stored = folder / _RERANKER
        reranker = second_stage_of(stored, lexicon) if stored.is_dir() else None
        folders = {kind: folder / _KIND_FUSION.format(kind) for kind in KINDS}
        kind_fusions = {kind: Fusion.load(own) for kind, own in folders.items() if own.is_dir()}
        return cls(components, fusion, glossless_fusion, reranker, kind_fusions)


class FusedSearch:
    def __init__(
        self, retriever: Retriever, fusions: dict[str, Fusion], reranker: Reranker | Cloze | None = None
    ) -> None:
        """The `fusions` are by the kind of query."""
        self.retriever, self.fusions, self.words = retriever, fusions, retriever.words
        self.reranker = reranker

    def __call__(
        self, texts: Sequence[str], allowed: Mask | None = None, count: int = 0, senses: Mask | None = None
    ) -> list[Found]:
        retrieve = partial(self.retriever, allowed=allowed, count=count, senses=senses)
        with one_blas_thread():
            return [self._found(text, retrieve) for text in texts]

    def _found(self, text: str, retrieve: Callable[..., Shortlist]) -> Found:
        def deeper(guessed: Floats) -> Found:
            with one_blas_thread():
                return self._ranked(retrieve(text, count=WORST_RANK, guessed=guessed))

        found, stage = self._ranked(evidence := retrieve(text)), self.reranker
        if evidence.kind:  # The second stage would put a term's synonyms above its opposites.
            return found
        if isinstance(stage, Cloze) and stage.reads(text):
            return replace(found, second_stage=partial(stage, text, deeper))
        if isinstance(stage, Reranker) and evidence.match:  # It reads glosses.
            model = self.retriever.model
            return replace(found, second_stage=partial(stage, model, text, found, evidence))
        return found

    def _ranked(self, evidence: Shortlist) -> Found:
        parts = self.fusions[evidence.kind].parts(evidence)
        found = Found(evidence.word_ids, parts, evidence.labels, evidence.match)
        return replace(found, true_of=evidence.true_of, kind=evidence.kind)
