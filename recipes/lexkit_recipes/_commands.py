"""The commands that build and complete datasets, and `annotate`."""

import gc
import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import lexkit_recipes
from lexkit.cli._options import pairs, table_options
from lexkit.reports._console import print_table
from lexkit_recipes._corpus_options import corpus_options

if TYPE_CHECKING:
    from lexkit import Dataset

_PATH = click.Path(path_type=Path)
_WORDNET = click.Option(
    ["--wordnet"],
    type=_PATH,
    metavar="PATH",
    help="A wordnet of your own: WN-LMF, or Princeton's folder or zip.",
)
_CILIN = click.Option(["--cilin"], type=_PATH, metavar="FILE", help="A Cilin file of your own, for Chinese.")
_RARE_WORDS = click.Option(
    ["--rare-words"], is_flag=True, help="Add the English words that are too rare to have a known frequency."
)


def _build_command(
    language: str | None, *own: click.Parameter
) -> Callable[[Callable[..., None]], click.Command]:
    """Make a command with the options of every recipe, and its `own`."""
    options: list[click.Parameter] = [
        click.Option(
            ["--out"],
            type=_PATH,
            default=language and f"data/{language}",
            show_default=bool(language) or "data/CODE",
            metavar="DIR",
            help="The folder to write the dataset to.",
        ),
        click.Option(["--words"], type=_PATH, metavar="FILE", help="Keep only the words of this list."),
        click.Option(
            ["--dictionary"],
            type=_PATH,
            multiple=True,
            metavar="FILE",
            help="Add a dictionary. May be repeated.",
        ),
        click.Option(
            ["--clean/--no-clean"],
            default=True,
            help="Clean a dictionary's definitions, as is the default, or keep their text as it is.",
        ),
        click.Option(
            ["--labels"],
            multiple=True,
            metavar="NAME=FILE",
            callback=pairs,
            help="Add a label table. May be repeated.",
        ),
        click.Option(
            ["--corrections"],
            type=_PATH,
            metavar="FILE",
            help="Add and remove labels: a table of word, table, label, action and optionally sense_id.",
        ),
        *own,
        click.Option(
            ["--hownet"],
            type=_PATH,
            help="Take sememes from OpenHowNet's resources, or HowNet's record text.",
        ),
        click.Option(
            ["--treebank"],
            type=_PATH,
            multiple=True,
            metavar="FILE",
            help="Learn tags and lemmas from a CoNLL-U file. May be repeated.",
        ),
        click.Option(
            ["--without"], multiple=True, metavar="SOURCE", help="Leave a source out. May be repeated."
        ),
        click.Option(
            ["--skip-missing"], is_flag=True, help="Go on without the sources that cannot be fetched."
        ),
        click.Option(
            ["--seed"], type=click.IntRange(0), default=0, show_default=True, help="The random seed."
        ),
    ]
    return click.command(f"build-{language}" if language else "build", params=options)


@_build_command(None, click.Argument(["code"]), _WORDNET, _CILIN, _RARE_WORDS)
@table_options
def build(**options: Any) -> None:
    """Build the dataset of the language CODE, such as fr.

    A dataset is a folder of Parquet tables, with a language's words, their definitions and their labels.
    """
    _report(lexkit_recipes.build(**options))


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def languages(as_json: bool) -> None:
    """List the languages that `build` knows, with their sizes and terms of use."""
    listed = lexkit_recipes.languages()
    if as_json:
        click.echo(json.dumps(listed, indent=2))
        return
    rows = [
        (
            own["code"],
            own["name"],
            f"{own['lemmas']:,}",
            *("; ".join(own[key]) for key in ("terms", "titles")),
        )
        for own in listed
    ]
    print_table(["Code", "Language", "Lemmas", "Terms", "From"], rows, right=[2])


@_build_command("en", _WORDNET, _RARE_WORDS)
@table_options
def build_en(**options: Any) -> None:
    """Build the English dataset."""
    _report(lexkit_recipes.build_en(**options))


@_build_command("zh", _CILIN)
@table_options
def build_zh(**options: Any) -> None:
    """Build the Chinese dataset."""
    _report(lexkit_recipes.build_zh(**options))


@click.command("import-multird")
@click.argument("folder", metavar="DIR", type=_PATH)
@click.option("--out", type=_PATH, metavar="DIR", help="The folder to write to, if not data/multird-CODE.")
def import_multird(folder: Path, out: Path | None) -> None:
    """Turn the data folder of Zhang et al. (2020) into a dataset."""
    _report(lexkit_recipes.import_multird(folder, out))


@click.command()
@click.argument("dataset", type=_PATH)
@click.option(
    "--table", "tables", multiple=True, metavar="NAME", help="Only this label table. May be repeated."
)
def complete(dataset: Path, tables: tuple[str, ...]) -> None:
    """Predict the labels that a dataset lacks, each with a confidence."""
    from lexkit.reports._stats_text import print_accuracy

    completed = lexkit_recipes.complete(dataset, tables)
    print_accuracy(completed)
    click.echo(f"The predictions are in {completed.path / 'predicted_labels.parquet'}")


@click.command()
@click.argument("dataset", type=_PATH)
@click.argument("corpus", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--out",
    type=_PATH,
    metavar="FILE",
    help="Write this file, in the format of its ending. The default is to print CSV.",
)
@click.option("--text", is_flag=True, help="CORPUS is running text: give a row for each token.")
@corpus_options
def annotate(dataset: Path, corpus: tuple[Path, ...], out: Path | None, text: bool, **options: Any) -> None:
    """Add a dataset's labels to your own table of words, or to running text.

    With --text, CORPUS is text files, folders, tables with a text column, CoNLL-U, or - for standard input.
    """
    with _without_collection():
        from lexkit.files import write_table
        from lexkit.files._writers import check_table_ending
        from lexkit.store._places import check_writable
        from lexkit_recipes.annotation._api import check_out
        from lexkit_recipes.annotation._corpus import is_conllu_name, open_corpus

    if not out and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="")  # CSV has its own line ends
    if text:
        if out:
            (check_writable if is_conllu_name(out) else check_table_ending)(out)
        with open_corpus(dataset, corpus, **options) as files:
            files.write(out or sys.stdout)
    else:
        needing_text = {
            "--senses": options["senses"],
            "--columns text=NAME": "text" in options["columns"],
            "--out FILE.conllu": out and is_conllu_name(out),
            "A corpus of several files": len(corpus) > 1,
        }
        if given := [name for name, is_given in needing_text.items() if is_given]:
            raise click.UsageError(f"{given[0]} needs running text. Add --text.")
        if out:
            check_out(out, corpus[0])
        reading = {name: options[name] for name in ("columns", "encoding", "delimiter", "sheet")}
        table = lexkit_recipes.annotate(
            dataset, corpus[0], min_confidence=options["min_confidence"], **reading
        )
        write_table(table, out or sys.stdout)
    if out:
        click.echo(f"Wrote {out}", err=True)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Spare the garbage collector what loads here and stays to the end. It would slow a short job."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _report(dataset: "Dataset") -> None:
    tables = dataset.manifest["tables"]
    rows = [(name, f"{table['rows']:,}", ", ".join(table["sources"])) for name, table in tables.items()]
    print_table(["Table", "Rows", "Sources"], rows, right=[1])
    click.echo(f"The dataset is in {dataset.path}")
