"""How many words each table covers, which the card and every report say."""

import numpy as np
from numpy.typing import NDArray

from lexkit.dataset._columns import Mask
from lexkit.dataset._dataset import Dataset
from lexkit.store._manifest import Json


def overview(dataset: Dataset) -> Json:
    """Return the part of `stats` that needs no text: the sizes, the notes and each table's total coverage."""
    benchmark = dataset.table("words", ["benchmark"])["benchmark"].to_numpy()
    sources = dataset.manifest["sources"].items()
    tables = {}
    for name in covering_tables(dataset):
        covered = rows_per_word(dataset, name) > 0
        tables[name] = {
            "all": coverage_of(covered, np.ones_like(covered)),
            "benchmark": coverage_of(covered, benchmark),
        }
    return {
        "language": dataset.language,
        "words": len(benchmark),
        "benchmark_words": int(benchmark.sum()),
        "notes": dataset.notes,
        "missing_sources": {name: str(source["missing"]) for name, source in sources if "missing" in source},
        "tables": tables,
    }


def headline(report: Json) -> str:
    return f"{report['words']:,} words ({report['language']}), {report['benchmark_words']:,} in the benchmark"


def warnings(report: Json) -> list[str]:
    """Return what every rendering of a report must say: the notes, and the missing sources that they omit."""
    said = " ".join(report["notes"])
    untold = [
        (name, why) for name, why in report["missing_sources"].items() if not (name in said and why in said)
    ]
    return [*report["notes"], *(f"Missing source {name}: {why}" for name, why in untold)]


def percent(coverage: Json) -> str:
    """Write a share so that only all or none of the words round to 100% or 0%.

    >>> percent({"share": 0.99999}), percent({"share": 1.0}), percent({"share": None})
    ('99.9%', '100.0%', '-')
    """
    share = coverage["share"]
    if share is None:
        return "-"
    return f"{share if share in (0, 1) else min(max(share, 0.001), 0.999):.1%}"


def covering_tables(dataset: Dataset) -> list[str]:
    return [name for name in ("definitions", *dataset.label_tables) if name in dataset.tables]


def rows_per_word(dataset: Dataset, table: str) -> NDArray[np.intp]:
    word_ids = dataset.table(table, ["word_id"])["word_id"].to_numpy()
    return np.bincount(word_ids, minlength=dataset.manifest["tables"]["words"]["rows"])


def coverage_of(covered: Mask, group: Mask) -> Json:
    size, hits = int(np.count_nonzero(group)), int(np.count_nonzero(covered & group))
    return {"words": size, "covered": hits, "share": hits / size if size else None}
