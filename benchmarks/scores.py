"""Print the scores of a run or a dataset as the tables of docs/results.md."""

import csv
from pathlib import Path

import click
import pandas as pd

import lexkit
from lexkit.reports._stats_text import accuracy_figures
from lexkit_model.reverse._evaluate import ranks_by_set
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._scoring import Pairs, Scope, accuracies, summarize
from printing import print_table, share

SCOPES = click.Choice(["benchmark", "all"])


def intervals(summary):
    return ", ".join(f"{share(low, 2)}-{share(high, 2)}" for low, high in summary["intervals"].values())


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.argument("run")
@click.option("--set", "sets", multiple=True)
@click.option("--queries")
@click.option("--candidates", type=SCOPES, default="benchmark")
@click.option("--kinds", "by_kind", is_flag=True, help="Give each kind of query a row.")
def reverse(run, by_kind, **options):
    """Score a reverse dictionary, with the options of `lexkit eval`."""
    report, rows = lexkit.evaluate(run, **options), []
    language = lexkit.Language.of(report["language"]).name
    for name, whole in report["sets"].items():
        for title, part in ((whole["kinds"] | {"**all**": whole}) if by_kind else {name: whole}).items():
            counts = (f"{count:,}" for count in (report["candidates"], part["n"]))
            paper = [accuracies(report["paper"][name]) if name in report["paper"] else ""]
            rows.append([language, title, *counts, accuracies(part), intervals(part), *paper * (not by_kind)])
    header = ["Language", "Kind" if by_kind else "Set", "Candidates", "Queries", "Accuracy", "95% intervals"]
    print_table(header + ["The paper"] * (not by_kind), rows)


@main.command()
@click.argument("run", type=click.Path(path_type=Path))
@click.argument("file")
def kinds(run, file):
    """Score each kind of query in a file with the columns word, query and kind, over all words."""
    loaded, queries = (
        load_run(run),
        pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False),
    )
    sets = {
        kind: Pairs(own["word"].tolist(), list(map(loaded.lexicon.language.normalize_text, own["query"])))
        for kind, own in queries.groupby("kind", sort=False)
    }
    scores = {kind: summarize(own) for kind, own in ranks_by_set(loaded, sets, Scope.ALL, own=False).items()}
    print_table(
        ["Kind", "Queries", "Not in the dataset", "Accuracy", "95% intervals"],
        ([kind, own["n"], own["missing"], accuracies(own), intervals(own)] for kind, own in scores.items()),
    )


@main.command()
@click.argument("run")
@click.option("--method", "methods", multiple=True)
def senses(run, methods):
    """Give the F1 of each method of disambiguation, with that of Guo and Diab (2012) in brackets."""
    from lexkit_model.senses import evaluate

    report = evaluate(run, methods=methods)
    sets, rows = report["sets"], []
    combined = list(sets)[-1]
    for method in sets[combined]:
        papers = (report["paper"].get(title, {}).get(method, {}).get("all") for title in sets)
        cells = [
            f"{scores[method]['f1']:.1f}" + (f" ({paper:.1f})" if paper else "")
            for scores, paper in zip(sets.values(), papers, strict=True)
        ]
        rows.append([f"`{run}`", f"`{method}`", *cells, f"{report['raw_text'][combined][method]['f1']:.1f}"])
    print_table(["Run", "Method", *sets, "From raw text"], rows)


@main.command()
@click.argument("dataset", type=lexkit.load)
def predictions(dataset):
    """Say how often the predicted labels of a completed dataset are right, and how much they cover."""
    language = lexkit.Language.of(dataset.language).name
    tables = {name: table for name, table in lexkit.stats(dataset)["tables"].items() if "predicted" in table}
    for name, table in tables.items():
        _, header, rows = accuracy_figures(table)
        print_table(["Table", *header], ([f"{language} {name}", *row] for row in rows))


if __name__ == "__main__":
    main()
