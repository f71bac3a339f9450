"""The tables of the Chinese dataset."""

import pandas as pd

from lexkit.progress import stage
from lexkit_recipes._background import in_background
from lexkit_recipes.chinese.pos import parts_of_speech
from lexkit_recipes.chinese.resources import Resources
from lexkit_recipes.morphology.characters import character_morphemes
from lexkit_recipes.readers.moedict import read_moedict, resolve
from lexkit_recipes.skeleton.build import Build, Tables
from lexkit_recipes.skeleton.splits import written_queries
from lexkit_recipes.skeleton.vocabulary import words_with_frequencies

TEST_WORDS = 2000
_WRITTEN = {"description": "zh-descriptions.tsv", "question": "zh-idioms.tsv", "dev": "zh-dev.tsv"}


def tables(build: Build, resources: Resources) -> Tables:
    own, sources = build.own, build.sources
    dictionaries = [
        sources.read(name, read_moedict, folder) for name, folder in resources.dictionaries.items()
    ]
    senses = pd.concat(dictionaries, ignore_index=True) if dictionaries else pd.DataFrame()
    parts = [resolve(senses) if dictionaries else None, own.definitions.assign(copies=None)]
    definitions = own.listed(pd.concat(parts, ignore_index=True))
    defined = set(definitions["word"].tolist())
    benchmark = own.words or defined & _labelled_words(resources) or defined

    with (
        stage("Drawing the test sets"),
        in_background(words_with_frequencies, defined, build.language) as frequencies,
    ):
        definitions, queries = _split(build, definitions, benchmark)
        pos = parts_of_speech(pd.concat([own.pos, senses], ignore_index=True), resources.glossary)
        general = frequencies()
    general = general[general["word"].isin(definitions["word"])]
    words = own.vocabulary(general.assign(benchmark=general["word"].isin(benchmark)))

    return {
        "words": words,
        "definitions": definitions,
        "queries": queries,
        "pos": pos,
        "morphemes": character_morphemes(words["word"].tolist()),
        "sememes": resources.sememes,
        "categories": resources.categories,
        **own.label_tables(words),
    }


def _labelled_words(resources: Resources) -> set[str]:
    labels = (rows for rows in (resources.sememes, resources.categories) if rows is not None)
    return {word for rows in labels for word in rows["word"].tolist()}


def _split(build: Build, definitions: pd.DataFrame, benchmark: set[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the definitions with their splits, and the queries. No held-out word's text is copied."""
    build.sources.note(
        "The description and question sets are model-written stand-ins for the paper's, "
        "so their scores cannot be compared with its figures."
    )
    build.sources.note(
        f"The seen and unseen sets were drawn with seed {build.seed}, and are not the paper's."
    )
    written = pd.concat([written_queries(file, name) for name, file in _WRITTEN.items()])
    original = definitions[definitions["copies"].isna()]
    pool = benchmark.intersection(original["word"].tolist())
    queries = build.with_drawn_tests(written, original, pool, TEST_WORDS)
    definitions = build.split(definitions, queries, pool)
    held_out = definitions.loc[definitions["split"] != "train", "word"]
    return definitions[~definitions["copies"].isin(held_out)], queries
