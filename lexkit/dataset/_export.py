"""A dataset in other formats, or the part of it that may be passed on."""

from pathlib import Path

import pandas as pd

from lexkit._errors import InputError
from lexkit.dataset._card import terms_of
from lexkit.dataset._contents import Contents, read_contents, sources_of
from lexkit.dataset._dataset import Dataset, as_dataset
from lexkit.dataset._licences import closed_sources, doubtful_sources, has_word_list
from lexkit.dataset._multird import write_multird
from lexkit.dataset._parquet_export import write_parquet
from lexkit.dataset._schema import GLOSS_FREE
from lexkit.dataset._shareable import public_entries, shareable_part
from lexkit.dataset._splits import withhold
from lexkit.files._writers import WRITERS
from lexkit.progress import say
from lexkit.sources import write_notice
from lexkit.store import Json, StrPath, check_replaceable, digests, foreign_entries, replacing, write_manifest

FORMATS = ("multird", "csv", "jsonl", "parquet")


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

    `parquet` gives a dataset that lexkit opens. With `shareable`, rows and words are left out if their
    source's terms forbid passing them on, or are not known, and then so are the predictions. Translations
    stand in if no definitions are left. Predictions need a `min_confidence`.
    `multird` takes its word `vectors` from a word2vec or GloVe file, or a spaCy model.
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
    contents = read_contents(dataset, min_confidence, with_files=is_dataset)
    if shareable:
        contents = shareable_part(dataset, contents)
    if is_dataset:
        write_parquet(out, contents, dataset, with_licence=shareable)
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
        name: {"sources": sources_of(name, rows, contents, dataset)}
        for name, rows in (contents.tables | contents.predicted).items()
    }
    return {name: terms_of(name, entries, contents.sources) for name in entries}


def _report(contents: Contents, dataset: Dataset) -> None:
    for entry in contents.left_out:
        ending = "s" * (entry["rows"] != 1)
        say("Left out {rows:,} row{s} of {table} from {source}. Terms: {terms}.".format(**entry, s=ending))
    say("The rest was kept." if contents.left_out else "Nothing was left out.")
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
