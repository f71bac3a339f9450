"""The options of the commands that read a corpus. Importing this is instant."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from lexkit.cli._options import min_confidence_option, table_options


def corpus_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the keywords of `token_tables`, and make it fail at its end if a file was unreadable."""

    @click.option(
        "--senses",
        type=click.Path(path_type=Path),
        metavar="RUN",
        help="Choose senses with this run of `lexkit wsd train`, which is more accurate and slower.",
    )
    @click.option(
        "--all-senses", is_flag=True, help="Give a token the labels of all its senses, commonest first."
    )
    @click.option(
        "--terms/--no-terms",
        default=True,
        help="Make one row of a multiword term, as is the default, or keep a row for each word.",
    )
    @click.option(
        "--jobs", type=click.IntRange(1), default=1, metavar="N", help="Label text in this many processes."
    )
    @min_confidence_option
    @table_options
    @wraps(command)
    def run(**options: Any) -> None:
        errors: list[Exception] = []
        outputs = [options[name] for name in ("out", "html") if options.get(name)]
        command(**options, exclude=outputs, on_error=errors.append)
        if errors:
            files = "1 file" if len(errors) == 1 else f"{len(errors):,} files"
            raise click.ClickException(
                f"{files} could not be read in full, as the warnings above say. The result has all the rest."
            )

    return run
