"""The commands behind `make train-eval`."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import click

import lexkit
from lexkit_model.commands import device_option
from lexkit_model.commands._reverse import training_options

_FOLDER = click.Path(path_type=Path)


@click.command("train-eval")
@click.argument("dataset", type=_FOLDER)
@click.option("--out", required=True, type=_FOLDER, metavar="RUN", help="The folder to write the run to.")
@training_options
@device_option
def train_eval(dataset: Path, out: Path, **settings: Any) -> None:
    """Complete a dataset, train on it, and write the reports.

    It does the work of complete, train, eval and stats, and skips whatever is up to date.
    """
    from lexkit_model import reverse
    from lexkit_model.reverse._report import print_report

    print_report(reverse.train_eval(dataset, out, **settings))
    click.echo(_summary(lexkit.load(dataset), out))


@click.command("fetch-models")
@click.argument("code")
@training_options
@device_option
def fetch_models(code: str, resume: bool, device: str, **settings: Any) -> None:
    """Download the pretrained models that training needs for the language CODE.

    It takes the options of train, which then needs no network.
    """
    from lexkit_model import reverse

    reverse.fetch_models(code, **settings)
    click.echo("The models are in the cache.")


def _summary(dataset: "lexkit.Dataset", run: Path) -> str:
    words, definitions = (dataset.manifest["tables"][name]["rows"] for name in ("words", "definitions"))
    made = {
        dataset.path: f"{words:,} words, {definitions:,} definitions, and their labels, as Parquet tables",
        run: "the reverse dictionary",
        run / "report.md": "the scores above",
        run / "stats.html": "how well the words are labelled, with plots",
    }
    queries = dataset.table("queries", ["word", "query"])
    word, query = queries.loc[queries["query"].str.len().sub(20).abs().idxmin()]
    description = next(iter(lexkit.Language.of(dataset.language).example_queries), query)
    commands = [("lookup", run, description), ("show", dataset.path, word), ("serve", run)]
    width = max(len(str(path)) for path in made)
    lines = [f"  {path!s:{width}}  {what}" for path, what in made.items()]
    return "\n".join(["", "You now have:", *lines, "", "Try next:", *map(_typed, commands)])


def _typed(arguments: tuple[object, ...]) -> str:
    """Write a command as this user can type it. After `make`, `lexkit` is not on the PATH."""
    script = Path(sys.executable).with_name("lexkit")
    if (found := shutil.which("lexkit")) and Path(found).parent == script.parent:
        script = Path("lexkit")
    elif script.is_relative_to(Path.cwd()):
        script = script.relative_to(Path.cwd())
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return "  " + join([str(script), *map(str, arguments)])
