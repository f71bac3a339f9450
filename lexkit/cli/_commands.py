"""The core's commands: `stats`, `diff`, `show`, `find`, `validate`, `export` and `sources`."""

from pathlib import Path
from typing import Any

import click

import lexkit
from lexkit._errors import InputError, SourceError
from lexkit.cli._options import min_confidence_option
from lexkit.progress import say
from lexkit.reports._console import print_json, print_table

_dataset = click.argument("dataset", type=click.Path(path_type=Path))
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON in place of text.")


@click.command()
@_dataset
@_json
@click.option(
    "--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write a report with plots."
)
def stats(dataset: Path, as_json: bool, html: Path | None) -> None:
    """Report how well the words of a dataset are labelled."""
    from lexkit.reports._stats_html import page
    from lexkit.reports._stats_text import print_stats
    from lexkit.store._replacing import replacing_file

    report = lexkit.stats(dataset)
    if html:
        with replacing_file(html) as draft:
            draft.write_text(page(report), encoding="utf-8", newline="\n")
        say(f"Wrote {html}")
    (print_json if as_json else print_stats)(report)


@click.command()
@click.argument("before", type=click.Path(path_type=Path))
@click.argument("after", type=click.Path(path_type=Path))
@_json
def diff(before: Path, after: Path, as_json: bool) -> None:
    """Say what changed between two datasets: words, definitions, labels and coverage.

    --json lists all the words that were added or removed.
    """
    from lexkit.reports._diff import print_diff

    (print_json if as_json else print_diff)(lexkit.diff(before, after))


@click.command()
@_dataset
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@_json
def show(dataset: Path, words: tuple[str, ...], as_json: bool) -> None:
    """Print all that a dataset knows of some words, labels, synsets or sense keys.

    A text that is both a word and a label is taken as a word. TABLE=LABEL is always a label.

    \b
    lexkit show data/en mice noun.Tops car.n.01 car%1:06:00:: sememes=animal
    """
    from lexkit.reports._entry_text import as_text

    lexicon = lexkit.Lexicon(dataset)
    entries, unknown = [], []
    for word in words:
        try:
            entries += lexicon.show(word)
        except InputError as error:
            unknown.append(str(error))
    if as_json:
        print_json(entries)
    elif entries:
        print("\n\n".join(as_text(own) for entry in entries for own in _with_lemmas(lexicon, entry)))
    if unknown:
        raise InputError("\n".join(dict.fromkeys(unknown)))


def _with_lemmas(lexicon: "lexkit.Lexicon", entry: dict[str, Any]) -> list[dict[str, Any]]:
    """Whoever asks for a form with no senses of its own, such as `mice`, most likely wants its lemma."""
    if entry["kind"] != "word" or (entry["senses"] and entry["form"] == entry["word"]):
        return [entry]
    lemmas = dict.fromkeys(row["lemma"] for row in entry["lemmas"] if row["lemma"] != entry["word"])
    return [entry, *map(lexicon.describe, lemmas)]


@click.command()
@_dataset
@click.argument("conditions", metavar="TABLE=LABEL...", nargs=-1)
@click.option("--pattern", metavar="GLOB", help="Keep the words that are spelt so, as in 'b??k*'.")
@min_confidence_option
@_json
def find(dataset: Path, conditions: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """List the words that have every given label, the commonest first.

    Give a label by its code or its name. A sememe's English or Chinese half is enough. A label also
    matches the narrower labels below it.

    \b
    lexkit find data/en root=spect pos=verb
    lexkit find data/en sememes=bird --pattern 'p*'
    """
    found = lexkit.find(dataset, *conditions, **options)
    if as_json:
        print_json(found)
    elif found:
        print("\n".join(row["word"] for row in found))
    else:
        say("No word meets every condition.")


@click.command()
@_dataset
def validate(dataset: Path) -> None:
    """Check that a dataset is intact, and that its training split gives away no test query."""
    if problems := lexkit.validate(dataset):
        print(*problems, sep="\n")
        raise InputError(f"{dataset} is not valid; build it again.")
    print(f"{dataset} is valid.")


@click.command()
@_dataset
@click.option(
    "--format", required=True, type=click.Choice(["multird", "csv", "jsonl", "parquet"], case_sensitive=False)
)
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="The folder to write to."
)
@click.option(
    "--shareable", is_flag=True, help="Leave out your own files, and whatever may not be passed on."
)
@click.option("--vectors", metavar="FILE", help="For multird: a word2vec or GloVe file, or a spaCy model.")
@min_confidence_option
def export(dataset: Path, out: Path, **options: Any) -> None:
    """Write a dataset in another format, or the part of it that may be passed on.

    \b
    lexkit export data/en --format csv --out tables
    lexkit export data/zh --format parquet --shareable --out zh-shareable
    """
    print(f"Wrote {lexkit.export(dataset, out, **options)}")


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
            failures.append(str(error))
    if failures:
        raise SourceError("\n".join(failures))
