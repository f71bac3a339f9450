"""What any model learns from, read once from a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lexkit import Dataset, InputError, safe_splits
from lexkit_model.arrays import Indices, Mask
from lexkit_model.reverse.data._labels import lexicon_of
from lexkit_model.reverse.lexicon import Glosses, Lexicon, TermIndex, channel_of, phrase_terms
from lexkit_model.reverse.scoring import Pairs, query_pairs


@dataclass(frozen=True)
class TrainingData:
    dataset: Dataset
    lexicon: Lexicon
    glosses: Glosses
    masked: list[str]  # each gloss with its headword hidden, which is how models read it
    withheld: Mask  # the glosses that give away held-out text, whether of a test or of dev
    train_rows: Indices  # the glosses that `train` holds
    dev_rows: Indices
    train: Pairs
    dev: dict[str, Pairs]
    queries: dict[str, list[str]]  # the columns of that table

    @classmethod
    def of(cls, dataset: Dataset, channels: Sequence[str], min_confidence: float = 1) -> Self:
        lexicon = lexicon_of(dataset, list(map(channel_of, channels)), min_confidence)
        rows = dataset.table("definitions", ["word_id", "word", "definition", "pos", "sense_id", "split"])
        queries = dataset.table("queries", ["test_set", "word", "query", "source", "kind"]).fillna("")
        words, texts = rows["word"].tolist(), rows["definition"].tolist()
        ids = rows["word_id"].to_numpy(np.int64)
        # Formats 1 and 2 mark no row as withheld, and no format says which rows reveal a test.
        senses = {"senses": dataset.table("senses", ["sense_id", "synset"])} if dataset.has("senses") else {}
        safe = safe_splits({"definitions": rows, "queries": queries, **senses})
        hidden = safe["reveals_test"].to_numpy(copy=True)
        withheld = (safe["split"] == "withheld").to_numpy()
        train_rows, dev_rows = (
            np.flatnonzero(lexicon.benchmark[ids] & (safe["split"] == split)) for split in ("train", "dev")
        )
        if not len(train_rows):
            raise InputError(f"{dataset.path} has no training definition of a benchmark word.")
        masked = [lexicon.language.mask(text, word) for word, text in zip(words, texts, strict=True)]
        index = TermIndex.of(phrase_terms, masked, counted=~hidden)
        tags = rows["pos"].fillna("").tolist()
        glosses = Glosses.of(ids, len(lexicon.words), texts, tags, hidden, index, _notes(dataset))
        train, definitions = (
            Pairs([words[row] for row in chosen], [masked[row] for row in chosen])
            for chosen in (train_rows, dev_rows)
        )
        columns = queries.to_dict("list")
        dev = {
            "dev definitions": definitions,
            "dev descriptions": query_pairs(columns, lexicon.language).get("dev"),
        }
        present = {name: pairs for name, pairs in dev.items() if pairs}
        return cls(dataset, lexicon, glosses, masked, withheld, train_rows, dev_rows, train, present, columns)


def _notes(dataset: Dataset) -> dict[str, list[str]]:
    rows = dataset.table("definitions", ["usage", "language"]).fillna("")
    rows.loc[rows["language"] == dataset.language, "language"] = ""
    return {name: column.tolist() for name, column in rows.items()}
