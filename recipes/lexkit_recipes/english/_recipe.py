"""The tables of the English dataset."""

import pandas as pd

from lexkit.progress import stage
from lexkit_recipes._background import in_background
from lexkit_recipes.english import _dictionaries as dictionaries
from lexkit_recipes.english._resources import Resources
from lexkit_recipes.english._sense_tables import sense_tables
from lexkit_recipes.english._vocabulary import vocabulary
from lexkit_recipes.morphology._learning import TrainingData, learn_morphemes
from lexkit_recipes.morphology._segmenter import MODEL_FILE
from lexkit_recipes.pipeline._build import Build, Tables
from lexkit_recipes.pipeline._columns import is_in
from lexkit_recipes.pipeline._splits import in_own_language, with_later_queries, written_queries
from lexkit_recipes.readers import _wordnet as wordnet
from lexkit_recipes.readers._wordnet_synsets import relations, usage_labels

BENCHMARK_WORDS = 50_000
_DEFINITIONS = pd.Index(["word", "definition", "pos", "sense_id", "source", "usage", "language"])
_LATER_QUERIES = {"dev": "en-everyday.tsv", "blind": "en-blind.tsv"}
_CLOSED_CLASSES = ("conj", "det", "particle", "prep", "pron")


def tables(build: Build, resources: Resources) -> Tables:
    digests = [build.sources.records[name].get("digest") for name in ("wiktionary-en", "wordnet")]
    with in_background(dictionaries.wiktionary_senses, resources.wiktionary, digests[0]) as reading:
        synsets = resources.wordnet.synsets()
        links = relations(synsets)
        senses = wordnet.join_senses(resources.wordnet.senses, synsets)
        senses["usage"] = usage_labels(senses, synsets, links)
        wiktionary = reading()
    spellings = dictionaries.spellings(wiktionary, synsets, digests)
    found = vocabulary(build, resources, wiktionary, synsets, spellings, BENCHMARK_WORDS)
    words = found.words
    build.own.label_tables(words)  # A file that fits no word is refused before the slow stages.
    pos = _parts_of_speech(senses, wiktionary)

    lessons = TrainingData(found.general, pos, found.inflections, links, resources.morpheme_folders)
    with (
        stage("Finding morphemes"),
        in_background(learn_morphemes, lessons, words["word"], build.seed) as learning,
    ):
        entries = wiktionary.dropna(subset="definition")
        definitions, queries = _definitions_and_queries(
            build, [senses[senses["definition"] != ""], entries], resources.paper_tests, words
        )
        for_disambiguation = sense_tables(build, resources.sense_folders, resources.wordnet, senses)
        morpheme_tables, build.files[MODEL_FILE] = learning()

    return {
        "words": words,
        "definitions": definitions,
        "queries": queries,
        "lexnames": senses[senses["lexname"] != ""].rename(columns={"lexname": "label"}),
        "pos": pd.concat([pos, build.own.pos.rename(columns={"pos": "label"})], ignore_index=True),
        **morpheme_tables,
        "sememes": resources.sememes,
        "senses": senses,
        "synsets": synsets,
        "relations": links,
        "inflections": found.inflections,
        **for_disambiguation,
    }


def _definitions_and_queries(
    build: Build, sources: list[pd.DataFrame], tests: pd.DataFrame | None, words: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The seen and unseen sets are drawn if the paper's `tests` are absent, or the words are the user's."""
    own = build.own
    parts = [rows[_DEFINITIONS.intersection(rows.columns)] for rows in (*sources, own.definitions)]
    definitions = own.listed(pd.concat(parts, ignore_index=True)).fillna({"language": build.language.code})
    askable = definitions[definitions["source"] == "wordnet"] if own.words is None else definitions
    askable = in_own_language(askable, build.language)
    pool = set(askable["word"].tolist()).intersection(words.loc[words["benchmark"], "word"].tolist())
    queries = pd.concat([tests, written_queries("en-dev.tsv", "dev")], ignore_index=True)
    if tests is None or own.words is not None:
        queries = build.with_drawn_tests(
            queries[queries["test_set"].isin(["description", "dev"])], askable, pool
        )
    definitions = build.split(definitions, queries, pool)
    return definitions, with_later_queries(queries, _LATER_QUERIES, definitions, words)


def _parts_of_speech(senses: pd.DataFrame, wiktionary: pd.DataFrame) -> pd.DataFrame:
    """Wiktionary adds the words and the classes that WordNet lacks: `who` is a pronoun."""
    is_function_word = wiktionary["pos"].isin(_CLOSED_CLASSES) & wiktionary["definition"].notna()
    others = wiktionary[is_function_word | ~is_in(wiktionary["word"], senses["word"])].dropna(subset="pos")
    parts = [rows[["word", "pos", "source"]] for rows in (senses, others)]
    return pd.concat(parts, ignore_index=True).rename(columns={"pos": "label"})
