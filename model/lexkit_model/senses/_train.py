"""From a dataset to a run of sense vectors."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from lexkit import Dataset, InputError, load
from lexkit.progress import say, stage, warn
from lexkit.sources import write_notice
from lexkit.store import StrPath, check_replaceable, digests, replacing, write_manifest
from lexkit_model._devices import on_device
from lexkit_model.encoder._pretrained import open_encoder
from lexkit_model.senses._corpus import Corpus, other_definitions
from lexkit_model.senses._encoded_synsets import encode_synsets
from lexkit_model.senses._inventory import TABLES, Inventory
from lexkit_model.senses._lda import topics_of_lemmas
from lexkit_model.senses._lesk import lesk_vectors
from lexkit_model.senses._run import KEYS, KIND, REPORT, VECTORS
from lexkit_model.senses._settings import Settings
from lexkit_model.senses._wmf import factorize
from lexkit_model.tensors import save_arrays

_OPTIONAL_TABLES = ("concept_counts", "tagged_text", "words", "pos")


def train(dataset: Dataset | StrPath, out: StrPath, *, device: str = "auto", **settings: Any) -> Path:
    """Learn sense vectors from an English dataset, write the run to `out`, and return its path.

    The `device` estimates the vectors of the rarer glosses. The other keywords are the fields of `Settings`.
    """
    dataset, out = dataset if isinstance(dataset, Dataset) else load(dataset), Path(out)
    chosen = Settings(**settings)
    if absent := [name for name in TABLES if name not in dataset.tables]:
        raise InputError(f"{dataset.path} has no table {absent[0]}. Give a dataset from `lexkit build-en`.")
    if dataset.manifest["options"].get("words"):
        raise InputError(f"{dataset.path} was built with --words. Disambiguation needs all of WordNet.")
    check_replaceable(out, KIND)
    for note in dataset.notes:
        warn(note)
    encoder, inventory = open_encoder(chosen.encoder), Inventory(dataset.table)
    with on_device(device), replacing(out, KIND) as folder:
        for name in {*TABLES, *_OPTIONAL_TABLES}.intersection(dataset.tables):
            shutil.copy(dataset.path / f"{name}.parquet", folder)
        objectives = _write_vectors(folder, dataset, inventory, chosen)
        save_arrays(folder / "best.safetensors", encode_synsets(inventory, encoder))
        encoder.graph.save(folder / "encoder")
        write_notice(folder, dataset.manifest["sources"])
        manifest = {
            "language": dataset.language,
            "settings": asdict(chosen) | {"encoder": str(chosen.encoder)},
            "dataset": {key: dataset.manifest[key] for key in ("notes", "sources", "tables")},
            "training": {"objectives": objectives},
            "files": digests(folder) | dict.fromkeys([REPORT, KEYS]),
        }
        write_manifest(folder, KIND, manifest)
    return out


def _write_vectors(folder: Path, dataset: Dataset, inventory: Inventory, settings: Settings) -> list[float]:
    """Write wmfvec, ldavec and elesk, and return the objective after each iteration."""
    with stage("Reading the definitions"):
        corpus = Corpus.of(inventory, other_definitions(dataset.table("definitions")))
        matrix, synsets = corpus.tfidf(), len(inventory.synsets)
    say(f"{matrix.shape[0]:,} definitions by {matrix.shape[1]:,} lemmas, with {matrix.nnz:,} cells observed.")
    with_neighbours, objectives = sparse.eye_array(synsets, dtype=np.float32) + inventory.links(), []
    with stage("Factorising"):
        for definitions, _, objective in factorize(matrix, settings):  # noqa: B007
            objectives.append(objective)
            say(f"Iteration {len(objectives)} of {settings.iterations}: objective {objective:,.0f}")
    vectors = (with_neighbours @ definitions[:synsets].numpy())[inventory.synset_of]
    table = pa.Table.from_pandas(
        inventory.senses[["sense_id", "word", "pos", "synset"]]
    ).replace_schema_metadata()
    column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), settings.dimensions)
    table = table.append_column("vector", column)
    pq.write_table(
        table, folder / VECTORS, compression="zstd", use_dictionary=False, write_page_checksum=True
    )
    with stage("Sampling topics"):
        ldavec = with_neighbours @ (matrix[:synsets] @ topics_of_lemmas(corpus, settings))
    for name, vectors in {"ldavec": ldavec, "elesk": lesk_vectors(corpus, inventory)}.items():
        save_arrays(folder / f"{name}.safetensors", {"vectors": vectors})
    return objectives
