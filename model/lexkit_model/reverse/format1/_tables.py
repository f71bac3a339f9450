"""The words, labels and definitions of a run of format 1, which are JSON and safetensors."""

import json
from pathlib import Path

import numpy as np
from scipy import sparse

from lexkit import Language
from lexkit.store import Json
from lexkit_model.arrays import Rows
from lexkit_model.reverse.lexicon import Channel, Glosses, Labels, Lexicon, TermIndex, Terms, phrase_terms
from lexkit_model.tensors import load_arrays


def read_tables(folder: Path) -> tuple[Lexicon, Glosses]:
    names, arrays = _stored(folder, "lexicon")
    channels = {
        Channel(**entry["channel"]): _labels(entry["labels"], arrays[f"channel {entry['channel']['table']}"])
        for entry in names["channels"]
    }
    tables = {name: _labels(labels, arrays[f"table {name}"]) for name, labels in names["tables"].items()}
    lexicon = Lexicon(
        Language.of(names["language"]),
        names["words"],
        arrays["benchmark"],
        arrays["zipf"],
        channels,
        tables,
        {},
    )
    texts, arrays = _stored(folder, "glosses")
    index = term_index(phrase_terms, arrays)
    return lexicon, Glosses.of(
        arrays["word_ids"], len(lexicon.words), texts["texts"], texts["pos"], arrays["unseen"], index
    )


def term_index(terms: Terms, arrays: Json) -> TermIndex:
    postings = arrays["postings"]
    return TermIndex.of_postings(
        terms, arrays["idf"], Rows(postings.indptr, postings.indices), postings.shape[1]
    )


def _stored(folder: Path, name: str) -> tuple[Json, Json]:
    return json.loads((folder / f"{name}.json").read_bytes()), load_arrays(folder / f"{name}.safetensors")


def _labels(labels: list[str], matrix: sparse.csr_array) -> Labels:
    weights = np.ones(len(labels), np.float32)
    weights[matrix.indices] = matrix.data
    return Labels(labels, Rows(matrix.indptr, matrix.indices), weights)
