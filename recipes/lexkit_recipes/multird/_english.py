"""The authors' English files."""

from collections.abc import Iterator

import pandas as pd

from lexkit import Language
from lexkit.files import MULTIRD, Skipped
from lexkit.progress import warn
from lexkit.store import Json
from lexkit_recipes.multird._folder import DEFINITIONS, QUERIES, AuthorsFolder, Tables, label_rows

LANGUAGE = Language.of("en")
MAIN_FILES = ("data_train.json",)


def read_tables(folder: AuthorsFolder) -> Tables:
    words = {LANGUAGE.normalize_word(word) for word in folder.text("target_words.txt").splitlines()}
    labels: dict[str, Json] = {}

    def pairs(name: str) -> Iterator[tuple[str, str]]:
        skipped = Skipped(folder.path / name)
        for number, row in enumerate(folder.json(name, []), 1):
            word, text = LANGUAGE.normalize_word(row["word"]), " ".join(row["definitions"].split())
            labels.setdefault(word, {field: list(row.get(field, [])) for field in MULTIRD.english_labels})
            if word and text:
                yield word, text
            else:
                skipped.add("it has no word or no definition", [number])
        skipped.warn()

    splits = {"data_train.json": "train", "data_defi_c.json": "train", "data_dev.json": "dev"}
    definitions = [(*pair, split) for name, split in splits.items() for pair in pairs(name)]
    queries = [(test_set, *pair) for test_set, name in MULTIRD.english_tests.items() for pair in pairs(name)]
    pieces = [
        (word, *piece)
        for word, own in labels.items()
        for piece in enumerate(_spelling(word, own["root_affix"]))
    ]
    return {
        "words": pd.DataFrame({"word": sorted(words.union(labels) - {""})}),
        "definitions": pd.DataFrame(definitions, columns=DEFINITIONS),
        "queries": pd.DataFrame(queries, columns=QUERIES),
        "morphemes": pd.DataFrame(pieces, columns=["word", "position", "label"]),
        **{
            name: label_rows((word, own[name]) for word, own in labels.items())
            for name in ("lexnames", "sememes")
        },
    }


def _spelling(word: str, pieces: list[str]) -> list[str]:
    """The authors keep only common morphemes, and ours spell the word, so the gaps become pieces too.

    >>> _spelling("unbiased", ["un"]), _spelling("mob", [])
    (['un', 'biased'], [])
    """
    spelt, rest = list[str](), word
    for number, piece in enumerate(pieces, 1):
        is_suffix = number == len(pieces) and rest.endswith(piece)
        before, found, after = (rest.rpartition if is_suffix else rest.partition)(piece)
        if found:
            spelt, rest = [*spelt, before, found], after
        else:
            warn(f"the morpheme {piece!r} is left out, since {word!r} is not spelt with it.")
    return list(filter(None, [*spelt, rest])) if spelt else []
