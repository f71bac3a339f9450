"""`lexkit sources`."""

import click

from lexkit._errors import SourceError
from lexkit.progress import warn


@click.group()
def sources() -> None:
    """List and fetch the resources that datasets are built from.

    A source is looked for in the cache (LEXKIT_HOME), then in the mirror (LEXKIT_MIRROR, a folder of
    NAME.tar.xz), then upstream, unless LEXKIT_OFFLINE=1.
    """


@sources.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print every field, as JSON.")
def list_sources(as_json: bool) -> None:
    """Show each source, its terms, and where it would come from."""
    from dataclasses import asdict

    from lexkit.reports._console import print_json, print_table
    from lexkit.sources._catalogue import SOURCES

    if as_json:
        print_json([asdict(source) | {"status": source.status()} for source in SOURCES.values()])
    else:
        rows = [
            (source.name, source.status(), f"{source.size / 1e6:.1f}", source.title, source.terms)
            for source in SOURCES.values()
        ]
        print_table(["Source", "Status", "MB", "Contents", "Terms"], rows, right=[2])


@sources.command("fetch")
@click.argument("names", nargs=-1, metavar="[NAME]...")
def fetch_sources(names: tuple[str, ...]) -> None:
    """Put the named sources, or all, into the cache and print their folders.

    Those that are cached already are checked against their digests.
    """
    from lexkit.sources import fetch, source
    from lexkit.sources._catalogue import SOURCES

    failures = []
    # A mistyped name is refused before the first download, and one missing source does not stop the rest.
    for wanted in [source(name) for name in names or SOURCES]:
        try:
            click.echo(f"{wanted.name}\t{fetch(wanted.name, verify=True)}")
        except SourceError as error:
            if wanted.sample and not names:  # A mirror need not have these, and no build stops for them.
                warn(str(error))
            else:
                failures.append(str(error))
    if failures:
        raise SourceError("\n".join(failures))
