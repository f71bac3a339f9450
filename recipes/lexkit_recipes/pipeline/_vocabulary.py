"""A dataset's words: their frequencies, the benchmark, and seeded draws of the test sets and the splits."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import pandas as pd

from lexkit import Language
from lexkit.dataset._columns import is_in
from lexkit_recipes.pipeline._cache import run_stage
from lexkit_recipes.readers._frequencies import read_frequencies

TEST_WORDS = 500
DEV_WORDS = 1000
_DESCRIBED = ("description", "question")
_QUERIES = Path(__file__).parents[1] / "queries"


def words_with_frequencies(words: set[str], language: Language) -> pd.DataFrame:
    """Return word and zipf, sorted by word."""
    ordered = sorted(words - {""})
    return run_stage("frequencies", (ordered, language.code), read_frequencies, ordered, language.code)


def fill_benchmark(
    words: pd.DataFrame, required: Collection[str], eligible: pd.Series, size: int
) -> pd.Series:
    """Mark the `required` words, and then the most frequent `eligible` ones until `size` are marked."""
    marked = words["word"].isin(required)
    others = words[eligible & ~marked].sort_values(["zipf", "word"], ascending=[False, True])
    return marked | words.index.isin(others.index[: max(0, size - marked.sum())])


def draw_tests(definitions: pd.DataFrame, pool: set[str], seed: int, size: int = TEST_WORDS) -> pd.DataFrame:
    """Draw `seen` and `unseen` words from `pool`, each with one of its definitions as the query."""
    size = _at_most(size, pool)
    words = _shuffled(pool, f"tests {seed}")[: 2 * size]
    rows = definitions[is_in(definitions["word"], words)]
    choices = rows.groupby("word")["definition"].agg(lambda texts: _shuffled(texts, f"queries {seed}")[0])
    drawn = rows[rows["definition"] == rows["word"].map(choices)].drop_duplicates("word").sort_values("word")
    test_set = drawn["word"].isin(words[:size]).map({True: "unseen", False: "seen"})
    return drawn.assign(test_set=test_set, query=drawn["definition"])[["test_set", "word", "query", "source"]]


def in_own_language(definitions: pd.DataFrame, language: Language) -> pd.DataFrame:
    """Return the definitions to draw queries from: those in the language itself, if there are any."""
    own = definitions[definitions["language"] == language.code]
    return own if len(own) else definitions


def written_queries(file: str, test_set: str) -> pd.DataFrame:
    """Return one of the sets of queries that ship with the recipes."""
    rows = pd.read_csv(_QUERIES / file, sep="\t", dtype=str, na_filter=False)
    return rows.assign(test_set=test_set, source="model-written")


def shipped_queries(code: str) -> pd.DataFrame:
    """Return a language's descriptions and dev queries. Most languages have none."""
    files = {"description": f"{code}-descriptions.tsv", "dev": f"{code}-dev.tsv"}
    parts = [written_queries(file, name) for name, file in files.items() if (_QUERIES / file).is_file()]
    return pd.concat(
        [pd.DataFrame(columns=["test_set", "word", "query", "source"], dtype="str"), *parts],
        ignore_index=True,
    )


def with_later_queries(
    queries: pd.DataFrame, files: Mapping[str, str], definitions: pd.DataFrame, words: pd.DataFrame
) -> pd.DataFrame:
    """Add written sets, by name, once the draws and splits are made, so that they change neither.

    A row is left out if its word is not in `words`, is held out, or is asked for by a test description.
    """
    held_out = definitions.loc[definitions["split"] != "train", "word"]
    taken = pd.concat([held_out, queries.loc[queries["test_set"].isin(_DESCRIBED), "word"]])
    later = pd.concat([written_queries(file, name) for name, file in files.items()])
    usable = is_in(later["word"], words["word"]) & ~is_in(later["word"], taken)
    return pd.concat([queries, later[usable]], ignore_index=True)


def split_by_word(
    definitions: pd.DataFrame, queries: pd.DataFrame, pool: set[str], seed: int
) -> pd.DataFrame:
    """Add `split`: `unseen` for that set's targets, `dev` for some of `pool` that no query asks for."""
    pool = pool.difference(queries["word"].tolist())
    dev = _shuffled(pool, f"dev {seed}")[: _at_most(DEV_WORDS, pool)]
    unseen = queries.loc[queries["test_set"] == "unseen", "word"]
    splits = dict.fromkeys(dev, "dev") | dict.fromkeys(unseen, "unseen")
    return definitions.assign(split=definitions["word"].map(splits).astype("str").fillna("train"))


def _at_most(size: int, pool: Collection[str]) -> int:
    """A small lexicon gives up only a tenth of its words to a set."""
    return min(size, -(-len(pool) // 10))


def _shuffled(texts: Iterable[str], salt: str) -> list[str]:
    """Order by a hash, so that no library version and no other word changes a word's turn."""
    return sorted(texts, key=lambda text: hashlib.sha256(f"{salt} {text}".encode()).digest())
