"""Every definition of a dataset, with an index for lexical matching."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lexkit.store import write_json
from lexkit_model.reverse.data._terms import TermIndex, phrase_terms
from lexkit_model.tensors import Indices, load_arrays, save_arrays


@dataclass(frozen=True)
class Glosses:
    """Rows are in the order of their `word_ids`. Only `lookup` may score with those that are `unseen`."""

    word_ids: Indices
    texts: list[str]
    pos: list[str]
    unseen: NDArray[np.bool_]
    index: TermIndex

    def rows_of(self, word_id: int) -> range:
        return range(*np.searchsorted(self.word_ids, [word_id, word_id + 1]))

    def save(self, folder: Path) -> None:
        write_json(folder / "glosses.json", {"texts": self.texts, "pos": self.pos})
        arrays = {"word_ids": self.word_ids, "unseen": self.unseen}
        save_arrays(
            folder / "glosses.safetensors", arrays | {"idf": self.index.idf, "postings": self.index.postings}
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        saved, arrays = (
            json.loads((folder / "glosses.json").read_bytes()),
            load_arrays(folder / "glosses.safetensors"),
        )
        index = TermIndex(phrase_terms, arrays["idf"], arrays["postings"])
        return cls(arrays["word_ids"], saved["texts"], saved["pos"], arrays["unseen"], index)
