"""The commands of word sense disambiguation. Only `train` needs torch."""

import os
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lexkit._errors import needing_extra
from lexkit.progress import say
from lexkit.reports._console import print_json, print_table
from lexkit_model.commands import device_option

if TYPE_CHECKING:
    from lexkit.store._manifest import Json
    from lexkit_model.senses import Neighbour, Tag

_FOLDER = click.Path(path_type=Path)
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
_METHODS = "best, wmfvec, jcn+wmfvec, elesk, jcn+elesk, ldavec, first-sense or random"


@click.group()
def wsd() -> None:
    """Learn sense vectors, and give words their senses."""


@wsd.command()
@click.argument("dataset", type=_FOLDER)
@click.option("--out", required=True, type=_FOLDER, metavar="RUN", help="The folder to write the run to.")
@click.option("--dimensions", type=int, help="The length of a sense vector (K in Guo and Diab).")
@click.option("--regularization", type=float, help="The weight of the L2 penalty (lambda in Guo and Diab).")
@click.option("--missing-weight", type=float, help="The weight of a word that a definition lacks.")
@click.option("--iterations", type=int, help="How many rounds of alternating least squares to run.")
@click.option("--lda-iterations", type=int, help="How many rounds of Gibbs sampling to run for ldavec.")
@click.option("--encoder", metavar="NAME", help="The Hugging Face encoder that the method `best` uses.")
@click.option(
    "--multilingual",
    is_flag=True,
    default=None,
    help="Train one run that serves any language with a linked wordnet.",
)
@click.option("--layers", type=int, help="How many of the encoder's layers are kept and tuned; 0 for all.")
@click.option("--seed", type=int, help="Decides every random draw.")
@device_option
def train(dataset: Path, out: Path, **settings: Any) -> None:
    """Learn sense vectors and a disambiguator from an English dataset."""
    with needing_extra("model"):
        from lexkit_model.senses import train

    train(dataset, out, **{name: value for name, value in settings.items() if value is not None})
    click.echo(f"Wrote {out}")


@wsd.command("eval")
@click.argument("run", type=_FOLDER)
@click.option("--method", "methods", multiple=True, metavar="NAME", help=f"Only {_METHODS}. May be repeated.")
@click.option("--semcor", is_flag=True, help="Also score SemCor, which is 30 times as large.")
@click.option("--keys", type=_FOLDER, metavar="DIR", help="Where to write the key files, if not to RUN/keys.")
@_JSON
def evaluate(run: Path, as_json: bool, **options: Any) -> None:
    """Score a disambiguator's methods, beside the figures of Guo and Diab (2012)."""
    from lexkit_model import senses

    (print_json if as_json else _print_report)(senses.evaluate(run, **options))


@wsd.command()
@click.argument("run", type=_FOLDER)
@click.argument("text", nargs=-1)
@click.option("--file", type=click.Path(exists=True, dir_okay=False), help="Read the text from this file.")
@click.option("--method", default="best", show_default=True, metavar="NAME", help=f"{_METHODS}.")
@_JSON
def tag(run: Path, text: tuple[str, ...], file: str | None, method: str, as_json: bool) -> None:
    """Give each word of a text its sense. TEXT may name a file; without it, standard input is read."""
    from lexkit.files import read_text
    from lexkit_model import senses
    from lexkit_model.senses._inventory import ENGLISH

    given = " ".join(text)
    if file and given:
        raise click.UsageError("Give a text or --file, and not both.")
    disambiguator = senses.Disambiguator(run, method)
    if file or os.path.isfile(given):  # noqa: PTH113, since a Path raises on a long text
        given = read_text(Path(file or given), ENGLISH)
    elif given == "-" or not text:
        given = read_text(sys.stdin.buffer, ENGLISH, "Standard input")
    tags = disambiguator.tag(given)
    print_json(list(map(asdict, tags))) if as_json else _print_tags(tags)


@wsd.command()
@click.argument("run", type=_FOLDER)
@click.argument("sense")
@click.option("-k", default=10, show_default=True, metavar="N", help="How many senses to give.")
@_JSON
def similar(run: Path, sense: str, k: int, as_json: bool) -> None:
    """List the senses nearest to SENSE: a word, mouse.n.01, mouse#n#1 or mouse%1:05:00::."""
    from lexkit_model import senses

    neighbours = senses.Disambiguator(run).similar(sense, k)
    print_json(list(map(asdict, neighbours))) if as_json else _print_neighbours(neighbours)


def _print_report(report: "Json") -> None:
    rows = []
    for title, methods in report["sets"].items():
        raw = report["raw_text"].get(title)
        for index, (name, ours) in enumerate(methods.items()):
            paper, scores = report["paper"].get(title, {}).get(name, {}), {"all": ours} | ours["pos"]
            f1 = [
                (f"{scores[pos]['f1']:.1f}" if pos in scores else "")
                + (f" ({paper[pos]:.1f})" if pos in paper else "")
                for pos in ("all", "noun", "verb", "adj", "adv")
            ]
            heading = "" if index else f"{title} ({ours['n']:,})"
            rows.append(
                [
                    heading,
                    name + "*" * ours["uses_own_counts"],
                    f"{ours['precision']:.1f}",
                    f"{ours['recall']:.1f}",
                    *f1,
                    f"{raw[name]['f1']:.1f}" if raw else "",
                ]
            )
    print_table(
        ["Set", "Method", "Precision", "Recall", "F1", "Nouns", "Verbs", "Adjectives", "Adverbs", "Raw text"],
        rows,
    )
    print("\nThe last six columns are F1. The paper's figures are in brackets.")
    print("For raw text, lexkit finds the tokens, lemmas and parts of speech.", *report["notes"], sep="\n")
    if "semcor" in report["sets"]:
        print("* This method uses counts drawn from SemCor, so its score there is too high.")


def _print_tags(tags: Sequence["Tag"]) -> None:
    if not tags:
        say("The text has no content words.")
        return
    rows = [
        [" ".join(tag.text.split()), tag.sense_id or "No sense", tag.lexname or "", tag.gloss or ""]
        for tag in tags
    ]
    # Rich would take minutes over a book.
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    for row in rows:
        print("  ".join([*map(str.ljust, row, widths), row[3]]).rstrip())


def _print_neighbours(neighbours: Sequence["Neighbour"]) -> None:
    rows = [[near.sense_id, f"{near.score:.2f}", near.lexname, near.gloss] for near in neighbours]
    print_table(["Sense", "Cosine", "Lexname", "Gloss"], rows, right=[1])
