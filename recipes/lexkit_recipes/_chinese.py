"""The Chinese recipe."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from lexkit._console import say, stage, warn
from lexkit._dataset import Dataset, StrPath, load
from lexkit._folders import check_replaceable
from lexkit._user_columns import Hints
from lexkit._writer import Draft, write_dataset
from lexkit_recipes import _chinese_sources
from lexkit_recipes._background import in_background
from lexkit_recipes._chinese_pos import parts_of_speech
from lexkit_recipes._gather import Gatherer
from lexkit_recipes._moedict import resolve
from lexkit_recipes._own_files import OwnFiles
from lexkit_recipes._splits import draw_tests, split_by_word, without_leaks, written_queries
from lexkit_recipes._stages import is_built, mark_built, words_with_frequencies

TEST_WORDS = 2000
_WRITTEN = {"description": "zh-descriptions.tsv", "question": "zh-idioms.tsv", "dev": "zh-dev.tsv"}


def build_zh(
    out: StrPath,
    *,
    cilin: StrPath | None = None,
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
    """Build the Chinese dataset in the folder `out`, and return it.

    `cilin` is the user's own Cilin file, and `hownet` their OpenHowNet resources or HowNet's record text.
    `words` limits the vocabulary, `dictionary` adds definitions, and `labels` adds label tables by name. The
    last four keywords say how to read those files, where that cannot be told.
    Sources named in `without` are left out; so are those that cannot be fetched, with `skip_missing`.
    `seed` decides the dev split and the seen and unseen sets.
    """
    check_replaceable(Path(out), "dataset")
    sources = Gatherer(_chinese_sources.OPTIONAL, without, skip_missing)
    own = OwnFiles(
        sources, "zh", words, dictionary, labels or {}, Hints(columns or {}, encoding, delimiter, sheet)
    )
    categories = _chinese_sources.categories(sources, cilin)
    dictionaries = _chinese_sources.dictionaries(sources, needed=own.definitions.empty)
    glossary = _chinese_sources.glossary(sources)
    sememes = _chinese_sources.sememes(sources, hownet, glossary)
    for note in sources.notes:
        warn(note)
    if is_built(Path(out), inputs := ("zh", sources.records, sources.options, seed)):
        say(f"{out} is up to date.")
        return load(out)
    sources.note(
        "The description and question sets are model-written stand-ins for the paper's, "
        "so their scores cannot be compared with its figures."
    )
    sources.note(f"The seen and unseen sets were drawn with seed {seed}, and are not the paper's.")

    senses = _chinese_sources.senses(sources, dictionaries)
    definitions = own.listed(
        pd.concat(
            [resolve(senses) if dictionaries else None, own.definitions.assign(copies=None)],
            ignore_index=True,
        )
    )
    defined = set(definitions["word"].tolist())
    resources = {
        name: rows for name, rows in (("sememes", sememes), ("categories", categories)) if rows is not None
    }
    known = defined.intersection(word for rows in resources.values() for word in rows["word"].tolist())
    known = own.words or known or defined

    with stage("Drawing the test sets"), in_background(words_with_frequencies, defined, "zh") as frequencies:
        definitions, queries = _split(definitions, known, own, seed)
        pos = parts_of_speech(pd.concat([own.pos, senses], ignore_index=True), glossary)
        general = frequencies()
    general = general[general["word"].isin(definitions["word"])]
    vocabulary = own.vocabulary(general.assign(benchmark=general["word"].isin(known)))

    tables = {
        "words": vocabulary,
        "definitions": definitions,
        "queries": queries,
        "pos": pos,
        "morphemes": characters(vocabulary["word"].tolist()),
        **resources,
        **own.label_tables(vocabulary),
    }
    draft = Draft("zh", tables, sources.records, seed, sources.options, sources.notes)
    with stage("Writing the dataset"):
        dataset = write_dataset(draft, Path(out))
    mark_built(Path(out), inputs)
    return dataset


def _split(
    definitions: pd.DataFrame, known: set[str], own: OwnFiles, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the definitions with their splits, and the queries. No held-out word's text is copied."""
    written = own.listed(pd.concat([written_queries(file, name) for name, file in _WRITTEN.items()]))
    original = definitions[definitions["copies"].isna()]
    pool = known.intersection(original["word"].tolist()).difference(written["word"].tolist())
    queries = pd.concat([draw_tests(original, pool, seed, TEST_WORDS), written], ignore_index=True)
    definitions = split_by_word(without_leaks(definitions, queries, "zh"), queries, pool, seed)
    held_out = definitions.loc[definitions["split"] != "train", "word"]
    return definitions[~definitions["copies"].isin(held_out)], queries


def characters(words: Iterable[str]) -> pd.DataFrame:
    rows = [(word, position, character) for word in words for position, character in enumerate(word)]
    return pd.DataFrame(rows, columns=["word", "position", "label"]).assign(source="characters")
