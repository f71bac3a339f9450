"""The commands of the reverse dictionary. Their libraries load only when one of them runs."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lexkit.cli._options import min_confidence_option, table_options
from lexkit.progress import say
from lexkit.reports._console import print_json, print_table
from lexkit.store._manifest import Json
from lexkit_model.commands import device_option

if TYPE_CHECKING:
    from lexkit_model.reverse import Answer

_EXPLAINING = ("reasons", "similarity", "shared")
_FOLDER = click.Path(path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
_QUERIES = click.option(
    "--queries", type=_FILE, help="A table with the columns word and query, in place of the test sets."
)
_SETS = click.option(
    "--set", "sets", multiple=True, metavar="NAME", help="Score only this test set, such as blind."
)
_RERANK = click.option(
    "--rerank/--no-rerank", default=True, help="Rescore the first answers, as is the default, or be quicker."
)
_CANDIDATES = click.option(
    "--candidates",
    type=click.Choice(["benchmark", "all"]),
    default="benchmark",
    show_default=True,
    help="Rank the benchmark words only, or all the words.",
)


def _glossary_options(command: Callable[..., None]) -> Callable[..., None]:
    dictionary = click.option(
        "--dictionary",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Search only this glossary's terms, by its definitions.",
    )
    clean = click.option(
        "--clean/--no-clean",
        default=True,
        help="Clean the glossary's definitions, as is the default, or keep their text as it is.",
    )
    return dictionary(table_options(clean(command)))


def _names(context: click.Context, option: click.Parameter, value: str | None) -> list[str] | None:
    if value is None:
        return None
    return [name for name in value.lower().replace(",", " ").split() if name != "none"]


_TRAINING_OPTIONS = [
    click.option(
        "--model",
        metavar="NAME",
        help="fused (the default); bilstm, the paper's model; bow, rnn, rdweci, supersense or ms-lstm.",
    ),
    click.option("--preset", type=click.Choice(["quick", "default", "full"]), help="How long to train."),
    click.option("--channels", callback=_names, metavar="A,B", help="The label tables to use, or none."),
    min_confidence_option,
    click.option("--encoder", metavar="NAME", help="A Hugging Face encoder, by name or folder."),
    click.option("--reranker", metavar="NAME", help="The larger model of the second stage, or none."),
    click.option(
        "--vectors",
        multiple=True,
        callback=lambda context, option, given: given or None,
        metavar="FILE",
        help="A word2vec or GloVe file, a spaCy model, 'encoder' or 'spelling'. Repeat it to join several.",
    ),
    click.option("--epochs", type=int, help="Passes over the definitions."),
    click.option("--steps", type=int, help="Stop after this many batches."),
    click.option(
        "--minutes", type=float, help="Stop each stage after this long. The result then depends on timing."
    ),
    click.option("--seed", type=int, help="Decides the starting weights and every random draw."),
    click.option("--config", type=_FILE, help="A TOML file of settings. Options override it."),
    click.option(
        "--resume",
        is_flag=True,
        help="Take the settings of the earlier training in RUN, and keep it if it is finished.",
    ),
]


def training_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_TRAINING_OPTIONS):
        command = option(command)
    return command


@click.command()
@click.argument("dataset", type=_FOLDER)
@click.option("--out", required=True, type=_FOLDER, metavar="RUN", help="The folder to write the run to.")
@training_options
@device_option
def train(dataset: Path, out: Path, **settings: Any) -> None:
    """Train a reverse dictionary on a dataset.

    If a training is stopped, the same command goes on from its checkpoint.
    """
    from lexkit_model import reverse

    reverse.train(dataset, out, **settings)
    click.echo(f"Wrote {out}")


@click.command("eval")
@click.argument("run", type=_FOLDER)
@_QUERIES
@_SETS
@_CANDIDATES
@click.option(
    "--prior",
    type=click.Choice(["pos", "initial", "length"], case_sensitive=False),
    help="Score as if the word's part of speech, first letter or length were known.",
)
@_RERANK
@device_option
@table_options
@_JSON
def evaluate(run: Path, as_json: bool, **options: Any) -> None:
    """Score a reverse dictionary on its test sets, beside the figures of Zhang et al. (2020)."""
    from lexkit_model import reverse
    from lexkit_model.reverse._report import print_report

    (print_json if as_json else print_report)(reverse.evaluate(run, **options))


@click.command()
@click.argument("runs", metavar="RUN RUN...", nargs=-1, required=True, type=_FOLDER)
@_QUERIES
@_SETS
@_CANDIDATES
@_RERANK
@device_option
@table_options
@_JSON
def compare(runs: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Score several runs on the same queries, and test whether each differs from the first."""
    from lexkit_model import reverse
    from lexkit_model.reverse._report import print_comparison

    (print_json if as_json else print_comparison)(reverse.compare(runs, **options))


@click.command()
@click.argument("run", type=_FOLDER)
@click.argument("description", nargs=-1, required=True)
@click.option("-k", default=10, show_default=True, metavar="N", help="How many answers to give.")
@click.option("--pos", metavar="P", help="Only words of this part of speech, or of these: noun,verb.")
@click.option("--pattern", metavar="GLOB", help="Only words spelt like this: ? is a character, * any number.")
@click.option("--length", metavar="N", help="Only words of this many characters: 6, 6-8 or 6+.")
@click.option(
    "--label",
    multiple=True,
    metavar="TABLE=LABEL",
    help="Only words with this label: lexnames=noun.food. May be repeated.",
)
@click.option("--explain", is_flag=True, help="Show what each channel gave, and the labels behind it.")
@_RERANK
@_glossary_options
@device_option
@_JSON
def lookup(run: Path, description: tuple[str, ...], explain: bool, as_json: bool, **options: Any) -> None:
    """Find the words that fit a description.

    RUN is the folder that `lexkit train` wrote.
    """
    from lexkit_model import reverse

    asked = {name: options.pop(name) for name in ("k", "pos", "pattern", "length", "label", "rerank")}
    dictionary, query = reverse.ReverseDictionary(run, **options), " ".join(description)
    answers = dictionary.lookup(query, **asked)
    if corrected := dictionary.correction(query):
        say(f"Searched for: {corrected}\nA word in quotation marks is taken as it is spelt.")
    _print_answers(answers, explain=explain, as_json=as_json)
    if reverse.are_poor(answers):
        is_filtered = any(asked[name] for name in asked.keys() - {"k", "rerank"})
        advice = "Try fewer filters, or other words." if is_filtered else "Try other words."
        say(f"These are poor matches: nothing that was found fits the description well. {advice}")


@click.command()
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=_FOLDER)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    default=8000,
    show_default=True,
    metavar="N",
    help="The port to listen on. 0 takes any free one.",
)
@click.option(
    "--queue",
    default=64,
    show_default=True,
    metavar="N",
    help="How many lookups may wait. Further ones get the status 503.",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="URL",
    help="Let this site's pages call the API (CORS), or any site's with '*'.",
)
@click.option(
    "--allow-host",
    "hosts",
    multiple=True,
    metavar="NAME",
    help="Answer to this name, as behind a proxy. Any other name but localhost is then refused.",
)
@_RERANK
@_glossary_options
@device_option
def serve(runs: tuple[Path, ...], **options: Any) -> None:
    """Serve a reverse dictionary as a search page, and as an API in the shape of Datamuse's."""
    from lexkit_model import server

    server.serve(runs, **options)


def _print_answers(answers: list["Answer"], *, explain: bool, as_json: bool) -> None:
    if as_json:
        print_json([_fields(answer, explain) for answer in answers])
        return
    rows = []
    for answer in answers:
        rows.append(
            [answer.spelling or answer.word, f"{answer.score:z.1f}", answer.pos or "", _definition(answer)]
        )
        rows += _explanation(answer) if explain else []
    if rows:
        print_table(["Word", "Score", "POS", "Definition"], rows, right=[1])
    else:
        say("No word passes the filters.")


def _explanation(answer: "Answer") -> list[list[str]]:
    facts = [f"{answer.fit} fit"] if answer.fit else []
    facts += [] if answer.similarity is None else [f"similarity {answer.similarity:.2f}"]
    facts += [f"shared words: {', '.join(answer.shared)}"] if answer.shared else []
    return [["  evidence", "", "", "; ".join(facts)]] * bool(facts) + [
        [f"  {reason.part}", f"{reason.score:+z.1f}", "", " ".join(reason.labels)]
        for reason in sorted(answer.reasons, key=lambda reason: -reason.score)
    ]


def _fields(answer: "Answer", explain: bool) -> Json:
    """What few definitions have is left out where there is none."""
    always = ("word", "score", "pos", "definition")
    fields = {key: value for key, value in asdict(answer).items() if value or key in always}
    return {key: value for key, value in fields.items() if explain or key not in _EXPLAINING}


def _definition(answer: "Answer") -> str:
    usage = answer.usage.split("; ") if answer.usage else []
    labels = "; ".join(dict.fromkeys(["offensive"] * answer.offensive + usage))
    return f"({labels}) " * bool(labels) + (answer.definition or "")
