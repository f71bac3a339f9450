"""The fused model: label channels on a pretrained encoder, gloss matching and a prior, under one fusion."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from lexkit_model.arrays import Mask, one_blas_thread
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.fused._fusion import Fusion
from lexkit_model.reverse.fused._retriever import Retriever
from lexkit_model.reverse.fused._settings import FusedSettings
from lexkit_model.reverse.lexicon import Glosses, Lexicon
from lexkit_model.reverse.scoring import Found, Scope, Search

_FUSIONS = ("fusion", "fusion-without-glosses")


@dataclass(frozen=True)
class FusedModel:
    components: Components
    fusion: Fusion
    glossless_fusion: Fusion

    def search(self, scope: Scope, *, glosses: bool = True) -> Search:
        return FusedSearch(
            Retriever(self.components, scope, glosses), self.fusion if glosses else self.glossless_fusion
        )

    def corrected(self, text: str) -> str:
        return self.components.corrected(text)

    def save(self, folder: Path) -> None:
        self.components.save(folder)
        for name, fusion in zip(_FUSIONS, (self.fusion, self.glossless_fusion), strict=True):
            fusion.save(folder / name)

    @classmethod
    def load(cls, folder: Path, lexicon: Lexicon, glosses: Glosses, settings: FusedSettings) -> Self:
        return cls(
            Components.load(folder, lexicon, glosses, settings.mend_spelling),
            *(Fusion.load(folder / name) for name in _FUSIONS),
        )


class FusedSearch:
    def __init__(self, retriever: Retriever, fusion: Fusion) -> None:
        self.retriever, self.fusion, self.words = retriever, fusion, retriever.words

    def __call__(self, texts: Sequence[str], allowed: Mask | None = None, count: int = 0) -> list[Found]:
        gathered = (self.retriever(text, allowed, count) for text in texts)
        with one_blas_thread():
            return [
                Found(found.word_ids, self.fusion.parts(found), found.labels, found.match)
                for found in gathered
            ]
