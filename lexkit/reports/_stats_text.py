"""Statistics in words and rows of figures, and their printing in a terminal."""

from typing import NamedTuple

from lexkit.dataset._coverage import headline, percent, warnings
from lexkit.dataset._dataset import Dataset
from lexkit.language import Language
from lexkit.lexicon._labels import named
from lexkit.reports._console import console, print_table
from lexkit.reports._stats import REST, SCOPES, prediction_stats
from lexkit.reports._terms import TERMS
from lexkit.store._manifest import Json

# Each way to group the words: its heading, and the name of the words that are in no group.
_BREAKDOWNS = {
    "by_frequency": ("Zipf frequency", "unknown"),
    "by_pos": ("Part of speech", "unknown"),
    "by_split": ("Split", "no definition"),
}
# `complete` counts the words of unknown frequency with the rarest, which the coverage does not.
_HELD_OUT_BANDS = {"under 2": "under 2 or unknown"}
_ACCURACY = ["Predicted for", "Count", "Held-out words", "Likeliest right", "F1", "Right at 0.8 or more"]


class Figures(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]  # each starts with a name


def print_stats(report: Json) -> None:
    out = console()
    out.print(headline(report))
    for warning in warnings(report):
        out.print(f"Note: {warning}", soft_wrap=True)
    if mentions_the_paper(report):
        out.print(f"Note: {TERMS['The paper'].definition}", soft_wrap=True)
    tables = report["tables"]
    for scope, title in SCOPES.items():
        cells = [
            ["" if index else heading, group, f"{row[0]['words']:,}", *map(percent, row)]
            for heading, groups in coverage_groups(report, scope).items()
            for index, (group, row) in enumerate(groups)
        ]
        if cells:
            out.print(f"\n{title}: coverage", style="bold")
            print_table(["", "", "Words", *tables], cells, right=range(2, 3 + len(tables)))
    for name, table in tables.items():
        out.print(f"\n{name}", style="bold")
        lines = [summary(table)]
        for title, counts in commonest(table).items():
            lines.append(f"{title}: " + ", ".join(f"{label} ({words:,})" for label, words in counts.items()))
        lines += [f"{title}: {', '.join(words)}" for title, words in gaps(table).items()]
        for line in lines:
            out.print(f"  {line}", soft_wrap=True)
        _print_figures(level_figures(table))
        if "predicted" in table:
            out.print(f"\n{name} with predictions", style="bold")
            out.print(f"  {table['predicted']['method']}", soft_wrap=True)
            for figures in (accuracy_figures, threshold_figures, band_figures):
                _print_figures(figures(table))
    _print_figures(query_figures(report))


def _print_figures(figures: Figures) -> None:
    if figures.rows:
        print(f"\n{figures.title}")
        print_table(figures.header, figures.rows, right=range(1, len(figures.header)))


def print_accuracy(dataset: Dataset) -> None:
    """Print how often each table's predictions are right, as `stats` does."""
    tables = prediction_stats(dataset, dataset.table("words", ["benchmark"])["benchmark"].to_numpy())
    rows = [[name, *row] for name, own in tables.items() for row in accuracy_figures({"predicted": own}).rows]
    print_table(["Table", *_ACCURACY], rows, right=range(2, 1 + len(_ACCURACY)))
    print("These figures are from held-out words. `lexkit stats` says how each is computed.")


def mentions_the_paper(report: Json) -> bool:
    return "the paper" in " ".join(warnings(report)).lower()


def unit_of(table: Json) -> str:
    return "label" if "labels" in table else "definition"


def summary(table: Json) -> str:
    labels = f" and {_counted(table['labels'], 'distinct label')}" if "labels" in table else ""
    sources = f", from {', '.join(table['sources'])}" if table["sources"] else ""
    per_word = table["per_word"]
    return (
        f"The table has {_counted(table['rows'], 'row')}{labels}{sources}. "
        f"A covered word has {per_word['mean']:.2f} {unit_of(table)}s on average. "
        f"The median is {per_word['median']:g}, and the maximum is {per_word['max']:,}."
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def commonest(table: Json) -> dict[str, dict[str, int]]:
    """Return the commonest labels under a title. Each level has its own, or the coarsest would fill it."""
    parts = {f"Commonest at level {level}": part for level, part in table.get("levels", {}).items()}
    return {
        title: {named(top["label"], top.get("name")): top["words"] for top in part["commonest"]}
        for title, part in (parts or {"Commonest labels": table}).items()
        if part.get("commonest")
    }


def level_figures(table: Json) -> Figures:
    rows = [
        [f"Level {level}", f"{part['labels']:,}", f"{part['rows']:,}", f"{part['per_word']['mean']:.2f}"]
        + [percent(part[scope]) for scope in SCOPES]
        for level, part in table.get("levels", {}).items()
    ]
    header = ["", "Categories", "Rows", "Per covered word", *(f"{name} covered" for name in SCOPES.values())]
    return Figures("Size and coverage of each level", header, rows)


def gaps(table: Json) -> dict[str, list[str]]:
    """Return the most frequent content words that a table leaves out, under a title for each scope."""
    titles = {
        "all": f"Frequent content words with no {unit_of(table)}",
        "benchmark": f"Frequent content words of the benchmark with no {unit_of(table)}",
    }
    lists = {title: words for scope, title in titles.items() if (words := table[scope]["uncovered"])}
    if table["benchmark"]["uncovered"] == table["all"]["uncovered"]:
        lists.pop(titles["benchmark"], None)
    return lists


def coverage_groups(report: Json, scope: str) -> dict[str, list[tuple[str, list[Json]]]]:
    """Return under each heading the groups of words, each with its name and every table's coverage."""
    tables = [table[scope] for table in report["tables"].values()]
    if not tables or not tables[0]["words"]:
        return {}
    tags = {own: f"{own} {english}" for english, own in Language.of(report["language"]).tags.items()}
    groups = {"": [("Total", tables)]}
    for breakdown, (heading, rest) in _BREAKDOWNS.items():
        names = {REST: rest} | (tags if breakdown == "by_pos" else {})
        groups[heading] = [
            (names.get(group, group), [table[breakdown][group] for table in tables])
            for group, coverage in tables[0][breakdown].items()
            if coverage["words"]
        ]
    return {heading: rows for heading, rows in groups.items() if rows}


def query_figures(report: Json) -> Figures:
    rows = [[name, *(f"{n:,}" for n in counts.values())] for name, counts in report["test_sets"].items()]
    header = ["Test set", "Queries", "Target is in the dataset", "Target is a benchmark word"]
    return Figures("Queries in each test set", header, rows)


def accuracy_figures(table: Json) -> Figures:
    rows = [
        [
            own["group"] if own["level"] is None else f"{own['group']}, level {own['level']}",
            f"{own['predicted']:,}",
            f"{own['held_out_words']:,}",
            *(percent({"share": own[key]}) for key in ("first_right", "f1", "sure_precision")),
        ]
        for own in table["predicted"]["accuracy"]
    ]
    return Figures("How often the predictions are right", _ACCURACY, rows)


def threshold_figures(table: Json) -> Figures:
    """Return the coverage from sources alone, and then with the predictions of each confidence or more."""
    curve = {point["confidence"]: point for point in table["predicted"]["held_out"]["curve"]}
    rows = [["Sources only", percent(table["all"]), percent(table["benchmark"]), "", ""]]
    for threshold, coverage in reversed(table["predicted"]["coverage"].items()):
        point = curve[float(threshold)]
        shares = [*coverage.values(), {"share": point["precision"]}, {"share": point["recall"]}]
        rows.append([f"{threshold} or more", *map(percent, shares)])
    covered = (f"{name} covered" for name in SCOPES.values())
    header = ["Confidence", *covered, "Held-out precision", "Held-out recall"]
    return Figures("Coverage with the predictions, by confidence", header, rows)


def band_figures(table: Json) -> Figures:
    rows = [
        [
            _HELD_OUT_BANDS.get(band, band),
            f"{sure['predictions']:,}",
            *(percent({"share": sure[key]}) for key in ("mean_confidence", "precision")),
        ]
        for band, sure in table["predicted"]["held_out"]["by_frequency"].items()
    ]
    header = ["Zipf frequency", "Held-out predictions", "Mean confidence", "Precision"]
    return Figures("Predictions with a confidence of 0.8 or more, by Zipf frequency", header, rows)
