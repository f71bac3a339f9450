"""The fused model: label channels on a pretrained encoder, gloss matching and a prior, under one fusion."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from lexkit_model.reverse.data import Glosses, Lexicon
from lexkit_model.reverse.fused._components import Components
from lexkit_model.reverse.fused._fusion import Fusion
from lexkit_model.reverse.fused._retriever import Retriever
from lexkit_model.reverse.fused._settings import FusedSettings
from lexkit_model.reverse.scoring import Found, Scope, Search


@dataclass(frozen=True)
class FusedModel:
    components: Components
    fusion: Fusion

    def search(self, scope: Scope) -> Search:
        return FusedSearch(Retriever(self.components, scope), self.fusion)

    def save(self, folder: Path) -> None:
        self.components.save(folder)
        self.fusion.save(folder)

    @classmethod
    def load(cls, folder: Path, lexicon: Lexicon, glosses: Glosses, settings: FusedSettings) -> Self:
        return cls(Components.load(folder, lexicon, glosses, settings), Fusion.load(folder))


class FusedSearch:
    def __init__(self, retriever: Retriever, fusion: Fusion) -> None:
        self.retriever, self.fusion, self.candidates = retriever, fusion, retriever.candidates

    @torch.no_grad()
    def __call__(self, texts: Sequence[str], allowed: Tensor | None = None) -> Found:
        evidence = self.retriever(texts, allowed)
        parts = {name: scores.cpu() for name, scores in self.fusion.parts(evidence).items()}
        labels = [scores.cpu() for scores in evidence.labels]
        return Found(evidence.word_ids, evidence.valid.cpu(), parts, labels, evidence.glosses.cpu())
