"""The tables of the English dataset."""

import pandas as pd

from lexkit.progress import stage
from lexkit_recipes._background import in_background
from lexkit_recipes.english.resources import Resources
from lexkit_recipes.english.sense_tables import sense_tables
from lexkit_recipes.morphology.segmenter import MODEL_FILE, learn_morphemes
from lexkit_recipes.readers import wordnet
from lexkit_recipes.skeleton.build import Build, Tables
from lexkit_recipes.skeleton.columns import is_in
from lexkit_recipes.skeleton.splits import written_queries
from lexkit_recipes.skeleton.vocabulary import fill_benchmark, words_with_frequencies
from lexkit_recipes.skeleton.wordnet import wordnet_synsets

BENCHMARK_WORDS = 50_000
_DEFINITIONS = pd.Index(["word", "definition", "pos", "sense_id", "source"])


def tables(build: Build, resources: Resources) -> Tables:
    entries = resources.wiktionary.dropna(subset="definition")
    general = _general_words(build, resources, entries)
    words = build.own.vocabulary(general)
    own_labels = build.own.label_tables(words)

    with (
        stage("Finding morphemes"),
        in_background(
            learn_morphemes, general, resources.gold_morphemes, build.seed, words["word"]
        ) as morfessor,
    ):
        synsets = wordnet_synsets(resources.wordnet)
        senses = wordnet.join_senses(resources.senses, synsets)
        relations = wordnet.relations(synsets)
        definitions, queries = _definitions_and_queries(
            build, [senses, entries], resources.paper_tests, words
        )
        pos = _parts_of_speech(build, senses, resources.wiktionary)
        for_disambiguation = sense_tables(build, resources.sense_folders, senses)
        morphemes, build.files[MODEL_FILE] = morfessor()

    return {
        "words": words,
        "definitions": definitions,
        "queries": queries,
        "lexnames": senses.rename(columns={"lexname": "label"}),
        "pos": pos,
        "morphemes": morphemes,
        "sememes": resources.sememes,
        **own_labels,
        "senses": senses,
        "synsets": synsets,
        "relations": relations,
        "inflections": wordnet.inflections(resources.wordnet),
        **for_disambiguation,
    }


def _general_words(build: Build, resources: Resources, entries: pd.DataFrame) -> pd.DataFrame:
    """Return word, zipf and benchmark, before the user's files have a say."""
    headwords = resources.paper_words.union(resources.senses["word"].tolist(), entries["word"].tolist())
    words = words_with_frequencies(headwords, build.language)
    is_plain = words["word"].str.fullmatch("[a-z]+")
    return words.assign(benchmark=fill_benchmark(words, resources.paper_words, is_plain, BENCHMARK_WORDS))


def _definitions_and_queries(
    build: Build, dictionaries: list[pd.DataFrame], tests: pd.DataFrame | None, words: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The seen and unseen sets are drawn if the paper's `tests` are absent, or the words are the user's."""
    own = build.own
    parts = [rows[_DEFINITIONS.intersection(rows.columns)] for rows in (*dictionaries, own.definitions)]
    definitions = own.listed(pd.concat(parts, ignore_index=True))
    askable = definitions[definitions["source"] == "wordnet"] if own.words is None else definitions
    pool = set(askable["word"].tolist()).intersection(words.loc[words["benchmark"], "word"].tolist())
    queries = pd.concat([tests, written_queries("en-dev.tsv", "dev")], ignore_index=True)
    if tests is None or own.words is not None:
        queries = build.with_drawn_tests(
            queries[queries["test_set"].isin(["description", "dev"])], askable, pool
        )
    return build.split(definitions, queries, pool), queries


def _parts_of_speech(build: Build, senses: pd.DataFrame, wiktionary: pd.DataFrame) -> pd.DataFrame:
    """Wiktionary tags only the words that WordNet lacks."""
    others = wiktionary[~is_in(wiktionary["word"], senses["word"])].dropna(subset="pos")
    parts = [rows[["word", "pos", "source"]] for rows in (senses, others, build.own.pos)]
    return pd.concat(parts, ignore_index=True).rename(columns={"pos": "label"})
