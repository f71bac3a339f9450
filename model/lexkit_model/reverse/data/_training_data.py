"""What any model learns from, read once from a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lexkit import Dataset, InputError
from lexkit_model.reverse.data._channels import channel_of
from lexkit_model.reverse.data._glosses import Glosses
from lexkit_model.reverse.data._lexicon import Lexicon
from lexkit_model.reverse.data._pairs import Pairs, query_pairs, withheld
from lexkit_model.reverse.data._terms import TermIndex, phrase_terms
from lexkit_model.tensors import Indices


@dataclass(frozen=True)
class TrainingData:
    lexicon: Lexicon
    glosses: Glosses
    masked: list[str]  # each gloss with its headword hidden, which is how models read it
    train_rows: Indices  # the glosses that `train` holds
    train: Pairs
    dev: dict[str, Pairs]

    @classmethod
    def of(cls, dataset: Dataset, channels: Sequence[str]) -> Self:
        lexicon = Lexicon.of(dataset, list(map(channel_of, channels)))
        rows = dataset.table("definitions")
        words, texts = rows["word"].tolist(), rows["definition"].tolist()
        ids = rows["word_id"].to_numpy(np.int64)
        hidden = withheld(rows, dataset).to_numpy()
        usable = lexicon.benchmark.numpy()[ids] & ~hidden
        train_rows, dev_rows = (
            np.flatnonzero(usable & (rows["split"] == split)) for split in ("train", "dev")
        )
        if not len(train_rows):
            raise InputError(f"{dataset.path} has no training definition of a benchmark word.")
        masked = [lexicon.language.mask(text, word) for word, text in zip(words, texts, strict=True)]
        index = TermIndex.of(phrase_terms, masked, counted=~hidden)
        glosses = Glosses(ids, texts, rows["pos"].fillna("").tolist(), hidden, index)
        train, definitions = (
            Pairs([words[i] for i in chosen], [masked[i] for i in chosen])
            for chosen in (train_rows, dev_rows)
        )
        descriptions = query_pairs(dataset.table("queries"), lexicon.language).get("dev")
        dev = {"dev definitions": definitions, "dev descriptions": descriptions}
        return cls(
            lexicon, glosses, masked, train_rows, train, {name: pairs for name, pairs in dev.items() if pairs}
        )
