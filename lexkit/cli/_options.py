"""The options that commands of several packages share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])


def min_confidence_option(command: _Command) -> _Command:
    return click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        metavar="P",
        help="Also use the labels that `lexkit complete` predicted with this confidence (0 to 1) or more.",
    )(command)


def pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """Parse the values NAME=VALUE of a repeated option."""
    parts = [value.partition("=") for value in values]
    if wrong := [name for name, _, value in parts if not name.strip() or not value.strip()]:
        raise click.BadParameter(f"{wrong[0]!r} does not have the form {option.metavar}.")
    if len(given := {name.strip().lower(): value.strip() for name, _, value in parts}) < len(parts):
        raise click.BadParameter("A name is given twice.")
    return given


def table_options(command: _Command) -> _Command:
    options = [
        click.option(
            "--columns",
            multiple=True,
            metavar="word=NAME,...",
            callback=lambda context, option, values: pairs(
                context, option, tuple(pair for value in values for pair in value.split(","))
            ),
            help="Your names, or numbers, for the columns word, definition, pos, label, query and text.",
        ),
        click.option("--encoding", metavar="NAME", help="The encoding of your files, if it is not detected."),
        click.option(
            "--delimiter",
            metavar="CHAR",
            callback=lambda context, option, value: {"tab": "\t", r"\t": "\t"}.get(value, value),
            help="The character between the cells of your files, if it is not detected.",
        ),
        click.option("--sheet", metavar="NAME", help="The sheet to read, where a workbook has several."),
    ]
    for option in reversed(options):
        command = option(command)
    return command
