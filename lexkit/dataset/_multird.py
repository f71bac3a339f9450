"""The data folder of Zhang et al. (2020), as the loaders of thunlp/MultiRD read it.

The names here are the layout, which the import and the reader of the test sets share. The rest writes it.
"""

import hashlib
import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import chain, compress
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexkit._errors import InputError
from lexkit.dataset._dataset import Dataset
from lexkit.files._vectors import read_vectors
from lexkit.language import Language
from lexkit.progress import say, warn

REST = "lexkit_rest.json"  # what the authors' layout has no place for

ENGLISH_WORDS = "target_words.txt"
ENGLISH_SPLITS: dict[str, str] = {"train": "data_train.json", "dev": "data_dev.json"}
ENGLISH_MORE_TRAINING = "data_defi_c.json"
ENGLISH_LABELS = {"lexnames": "lexnames", "root_affix": "morphemes", "sememes": "sememes"}  # field: table
ENGLISH_TESTS = {
    "seen": "data_test_500_rand1_seen.json",
    "unseen": "data_test_500_rand1_unseen.json",
    "description": "data_desc_c.json",
}

# One file, as the authors' code and as their README name it.
CHINESE_DICTIONARIES: tuple[str, str] = ("dictionary_sense.json", "description_sense.json")
CHINESE_SEMEMES = "hownet.json"
CHINESE_CATEGORIES = "word_cilinClass.json"
CHINESE_TESTS = {"description": "description_byHand.json", "question": "description_idio_locu.json"}

Tables = dict[str, pd.DataFrame]
_MOST_CATEGORIES = {1: 13, 2: 96, 3: 1426, 4: 4098}  # by level: the widths of the authors' layers
_SPLITS = ("unseen", "train", "dev")  # They test on the first 2,000 words, and validate on the last pairs.
_WIDTH = 300  # that of the paper's English vectors


@dataclass(frozen=True)
class _Parts:
    """A row that is taken leaves the `rest`. The `originals` have the texts that tokenising changed."""

    language: Language
    rest: Tables
    originals: Tables = field(default_factory=dict)

    def targets(self, test_sets: Collection[str]) -> list[str]:
        """Return the benchmark words, and any other that the test sets ask for."""
        words, queries = self.rest["words"], self.rest["queries"]
        asked = queries.loc[queries["test_set"].isin(test_sets), "word"]
        return list(words.loc[words["benchmark"] | words["word"].isin(asked), "word"])

    def definitions(self, words: Collection[str]) -> pd.DataFrame:
        """Return the words' definitions. Those that are withheld stay in the `rest`."""
        rows = self.rest["definitions"]
        return rows[rows["word"].isin(words) & (rows["split"] != "withheld")]

    def take(self, name: str, rows: pd.DataFrame) -> None:
        self.rest[name] = self.rest[name].drop(rows.index)

    def take_texts(self, name: str, rows: pd.DataFrame, separator: str) -> pd.DataFrame:
        """Take those definitions or queries whose tokens are new for their word, and add `tokens` to them."""
        column = "query" if name == "queries" else "definition"
        tokens = [self.language.tokenize(text) for text in rows[column].tolist()]
        rows = rows.assign(
            tokens=pd.Series(tokens, rows.index, object), read=list(map(separator.join, tokens))
        )
        rows = rows[rows["read"] != ""]
        keys = ["test_set", "word", "read"] if name == "queries" else ["word", "read"]
        rows = rows.drop_duplicates(keys)
        self.take(name, rows)
        changed = rows.loc[rows["read"] != rows[column], [*keys, column]]
        self.originals[name] = changed.rename(columns={column: "original", "read": column})
        return rows

    def take_labels(
        self, name: str, words: Collection[str], labels: Collection[str] | None = None
    ) -> defaultdict[str, list[str]]:
        """Take a table's rows for these words, or those of them that have one of the `labels`."""
        by_word = defaultdict[str, list[str]](list)
        if name in self.rest:
            rows = self.rest[name][self.rest[name]["word"].isin(words)]
            rows = rows if labels is None else rows[rows["label"].isin(labels)]
            self.take(name, rows)
            rows = rows if name == "morphemes" else rows.drop_duplicates(["word", "label"])
            for word, label in zip(rows["word"].tolist(), rows["label"].tolist(), strict=True):
                by_word[word].append(label)
        return by_word


def _write_value(file: Path, value: object) -> None:
    file.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")


def write_multird(
    folder: Path, tables: Tables, dataset: Dataset, vectors: str | None, *, is_open: bool
) -> None:
    """The layout keeps no row's source, so `is_open` tells an import whether all may be passed on."""
    names = ("words", "definitions", "queries", *filter(tables.__contains__, dataset.label_tables))
    rest = {name: tables[name].reset_index(drop=True) for name in names}
    rest["definitions"] = rest["definitions"].drop(columns=["language", "usage", "spelling"], errors="ignore")
    parts = _Parts(Language.of(dataset.language), rest)
    # Only the Chinese layout takes characters for morphemes.
    (_write_chinese if parts.language.character_morphemes else _write_english)(folder, parts, vectors)
    splits = tables["definitions"].query("split in ('dev', 'unseen')")
    _write_value(
        folder / REST,
        {
            "shareable": is_open,
            "splits": dict(zip(splits["word"], splits["split"], strict=True)),
            "tables": {name: _columns(rows) for name, rows in parts.rest.items()},
            "marked": _marked(tables["definitions"], parts.language),
            "originals": {name: _columns(rows) for name, rows in parts.originals.items()},
        },
    )


def _columns(rows: pd.DataFrame) -> dict[str, list[object]]:
    kept = rows.drop(columns=["word_id", "source", "sense_id"], errors="ignore")
    return dict(kept.astype(object).fillna("").to_dict("list"))


def _marked(definitions: pd.DataFrame, language: Language) -> dict[str, list[object]] | None:
    """Return the definitions that have a usage, a spelling or another language, which the layout lacks."""
    if "usage" not in definitions and "language" not in definitions:
        return None
    notes = ["usage", *definitions.columns.intersection(["spelling"])]
    rows = definitions.reindex(columns=["word", "definition", "language", *notes]).astype(object).fillna("")
    return _columns(rows[(rows[notes] != "").any(axis=1) | (rows["language"] != language.code)])


def _write_english(folder: Path, parts: _Parts, source: str | None) -> None:
    targets = parts.targets(ENGLISH_TESTS)
    texts = _take_texts(parts, targets)
    written = pd.concat(texts.values())
    labels = {
        field: parts.take_labels(name, written["word"].unique()) for field, name in ENGLISH_LABELS.items()
    }
    # The authors split each line of morphemes at its spaces. An import fills the gaps again.
    for pieces in labels["root_affix"].values():
        pieces[:] = [piece for piece in pieces if piece.split() == [piece]]
    for file, rows in texts.items():
        entries = [
            {"word": word, **{field: of[word] for field, of in labels.items()}, "definitions": text}
            for word, text in zip(rows["word"].tolist(), rows["read"].tolist(), strict=True)
        ]
        _write_value(folder / file, entries)
    _write_value(folder / ENGLISH_MORE_TRAINING, [])  # Their training needs it, even if it is empty.
    counts = {
        field: Counter(label for own in of.values() for label in {*own}) for field, of in labels.items()
    }
    lists = {
        ENGLISH_WORDS: targets,
        "lexname_all.txt": sorted(counts["lexnames"]),
        "sememes_all.txt": sorted(counts["sememes"]),
        "rootaffix_all.txt": sorted(counts["root_affix"]),
        "root_affix_freq.txt": [f"{piece} {count}" for piece, count in sorted(counts["root_affix"].items())],
    }
    for file, lines in lists.items():
        (folder / file).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
    words, vectors = _vectors_of(targets, written["tokens"], source, parts.language)
    _write_vectors(folder / "vec_inuse.json", words, (row.astype(float).round(5).tolist() for row in vectors))


def _take_texts(parts: _Parts, targets: list[str]) -> dict[str, pd.DataFrame]:
    """Return the rows of each file."""
    definitions, queries = parts.definitions(targets), parts.rest["queries"]
    definitions = parts.take_texts("definitions", definitions[definitions["split"] != "unseen"], " ")
    queries = parts.take_texts("queries", queries[queries["test_set"].isin(ENGLISH_TESTS)], " ")
    return {file: definitions[definitions["split"] == split] for split, file in ENGLISH_SPLITS.items()} | {
        file: queries[queries["test_set"] == name] for name, file in ENGLISH_TESTS.items()
    }


def _write_vectors(path: Path, words: list[str], vectors: Iterable[list[float]]) -> None:
    """Write one word at a time, since all the numbers together would take a gigabyte."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("{")
        for place, (word, vector) in enumerate(zip(words, vectors, strict=True)):
            file.write(f"{',' * bool(place)}\n{json.dumps(word)}:{json.dumps(vector, separators=(',', ':'))}")
        file.write("}")


def _write_chinese(folder: Path, parts: _Parts, source: str | None) -> None:
    targets = parts.targets(CHINESE_TESTS)
    senses = _take_senses(parts, targets)
    tags = parts.take_labels("pos", targets, list(parts.language.tags.values()))
    entries = {word: {"POS": tags[word], "definition_words": own} for word, own in senses.items()}
    opened, documented = (folder / name for name in CHINESE_DICTIONARIES)
    _write_value(opened, entries)
    shutil.copy(opened, documented)

    queries = parts.rest["queries"]
    queries = queries[queries["test_set"].isin(CHINESE_TESTS)].drop_duplicates(["test_set", "word"])
    queries = parts.take_texts("queries", queries, "")
    for name, file in CHINESE_TESTS.items():
        pairs = queries.loc[queries["test_set"] == name, ["word", "tokens"]].itertuples(index=False)
        _write_value(folder / file, {word: {"definition_words": tokens} for word, tokens in pairs})

    sememes = parts.take_labels("sememes", targets)
    _write_value(folder / CHINESE_SEMEMES, {word: [own] for word, own in sememes.items()})
    _write_value(folder / "sememe.json", sorted({label for own in sememes.values() for label in own}))
    _write_categories(folder, parts, targets)
    parts.rest.pop("morphemes", None)  # They are the characters.

    texts = [*(tokens for own in senses.values() for tokens in own), *map(list, targets)]
    words, vectors = _vectors_of(targets, texts, source, parts.language)
    _write_value(folder / "word_index.json", {word: row for row, word in enumerate(words)})
    np.save(folder / "word_vector.npy", vectors)


def _take_senses(parts: _Parts, targets: list[str]) -> dict[str, list[list[str]]]:
    """Return each word's definitions as tokens, in the order that decides the authors' splits."""
    definitions, queries = parts.definitions(targets), parts.rest["queries"]
    tested = queries.loc[queries["test_set"] == "unseen", ["word", "query"]]
    is_query = pd.MultiIndex.from_frame(definitions[["word", "definition"]]).isin(
        list(tested.itertuples(index=False))
    )
    # A word's first definition is its query.
    rows = parts.take_texts("definitions", pd.concat([definitions[is_query], definitions[~is_query]]), "")
    splits = dict(zip(definitions["word"].tolist(), definitions["split"].tolist(), strict=True))

    def place(word: str) -> tuple[int, bytes]:
        """Words are shuffled, or those that join the dev words would be the last in the alphabet."""
        return _SPLITS.index(splits.get(word, "train")), hashlib.sha256(word.encode()).digest()

    senses: dict[str, list[list[str]]] = {word: [] for word in sorted(targets, key=place)}
    for word, tokens in zip(rows["word"].tolist(), rows["tokens"].tolist(), strict=True):
        senses[word].append(tokens)
    return senses


def _write_categories(folder: Path, parts: _Parts, targets: list[str]) -> None:
    table = parts.rest.get("categories", pd.DataFrame(columns=["word", "level", "label"]))
    table = table[table["word"].isin(targets)].drop_duplicates(["word", "label"])
    classes: dict[str, list[list[str]]] = defaultdict(lambda: [[] for _ in range(5)])
    for level, most in _MOST_CATEGORIES.items():
        counts = table.loc[table["level"] == level, "label"].astype(str).value_counts()
        labels = sorted(counts.index[:most])
        if len(counts) > most:
            warn(f"the authors' model has room for the commonest {most:,} of {len(counts):,} categories.")
        _write_value(folder / f"C{level}.json", labels)
        for word, own in parts.take_labels("categories", targets, labels).items():
            classes[word][level] = own
    # The first list is of whole codes, which the authors do not read.
    _write_value(folder / CHINESE_CATEGORIES, {word: [own[4], *own[1:]] for word, own in classes.items()})


def _vectors_of(
    targets: list[str], texts: Iterable[list[str]], source: str | None, language: Language
) -> tuple[list[str], NDArray[np.float32]]:
    """Return the targets and then the texts' other tokens that have a vector, and their vectors.

    The authors' English code names its answers wrongly in any other order.
    """
    if not targets:
        raise InputError("No benchmark word is left, and the authors' layout holds only those. Choose csv.")
    words = [*targets, *sorted(set(chain.from_iterable(texts)) - {*targets, Language.MASK})]
    if source is None:
        from sklearn.feature_extraction.text import HashingVectorizer  # It is slow to import.

        warn("the word vectors know only spelling. For the paper's accuracy, give --vectors a word2vec file.")
        hasher = HashingVectorizer(
            analyzer="char_wb", ngram_range=(2, 4), n_features=_WIDTH, dtype=np.float32
        )
        return words, hasher.transform(words).toarray()
    vectors = read_vectors(words, source, language)
    kept = np.asarray(vectors.any(1))
    if not (known := kept[: len(targets)].sum()):
        raise InputError(f"{source} has no vector for any benchmark word. Is it in the dataset's language?")
    say(f"{source} has vectors for {known:,} of {len(targets):,} target words.")
    kept[: len(targets)] = True  # as zeros, so that the candidates are those that lexkit's models have
    return list(compress(words, kept)), vectors[kept]
