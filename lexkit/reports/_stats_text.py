"""Statistics as text for a terminal."""

from lexkit.dataset._coverage import headline, percent, warnings
from lexkit.dataset._dataset import Dataset
from lexkit.lexicon._labels import named
from lexkit.reports._console import console, print_table
from lexkit.reports._stats import BREAKDOWNS, SCOPES, prediction_stats
from lexkit.store._manifest import Json

Figures = tuple[list[str], list[list[str]]]  # a header, and rows that each start with a name
_ACCURACY = ["Predicted for", "Count", "Held-out words", "Likeliest right", "F1", "Right at 0.8 or more"]


def print_stats(report: Json) -> None:
    out = console()
    out.print(headline(report))
    for warning in warnings(report):
        out.print(f"Note: {warning}", soft_wrap=True)
    tables = report["tables"]
    for scope, title in SCOPES.items():
        if rows := coverage_rows(report, scope):
            out.print(f"\n{title}: coverage", style="bold")
            cells = [
                [breakdown, group, f"{row[0]['words']:,}", *map(percent, row)]
                for breakdown, group, row in rows
            ]
            print_table(["", "", "Words", *tables], cells, right=range(2, 3 + len(tables)))
    for name, table in tables.items():
        out.print(f"\n{name}", style="bold")
        lines = [summary(table)]
        for title, counts in commonest(table).items():
            lines.append(f"{title}: " + ", ".join(f"{label} ({words:,})" for label, words in counts.items()))
        lines += [f"{title}: {', '.join(words)}" for title, words in gaps(table).items()]
        for line in lines:
            out.print(f"  {line}", soft_wrap=True)
        if table.get("levels"):
            _print_figures(level_figures(table))
        if "predicted" in table:
            out.print(f"\n{name} with predictions", style="bold")
            out.print(f"  {table['predicted']['method']}", soft_wrap=True)
            for figures in (accuracy_figures, threshold_figures, band_figures):
                _print_figures(figures(table))
    if report["test_sets"]:
        _print_figures(query_figures(report))


def _print_figures(figures: Figures) -> None:
    header, rows = figures
    print()
    print_table(header, rows, right=range(1, len(header)))


def print_accuracy(dataset: Dataset) -> None:
    """Print how often each table's predictions are right, as `stats` does."""
    tables = prediction_stats(dataset, dataset.table("words", ["benchmark"])["benchmark"].to_numpy())
    rows = [[name, *row] for name, own in tables.items() for row in accuracy_figures({"predicted": own})[1]]
    print_table(["Table", *_ACCURACY], rows, right=range(2, 1 + len(_ACCURACY)))
    print("These figures are from held-out words. `lexkit stats` says how each is computed.")


def summary(table: Json) -> str:
    labels = f", {table['labels']:,} labels" if "labels" in table else ""
    sources = f" from {', '.join(table['sources'])}" if table["sources"] else ""
    return "{rows:,} rows{0}{1}. Per covered word: mean {mean:.2f}, median {median:g}, max {max:,}.".format(
        sources, labels, rows=table["rows"], **table["per_word"]
    )


def commonest(table: Json) -> dict[str, dict[str, int]]:
    """Return the commonest labels under a title. Each level has its own, or the coarsest would fill it."""
    parts = {f"Commonest at level {level}": part for level, part in table.get("levels", {}).items()}
    return {
        title: {named(top["label"], top.get("name")): top["words"] for top in part["commonest"]}
        for title, part in (parts or {"Commonest": table}).items()
        if part.get("commonest")
    }


def level_figures(table: Json) -> Figures:
    return ["Level", "Categories", "Rows", "Per covered word", *SCOPES.values()], [
        [level, f"{part['labels']:,}", f"{part['rows']:,}", f"{part['per_word']['mean']:.2f}"]
        + [percent(part[scope]) for scope in SCOPES]
        for level, part in table.get("levels", {}).items()
    ]


def gaps(table: Json) -> dict[str, list[str]]:
    """Return the most frequent words that a table leaves out, under a title for each scope."""
    titles = {"all": "Most frequent words with none", "benchmark": "Most frequent benchmark words with none"}
    return {title: words for scope, title in titles.items() if (words := table[scope]["uncovered"])}


def coverage_rows(report: Json, scope: str) -> list[tuple[str, str, list[Json]]]:
    """Return for each group of words: the heading that it opens, its name and each table's coverage."""
    tables = [table[scope] for table in report["tables"].values()]
    if not tables or not tables[0]["words"]:
        return []
    rows = [("Total", "", tables)]
    for breakdown, heading in BREAKDOWNS.items():
        groups = [group for group, coverage in tables[0][breakdown].items() if coverage["words"]]
        for index, group in enumerate(groups):
            rows.append(("" if index else heading, group, [table[breakdown][group] for table in tables]))
    return rows


def query_figures(report: Json) -> Figures:
    rows = [[name, *(f"{n:,}" for n in counts.values())] for name, counts in report["test_sets"].items()]
    return ["Test set", "Queries", "Target in words", "Target in benchmark"], rows


def accuracy_figures(table: Json) -> Figures:
    return _ACCURACY, [
        [
            own["group"] if own["level"] is None else f"{own['group']}, level {own['level']}",
            f"{own['predicted']:,}",
            f"{own['held_out_words']:,}",
            *(percent({"share": own[key]}) for key in ("first_right", "f1", "sure_precision")),
        ]
        for own in table["predicted"]["accuracy"]
    ]


def threshold_figures(table: Json) -> Figures:
    """Return the coverage from sources alone, and then with the predictions of each confidence or more."""
    curve = {point["confidence"]: point for point in table["predicted"]["held_out"]["curve"]}
    rows = [["Sources only", percent(table["all"]), percent(table["benchmark"]), "", ""]]
    for threshold, coverage in reversed(table["predicted"]["coverage"].items()):
        point = curve[float(threshold)]
        shares = [*coverage.values(), {"share": point["precision"]}, {"share": point["recall"]}]
        rows.append([f"{threshold} or more", *map(percent, shares)])
    return ["Confidence", *SCOPES.values(), "Held-out precision", "Held-out recall"], rows


def band_figures(table: Json) -> Figures:
    return ["Zipf frequency", "Predictions of 0.8 or more", "Mean confidence", "Right"], [
        [
            band,
            f"{sure['predictions']:,}",
            *(percent({"share": sure[key]}) for key in ("mean_confidence", "precision")),
        ]
        for band, sure in table["predicted"]["held_out"]["by_frequency"].items()
    ]
