"""`complete`."""

import json
from collections.abc import Sequence

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from lexkit import Dataset, InputError, extend_dataset, load
from lexkit.dataset._corrections import Corrections
from lexkit.dataset._schema import GLOSS_FREE, PREDICTED, PREDICTION_TABLES
from lexkit.lexicon._labels import predictable_tables
from lexkit.progress import say, stage, warn
from lexkit.store._manifest import Json, file_digest
from lexkit.store._places import StrPath, check_writable
from lexkit_recipes.pipeline._cache import fingerprints_kept, is_built, mark_built
from lexkit_recipes.prediction._classifier import FIGURES, PREDICTORS, Classifier, predictor_json, read_json
from lexkit_recipes.prediction._evidence import Evidence, Target
from lexkit_recipes.prediction._features import DEFINITIONS, SENSES, TRANSLATIONS
from lexkit_recipes.prediction._matrices import Indices
from lexkit_recipes.prediction._predictor import Predictor

_FEWEST_WORDS = 10
_HELD_OUT_WORDS, _GLOSS_FREE_WORDS = 8000, 2500
_COLUMNS = ["word", "table", "label", "confidence", "sense_id"]


def complete(dataset: Dataset | StrPath, tables: Sequence[str] = ()) -> Dataset:
    """Predict the labels that a dataset's words and senses lack, and return the dataset with them.

    `tables` names the label tables to complete, which by default are all. The predictions go into the table
    `predicted_labels`, whole or not at all, and those that it has for other tables stay.
    """
    dataset = load(dataset.path if isinstance(dataset, Dataset) else dataset)
    _check_completable(dataset)
    names = _chosen(dataset, [tables] if isinstance(tables, str) else tables)
    if all(is_built(dataset.path, ["complete", name]) for name in names):
        say(f"The predictions of {dataset.path} are up to date.")
        return dataset
    check_writable(dataset.path)
    rows = {table: [_of_other_tables(dataset, table, names)] for table in PREDICTION_TABLES}
    figures, predictors = (read_json(dataset, file) for file in (FIGURES, PREDICTORS))
    with stage("Reading the evidence"):
        evidence = Evidence(dataset)
    for name in names:
        # The products are small, so threads would mostly wait, and each number of them rounds differently.
        with stage(f"Predicting {name}"), threadpool_limits(1):
            predicted, figures[name], predictors[name] = _predict(Target(evidence, name))
            rows[PREDICTED].append(predicted)
            rows[GLOSS_FREE].append(_predict_without_glosses(Target(evidence, name, by_sense=False)))
    files = {FIGURES: json.dumps(figures, indent=2), PREDICTORS: json.dumps(predictors)}
    corrections = Corrections(dataset)
    made = {table: corrections.allowed(pd.concat(parts, ignore_index=True)) for table, parts in rows.items()}
    with fingerprints_kept(dataset.path):
        dataset = extend_dataset(dataset, made, files)
    for name in names:
        mark_built(dataset.path, ["complete", name])
    return dataset


def _predict(target: Target) -> tuple[pd.DataFrame, Json, Json]:
    """Return a table's predictions, its held-out figures, and what predicts for words from outside."""
    gaps = target.gaps()
    sources = target.useful_sources(gaps)
    predictor = Predictor(target, sources)
    classifier, figures = predictor.learn(_HELD_OUT_WORDS, gaps)
    return _rows(target, predictor, classifier, gaps), figures, predictor_json(sources, classifier)


def _predict_without_glosses(target: Target) -> pd.DataFrame:
    """Treat all benchmark words alike, so that nothing tells a word's definition, or that it is withheld."""
    gaps = target.gaps()
    if not len(gaps := gaps[target.evidence.words["benchmark"].to_numpy()[gaps]]):
        return _no_rows()
    sources = [
        name for name in target.useful_sources(gaps) if name not in (DEFINITIONS, SENSES, TRANSLATIONS)
    ]
    predictor = Predictor(target, sources)
    return _rows(target, predictor, predictor.learn(_GLOSS_FREE_WORDS, gaps)[0], gaps)


def _rows(target: Target, predictor: Predictor, classifier: Classifier, gaps: Indices) -> pd.DataFrame:
    if not len(gaps):
        return _no_rows()
    evidence, rows = target.evidence, predictor.fill(gaps, classifier)
    items = rows["item"].to_numpy()
    rows["word"] = evidence.words["word"].array[evidence.word_ids[items]]
    rows["sense_id"] = evidence.senses["sense_id"].array.take(
        np.maximum(items - len(evidence.words), -1), allow_fill=True
    )
    return rows.assign(table=target.name)[_COLUMNS]


def _no_rows() -> pd.DataFrame:
    return pd.DataFrame(columns=_COLUMNS, dtype="str").astype({"confidence": float})


def _of_other_tables(dataset: Dataset, table: str, names: list[str]) -> pd.DataFrame:
    rows = dataset.table(table, _COLUMNS) if dataset.has(table) else _no_rows()
    return rows[~rows["table"].isin(names)]


def _check_completable(dataset: Dataset) -> None:
    if dataset.manifest["format_version"] == 1:
        raise InputError(f"{dataset.path} has format 1, which cannot hold predictions. Build it again first.")
    for name in PREDICTION_TABLES:
        if name in dataset.label_tables:
            raise InputError(
                f"{dataset.path} has a label table of yours called {name}, which is where predictions go. "
                f"Build it again with another name in --labels."
            )
    for name, digest in dataset.manifest["files"].items():
        file = dataset.path / name
        if not file.is_file() or (file.suffix == ".parquet" and file_digest(file) != digest):
            raise InputError(f"{file} is missing or damaged; build the dataset again.")


def _chosen(dataset: Dataset, asked: Sequence[str]) -> list[str]:
    """Return the tables to complete. A very small one is refused if it is asked for, and else left out."""
    possible, chosen = predictable_tables(dataset), []
    for name in dict.fromkeys(name.strip().lower() for name in asked) or possible:
        if name not in possible:
            raise InputError(
                f"{name!r} is no table whose labels can be predicted; "
                f"{dataset.path} has {', '.join(possible) or 'none'}."
            )
        rows = dataset.table(name, ["word_id", "label"])
        if rows["word_id"].nunique() >= _FEWEST_WORDS and rows["label"].nunique() > 1:
            chosen.append(name)
            continue
        problem = f"{name} is too small to learn from: it needs {_FEWEST_WORDS} words and 2 labels."
        if asked:
            raise InputError(problem)
        warn(problem)
    if not chosen:
        raise InputError(f"{dataset.path} has no label table to learn from. Add one with --labels.")
    return chosen
