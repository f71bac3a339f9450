"""The tables of the Chinese dataset."""

import pandas as pd

from lexkit.progress import stage
from lexkit_recipes._background import in_background
from lexkit_recipes.chinese import _readings as readings
from lexkit_recipes.chinese._pos import parts_of_speech
from lexkit_recipes.chinese._resources import Resources
from lexkit_recipes.chinese._vocabulary import known_or_common, without_placeholders
from lexkit_recipes.morphology._characters import character_morphemes
from lexkit_recipes.pipeline._build import Build, Tables
from lexkit_recipes.pipeline._columns import is_in
from lexkit_recipes.pipeline._splits import in_own_language, with_later_queries, written_queries
from lexkit_recipes.pipeline._vocabulary import words_with_frequencies
from lexkit_recipes.readers._cedict import read_cedict
from lexkit_recipes.readers._cilin import categories_of
from lexkit_recipes.readers._jieba_dictionary import read_jieba_dictionary
from lexkit_recipes.readers._moedict import read_moedict, resolve

TEST_WORDS = 2000
_WRITTEN = {"description": "zh-descriptions.tsv", "question": "zh-idioms.tsv", "dev": "zh-dev.tsv"}
_WRITTEN_LATER = {"dev": "zh-everyday.tsv", "blind": "zh-blind.tsv"}


def tables(build: Build, resources: Resources) -> Tables:
    own, sources, groups = build.own, build.sources, resources.groups
    dictionaries = [
        sources.read(name, read_moedict, folder) for name, folder in resources.dictionaries.items()
    ]
    senses = pd.concat(dictionaries, ignore_index=True) if dictionaries else pd.DataFrame()
    cedict = sources.read("cc-cedict", read_cedict, resources.cedict) if resources.cedict else None
    definitions = own.listed(_definitions(build, senses, cedict))
    jieba = read_jieba_dictionary()

    defined, labelled = _words_of(definitions), _words_of(resources.sememes, groups)
    benchmark = own.words or defined & labelled or defined
    listed = labelled | _words_of(resources.glossary, cedict)
    candidates = own.words or defined | listed | _words_of(jieba)
    with (
        stage("Drawing the test sets"),
        in_background(words_with_frequencies, candidates, build.language) as frequencies,
    ):
        definitions, queries = _split(build, definitions, benchmark)
        cedict = None if cedict is None else readings.usual_first(cedict)
        pos = parts_of_speech(
            pd.concat([own.pos, senses], ignore_index=True), resources.glossary, jieba, cedict
        )
        general = frequencies()
    with stage("Listing the words"):
        defined = _words_of(definitions)  # A word that only copied a held-out one has lost its definitions.
        general = known_or_common(general, defined | listed, jieba)
        words = own.vocabulary(general.assign(benchmark=is_in(general["word"], benchmark & defined)))
        words = readings.with_readings(words, cedict, senses)

    return {
        "words": words,
        "definitions": definitions,
        "queries": with_later_queries(queries, _WRITTEN_LATER, definitions, words),
        "pos": pos,
        "morphemes": character_morphemes(words["word"].tolist()),
        "sememes": None if resources.sememes is None else without_placeholders(resources.sememes),
        "categories": None if groups is None else categories_of(groups),
        "synonym_groups": groups,
        "translations": None if cedict is None else readings.translations(cedict),
    }


def _definitions(build: Build, senses: pd.DataFrame, cedict: pd.DataFrame | None) -> pd.DataFrame:
    """Return those of the Chinese dictionaries and the user's, or CC-CEDICT's glosses if there are none."""
    own = build.own.definitions.assign(copies=None)
    if senses.empty and own.empty and cedict is not None:
        build.sources.note("The definitions are the translations of cc-cedict, which are in English.")
        glosses = readings.translations(readings.usual_first(cedict))
        return pd.concat([own, glosses.rename(columns={"translation": "definition"})], ignore_index=True)
    rows = pd.concat([None if senses.empty else resolve(senses), own], ignore_index=True)
    return rows.fillna({"language": build.language.code})


def _words_of(*tables: pd.DataFrame | None) -> set[str]:
    return {word for rows in tables if rows is not None for word in rows["word"].tolist()}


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
    original = in_own_language(definitions[definitions["copies"].isna()], build.language)
    pool = benchmark.intersection(original["word"].tolist())
    queries = build.with_drawn_tests(written, original, pool, TEST_WORDS)
    definitions = build.split(definitions, queries, pool)
    held_out = definitions.loc[definitions["split"] != "train", "word"]
    return definitions[~is_in(definitions["copies"], held_out)], queries
