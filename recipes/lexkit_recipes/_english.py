"""The English recipe. A second process reads Wiktionary while the first reads WordNet."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pandas as pd

from lexkit._background import in_background
from lexkit.dataset._columns import is_in
from lexkit.progress import say, stage
from lexkit.store._places import StrPath
from lexkit.text._grammar import CLOSED_CLASSES
from lexkit_recipes._english_additions import SOURCES, Additions, additions, antonyms
from lexkit_recipes._english_forms import (
    count_spellings,
    display_forms,
    inflections,
    proper_names,
    usual_capitals,
)
from lexkit_recipes.morphology._learning import TrainingData, learn_morphemes
from lexkit_recipes.morphology._segmenter import MODEL_FILE
from lexkit_recipes.pipeline._build import Build, Tables
from lexkit_recipes.pipeline._cache import run_stage
from lexkit_recipes.pipeline._resources import Wordnet, english_wordnet, own_sememes, synset_sememes
from lexkit_recipes.pipeline._vocabulary import (
    fill_benchmark,
    in_own_language,
    split_by_word,
    with_later_queries,
    words_with_frequencies,
    written_queries,
)
from lexkit_recipes.readers._multird import read_tests, read_words
from lexkit_recipes.readers._tagged_text import read_semcor, read_test_sets, read_treebank
from lexkit_recipes.readers._wiktionary import read_wiktionary, sense_table
from lexkit_recipes.readers._wordnet import join_senses, read_concept_counts, relations, usage_labels

# What a dataset lacks without each source.
OPTIONAL = {
    "wiktionary-en": "Wiktionary's definitions and inflections are absent",
    "wiktionary-en-2026": "recent words, most of Wiktionary's phrases and its antonyms are absent",
    "wiktionary-idioms": "long idioms are absent, and no idiom is labelled as one",
    "hownet-synsets": "there are no sememes",
    "cili": "synsets have no ili, and sememes reach only WordNet 3.0",
    "openhownet": "sememes come from hownet-synsets",
    "multird-tests": "there is no description set",
    "multird-words": "the benchmark words are chosen by frequency, and are not the paper's",
    "morphochallenge-2010": "Morfessor had no gold annotations to learn from",
    "sigmorphon-2022": "morpheme boundaries are less accurate",
    "ecdict-roots": "there is no morphology table, and morphemes have no meanings",
    "wsd-eval": "disambiguation has no test sets",
    "semcor": "parts of speech in running text are guessed from WordNet alone",
    "ud-en": "names and parts of speech in web text are less accurate",
    "wordnet-ic": "disambiguation has no jcn methods",
}

BENCHMARK_WORDS = 50_000
_DEFINITIONS = pd.Index(["word", "definition", "pos", "sense_id", "source", "usage", "language", "spelling"])
_LATER_QUERIES = {"dev": "en-everyday.tsv", "blind": "en-blind.tsv"}
_KIND_QUERIES = {"dev": "en-dev-kinds.tsv"}  # which also ask for the words that the later extracts add

_NAME_ZIPF = 3.0  # once in a million words

_TAGGED_TEXTS = {"wsd-eval": read_test_sets, "semcor": read_semcor, "ud-en": read_treebank}


@dataclass(frozen=True)
class Resources:
    wordnet: Wordnet
    sememes: pd.DataFrame | None
    paper_tests: pd.DataFrame | None
    paper_words: set[str]
    morpheme_folders: dict[str, Path]
    wiktionary: Path | None
    later_folders: dict[str, Path]
    sense_folders: dict[str, Path]


@dataclass(frozen=True)
class Vocabulary:
    """`general` is the table of `words` before the additions and the user's files have a say."""

    general: pd.DataFrame
    words: pd.DataFrame
    inflections: pd.DataFrame
    added: Additions


def gather(
    build: Build, wordnet: StrPath | None, hownet: StrPath | None, rare_words: bool = False
) -> Resources:
    sources, has_all_words = build.sources, build.own.words is None
    if rare_words:
        sources.options["rare_words"] = True
    english = english_wordnet(sources, wordnet, sources.get("cili"))
    sememes = own_sememes(sources, hownet, build.language)
    if sememes is None and (folder := sources.get("hownet-synsets")):
        sememes = synset_sememes(folder, english, english.senses)
    tests_folder, words_folder = sources.get("multird-tests"), sources.get("multird-words")
    if tests_folder is None and has_all_words:
        sources.note(
            f"The seen and unseen sets were drawn from WordNet with seed {build.seed}. They are not the "
            "paper's, so their scores cannot be compared with its figures."
        )
    tests = read_tests(tests_folder) if tests_folder else None
    paper_words = read_words(words_folder) if words_folder else set()
    paper_words.update(() if tests is None else tests["word"])
    return Resources(
        wordnet=english,
        sememes=sememes,
        paper_tests=tests,
        paper_words=paper_words,
        morpheme_folders=sources.folders(["morphochallenge-2010", "sigmorphon-2022", "ecdict-roots"]),
        wiktionary=sources.get("wiktionary-en"),
        later_folders=sources.folders(SOURCES),
        sense_folders=sources.folders([*_TAGGED_TEXTS, "wordnet-ic"]) if has_all_words else {},
    )


def tables(build: Build, resources: Resources) -> Tables:
    digest = build.sources.records["wiktionary-en"].get("digest")
    with in_background(_wiktionary_senses, resources.wiktionary, digest) as reading:
        synsets = resources.wordnet.synsets()
        links = relations(synsets)
        senses = join_senses(resources.wordnet.senses, synsets)
        senses["usage"] = usage_labels(senses, synsets, links)
        wiktionary = reading()
    found = _vocabulary(build, resources, wiktionary, synsets)
    words = found.words
    build.own.label_tables(words)  # A file that fits no word is refused before the slow stages.
    pos = _parts_of_speech(senses, wiktionary)

    training = TrainingData(found.general, pos, found.inflections, links, resources.morpheme_folders)
    with (
        stage("Finding morphemes"),
        in_background(learn_morphemes, training, words["word"], build.seed) as learning,
    ):
        entries = wiktionary.dropna(subset="definition")
        sources = [
            senses.assign(spelling=_sense_spellings(senses, synsets))[senses["definition"] != ""],
            entries.assign(spelling=entries["word"]),  # The extract has no headword with a capital.
        ]
        sources = [_without_usual_spellings(rows, words) for rows in sources]
        definitions, queries = _definitions_and_queries(build, sources, resources.paper_tests, found)
        for_disambiguation = _sense_tables(build, resources.sense_folders, resources.wordnet, senses)
        opposites = antonyms(build, resources.later_folders, words)
        morpheme_tables, build.files[MODEL_FILE] = learning()

    return {
        "words": words,
        "definitions": definitions,
        "queries": queries,
        "lexnames": senses[senses["lexname"] != ""].rename(columns={"lexname": "label"}),
        "pos": pd.concat(
            [pos, found.added.pos, build.own.pos.rename(columns={"pos": "label"})], ignore_index=True
        ),
        **morpheme_tables,
        "sememes": resources.sememes,
        "senses": senses,
        "synsets": synsets,
        "relations": links,
        "antonyms": opposites,
        "inflections": pd.concat([found.inflections, found.added.inflections], ignore_index=True),
        **for_disambiguation,
    }


def _sense_spellings(senses: pd.DataFrame, synsets: pd.DataFrame) -> list[str | None]:
    """Return each sense's word as its synset spells it. Of "earth" and "Earth", the first counts."""
    spellings = {
        (synset, spelling.lower()): spelling
        for synset, own in zip(synsets["synset"].tolist(), synsets["spellings"], strict=True)
        for spelling in reversed(own)
    }
    return list(map(spellings.get, zip(senses["synset"].tolist(), senses["word"].tolist(), strict=True)))


def _without_usual_spellings(rows: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Keep a `spelling` only where it is not the word's `display`, as for the bird "turkey"."""
    display = rows["word"].map(words.set_index("word")["display"])
    return rows.assign(spelling=rows["spelling"].astype("str").where(rows["spelling"] != display))


def _definitions_and_queries(
    build: Build, sources: list[pd.DataFrame], tests: pd.DataFrame | None, found: Vocabulary
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The seen and unseen sets are drawn if the paper's `tests` are absent, or the words are the user's."""
    own, words, added = build.own, found.words, found.added.definitions.drop(columns="spelling")
    # The user's copy of a definition is the one that is kept, so that it can be drawn as a query.
    parts = [rows[_DEFINITIONS.intersection(rows.columns)] for rows in (*sources, own.definitions, added)]
    definitions = own.listed(pd.concat(parts, ignore_index=True)).fillna({"language": build.language.code})
    is_earlier = ~definitions["source"].isin(SOURCES)
    askable = definitions[definitions["source"] == "wordnet" if own.words is None else is_earlier]
    askable = in_own_language(askable, build.language)
    pool = set(askable["word"].tolist()).intersection(words.loc[words["benchmark"], "word"].tolist())
    queries = pd.concat([tests, written_queries("en-dev.tsv", "dev")], ignore_index=True)
    if tests is None or own.words is not None:
        queries = build.with_drawn_tests(
            queries[queries["test_set"].isin(["description", "dev"])], askable, pool
        )
    definitions = split_by_word(definitions, queries, pool, build.seed)
    earlier_words = pd.concat([found.general, definitions[is_earlier]]) if own.words is None else words
    queries = with_later_queries(queries, _LATER_QUERIES, definitions[is_earlier], earlier_words)
    return definitions, with_later_queries(queries, _KIND_QUERIES, definitions[is_earlier], words)


def _parts_of_speech(senses: pd.DataFrame, wiktionary: pd.DataFrame) -> pd.DataFrame:
    """Wiktionary adds the words and the classes that WordNet lacks: `who` is a pronoun."""
    is_function_word = wiktionary["pos"].isin(CLOSED_CLASSES) & wiktionary["definition"].notna()
    others = wiktionary[is_function_word | ~is_in(wiktionary["word"], senses["word"])].dropna(subset="pos")
    parts = [rows[["word", "pos", "source"]] for rows in (senses, others)]
    return pd.concat(parts, ignore_index=True).rename(columns={"pos": "label"})


def _wiktionary_senses(folder: Path | None, digest: str | None) -> pd.DataFrame:
    """There are no rows if Wiktionary is left out."""
    rows = run_stage("wiktionary", digest, read_wiktionary, folder) if folder else sense_table([])
    return rows.assign(source="wiktionary-en")


def _vocabulary(
    build: Build,
    resources: Resources,
    wiktionary: pd.DataFrame,
    synsets: pd.DataFrame,
) -> Vocabulary:
    digests = [build.sources.records[name].get("digest") for name in ("wiktionary-en", "wordnet")]
    texts = [rows[name] for rows in (wiktionary, synsets) for name in ("definition", "examples")]
    spellings = run_stage("spellings", digests, count_spellings, texts)
    entries, stubs = wiktionary.dropna(subset="definition"), wiktionary.dropna(subset=["lemma", "pos"])
    variants = wiktionary[wiktionary["is_variant"] & ~is_in(wiktionary["word"], stubs["word"])]
    senses = resources.wordnet.senses
    forms = inflections(resources.wordnet.irregular_forms, stubs, senses, pd.concat([entries, variants]))

    headwords = resources.paper_words.union(senses["word"].tolist(), entries["word"].tolist())
    known = headwords.union(variants["word"].tolist())
    known.update(() if resources.sememes is None else resources.sememes["word"].tolist())
    names = proper_names(spellings).difference(forms["form"].tolist())
    general = words_with_frequencies(known | names, build.language)
    general = general[is_in(general["word"], known) | (general["zipf"] >= _NAME_ZIPF)].reset_index(drop=True)
    is_eligible = general["word"].str.fullmatch("[a-z]+") & is_in(general["word"], headwords)
    general["benchmark"] = fill_benchmark(general, resources.paper_words, is_eligible, BENCHMARK_WORDS)

    defined = {*senses["word"].tolist(), *entries["word"].tolist()}
    capitals = usual_capitals(spellings)
    added = additions(build, resources.later_folders, general, defined, forms, capitals)
    new = words_with_frequencies(set(added.display).difference(general["word"].tolist()), build.language)
    words = build.own.vocabulary(pd.concat([general, new.assign(benchmark=False)], ignore_index=True))
    plain = set(wiktionary["word"].tolist())
    spelt = chain.from_iterable(synsets["spellings"])
    every = list({*general["word"].tolist(), *words["word"].tolist()})
    display = dict(zip(every, display_forms(every, spelt, plain, spellings), strict=True))
    display |= {word: added.display[word] for word in new["word"].tolist()}
    general, words = (
        rows.assign(display=[display[word] for word in rows["word"].tolist()]) for rows in (general, words)
    )
    return Vocabulary(general, words, forms, added)


def _sense_tables(
    build: Build, folders: dict[str, Path], wordnet: Wordnet, senses: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """Return `tagged_text` and `concept_counts`, for disambiguation, if the `folders` have their sources."""
    tables = {}
    texts = [
        build.sources.read(name, reader, folders[name])
        for name, reader in _TAGGED_TEXTS.items()
        if name in folders
    ]
    if texts:
        tables["tagged_text"] = rows = pd.concat(texts, ignore_index=True)
        keys = rows["senses"].dropna().str.split().explode().astype("str")
        if unknown := (~is_in(keys, senses["sense_id"])).sum():
            say(f"This WordNet lacks {unknown:,} of the {len(keys):,} sense keys in the public corpora.")
    if "wordnet-ic" in folders:
        counts = wordnet.linked(read_concept_counts(folders["wordnet-ic"]), senses, "wordnet-ic")
        tables["concept_counts"] = counts.assign(count=counts["occurrences"], source="wordnet-ic")
    return tables
