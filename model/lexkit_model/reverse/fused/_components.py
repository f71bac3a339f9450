"""The fused model's sources of evidence: the encoder, the head, the speller and the indexes."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Self

from safetensors.torch import load_file, save_file
from torch import Tensor

from lexkit_model.encoder import Encoder, Transformer
from lexkit_model.reverse.data import Glosses, Lexicon, TermIndex, spelling_terms
from lexkit_model.reverse.fused._head import Head
from lexkit_model.reverse.fused._matcher import GlossVectors
from lexkit_model.reverse.fused._settings import FusedSettings
from lexkit_model.reverse.fused._speller import Speller
from lexkit_model.tensors import device, load_arrays, save_arrays, save_weights


@dataclass(frozen=True)
class Components:
    lexicon: Lexicon
    glosses: Glosses
    encoder: Encoder
    head: Head
    word_vectors: Tensor
    gloss_vectors: GlossVectors
    spelling: TermIndex
    speller: Speller | None
    pieces: Tensor | None  # each word as the speller writes it

    def commonness(self, text: str) -> float:
        """Return the mean Zipf frequency of a query's words, which is high in everyday wording."""
        ids = [
            self.lexicon.ids[token]
            for token in self.lexicon.language.tokenize(text)
            if token in self.lexicon.ids
        ]
        return fmean(self.lexicon.zipf[ids].tolist() or [4])

    def save(self, folder: Path) -> None:
        vectors = {"words": self.word_vectors} | vars(self.gloss_vectors)
        save_file(
            vectors | ({} if self.pieces is None else {"pieces": self.pieces}), folder / "vectors.safetensors"
        )
        save_arrays(
            folder / "spelling.safetensors", {"idf": self.spelling.idf, "postings": self.spelling.postings}
        )
        save_weights(folder / "head.safetensors", self.head)
        self.encoder.model.save(folder / "encoder")
        if self.speller:
            self.speller.model.save(folder / "speller")

    @classmethod
    def load(cls, folder: Path, lexicon: Lexicon, glosses: Glosses, settings: FusedSettings) -> Self:
        vectors = load_file(folder / "vectors.safetensors")
        head = Head(vectors["exact"].shape[1], vectors["words"].shape[1], lexicon, settings)
        head.load_state_dict(load_file(folder / "head.safetensors"))
        return cls(
            lexicon,
            glosses,
            Encoder(Transformer.saved(folder / "encoder")),
            head.to(device()).eval(),
            vectors["words"],
            GlossVectors(vectors["exact"], vectors["rough"], vectors["directions"]),
            TermIndex(spelling_terms, **load_arrays(folder / "spelling.safetensors")),
            Speller(Transformer.saved(folder / "speller")) if settings.speller else None,
            vectors.get("pieces"),
        )
