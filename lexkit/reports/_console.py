"""Results, on standard output."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from lexkit.dataset._dataset import Dataset


def console() -> "Console":
    """Return a console that prints text as it is, and does not squeeze a table that goes to a pipe."""
    from rich.console import Console

    return Console(width=None if sys.stdout.isatty() else 200, markup=False, emoji=False, highlight=False)


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, right: Sequence[int] = ()
) -> None:
    """Print aligned columns; those whose index is in `right` are flush right."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(header):
        table.add_column(name, justify="right" if index in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    console().print(table)


def print_accuracy(dataset: "Dataset") -> None:
    """Print how often each table's predictions are right, as `stats` does."""
    from lexkit.reports._stats import prediction_stats
    from lexkit.reports._stats_text import ACCURACY_HEADER, accuracy_rows

    tables = prediction_stats(dataset, dataset.table("words", ["benchmark"])["benchmark"].to_numpy())
    rows = [[name, *row] for name, own in tables.items() for row in accuracy_rows({"predicted": own})]
    print_table(["Table", *ACCURACY_HEADER], rows, right=range(2, 1 + len(ACCURACY_HEADER)))
    print("These figures are from held-out words. `lexkit stats` says how each is computed.")
