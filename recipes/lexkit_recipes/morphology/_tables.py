"""The tables `morphemes` and `morphology`."""

import pandas as pd

from lexkit_recipes._background import in_background
from lexkit_recipes.morphology._classical import Morph
from lexkit_recipes.morphology._segmenter import TOKEN, Segmenter

_CHUNK = 150_000  # words, whose rows are held as Python objects
_WORTH_TWO_PROCESSES = 50_000  # words


def morpheme_tables(words: list[str], segmenter: Segmenter) -> tuple[pd.DataFrame, pd.DataFrame]:
    if len(words) < _WORTH_TWO_PROCESSES:
        chunks = _chunks(words, segmenter)
    else:
        half = len(words) // 2
        with in_background(_chunks, words[half:], segmenter) as second_half:
            chunks = _chunks(words[:half], segmenter) + second_half()
    morphemes, morphology = (pd.concat(parts, ignore_index=True) for parts in zip(*chunks, strict=True))
    return morphemes.assign(source="morfessor"), morphology


def _chunks(words: list[str], segmenter: Segmenter) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    return [_tables(words[start : start + _CHUNK], segmenter) for start in range(0, len(words), _CHUNK)]


def _tables(words: list[str], segmenter: Segmenter) -> tuple[pd.DataFrame, pd.DataFrame]:
    tokens = list(map(TOKEN.findall, words))
    distinct = list({token for each in tokens for token in each})
    readings = dict(zip(distinct, segmenter.read(distinct), strict=True))
    morphemes, morphology = list[tuple[object, ...]](), list[tuple[object, ...]]()
    for word, its_tokens in zip(words, tokens, strict=True):
        pieces = [piece for token in its_tokens for piece in readings[token][0]]
        morphs = _with_separators([(token, readings[token][1]) for token in its_tokens])
        morphemes += [(word, position, piece) for position, piece in enumerate(pieces)]
        morphology += [(word, position, *morph) for position, morph in enumerate(morphs)]
    return (
        pd.DataFrame(morphemes, columns=["word", "position", "label"]),
        pd.DataFrame(morphology, columns=["word", "position", *Morph._fields]),
    )


def _with_separators(tokens: list[tuple[str, list[Morph]]]) -> list[Morph]:
    """A space or a hyphen has no kind, and so joins the surface before it, or else the first."""
    joined: list[Morph] = []
    leading = ""
    for token, morphs in tokens:
        if morphs:
            joined += morphs
        elif joined:
            joined[-1] = joined[-1]._replace(surface=joined[-1].surface + token)
        else:
            leading += token
    if leading:
        first = joined[0] if joined else Morph("", leading, "root")
        joined[:1] = [first._replace(surface=leading + first.surface)]
    return joined
