"""A dataset's words and label tables, as a run keeps them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lexkit import Dataset, Language
from lexkit.progress import warn
from lexkit_model.arrays import Mask, Rows
from lexkit_model.reverse.lexicon import Channel, Labels, Lexicon, Predictions

_SHOWN_CONFIDENCE = 0.5


def lexicon_of(dataset: Dataset, channels: Sequence[Channel], min_confidence: float = 1) -> Lexicon:
    words = dataset.table("words", ["word", "benchmark", "zipf"])
    benchmark, zipf = words["benchmark"].to_numpy(copy=True), words["zipf"].to_numpy(copy=True)
    learnt, thresholds = {}, {}
    if min_confidence < 1:
        dataset.check_completed(channel.table for channel in channels)
        thresholds = dict.fromkeys(dataset.completed_tables, min_confidence)
    for channel in channels:
        if (labels := _channel_labels(dataset, channel, benchmark, thresholds.get(channel.table))).labels:
            learnt[channel] = labels
        else:
            warn(f"{channel.table} is left out: no label has {channel.min_words} benchmark words.")
    tables = {name: _in_order(dataset, name, len(words)) for name in dataset.label_tables}
    language = Language.of(dataset.language)
    return Lexicon(language, words["word"].tolist(), benchmark, zipf, learnt, tables, _names(dataset))


def predictions_of(dataset: Dataset) -> Predictions:
    """Keep those that are likelier right than wrong, each once for a word, the surest first."""
    rows = dataset.predictions(_SHOWN_CONFIDENCE).sort_values(
        ["word_id", "confidence"], ascending=[True, False]
    )
    rows = rows.drop_duplicates(["word_id", "table", "label"])
    pairs = rows.groupby(["table", "label"])
    by_word = Rows.of_pairs(
        rows["word_id"].to_numpy(), pairs.ngroup().to_numpy(), dataset.manifest["tables"]["words"]["rows"]
    )
    return Predictions(pairs.size().index.tolist(), by_word, rows["confidence"].to_numpy())


def _in_order(dataset: Dataset, name: str, words: int) -> Labels:
    rows = dataset.table(name, ["word_id", "label"])
    rows = rows if name == "morphemes" else rows.drop_duplicates()  # a word may hold a morpheme twice
    places, labels = pd.factorize(rows["label"], sort=True)
    by_word = Rows.of_pairs(rows["word_id"].to_numpy(), places, words)
    return Labels(labels.tolist(), by_word, np.ones(len(labels), np.float32))


def _channel_labels(dataset: Dataset, channel: Channel, benchmark: Mask, threshold: float | None) -> Labels:
    """Keep the labels that training can learn, which are those of the benchmark words."""
    # A label that was predicted from a definition would carry it into the tests, or show that it is withheld.
    table = dataset.label_matrix(channel.table, min_confidence=threshold, glosses=False)
    keep = np.flatnonzero(table.matrix[benchmark].sum(0) >= channel.min_words)
    matrix, labels = table.matrix[:, keep], [table.labels[index] for index in keep]
    weights = np.ones(len(labels), np.float32)
    if channel.level_decay != 1:  # the weights of equation 12
        levels = dataset.table(channel.table).groupby("label")["level"].first()[labels].to_numpy()
        weights *= channel.level_decay ** (levels - 1)
    return Labels(labels, Rows(matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)), weights)


def _names(dataset: Dataset) -> dict[str, dict[str, str]]:
    if not dataset.has("label_names"):
        return {}
    tables = dataset.table("label_names").groupby("table")
    return {name: dict(zip(rows["label"], rows["name"], strict=True)) for name, rows in tables}
