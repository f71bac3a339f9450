"""Channels: the label tables that a model predicts, and how each is used."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Channel:
    """How a label table is used.

    A `token` channel predicts labels at each token and keeps the highest score; a `sentence` channel predicts
    them once. Labels that fewer than `min_words` benchmark words have are dropped. With `fills`, a word with
    no label gets the channel's mean score. In a table with levels, a label of level k (from 1) weighs
    `level_decay ** (k - 1)`.
    """

    table: str
    pooling: Literal["sentence", "token"] = "sentence"
    weight: float = 1.0
    min_words: int = 1
    fills: bool = True
    level_decay: float = 1.0


_PAPER_CHANNELS = {
    "pos": Channel("pos", fills=False),
    "morphemes": Channel("morphemes", "token", min_words=20),
    "categories": Channel("categories", weight=1 / 3, level_decay=0.6),
    "sememes": Channel("sememes", "token"),
}


def channel_of(table: str) -> Channel:
    return _PAPER_CHANNELS.get(table, Channel(table))


def every_channel(tables: Sequence[str]) -> list[str]:
    """Lexnames hold the part of speech, so the paper has no POS channel beside them."""
    return [name for name in tables if name != "pos" or "lexnames" not in tables]
