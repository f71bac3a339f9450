"""The steps of every build.

A recipe is two functions. `gather` gets its resources from `build.sources`, and so settles all that the
dataset depends on. `tables` makes the tables from them, and is not run if the dataset is up to date.
The pipeline adds the user's label tables, applies their corrections, and completes `label_names`, for which a
recipe may give some rows.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import pandas as pd

from lexkit import Dataset, Draft, Language, load, write_dataset
from lexkit.dataset._schema import LEXICON_ENTRIES
from lexkit.progress import say, stage, warn
from lexkit.store._manifest import digest
from lexkit.text._models import with_text_models
from lexkit_recipes.pipeline._cache import is_built, mark_built
from lexkit_recipes.pipeline._corrections import corrected
from lexkit_recipes.pipeline._label_names import NameSources, gather_names, label_names
from lexkit_recipes.pipeline._own_files import OwnFiles
from lexkit_recipes.pipeline._sources import Sources
from lexkit_recipes.pipeline._vocabulary import TEST_WORDS, draw_tests

Tables = Mapping[str, pd.DataFrame | None]  # None is a table whose sources are absent
_Resources = TypeVar("_Resources")


@dataclass(frozen=True)
class Build:
    """What a recipe works with. It may put texts or bytes into `files`, to be saved beside the tables."""

    language: Language
    seed: int
    sources: Sources
    own: OwnFiles
    files: dict[str, str | bytes] = field(default_factory=dict)
    treebanks: list[pd.DataFrame] = field(default_factory=list)  # the pipeline adds them to `tagged_text`

    def with_drawn_tests(
        self, queries: pd.DataFrame, definitions: pd.DataFrame, pool: set[str], size: int = TEST_WORDS
    ) -> pd.DataFrame:
        """Return the `queries` for the user's words, and seen and unseen sets from the rest of `pool`."""
        queries = self.own.listed(queries)
        drawn = draw_tests(definitions, pool.difference(queries["word"].tolist()), self.seed, size)
        return pd.concat([drawn, queries], ignore_index=True)


def run_recipe(
    build: Build, resources: _Resources, tables: Callable[[Build, _Resources], Tables], out: Path
) -> Dataset:
    """Write the tables of the gathered `resources` to `out`, unless it is up to date."""
    sources, language = build.sources, build.language
    names = gather_names(sources)
    for note in sources.notes:
        warn(note)
    inputs = digest(language.code, sources.records, sources.options, build.seed)
    if is_built(out, inputs):
        say(f"{out} is up to date.")
        return load(out)

    made = {name: rows for name, rows in tables(build, resources).items() if rows is not None}
    if build.treebanks:
        made["tagged_text"] = pd.concat([made.get("tagged_text"), *build.treebanks], ignore_index=True)
    made = _completed(build, made, names)
    draft = Draft(
        language.code, made, sources.records, build.seed, sources.options, sources.notes, build.files
    )
    with stage("Writing the dataset"):
        dataset = write_dataset(draft, out)
    _report_withheld(dataset)
    dataset = with_text_models(dataset)
    mark_built(out, inputs)
    return dataset


def _report_withheld(dataset: Dataset) -> None:
    rows = dataset.table("definitions", ["source", "split"])
    if counts := rows["source"][rows["split"] == "withheld"].value_counts().to_dict():
        listed = ", ".join(f"{count:,} from {source}" for source, count in counts.items())
        say(f"Definitions withheld from training, because they give away held-out text: {listed}.")


def _completed(build: Build, made: dict[str, pd.DataFrame], names: NameSources) -> dict[str, pd.DataFrame]:
    """Add `label_names`, and the user's tables and corrections. Their table replaces ours of its name."""
    own = build.own.label_tables(made["words"])
    ours = {name: rows for name, rows in made.items() if rows is not own.get(name)}
    if len(build.own.definitions):
        ours["words"] = build.own.with_capitals(ours["words"], ours["definitions"])
    if build.own.added_by:
        ours["words"] = ours["words"].assign(added_by=ours["words"]["word"].map(build.own.added_by))
    if (entries := build.own.lexicon_entries()) is not None:
        ours[LEXICON_ENTRIES] = entries
    given = build.own.label_names()
    named = {name: own[name] for name in given["table"]} | ours
    named["label_names"] = pd.concat([ours.get("label_names"), given])
    with stage("Naming the labels"):
        ours["label_names"] = label_names(named, names, build.language)
    for name in sorted(own.keys() & ours.keys()):
        build.sources.note(
            f"lexkit's table {name} is left out, because a label table of the builder's has that name. "
            "To have both, give yours another name."
        )
        warn(build.sources.notes[-1])
    made = made | ours | {name: build.own.tied_to_senses(name, made.get("senses")) for name in own}
    if not build.own.corrections:
        return made

    def name_labels(edited: dict[str, pd.DataFrame]) -> pd.DataFrame:
        tables = {name: edited.get(name, rows) for name, rows in named.items()}
        return label_names(tables, names, build.language)

    with stage("Correcting the labels"):
        made, files = corrected(made, *build.own.corrections, build.language, name_labels)
    build.files.update(files)
    return made
