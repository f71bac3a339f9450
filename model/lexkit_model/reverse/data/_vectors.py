"""Fixed word vectors: from an encoder, the spelling, a word2vec or GloVe file, or a spaCy model."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn import functional as F

from lexkit import InputError, Language
from lexkit.progress import say
from lexkit_model.encoder import Encoder, Transformer
from lexkit_model.reverse.data._encodings import encode, word_groups
from lexkit_model.reverse.data._lexicon import Lexicon
from lexkit_model.reverse.data._terms import spelling_vectors
from lexkit_model.reverse.data._vector_files import read_vectors
from lexkit_model.tensors import fast_dtype


def _lacks_bfloat16() -> bool:
    return fast_dtype() != torch.bfloat16


@dataclass(frozen=True, kw_only=True)
class VectorSettings:
    """Where the word vectors come from."""

    encoder: str = Language.encoder
    encoder_layers: int = 0
    # Without bfloat16, encoding all words and definitions would take most of an hour.
    sketch: bool = field(default_factory=_lacks_bfloat16)
    vectors: tuple[str, ...] = ("encoder",)


def word_vectors(
    lexicon: Lexicon, tokens: Sequence[str], settings: VectorSettings, encoder: Encoder | None = None
) -> Tensor:
    """Return float16 [words + tokens, width]. Several sources are set side by side.

    Each source is centred on the benchmark words and scaled to unit length, so that one learning rate serves
    all. A word that a source lacks is zero there.
    """
    blocks = []
    for source in settings.vectors:
        if source == "encoder":
            encoder = encoder or Encoder(
                Transformer.pretrained(settings.encoder, layers=settings.encoder_layers)
            )
            words = encode(word_groups(lexicon, settings.sketch), encoder)
            block = torch.cat([words, encoder.encode_all(tokens, "tokens")])
        elif source == "spelling":
            block = torch.from_numpy(spelling_vectors([*lexicon.words, *tokens]))
        else:
            block = read_vectors([*lexicon.words, *tokens], source, lexicon.language)
        known = block.any(1)
        sample = block[: len(lexicon.words)][lexicon.benchmark & known[: len(lexicon.words)]]
        if not len(sample):
            raise InputError(
                f"{source} has no vector for any benchmark word. Is it in the dataset's language?"
            )
        say(f"{source} has vectors for {len(sample):,} of {int(lexicon.benchmark.sum()):,} benchmark words.")
        blocks.append((F.normalize(block.float() - sample.float().mean(0)) * known[:, None]).half())
    return torch.cat(blocks, 1)
