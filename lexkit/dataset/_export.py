"""A dataset in other formats."""

from pathlib import Path

import pandas as pd

from lexkit._errors import InputError
from lexkit.dataset._dataset import Dataset, as_dataset
from lexkit.dataset._multird_export import write_multird
from lexkit.dataset._schema import GLOSS_FREE, PREDICTED, PREDICTION_TABLES
from lexkit.files._writers import WRITERS
from lexkit.progress import say
from lexkit.sources._catalogue import SOURCES
from lexkit.store import Json, StrPath, digests, replacing, write_manifest

FORMATS = ("multird", "csv", "jsonl")


def export(
    dataset: Dataset | StrPath,
    out: StrPath,
    *,
    format: str,
    shareable: bool = False,
    min_confidence: float | None = None,
) -> Path:
    """Write a dataset to the folder `out` as `csv`, `jsonl` or `multird`, and return the folder.

    With `shareable`, rows are left out if their source's terms forbid passing them on, or are not known,
    and so are the predictions that were learnt from them. Other predictions need a `min_confidence`.
    """
    dataset, out = as_dataset(dataset), Path(out)
    if format not in FORMATS:
        raise InputError(f"The format is one of {', '.join(FORMATS)}, not {format!r}.")
    closed = _closed_sources(dataset) if shareable else {}
    predicted = {
        name: dataset.predictions(min_confidence, glosses=name == PREDICTED)
        for name in PREDICTION_TABLES
        if min_confidence is not None
    }
    with replacing(out, "export") as folder:
        tables, left_out = {}, []
        for name in dataset.tables:
            if name in PREDICTION_TABLES and dataset.has(name):
                continue
            rows = dataset.table(name)
            barred = rows["source"].isin(closed) if "source" in rows else pd.Series(False, rows.index)
            for source, count in rows.loc[barred, "source"].value_counts().items() if barred.any() else ():
                left_out.append({"table": name, "source": source, "rows": count, "terms": closed[source]})
            tables[name] = rows[~barred]
        for name, rows in predicted.items():
            predicted[name], dropped = _not_learnt_from(left_out, name, rows)
            left_out += dropped
        # The shortest decimal of a float32, and not its many digits as a float64.
        tables["words"]["zipf"] = tables["words"]["zipf"].astype(float).round(2)
        if format == "multird":
            # This layout is for testing a reverse dictionary, and has no other place for predictions.
            write_multird(
                folder, _with_labels(tables, predicted[GLOSS_FREE]) if predicted else tables, dataset
            )
        else:
            for name, rows in (tables | predicted).items():
                WRITERS[format](rows, folder / f"{name}.{format}")
        about: Json = {key: dataset.manifest[key] for key in ("language", "notes", "sources")}
        about["terms"] = {name: table["terms"] for name, table in dataset.manifest["tables"].items()}
        about["min_confidence"] = min_confidence
        write_manifest(
            folder, "export", about | {"format": format, "left_out": left_out, "files": digests(folder)}
        )
    for entry in left_out:
        say("Left out {rows:,} rows of {table} from {source}. Terms: {terms}.".format(**entry))
    if shareable:
        unstated = [
            name
            for name in dataset.manifest["sources"]
            if name in SOURCES
            and SOURCES[name].derivatives == "unstated"
            and "missing" not in dataset.manifest["sources"][name]
        ]
        say("Nothing was left out." * (not left_out) or "The rest was kept.")
        if unstated:
            say(f"These sources state no terms for their data, so judge for yourself: {', '.join(unstated)}.")
    return out


def _not_learnt_from(left_out: list[Json], name: str, rows: pd.DataFrame) -> tuple[pd.DataFrame, list[Json]]:
    """Return the predictions that owe nothing to what was left out, and entries for the others."""
    dropped = []
    for entry in left_out:
        teaches_all = entry["table"] == "definitions" and name == PREDICTED
        barred = (rows["table"] == entry["table"]) | teaches_all
        if barred.any():
            dropped.append(entry | {"table": name, "rows": int(barred.sum())})
            rows = rows[~barred]
    return rows, dropped


def _with_labels(tables: dict[str, pd.DataFrame], predicted: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Add predictions to the tables that they are for. A label keeps any level that it has there."""
    merged = dict(tables)
    for name, rows in predicted.groupby("table"):
        labels = tables[name].filter(["label", "level"]).drop_duplicates("label")
        merged[name] = pd.concat(
            [tables[name], rows[["word_id", "word", "label"]].merge(labels)], ignore_index=True
        )
    return merged


def _closed_sources(dataset: Dataset) -> dict[str, str]:
    """Return the terms of each source whose rows may not be passed on."""
    return {
        name: source.get("terms", "")
        for name, source in dataset.manifest["sources"].items()
        if source.get("shareable") is False or (name in SOURCES and SOURCES[name].derivatives == "forbidden")
    }
