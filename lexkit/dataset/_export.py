"""A dataset in other formats, or the part of it that may be passed on."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from lexkit._errors import InputError
from lexkit.dataset._card import CARD, licence_text, terms_of
from lexkit.dataset._corrections import UNCORRECTED_FILE, uncorrected
from lexkit.dataset._dataset import Dataset, as_dataset
from lexkit.dataset._licences import LICENCE_FILE, closed_sources, doubtful_sources, has_word_list
from lexkit.dataset._multird import write_multird
from lexkit.dataset._schema import (
    CORRECTIONS,
    GLOSS_FREE,
    MODEL_PREFIX,
    PREDICTED,
    PREDICTION_TABLES,
    SPLIT_FILES,
)
from lexkit.dataset._shareable import Contents, public_entries, shareable_part
from lexkit.dataset._splits import withhold
from lexkit.dataset._writer import Draft, write_dataset
from lexkit.files._writers import WRITERS
from lexkit.progress import say
from lexkit.sources import write_notice
from lexkit.store import replacing
from lexkit.store._manifest import Json, digests, write_manifest
from lexkit.store._places import StrPath
from lexkit.store._replacing import check_replaceable, foreign_entries

FORMATS = ("multird", "csv", "jsonl", "parquet")
_PREDICTION_FILES = ("predictions.json", "predictors.json")


def export(
    dataset: Dataset | StrPath,
    out: StrPath,
    *,
    format: str,
    shareable: bool = False,
    min_confidence: float | None = None,
    vectors: StrPath | None = None,
) -> Path:
    """Write a dataset to the folder `out` as `parquet`, `csv`, `jsonl` or `multird`, and return the folder.

    `parquet` gives a dataset that lexkit opens. `multird` is the layout of Zhang et al. (2020), which takes
    its word `vectors` from a word2vec or GloVe file, or a spaCy model. Predicted labels are included only if
    you give a `min_confidence`.

    With `shareable`, rows and words are left out if their source's terms forbid passing them on, or are not
    known. If any are left out, so are the predictions. If no definitions remain, translations replace them.
    """
    dataset, out = as_dataset(dataset), Path(out)
    if format not in FORMATS:
        raise InputError(f"The format is one of {', '.join(FORMATS)}, not {format!r}.")
    if vectors is not None and format != "multird":
        raise InputError(f"Only multird holds word vectors. Leave --vectors out for {format}.")
    if vectors is not None and shareable:
        raise InputError("The terms of your word vectors are not known. Leave out --vectors or --shareable.")
    is_dataset = format == "parquet"
    if is_dataset and out.resolve() == dataset.path.resolve():
        raise InputError(f"{out} is the dataset itself. It will not be replaced: choose another --out.")
    kind = "dataset" if is_dataset else "export"
    check_replaceable(out, kind)
    if shareable:
        _check_nothing_else(out, kind)
    contents = _read_contents(dataset, min_confidence, with_files=is_dataset)
    if shareable:
        # The text models hold words of every source, and are trained again wherever they are missing.
        files = {name: own for name, own in contents.files.items() if not name.startswith(MODEL_PREFIX)}
        if dataset.has(CORRECTIONS):  # Even a label's absence would tell what the private file says.
            files.pop(UNCORRECTED_FILE, None)
            tables = uncorrected(contents.tables, _read_file(dataset, UNCORRECTED_FILE))
            contents = replace(contents, tables=tables)
        contents = shareable_part(dataset, replace(contents, files=files))
    if is_dataset:
        _write_parquet(out, contents, dataset, with_licence=shareable)
    else:
        _write_text(out, contents, dataset, format, min_confidence, None if vectors is None else str(vectors))
    if shareable:
        _report(contents, dataset)
    return out


def _check_nothing_else(out: Path, kind: str) -> None:
    """Refuse a folder with files of the user's, which an export keeps and an upload would send."""
    if names := [entry.name for entry in foreign_entries(out, kind) if not _is_upload_state(entry)]:
        raise InputError(
            f"{out} holds what is no part of an export, and would be shared with it: {', '.join(names)}. "
            "Move that out of the folder, or choose another --out."
        )


def _is_upload_state(entry: Path) -> bool:
    """Say whether Git or the Hub's client keeps this in a folder that it has uploaded."""
    if entry.name == ".cache" and entry.is_dir():
        return all(inner.name == "huggingface" for inner in entry.iterdir())
    return entry.name in (".git", ".gitattributes")


def _write_text(
    out: Path,
    contents: Contents,
    dataset: Dataset,
    format: str,
    min_confidence: float | None,
    vectors: str | None,
) -> None:
    tables, predicted = dict(contents.tables), contents.predicted
    if "definitions" in tables:
        tables["definitions"] = withhold(tables)  # which a dataset of format 1 or 2 has not done
    # The shortest decimal of a float32, and not its many digits as a float64.
    tables["words"] = tables["words"].assign(zipf=tables["words"]["zipf"].astype(float).round(2))
    with replacing(out, "export") as folder:
        if format == "multird":
            # This layout is for testing a reverse dictionary, and has no other place for predictions.
            labelled = _with_labels(tables, predicted[GLOSS_FREE]) if predicted else tables
            is_open = not closed_sources(contents.sources) and not has_word_list(dataset.manifest)
            write_multird(folder, labelled, dataset, vectors, is_open=is_open)
        else:
            for name, rows in (tables | predicted).items():
                WRITERS[format](rows, folder / f"{name}.{format}")
        write_notice(folder, contents.sources)
        about: Json = {
            "language": dataset.language,
            "notes": contents.notes,
            "sources": contents.sources,
            "terms": _terms(contents, dataset),
            "min_confidence": min_confidence,
            "format": format,
            "left_out": public_entries(contents.left_out, dataset),
            "files": digests(folder),
        }
        write_manifest(folder, "export", about)


def _terms(contents: Contents, dataset: Dataset) -> dict[str, dict[str, str]]:
    """Return the terms of the sources that each table still has."""
    entries = {
        name: {"sources": _sources_of(name, rows, contents, dataset)}
        for name, rows in (contents.tables | contents.predicted).items()
    }
    return {name: terms_of(name, entries, contents.sources) for name in entries}


def _report(contents: Contents, dataset: Dataset) -> None:
    for entry in contents.left_out:
        ending = "s" * (entry["rows"] != 1)
        say("Left out {rows:,} row{s} of {table} from {source}. Terms: {terms}.".format(**entry, s=ending))
    if is_corrected := dataset.has(CORRECTIONS):
        say("Your corrections are private, so the export has the labels that the sources give.")
    say("The rest was kept." if contents.left_out or is_corrected else "Nothing was left out.")
    for note in contents.notes:
        if note not in dataset.notes:
            say(note)
    if doubtful := doubtful_sources(contents.sources):
        say(f"These sources state no terms for their data, so judge for yourself: {', '.join(doubtful)}.")


def _with_labels(tables: dict[str, pd.DataFrame], predicted: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Add predictions to the tables that they are for. A label keeps any level that it has there."""
    merged = dict(tables)
    for name, rows in predicted.groupby("table"):
        labels = tables[name].filter(["label", "level"]).drop_duplicates("label")
        merged[name] = pd.concat(
            [tables[name], rows[["word_id", "word", "label"]].merge(labels)], ignore_index=True
        )
    return merged


def _read_contents(dataset: Dataset, min_confidence: float | None, *, with_files: bool) -> Contents:
    """Read all of a dataset. Its predictions, and the files about them, need a `min_confidence`."""
    predicted = {
        name: dataset.predictions(min_confidence, glosses=name == PREDICTED)
        for name in PREDICTION_TABLES
        if min_confidence is not None
    }
    if predicted:
        dataset.check_completed(dataset.label_tables)
    tables = {
        name: dataset.table(name)
        for name in dataset.tables
        if not (name in PREDICTION_TABLES and dataset.has(name))
    }
    unwanted = {
        CARD,
        *SPLIT_FILES.values(),
        *(f"{name}.parquet" for name in dataset.tables),
        *(() if predicted else _PREDICTION_FILES),
    }
    names = [name for name in dataset.manifest["files"] if with_files and name not in unwanted]
    files = {name: _read_file(dataset, name) for name in names}
    return Contents(tables, predicted, files, dataset.manifest["sources"], dataset.notes)


def _sources_of(name: str, rows: pd.DataFrame, contents: Contents, dataset: Dataset) -> list[str]:
    """Return the sources of an exported table. Only the manifest knows them if it has no such column."""
    if "source" in rows:
        return sorted(rows["source"].unique())
    left_out = dataset.manifest["sources"].keys() - contents.sources.keys()
    return [source for source in dataset.manifest["tables"][name]["sources"] if source not in left_out]


def _read_file(dataset: Dataset, name: str) -> bytes:
    file = dataset.path / name
    if file.name != name or not file.is_file():
        raise InputError(f"{file} is missing or damaged; build the dataset again.")
    return file.read_bytes()


def _write_parquet(out: Path, contents: Contents, dataset: Dataset, *, with_licence: bool) -> None:
    tables = {
        name: _with_sources(rows, _sources_of(name, rows, contents, dataset))
        for name, rows in (contents.tables | contents.predicted).items()
    }
    files: dict[str, str | bytes] = dict(contents.files)
    if with_licence:
        files[LICENCE_FILE] = licence_text(contents.sources)
    seed, options = dataset.manifest.get("seed", 0), dataset.manifest.get("options", {})
    if with_licence:  # That option tells how the builder's own dictionaries were read.
        options = {name: value for name, value in options.items() if name != "clean"}
    write_dataset(
        Draft(dataset.language, tables, contents.sources, seed, options, contents.notes, files), out
    )


def _with_sources(rows: pd.DataFrame, sources: list[str]) -> pd.DataFrame:
    """Name the sources of a table that stores none, in repeats of a row. The writer drops the repeats."""
    if "source" in rows or rows.empty or not sources:
        return rows
    return pd.concat([rows, rows.iloc[[0] * len(sources)].assign(source=sources)], ignore_index=True)
