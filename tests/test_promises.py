"""What a release promises: its interface stays, and its folders keep opening.

`interface.txt` may gain lines, and must never lose one. The `format-N` folders are never rewritten.
"""

import inspect
from importlib import import_module
from pathlib import Path

import click
import pytest

import lexkit
from lexkit.cli import main
from lexkit_model import reverse, senses, server
from lexkit_recipes import annotate

FORMAT_1, FORMAT_2 = (Path(__file__).with_name(f"format-{version}") for version in (1, 2))
PACKAGES = [
    "lexkit",
    *(f"lexkit.{name}" for name in ("cli", "files", "progress", "sources", "store", "text")),
    "lexkit_recipes",
    *(f"lexkit_model.{name}" for name in ("reverse", "senses", "server")),
]


def python_names(name, value):
    """Yield a name, each of its parameters with any place that it has, and the same for its members."""
    yield name
    if inspect.isfunction(value) or (inspect.isclass(value) and not issubclass(value, Exception)):
        for place, parameter in enumerate(inspect.signature(value).parameters.values()):
            position = "" if parameter.kind >= parameter.KEYWORD_ONLY else f"{place}: "
            yield f"{name}({position}{parameter.name})"
    for member in vars(value) if inspect.isclass(value) else ():
        if not member.startswith("_"):
            yield from python_names(f"{name}.{member}", getattr(value, member))


def command_names(name, command):
    yield name
    yield from (f"{name} {spelling}" for option in command.params for spelling in option.opts)
    for own in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from command_names(f"{name} {own}", command.get_command(None, own))


def interface():
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            yield from python_names(f"{package.__name__}.{name}", getattr(package, name))
    yield from command_names("lexkit", main)
    for path, route in server.create_app(FORMAT_1 / "fused").openapi()["paths"].items():
        yield f"GET {path}"
        yield from (f"GET {path} {parameter['name']}" for parameter in route["get"].get("parameters", []))


def test_the_public_names_options_and_routes_are_the_pinned_ones():
    assert set(interface()) == set(Path(__file__).with_name("interface.txt").read_text().splitlines())


def test_a_dataset_of_format_1_opens_whole():
    dataset = lexkit.load(FORMAT_1 / "dataset")
    assert lexkit.validate(dataset) == []
    rows = {name: len(dataset.table(name)) for name in dataset.tables}
    assert rows == {"words": 6, "definitions": 7, "queries": 1, "pos": 7, "morphemes": 2, "sememes": 3}
    assert dataset.label_matrix("sememes", min_words=2).labels == ["route|道路"]


def test_a_dataset_of_format_2_opens_whole():
    dataset = lexkit.load(FORMAT_2 / "dataset")
    assert lexkit.validate(dataset) == []
    rows = {name: len(dataset.table(name)) for name in dataset.tables}
    assert rows == {"words": 6, "definitions": 7, "queries": 1, "pos": 7, "morphemes": 2, "sememes": 3} | {
        "inflections": 1,
        "translations": 1,
        "label_names": 1,
        "morphology": 2,
        "synonym_groups": 2,
    }
    assert dataset.table("definitions")["usage"].dropna().tolist() == ["computing"]


def test_a_completed_dataset_of_format_2_keeps_its_predictions_and_its_predictors():
    dataset = lexkit.load(FORMAT_2 / "completed")
    assert lexkit.validate(dataset) == []
    stored = dataset.predictions(0.5).query("word == 'quafen' and table == 'sememes'")
    assert set(stored["label"]) == {"blue", "fish"}
    assert annotate(dataset, ["zumfen"], min_confidence=0.5).loc[0, "lexnames"] == "noun.fish"


@pytest.mark.parametrize(
    ("run", "query", "word"),
    [
        (FORMAT_1 / "fused", "a pet that purrs", "cat"),
        (FORMAT_1 / "bilstm-zh", "夜空里的亮带", "银河"),
        (FORMAT_2 / "fused", "a pet that purrs", "cat"),
        (FORMAT_2 / "bilstm", "a pet that purrs", "cat"),
    ],
)
def test_a_released_run_answers(run, query, word):
    answer = reverse.ReverseDictionary(run).lookup(query)[0]
    assert (answer.word, answer.definition) == (word, query)


@pytest.mark.parametrize("folder", [FORMAT_1, FORMAT_2])
def test_a_released_wsd_run_scores_and_tags(folder, tmp_path):
    report = senses.evaluate(folder / "wsd", semcor=True, keys=tmp_path)
    assert report["sets"]["senseval2"]["jcn+wmfvec"]["f1"] == 100
    assert senses.Disambiguator(folder / "wsd").tag("A keyboard and a mouse.")[1].synset == "mouse.n.02"
