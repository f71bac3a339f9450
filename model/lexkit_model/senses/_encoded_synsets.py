"""The encoder's vectors of synsets: from their glosses, and from their words as the examples use them."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from lexkit.progress import stage
from lexkit_model.arrays import unit
from lexkit_model.encoder import Encoder
from lexkit_model.encoder._bulk import encode_all, sketch
from lexkit_model.senses._inventory import Inventory
from lexkit_model.tensors import one_core_each

_WORDS = re.compile(r"[\w'-]+|\S")
_SYNONYMS = 4
_LEXNAME = 0.4  # the weight of how the examples use all words of a synset's lexname
_CHUNK = 2000


def encode_synsets(inventory: Inventory, encoder: Encoder) -> dict[str, np.ndarray]:
    """Return each synset's `meaning` and wider `field`, and the means that they are centred on."""
    contested = np.zeros(len(inventory.synsets), bool)
    contested[inventory.synset_of[inventory.senses.duplicated(["word", "pos"], keep=False)]] = True
    return _combined(
        inventory, _glosses(inventory, encoder, contested), _usage(inventory, encoder, contested)
    )


def _combined(inventory: Inventory, glosses: np.ndarray, usage: np.ndarray) -> dict[str, np.ndarray]:
    glosses, used, links = unit(glosses), usage.any(1), inventory.links()
    uses = unit(usage[used])
    means = {"mean gloss": glosses.mean(0), "mean word": uses.sum(0) / max(len(uses), 1)}
    meaning, uses = unit(glosses - means["mean gloss"]), unit(uses - means["mean word"])
    neighbours = unit(links @ meaning)
    meaning += neighbours
    meaning[used] += uses
    lexnames, names = pd.factorize(inventory.synsets["lexname"])
    meaning += _LEXNAME * unit(np.eye(len(names), dtype=np.float32)[lexnames[used]].T @ uses)[lexnames]
    return means | {
        "meaning": unit(meaning).astype(np.float16),
        "field": unit(links @ neighbours).astype(np.float16),
    }


def _glosses(inventory: Inventory, encoder: Encoder, contested: np.ndarray) -> np.ndarray:
    """Only the synsets of ambiguous words are ever chosen among, so the others are just sketched."""
    names = np.array([", ".join(words[:_SYNONYMS]) + ": " for words in inventory.synonyms], object)
    texts = names + inventory.synsets["gloss"].to_numpy()
    encoded, sketched = texts[contested].tolist(), texts[~contested].tolist()

    glosses = np.zeros((len(texts), encoder.width), np.float16)
    glosses[contested] = known = encode_all(encoder, encoded, "glosses of ambiguous words")
    glosses[~contested] = sketch(encoder, sketched, "other glosses", encoded, known)
    return glosses


def _usage(inventory: Inventory, encoder: Encoder, contested: np.ndarray) -> np.ndarray:
    usage = np.zeros((len(contested), encoder.width), np.float16)
    uses = sorted(_uses(inventory, contested), key=lambda use: len(use[1]))

    def in_context(start: int) -> list[np.ndarray]:
        _, sentences, places = zip(*uses[start : start + _CHUNK], strict=True)
        return [
            tokens[place].copy() for tokens, place in zip(encoder.in_context(sentences), places, strict=True)
        ]

    with stage(f"Encoding {len(uses):,} examples"), one_core_each() as pool:
        vectors = (vector for chunk in pool.map(in_context, range(0, len(uses), _CHUNK)) for vector in chunk)
        for (synset, _, _), vector in zip(uses, vectors, strict=True):
            usage[synset] += vector
    return usage


def _uses(inventory: Inventory, wanted: np.ndarray) -> Iterator[tuple[int, list[str], int]]:
    """Yield a synset, the words of one of its examples, and the place there of the synset's own word."""
    for synset, pos, examples in inventory.synsets.loc[wanted, ["pos", "examples"]].dropna().itertuples():
        heads = {word.partition(" ")[0] for word in inventory.synonyms[synset]}
        for words in map(_WORDS.findall, examples.splitlines()):
            own = [not heads.isdisjoint(inventory.stems(word.lower(), pos)) for word in words]
            if any(own):
                yield synset, words, own.index(True)
