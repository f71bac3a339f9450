"""The authors' Chinese files."""

from typing import Any

import pandas as pd

from lexkit import Language
from lexkit.files import MULTIRD
from lexkit_recipes.chinese._recipe import TEST_WORDS
from lexkit_recipes.multird._folder import DEFINITIONS, QUERIES, AuthorsFolder, Tables, label_rows
from lexkit_recipes.pipeline._splits import draw_tests, split_by_word

LANGUAGE = Language.of("zh")
MAIN_FILES = MULTIRD.chinese_dictionaries


def read_tables(folder: AuthorsFolder) -> Tables:
    drawn = not folder.rest
    if drawn:
        folder.notes.append("The seen set was drawn by lexkit, and is not the paper's.")

    def by_word(name: str) -> list[tuple[str, Any]]:
        return [(LANGUAGE.normalize_word(word), entry) for word, entry in folder.json(name, {}).items()]

    def text(tokens: list[str]) -> str:
        return LANGUAGE.normalize_text(LANGUAGE.join(tokens)) if drawn else LANGUAGE.join(tokens)

    entries = by_word(next(name for name in MAIN_FILES if (folder.path / name).is_file()))
    rows = [
        (word, text(tokens), "train")
        for word, entry in entries
        for tokens in entry["definition_words"]
        if tokens
    ]
    definitions = pd.DataFrame(rows, columns=DEFINITIONS)
    pos = label_rows((word, [tag for tag in entry.get("POS", []) if tag != "无"]) for word, entry in entries)
    rows = [
        (name, word, text(entry["definition_words"]))
        for name, file in MULTIRD.chinese_tests.items()
        for word, entry in by_word(file)
    ]
    queries = pd.DataFrame(rows, columns=QUERIES)
    if drawn:  # As in the authors' code, the first words are unseen, each with its first definition.
        firsts = definitions[~definitions["word"].isin(queries["word"])].drop_duplicates("word")
        unseen = (
            firsts[: min(TEST_WORDS, len(firsts) // 10)]
            .assign(test_set="unseen")
            .rename(columns={"definition": "query"})
        )
        pool = set(firsts["word"][len(unseen) :])
        seen = draw_tests(definitions.assign(source=""), pool, 0, TEST_WORDS).query("test_set == 'seen'")
        queries = pd.concat([queries, unseen, seen])[QUERIES]
        definitions = split_by_word(definitions, queries, pool, 0)
    categories = [
        (word, level, label)
        for word, own in by_word("word_cilinClass.json")
        for level in range(1, 5)
        for label in own[level]
    ]
    return {
        "words": pd.DataFrame({"word": sorted({word for word, _ in entries})}),
        "definitions": definitions,
        "queries": queries,
        "pos": pos,
        "sememes": label_rows(
            (word, [sememe for sense in senses for sememe in sense])
            for word, senses in by_word("hownet.json")
        ),
        "categories": pd.DataFrame(categories, columns=["word", "level", "label"]),
    }
