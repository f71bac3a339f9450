"""All that a run knows of its words, so that it works without its dataset."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor

from lexkit import Dataset, LabelMatrix, Language
from lexkit.progress import warn
from lexkit.store import write_json
from lexkit_model.reverse.data._channels import Channel
from lexkit_model.tensors import load_arrays, save_arrays


@dataclass(frozen=True)
class Lexicon:
    """Words in the order of their `word_id`, with a words-by-labels matrix for each channel.

    `tables` has every label of every label table, to be shown. There a row's labels are in the table's order.
    """

    language: Language
    words: list[str]
    benchmark: Tensor
    zipf: Tensor
    channels: dict[Channel, LabelMatrix]
    tables: dict[str, LabelMatrix]

    @property
    def pos(self) -> LabelMatrix:
        return self.tables.get("pos") or LabelMatrix(sparse.csr_array((len(self.words), 0)), [])

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    def ids_of(self, words: Sequence[str]) -> Tensor:
        """A word that the lexicon lacks has the id -1."""
        return torch.tensor([self.ids.get(word, -1) for word in words], dtype=torch.int64)

    @classmethod
    def of(cls, dataset: Dataset, channels: Sequence[Channel]) -> Self:
        words = dataset.table("words")
        benchmark, zipf = (torch.tensor(words[column].to_numpy()) for column in ("benchmark", "zipf"))
        matrices = {}
        for channel in channels:
            if (matrix := _channel_matrix(dataset, channel, benchmark)).labels:
                matrices[channel] = matrix
            else:
                warn(f"{channel.table} is left out: no label has {channel.min_words} benchmark words.")
        tables = {name: _in_order(dataset, name, len(words)) for name in dataset.label_tables}
        return cls(Language.of(dataset.language), words["word"].tolist(), benchmark, zipf, matrices, tables)

    def save(self, folder: Path) -> None:
        arrays = {"benchmark": self.benchmark.numpy(), "zipf": self.zipf.numpy()}
        arrays |= {f"table {name}": table.matrix for name, table in self.tables.items()}
        arrays |= {f"channel {channel.table}": labels.matrix for channel, labels in self.channels.items()}
        save_arrays(folder / "lexicon.safetensors", arrays)
        channels = [
            {"channel": asdict(channel), "labels": matrix.labels} for channel, matrix in self.channels.items()
        ]
        tables = {name: table.labels for name, table in self.tables.items()}
        names = {"language": self.language.code, "channels": channels, "tables": tables, "words": self.words}
        write_json(folder / "lexicon.json", names)

    @classmethod
    def load(cls, folder: Path) -> Self:
        names = json.loads((folder / "lexicon.json").read_bytes())
        arrays = load_arrays(folder / "lexicon.safetensors")
        channels = {
            Channel(**entry["channel"]): LabelMatrix(
                arrays[f"channel {entry['channel']['table']}"], entry["labels"]
            )
            for entry in names["channels"]
        }
        benchmark, zipf = torch.from_numpy(arrays["benchmark"]), torch.from_numpy(arrays["zipf"])
        tables = {
            name: LabelMatrix(arrays[f"table {name}"], labels) for name, labels in names["tables"].items()
        }
        return cls(Language.of(names["language"]), names["words"], benchmark, zipf, channels, tables)


def _in_order(dataset: Dataset, name: str, words: int) -> LabelMatrix:
    rows = dataset.table(name, ["word_id", "label"])
    rows = rows if name == "morphemes" else rows.drop_duplicates()  # a word may hold a morpheme twice
    columns, labels = pd.factorize(rows["label"], sort=True)
    starts = np.searchsorted(rows["word_id"], np.arange(words + 1))
    parts = (np.ones(len(rows), np.int8), columns.astype(np.int32), starts.astype(np.int32))
    return LabelMatrix(sparse.csr_array(parts, (words, len(labels))), labels.tolist())


def _channel_matrix(dataset: Dataset, channel: Channel, benchmark: Tensor) -> LabelMatrix:
    """Keep the labels that training can learn, which are those of the benchmark words."""
    table = dataset.label_matrix(channel.table)
    keep = np.flatnonzero(table.matrix[benchmark.numpy()].sum(0) >= channel.min_words)
    matrix, labels = table.matrix[:, keep], [table.labels[index] for index in keep]
    if channel.level_decay != 1:  # the weights of equation 12
        levels = dataset.table(channel.table).groupby("label")["level"].first()[labels].to_numpy()
        matrix.data *= channel.level_decay ** (levels[matrix.indices] - 1)
    return LabelMatrix(matrix, labels)


def row_columns(matrix: sparse.csr_array, row: int) -> np.ndarray:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])
