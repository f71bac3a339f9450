"""The test sets and the word list of Zhang et al. (2020), "Multi-channel Reverse Dictionary Model"."""

import json
from pathlib import Path

import pandas as pd

from lexkit import Language
from lexkit.dataset._multird import ENGLISH_TESTS

_ENGLISH = Language.of("en")


def read_tests(folder: Path) -> pd.DataFrame:
    """Return test_set, word, query and source."""
    rows = [
        (name, _ENGLISH.normalize_word(row["word"]), row["definitions"], "multird-tests")
        for name, file in ENGLISH_TESTS.items()
        for row in json.loads((folder / file).read_bytes())
    ]
    return pd.DataFrame(rows, columns=["test_set", "word", "query", "source"])


def read_words(folder: Path) -> set[str]:
    """Return the words of the paper's training split."""
    return {_ENGLISH.normalize_word(word) for word in json.loads((folder / "all_words.json").read_bytes())}
