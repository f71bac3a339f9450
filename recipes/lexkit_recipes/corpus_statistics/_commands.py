"""The commands `count`, `keyness` and `concordance`."""

import io
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import lexkit_recipes
from lexkit_recipes._corpus_options import corpus_options

if TYPE_CHECKING:
    import pandas as pd

_PATH = click.Path(path_type=Path)
_dataset = click.argument("dataset", type=_PATH)
_corpus = click.argument("corpus", type=_PATH, nargs=-1, required=True)
_table = click.option(
    "--table",
    metavar="NAME",
    help="What to count: a label table, lemma or sense_id. [default: lexnames, or categories in Chinese]",
)
_level = click.option(
    "--level", type=int, metavar="N", help="Count only this level of the Cilin categories. 1 is the broadest."
)
_out = click.option(
    "--out",
    type=_PATH,
    metavar="FILE",
    help="Write this file, in the format of its ending. The default is to print CSV.",
)


@click.command()
@_dataset
@_corpus
@_table
@_level
@click.option("--by", metavar="COLUMN", help="Give a row for each value of this column, such as folder.")
@_out
@corpus_options
def count(
    dataset: Path,
    corpus: Sequence[Path],
    table: str | None,
    level: int | None,
    by: str | None,
    out: Path | None,
    **options: Any,
) -> None:
    """Count the labels of each document, or list a corpus's vocabulary.

    CORPUS is text files, folders, tables with a text column, CoNLL-U, or the tokens that `annotate` wrote.
    """
    from lexkit_recipes.corpus_statistics._count import count_in_parts

    write, tokens = _writer(out), lexkit_recipes.token_tables(dataset, corpus, **options)
    write(count_in_parts(tokens, table, by=by, level=level, dataset=dataset))


class _WithReferences(click.Command):
    """Takes all the names of `--reference old/*.txt`. Click would give all but the first to the target."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        has_target = not any(argument.startswith("-") for argument in args[:2])
        spelt_out: list[str] = []
        for argument in args:
            if has_target and spelt_out[-2:-1] == ["--reference"] and not argument.startswith("-"):
                spelt_out.append("--reference")
            spelt_out.append(argument)
        return super().parse_args(ctx, spelt_out)


@click.command(cls=_WithReferences)
@_dataset
@_corpus
@click.option(
    "--by", metavar="COLUMN=VALUE", help="Compare the documents that have this value with all the others."
)
@click.option(
    "--reference",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    metavar="CORPUS...",
    help="Compare CORPUS with this other corpus, in place of --by.",
)
@_table
@_level
@click.option("--html", type=_PATH, metavar="FILE", help="Also write a page with a plot and examples.")
@_out
@corpus_options
def keyness(
    dataset: Path,
    corpus: Sequence[Path],
    by: str | None,
    reference: Sequence[Path],
    table: str | None,
    level: int | None,
    html: Path | None,
    out: Path | None,
    **options: Any,
) -> None:
    """Find the labels that a corpus uses more, or less, than another.

    CORPUS is text files, folders, tables with a text column, CoNLL-U, or the tokens that `annotate` wrote.
    """
    write, titles = _writer(out), (_title(corpus), _title(reference)) if reference else None
    target = lexkit_recipes.token_tables(dataset, corpus, **options)
    other = lexkit_recipes.token_tables(dataset, reference, **options) if reference else None
    figures = lexkit_recipes.keyness(
        target, other, by=by, table=table, level=level, html=html, titles=titles, dataset=dataset
    )
    write([figures])
    if html:
        click.echo(f"Wrote {html}", err=True)


@click.command()
@_dataset
@_corpus
@click.option("--label", required=True, metavar="TABLE=LABEL", help="A label's code or name, or lemma=WORD.")
@click.option(
    "--width",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    help="How many tokens to show on each side.",
)
@_out
@corpus_options
def concordance(
    dataset: Path, corpus: Sequence[Path], label: str, width: int, out: Path | None, **options: Any
) -> None:
    """Print each token that has a label, in its context.

    CORPUS is text files, folders, tables with a text column, CoNLL-U, or the tokens that `annotate` wrote.
    """
    from lexkit_recipes.corpus_statistics._concordance import concordance_in_parts

    write, tokens = _writer(out), lexkit_recipes.token_tables(dataset, corpus, **options)
    write(concordance_in_parts(tokens, label, width=width, dataset=dataset))


def _writer(out: Path | None) -> "Callable[[Iterable[pd.DataFrame]], None]":
    """Refuse a file that cannot be written before the corpus is read."""
    from lexkit.files import write_table
    from lexkit.files._writers import check_table_ending

    if out:
        check_table_ending(out)
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="")  # CSV has its own line ends

    def write(tables: "Iterable[pd.DataFrame]") -> None:
        write_table(tables, out or sys.stdout)
        if out:
            click.echo(f"Wrote {out}", err=True)

    return write


def _title(paths: Sequence[Path]) -> str:
    return paths[0].resolve().name + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")
