"""The fused model: label channels on a pretrained encoder, gloss matching and a prior, under one fusion."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file
from torch import Tensor

from lexkit._folders import write_json
from lexkit_model._arrays import save_weights
from lexkit_model._device import device
from lexkit_model.reverse._encoded import Encoded
from lexkit_model.reverse._evidence import Gatherer
from lexkit_model.reverse._fusion import Fusion
from lexkit_model.reverse._glosses import Glosses
from lexkit_model.reverse._lexicon import Lexicon
from lexkit_model.reverse._search import Found, Scope, Search
from lexkit_model.reverse._settings import Settings


@dataclass(frozen=True)
class FusedModel:
    encoded: Encoded
    fusion: Fusion

    def search(self, scope: Scope) -> Search:
        return FusedSearch(Gatherer(self.encoded, scope), self.fusion)

    def save(self, folder: Path) -> None:
        self.encoded.save(folder)
        write_json(folder / "fusion.json", self.fusion.signals)
        save_weights(folder / "fusion.safetensors", self.fusion)

    @classmethod
    def load(cls, folder: Path, lexicon: Lexicon, glosses: Glosses, settings: Settings) -> Self:
        fusion = Fusion([(part, name) for part, name in json.loads((folder / "fusion.json").read_bytes())])
        fusion.load_state_dict(load_file(folder / "fusion.safetensors"))
        return cls(Encoded.load(folder, lexicon, glosses, settings), fusion.to(device()))


class FusedSearch:
    def __init__(self, gatherer: Gatherer, fusion: Fusion) -> None:
        self.gatherer, self.fusion, self.candidates = gatherer, fusion, gatherer.candidates

    @torch.no_grad()
    def __call__(self, texts: Sequence[str], allowed: Tensor | None = None) -> Found:
        evidence = self.gatherer(texts, allowed)
        parts = {name: scores.cpu() for name, scores in self.fusion.parts(evidence).items()}
        labels = [scores.cpu() for scores in evidence.labels]
        return Found(evidence.word_ids, evidence.valid.cpu(), parts, labels, evidence.glosses.cpu())
