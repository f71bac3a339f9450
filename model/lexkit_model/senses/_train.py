"""From a dataset to a run of sense vectors."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from lexkit import Dataset, InputError
from lexkit._errors import needing_extra
from lexkit.dataset._dataset import as_dataset
from lexkit.dataset._schema import MODEL_PREFIX
from lexkit.progress import say, stage, warn
from lexkit.sources import write_notice
from lexkit.store import replacing
from lexkit.store._manifest import Json, digests, write_manifest
from lexkit.store._places import StrPath
from lexkit.store._replacing import check_replaceable
from lexkit.text._tfidf import tfidf
from lexkit_model._devices import on_device
from lexkit_model.arrays import unit, write_arrays
from lexkit_model.encoder import Encoder, Graph
from lexkit_model.encoder._bulk import encode_all, sketch
from lexkit_model.encoder._exports import open_encoder
from lexkit_model.encoder._pretrained import Pretrained
from lexkit_model.senses._best import UNFITTED, WINDOW, Best
from lexkit_model.senses._corpus import Corpus, lesk_vectors, other_definitions, topics_of_lemmas
from lexkit_model.senses._inventory import TABLES, Inventory
from lexkit_model.senses._run import (
    ENGLISH_ENCODER,
    KEYS,
    KIND,
    MULTILINGUAL_ENCODER,
    REPORT,
    VECTORS,
    SenseSettings,
)
from lexkit_model.senses._semcor import examples, fitted_weights
from lexkit_model.senses._tuning import tune
from lexkit_model.senses._wmf import factorize
from lexkit_model.tensors import one_core_each, save_arrays

_OPTIONAL_TABLES = ("concept_counts", "tagged_text", "words", "pos")

_WORDS = re.compile(r"[\w'-]+|\S")
_SYNONYMS = 4
_LEXNAME = 0.4  # the weight of how the examples use all words of a synset's lexname
_CHUNK = 2000
_ENGLISH_LAYERS = 4


@needing_extra("model")
def train(dataset: Dataset | StrPath, out: StrPath, *, device: str = "auto", **settings: Any) -> Path:
    """Learn sense vectors from an English dataset, write the run to `out`, and return its path.

    The `device` tunes the encoder, and sketches the rarer glosses.
    Other keywords are the settings that `lexkit wsd train` takes as options, such as `dimensions`.
    """
    dataset, out = as_dataset(dataset), Path(out)
    chosen = _with_defaults(settings)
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
        for name in dataset.manifest["files"]:
            if name.startswith(MODEL_PREFIX):  # so that `tag` need not train a tagger
                shutil.copy(dataset.path / name, folder)
        objectives = _write_vectors(folder, dataset, inventory, chosen)
        best = _write_best(folder, _semcor(dataset), inventory, encoder, chosen)
        write_notice(folder, dataset.manifest["sources"])
        manifest = {
            "language": dataset.language,
            "settings": asdict(chosen) | {"encoder": str(chosen.encoder)},
            "dataset": {key: dataset.manifest[key] for key in ("notes", "sources", "tables")},
            "training": {"objectives": objectives, "best": best},
            "files": digests(folder) | dict.fromkeys([REPORT, KEYS]),
        }
        write_manifest(folder, KIND, manifest)
    return out


def _with_defaults(given: dict[str, Any]) -> SenseSettings:
    """An encoder and `multilingual` each imply the other."""
    encoder = given.get("encoder", MULTILINGUAL_ENCODER if given.get("multilingual") else ENGLISH_ENCODER)
    implied = {
        "encoder": encoder,
        "multilingual": "multilingual" in Path(encoder).name.lower(),
        "layers": _ENGLISH_LAYERS if encoder == ENGLISH_ENCODER else 0,
    }
    settings = SenseSettings(**implied | given)
    if settings.multilingual and encoder == ENGLISH_ENCODER:
        raise InputError(f"{encoder} knows only English. With --multilingual, leave out --encoder.")
    if settings.multilingual and settings.layers:
        raise InputError("A multilingual encoder needs all its layers. Leave out --layers.")
    return settings


def _semcor(dataset: Dataset) -> pd.DataFrame | None:
    if dataset.has("tagged_text") and len(rows := dataset.table("tagged_text").query("corpus == 'semcor'")):
        return rows
    warn(f"{dataset.path} has no SemCor, so the method best cannot learn, and is less accurate.")
    return None


def _write_best(
    folder: Path, semcor: pd.DataFrame | None, inventory: Inventory, encoder: Encoder, settings: SenseSettings
) -> Json:
    """Write the arrays and the encoder of the method `best`, and return what the manifest says of it."""
    arrays = encode_synsets(inventory, encoder, settings.multilingual)
    texts = [] if semcor is None else list(examples(semcor, inventory, settings.seed))
    training = [text for text in texts if not text.held_out and text.asked.any()]
    if settings.multilingual:  # The documents that tag only their verbs would double the encoding.
        training = [text for text in training if text.has_nouns]
    window = 0
    # Tuned on English alone, an encoder would lose its languages' alignment. A run's own cannot be tuned.
    if training and (settings.multilingual or Graph.is_in(Path(settings.encoder))):
        arrays |= tune(encoder, training, inventory, arrays["meaning"], settings.seed)
    elif training:
        model = Pretrained(settings.encoder, settings.layers)
        arrays |= tune(model, training, inventory, arrays["meaning"], settings.seed)
        encoder, window = model.export(), WINDOW
    write_arrays(folder / "best", arrays)
    encoder.graph.save(folder / "encoder")
    best = Best(inventory, encoder, arrays, UNFITTED, window)
    return {"window": window} | fitted_weights(best, [text for text in texts if text.held_out])


def _write_vectors(
    folder: Path, dataset: Dataset, inventory: Inventory, settings: SenseSettings
) -> list[float]:
    """Write wmfvec, ldavec and elesk, and return the objective after each iteration."""
    with stage("Reading the definitions"):
        corpus = Corpus.of(inventory, other_definitions(dataset.table("definitions")))
        matrix, synsets = tfidf(corpus.counts()), len(inventory.synsets)
    say(f"{matrix.shape[0]:,} definitions by {matrix.shape[1]:,} lemmas, with {matrix.nnz:,} cells observed.")
    with_neighbours = sparse.eye_array(synsets, dtype=np.float32) + inventory.graph.links(loops=False)
    objectives = []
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


def encode_synsets(inventory: Inventory, encoder: Encoder, sparing: bool) -> dict[str, np.ndarray]:
    """Return each synset's `meaning`, and the means that it is centred on.

    It comes from its gloss, and from its words as the examples use them. To be `sparing` of a slow
    encoder, the synsets that WordNet has never counted are only sketched.
    """
    contested = np.zeros(len(inventory.synsets), bool)
    contested[inventory.synset_of[inventory.senses.duplicated(["word", "pos"], keep=False)]] = True
    if sparing:
        contested &= np.bincount(inventory.synset_of, inventory.counts, len(contested)) > 0
    return _combined(
        inventory, _glosses(inventory, encoder, contested), _usage(inventory, encoder, contested)
    )


def _combined(inventory: Inventory, glosses: np.ndarray, usage: np.ndarray) -> dict[str, np.ndarray]:
    glosses, used, links = unit(glosses), usage.any(1), inventory.graph.links(loops=False)
    uses = unit(usage[used])
    means = {"mean gloss": glosses.mean(0), "mean word": uses.sum(0) / max(len(uses), 1)}
    meaning, uses = unit(glosses - means["mean gloss"]), unit(uses - means["mean word"])
    meaning += unit(links @ meaning)
    meaning[used] += uses
    lexnames, names = pd.factorize(inventory.synsets["lexname"])
    meaning += _LEXNAME * unit(np.eye(len(names), dtype=np.float32)[lexnames[used]].T @ uses)[lexnames]
    return means | {"meaning": unit(meaning).astype(np.float16)}


def _glosses(inventory: Inventory, encoder: Encoder, contested: np.ndarray) -> np.ndarray:
    """Only the synsets of ambiguous words are ever chosen among, so the others are just sketched."""
    names = np.array([", ".join(words[:_SYNONYMS]) + ": " for words in inventory.synonyms], object)
    texts = names + inventory.synsets["gloss"].to_numpy()
    encoded, sketched = texts[contested].tolist(), texts[~contested].tolist()

    glosses = np.zeros((len(texts), encoder.width), np.float16)
    glosses[contested] = known = encode_all(encoder, encoded, "glosses of ambiguous words")
    glosses[~contested] = sketch(encoder, sketched, "other glosses", encoded, known)
    return glosses


def _usage(inventory: Inventory, encoder: Encoder, contested: np.ndarray) -> np.ndarray:
    usage = np.zeros((len(contested), encoder.width), np.float16)
    uses = sorted(_uses(inventory, contested), key=lambda use: len(use[1]))

    def in_context(start: int) -> list[np.ndarray]:
        _, sentences, places = zip(*uses[start : start + _CHUNK], strict=True)
        return [
            tokens[place].copy() for tokens, place in zip(encoder.in_context(sentences), places, strict=True)
        ]

    with stage(f"Encoding {len(uses):,} examples"), one_core_each() as pool:
        vectors = (vector for chunk in pool.map(in_context, range(0, len(uses), _CHUNK)) for vector in chunk)
        for (synset, _, _), vector in zip(uses, vectors, strict=True):
            usage[synset] += vector
    return usage


def _uses(inventory: Inventory, wanted: np.ndarray) -> Iterator[tuple[int, list[str], int]]:
    """Yield a synset, the words of one of its examples, and the place there of the synset's own word."""
    for synset, pos, lines in inventory.synsets.loc[wanted, ["pos", "examples"]].dropna().itertuples():
        heads = {word.partition(" ")[0] for word in inventory.synonyms[synset]}
        for words in map(_WORDS.findall, lines.splitlines()):
            own = [not heads.isdisjoint(inventory.lemmatizer.stems(word.lower(), pos)) for word in words]
            if any(own):
                yield synset, words, own.index(True)
