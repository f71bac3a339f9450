"""The `lexkit` command, and what the commands of recipes and models share. It is quick to import."""

from lexkit.cli._main import main
from lexkit.cli._options import min_confidence_option, pairs, table_options
from lexkit.reports._console import print_json, print_table

__all__ = [
    "main",
    "min_confidence_option",
    "pairs",
    "print_json",
    "print_table",
    "table_options",
]
