"""Evaluation reports as people read them, beside the paper's figures.

Those are from Zhang et al. (2020), "Multi-channel Reverse Dictionary Model", tables 1, 2, 4 and 5.
"""

from collections.abc import Iterator

from lexkit.reports._console import print_table
from lexkit.store._manifest import Json
from lexkit_model.reverse._scoring import accuracies, share

_KEYS = ("median_rank", "acc1", "acc10", "acc100", "rank_std")
_MULTI_CHANNEL = {
    ("en", None): {
        "seen": (16, 0.20, 0.44, 0.71, 310),
        "unseen": (54, 0.09, 0.29, 0.58, 358),
        "description": (2, 0.32, 0.64, 0.88, 203),
    },
    ("en", "pos"): {
        "seen": (13, 0.21, 0.45, 0.72, 290),
        "unseen": (45, 0.10, 0.31, 0.60, 348),
        "description": (3, 0.35, 0.65, 0.91, 174),
    },
    ("en", "initial"): {
        "seen": (1, 0.39, 0.73, 0.90, 270),
        "unseen": (4, 0.26, 0.63, 0.85, 348),
        "description": (0, 0.62, 0.90, 0.97, 160),
    },
    ("en", "length"): {
        "seen": (1, 0.40, 0.71, 0.90, 269),
        "unseen": (6, 0.25, 0.56, 0.84, 346),
        "description": (0, 0.55, 0.85, 0.95, 163),
    },
    ("zh", None): {
        "seen": (1, 0.49, 0.78, 0.90, 220),
        "unseen": (10, 0.18, 0.49, 0.76, 310),
        "description": (5, 0.24, 0.56, 0.82, 260),
        "question": (0, 0.50, 0.73, 0.90, 223),
    },
    ("zh", "pos"): {
        "seen": (1, 0.50, 0.79, 0.90, 222),
        "unseen": (9, 0.18, 0.51, 0.77, 307),
        "description": (4, 0.24, 0.61, 0.85, 252),
        "question": (0, 0.50, 0.74, 0.90, 223),
    },
    ("zh", "initial"): {
        "seen": (0, 0.74, 0.89, 0.92, 220),
        "unseen": (0, 0.55, 0.82, 0.86, 304),
        "description": (0, 0.61, 0.88, 0.93, 239),
        "question": (0, 0.84, 0.95, 0.95, 213),
    },
    ("zh", "length"): {
        "seen": (0, 0.54, 0.82, 0.91, 217),
        "unseen": (6, 0.23, 0.57, 0.81, 297),
        "description": (3, 0.32, 0.68, 0.88, 242),
        "question": (0, 0.62, 0.85, 0.94, 212),
    },
}

_HEADER = (
    "Set",
    "Model",
    "Queries",
    "Missing",
    "Median rank",
    "Accuracy at 1/10/100",
    "95% intervals",
    "Rank variance",
)


def paper_figures(language: str, prior: str | None) -> dict[str, Json]:
    """Return the multi-channel model's summary for each test set."""
    rows = _MULTI_CHANNEL.get((language, prior), {})
    return {name: dict(zip(_KEYS, row, strict=True)) for name, row in rows.items()}


def print_report(report: Json) -> None:
    print(_title(report), end="\n\n")
    print_table(_HEADER, _rows(report), right=(2, 3, 4, 7))
    print("", *report["notes"], sep="\n")


def print_comparison(report: Json) -> None:
    rows = []
    for name, entries in report["sets"].items():
        for run, entry in zip(report["runs"], entries, strict=True):
            figures = [f"{run['candidates']:,}", f"{entry['median_rank']:g}", accuracies(entry)]
            title = f"{name} ({entry['n']:,})" if entry is entries[0] else ""
            verdict = [change(entry), entry["verdict"]] if "verdict" in entry else ["", ""]
            rows.append([title, run["path"], *figures, f"{entry['mrr']:.3f}", *verdict])
    header = ["Set", "Run", "Candidates", "Median rank", "Accuracy at 1/10/100", "MRR"]
    print_table([*header, "Change (95% interval)", "Verdict"], rows, right=(2, 3))
    print("", *report["notes"], sep="\n")


def change(entry: Json) -> str:
    mrr = entry["changes"]["mrr"]
    return "{:+.3f} ({:+.3f} to {:+.3f})".format(mrr["mean"], *mrr["interval"])


def markdown(report: Json) -> str:
    table = [f"| {' | '.join(row)} |" for row in (_HEADER, ["---"] * len(_HEADER), *_rows(report))]
    return "\n\n".join([f"# {_title(report)}", "\n".join(table), *report["notes"]]) + "\n"


def _title(report: Json) -> str:
    prior = f", with the prior {report['prior']}" if report["prior"] else ""
    return f"{report['model']} ({report['language']}), {report['candidates']:,} candidates{prior}"


def _rows(report: Json) -> Iterator[list[str]]:
    for name, ours in report["sets"].items():
        yield [name, report["model"], f"{ours['n']:,}", f"{ours['missing']:,}", *_figures(ours)]
        for kind, part in ours.get("kinds", {}).items():
            yield [f"  {kind}", "", f"{part['n']:,}", f"{part['missing']:,}", *_figures(part)]
        if name in report["paper"]:
            yield ["", "paper", "", "", *_figures(report["paper"][name])]


def _figures(summary: Json) -> list[str]:
    intervals = " ".join(f"{share(low)}-{share(high)}" for low, high in summary.get("intervals", {}).values())
    return [f"{summary['median_rank']:g}", accuracies(summary), intervals, f"{summary['rank_std']:.0f}"]
