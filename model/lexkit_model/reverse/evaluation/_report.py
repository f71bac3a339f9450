"""Evaluation reports, as people read them."""

from collections.abc import Iterator

from lexkit.cli import print_table
from lexkit.store import Json
from lexkit_model.reverse.scoring import accuracies, share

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
