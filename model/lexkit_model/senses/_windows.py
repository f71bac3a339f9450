"""A document as the encoder reads it: in windows of whole sentences, so that each token is encoded once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from tokenizers import Tokenizer

from lexkit_model.arrays import Floats, Indices, Rows, unit
from lexkit_model.encoder import Encoder
from lexkit_model.senses._inventory import Document

_LONGEST_SENTENCE = 128  # pieces; a longer one is split
_LONGEST_TOKEN = 12
_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")


@dataclass(frozen=True)
class Window:
    """The `ids` of its pieces. `pooling` is [words, pieces], and sums those of the document's `words`."""

    ids: Indices
    words: slice
    pooling: Floats


def windows(tokenizer: Tokenizer, document: Document, sizes: Iterator[int]) -> Iterator[Window]:
    """Yield the windows that hold any word. Each takes sentences while they fit the next of the `sizes`."""
    sentence_starts = np.cumsum([0, *map(len, document.sentences)])
    places = np.array([sentence_starts[word.sentence] + word.position for word in document.words])
    tokens, ids = _pieces(tokenizer, list(chain.from_iterable(document.sentences)))
    before, after = _marks(tokenizer)
    token_starts = np.searchsorted(tokens, np.arange(sentence_starts[-1] + 1))
    for first, last in pairwise(_edges(token_starts, sentence_starts, sizes)):
        words, own = slice(*np.searchsorted(places, [first, last])), slice(*token_starts[[first, last]])
        if words.start < words.stop:
            owners = np.r_[[-1] * len(before), tokens[own], [-1] * len(after)]
            pooling = (places[words, None] == owners).astype(np.float32)
            yield Window(np.array([*before, *ids[own], *after]), words, pooling)


def word_vectors(encoder: Encoder, window: Window) -> Floats:
    """Return [words, width]. A window runs alone, since others in a batch would shift its bytes' scale."""
    return unit(window.pooling @ encoder.graph("tokens", [window.ids.tolist()])[0])


def _pieces(tokenizer: Tokenizer, tokens: list[str]) -> tuple[Indices, Indices]:
    """Return the token that each piece belongs to, and its id."""
    numbers = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    plain = [[_plain(token)] for token in numbers]
    encodings = tokenizer.encode_batch_fast(plain, is_pretokenized=True, add_special_tokens=False)
    pieces = Rows.of([encoding.ids[:_LONGEST_TOKEN] for encoding in encodings])
    return pieces.take(np.array([numbers[token] for token in tokens]))


def _plain(token: str) -> str:
    """SemCor and people write quotation marks in different ways."""
    return '"' if token in ("``", "''") else token.translate(_PLAIN_QUOTES)


def _marks(tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
    """Return the ids that open a text, and those that close it."""
    probe = tokenizer.encode("a")
    own = [place for place, word in enumerate(probe.word_ids) if word is not None]
    return probe.ids[: own[0]], probe.ids[own[-1] + 1 :]


def _edges(token_starts: Indices, sentence_starts: Indices, sizes: Iterator[int]) -> Iterator[int]:
    """Yield the first token of each window, and then the number of tokens."""
    first, sentence_pieces = 0, token_starts[sentence_starts]
    while first < sentence_starts[-1]:
        yield first
        fitting = np.searchsorted(sentence_pieces, token_starts[first] + next(sizes), "right") - 1
        following = np.searchsorted(sentence_starts, first, "right")
        limit = np.searchsorted(token_starts, token_starts[first] + _LONGEST_SENTENCE, "right") - 1
        first = int(min(sentence_starts[max(fitting, following)], limit))
    yield first
