"""The `lexkit` command. It is quick to import."""

from lexkit.cli._main import main

__all__ = ["main"]
