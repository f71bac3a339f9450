"""All that a run knows of its words, so that it works without its dataset."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from lexkit import Language
from lexkit_model.arrays import Floats, Indices, Mask, Rows, map_arrays, write_arrays
from lexkit_model.reverse.lexicon._channels import Channel

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True)
class Labels:
    """Each word's row holds places in `labels`, and each label has one of the `weights`."""

    labels: list[str]
    rows: Rows
    weights: Floats

    def of_word(self, word_id: int) -> list[str]:
        return [self.labels[place] for place in self.rows[word_id]]

    @cached_property
    def matrix(self) -> "sparse.csr_array":
        """Words by labels."""
        from scipy import sparse

        parts = (self.weights[self.rows.values], self.rows.values, self.rows.starts)
        return sparse.csr_array(parts, (len(self.rows), len(self.labels)), copy=True)


@dataclass(frozen=True)
class Lexicon:
    """Words in the order of their `word_id`, with the labels that each channel uses.

    `tables` has every label of every label table, to be shown, and `names` says what they mean.
    """

    language: Language
    words: list[str]
    benchmark: Mask
    zipf: Floats
    channels: dict[Channel, Labels]
    tables: dict[str, Labels]
    names: dict[str, dict[str, str]]

    @cached_property
    def pos(self) -> Labels:
        return self.tables.get("pos") or Labels([], Rows.of([[]] * len(self.words)), np.ones(0, np.float32))

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def ids_of(self, words: Sequence[str]) -> Indices:
        """A word that the lexicon lacks has the id -1."""
        return np.array([self.ids.get(word, -1) for word in words], np.int64)

    def save(self, folder: Path) -> None:
        groups = {f"channel-{channel.table}": labels for channel, labels in self.channels.items()}
        groups |= {f"table-{name}": labels for name, labels in self.tables.items()}
        arrays = {name: {"rows": group.rows, "weights": group.weights} for name, group in groups.items()}
        write_arrays(folder / "lexicon", arrays | {"benchmark": self.benchmark, "zipf": self.zipf})
        texts = {
            "language": self.language.code,
            "channels": list(map(asdict, self.channels)),
            "tables": list(self.tables),
            "labels": {name: group.labels for name, group in groups.items()},
            "names": self.names,
            "words": self.words,
        }
        (folder / "lexicon" / "texts.json").write_text(
            json.dumps(texts, ensure_ascii=False), encoding="utf-8"
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        texts = json.loads((folder / "lexicon" / "texts.json").read_bytes())
        arrays = map_arrays(folder / "lexicon")
        groups = {
            name: Labels(labels, Rows(**arrays[name]["rows"]), arrays[name]["weights"])
            for name, labels in texts["labels"].items()
        }
        return cls(
            Language.of(texts["language"]),
            texts["words"],
            arrays["benchmark"],
            arrays["zipf"],
            {Channel(**fields): groups[f"channel-{fields['table']}"] for fields in texts["channels"]},
            {name: groups[f"table-{name}"] for name in texts["tables"]},
            texts["names"],
        )
