"""The English recipe."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from lexkit._console import say, stage, warn
from lexkit._dataset import Dataset, StrPath, load
from lexkit._folders import check_replaceable
from lexkit._user_columns import Hints
from lexkit._writer import Draft, write_dataset
from lexkit_recipes import _english_sources, _multird, _sense_tables, _wordnet
from lexkit_recipes._background import in_background
from lexkit_recipes._gather import Gatherer, files_digest
from lexkit_recipes._morfessor import MODEL_FILE, english_morphemes
from lexkit_recipes._own_files import OwnFiles
from lexkit_recipes._splits import draw_tests, fill_benchmark, split_by_word, without_leaks, written_queries
from lexkit_recipes._stages import is_built, mark_built, run_stage, words_with_frequencies

BENCHMARK_WORDS = 50_000
_DEFINITIONS = pd.Index(["word", "definition", "pos", "sense_id", "source"])


def build_en(
    out: StrPath,
    *,
    wordnet: StrPath | None = None,
    words: StrPath | None = None,
    dictionary: StrPath | Iterable[StrPath] = (),
    labels: Mapping[str, StrPath] | None = None,
    hownet: StrPath | None = None,
    without: Iterable[str] = (),
    skip_missing: bool = False,
    seed: int = 0,
    columns: Mapping[str, str | int] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Build the English dataset in the folder `out`, and return it.

    `wordnet` is the user's own WordNet, and `hownet` their OpenHowNet resources or HowNet's record text.
    `words` limits the vocabulary, `dictionary` adds definitions, and `labels` adds label tables by name. The
    last four keywords say how to read those files, where that cannot be told.
    Sources named in `without` are left out; so are those that cannot be fetched, with `skip_missing`.
    `seed` decides the dev split, any drawn test sets, and Morfessor's training.
    """
    check_replaceable(Path(out), "dataset")
    sources = Gatherer(_english_sources.OPTIONAL, without, skip_missing)
    own = OwnFiles(
        sources, "en", words, dictionary, labels or {}, Hints(columns or {}, encoding, delimiter, sheet)
    )
    wordnet_files = _english_sources.wordnet(sources, wordnet)
    senses = run_stage("senses", files_digest(wordnet_files), lambda: _wordnet.read_senses(wordnet_files))
    sememes = _english_sources.sememes(sources, hownet, senses)
    tests_folder, words_folder = sources.get("multird-tests"), sources.get("multird-words")
    if tests_folder is None and own.words is None:
        sources.note(
            f"The seen and unseen sets were drawn from WordNet with seed {seed}. They are not the paper's, "
            "so their scores cannot be compared with its figures."
        )
    gold = sources.get("morphochallenge-2010")
    wiktionary = _english_sources.wiktionary(sources)
    for_senses = {
        name: folder for name in _sense_tables.SOURCES if own.words is None and (folder := sources.get(name))
    }
    for note in sources.notes:
        warn(note)
    if is_built(Path(out), inputs := ("en", sources.records, sources.options, seed)):
        say(f"{out} is up to date.")
        return load(out)

    tests = _multird.read_tests(tests_folder) if tests_folder else None
    required = _multird.read_words(words_folder) if words_folder else set()
    required.update(() if tests is None else tests["word"])
    lemmas, entries = set(senses["word"].tolist()), wiktionary.dropna(subset="definition")
    general = words_with_frequencies(lemmas.union(entries["word"].tolist(), required), "en")
    general["benchmark"] = fill_benchmark(
        general, required, general["word"].str.fullmatch("[a-z]+"), BENCHMARK_WORDS
    )
    vocabulary = own.vocabulary(general)
    own_labels = own.label_tables(vocabulary)

    with (
        stage("Finding morphemes"),
        in_background(english_morphemes, general, gold, seed, vocabulary["word"]) as morfessor,
    ):
        synsets = run_stage(
            "synsets", files_digest(wordnet_files), lambda: _wordnet.read_synsets(wordnet_files)
        )
        senses, relations = _wordnet.join_senses(senses, synsets), _wordnet.relations(synsets)
        definitions = pd.concat(
            [it[_DEFINITIONS.intersection(it.columns)] for it in (senses, entries, own.definitions)],
            ignore_index=True,
        )
        definitions, queries = _split(own.listed(definitions), tests, vocabulary, own, seed)
        other_pos = wiktionary.loc[[word not in lemmas for word in wiktionary["word"].tolist()]].dropna(
            subset="pos"
        )
        sense_tables = _sense_tables.sense_tables(sources, for_senses, senses)
        morphemes, model = morfessor()

    tables = {
        "words": vocabulary,
        "definitions": definitions,
        "queries": queries,
        "lexnames": senses.rename(columns={"lexname": "label"}),
        "pos": pd.concat(
            [it[["word", "pos", "source"]] for it in (senses, other_pos, own.pos)], ignore_index=True
        ).rename(columns={"pos": "label"}),
        "morphemes": morphemes,
        **({} if sememes is None else {"sememes": sememes}),
        **own_labels,
        "senses": senses,
        "synsets": synsets,
        "relations": relations,
        "inflections": _wordnet.inflections(wordnet_files),
        **sense_tables,
    }
    draft = Draft("en", tables, sources.records, seed, sources.options, sources.notes, {MODEL_FILE: model})
    with stage("Writing the dataset"):
        dataset = write_dataset(draft, Path(out))
    mark_built(Path(out), inputs)
    return dataset


def _split(
    definitions: pd.DataFrame, tests: pd.DataFrame | None, words: pd.DataFrame, own: OwnFiles, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the definitions with their splits, and the queries: the paper's tests or drawn ones."""
    asked = definitions[definitions["source"] == "wordnet"] if own.words is None else definitions
    pool = set(asked["word"].tolist()).intersection(words.loc[words["benchmark"], "word"].tolist())
    queries = pd.concat([tests, written_queries("en-dev.tsv", "dev")], ignore_index=True)
    if tests is None or own.words is not None:
        queries = own.listed(queries[queries["test_set"].isin(["description", "dev"])])
        queries = pd.concat(
            [draw_tests(asked, pool.difference(queries["word"]), seed), queries], ignore_index=True
        )
    return split_by_word(without_leaks(definitions, queries, "en"), queries, pool, seed), queries
