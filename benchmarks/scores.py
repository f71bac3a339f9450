"""Print the scores of a run or a dataset as the tables of docs/results.md."""

import click

import lexkit
from lexkit.reports._stats_text import accuracy_figures
from lexkit_model.reverse._scoring import accuracies
from printing import print_table, share

SCOPES = click.Choice(["benchmark", "all"])


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.argument("run")
@click.option("--set", "sets", multiple=True)
@click.option("--queries")
@click.option("--candidates", type=SCOPES, default="benchmark")
@click.option("--kinds", is_flag=True, help="Give each kind of query a row.")
def reverse(run, kinds, **options):
    """Score a reverse dictionary, with the options of `lexkit eval`."""
    report, rows = lexkit.evaluate(run, **options), []
    language = lexkit.Language.of(report["language"]).name
    for name, whole in report["sets"].items():
        for title, part in ((whole["kinds"] | {"**all**": whole}) if kinds else {name: whole}).items():
            intervals = (f"{share(low, 2)}-{share(high, 2)}" for low, high in part["intervals"].values())
            counts = (f"{count:,}" for count in (report["candidates"], part["n"]))
            paper = [accuracies(report["paper"][name]) if name in report["paper"] else ""]
            rows.append(
                [language, title, *counts, accuracies(part), ", ".join(intervals), *paper * (not kinds)]
            )
    header = ["Language", "Kind" if kinds else "Set", "Candidates", "Queries", "Accuracy", "95% intervals"]
    print_table(header + ["The paper"] * (not kinds), rows)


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
        header, rows = accuracy_figures(table)
        print_table(["Table", *header], ([f"{language} {name}", *row] for row in rows))


if __name__ == "__main__":
    main()
