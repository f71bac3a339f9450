"""Train a reverse dictionary without and with predicted labels, and compare the two on dev data.

Usage: python benchmarks/predicted_channels.py data/en runs/predicted
"""

from pathlib import Path

import click
import numpy as np

from lexkit import load
from lexkit_model import reverse
from lexkit_model.reverse._data import ReverseData
from lexkit_model.reverse._evaluate import difference
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._scoring import Scope, ranks
from printing import print_table


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(path_type=Path))
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--min-confidence", default=0.5, show_default=True)
def main(dataset: Path, out: Path, min_confidence: float) -> None:
    runs = [
        load_run(reverse.train(dataset, out / name, preset="quick", min_confidence=least))
        for name, least in (("without", 1), ("with", min_confidence))
    ]
    rows = []
    for name, pairs in ReverseData.of(load(dataset), []).dev.items():
        # A dev definition would find itself, so it is scored as an unseen one is: with no gloss.
        searches = (run.model.search(Scope.BENCHMARK, glosses=name != "dev definitions") for run in runs)
        before, after = (
            ranks(search, run.lexicon, pairs) for search, run in zip(searches, runs, strict=True)
        )
        found = difference(after, before)
        change = found["changes"]["mrr"]
        interval = " to ".join(np.char.mod("%+.4f", change["interval"]))
        rows.append([name, len(pairs), f"{change['mean']:+.4f}", interval, found["verdict"]])
    print_table(["Set", "Queries", "Change in mean reciprocal rank", "95% interval", "Verdict"], rows)


if __name__ == "__main__":
    main()
