"""The units of work on running text: passages of documents, and batches of them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lexkit.text._tokenizer import passage_spans

GAP = "\n\n"  # between the passages of a batch, so that each begins a paragraph
BATCH = 100_000  # characters, each of which takes about a kilobyte while it is labelled


class GivenToken(NamedTuple):
    """A token from another tool. It counts from the start of its passage, and what is unknown is ""."""

    start: int
    end: int
    sentence: int
    text: str
    lemma: str
    tag: str  # by any usual name, such as Universal Dependencies' or the Penn Treebank's


class Passage(NamedTuple):
    """A document's text from the character `start` on. With `tokens`, it is not tokenised again."""

    document: int
    start: int
    text: str
    tokens: Sequence[GivenToken] | None = None


def passages(text: str, document: int) -> Iterator[Passage]:
    """Yield at least one."""
    return (Passage(document, start, text[start:end]) for start, end in passage_spans(text))


def batches(stream: Iterable[Passage]) -> Iterator[list[Passage]]:
    """Yield the passages to analyse together, at least once.

    No two in a batch are of one document, and either all or none of them have tokens.
    """
    batch, size = list[Passage](), 0
    for passage in stream:
        if batch:
            is_other_kind = (passage.tokens is None) != (batch[0].tokens is None)
            if passage.start or is_other_kind or size + len(passage.text) > BATCH:
                yield batch
                batch, size = [], 0
        batch.append(passage)
        size += len(passage.text) + len(GAP)
    yield batch
