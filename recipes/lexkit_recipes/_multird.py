"""Importing the data folder of Zhang et al. (2020), in English or Chinese, as a dataset."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from lexkit import Dataset, Draft, InputError, Language, check_table_name, write_dataset
from lexkit.dataset._multird import (
    CHINESE_CATEGORIES,
    CHINESE_DICTIONARIES,
    CHINESE_SEMEMES,
    CHINESE_TESTS,
    ENGLISH_LABELS,
    ENGLISH_MORE_TRAINING,
    ENGLISH_SPLITS,
    ENGLISH_TESTS,
    ENGLISH_WORDS,
    REST,
    Tables,
)
from lexkit.files import Skipped, read_text
from lexkit.files._file import read_json
from lexkit.progress import warn
from lexkit.store._manifest import Json, digest, file_digest, has_manifest
from lexkit.store._places import StrPath
from lexkit.store._replacing import check_replaceable
from lexkit_recipes._chinese import TEST_WORDS
from lexkit_recipes.morphology._characters import character_morphemes
from lexkit_recipes.pipeline._label_names import NameSources, label_names
from lexkit_recipes.pipeline._vocabulary import (
    draw_tests,
    split_by_word,
    words_with_frequencies,
    written_queries,
)

_DEFINITIONS, _QUERIES = ["word", "definition", "split"], ["test_set", "word", "query"]
_MAIN_FILES = {ENGLISH_SPLITS["train"]: "en", **dict.fromkeys(CHINESE_DICTIONARIES, "zh")}
_ABOUT = {
    "version": "own copy",
    "terms": "not known; the authors' definitions come partly from commercial dictionaries",
    "citation": "Zhang, Qi, Liu, Wang, Liu and Sun (2020). Multi-channel Reverse Dictionary Model.",
}
_ENGLISH = Language.of("en")
_CHINESE = Language.of("zh")


class _AuthorsFolder:
    """Reads files that may be absent. It keeps their `digests`, the `last` one read, and any `notes`.

    The English files too are in the encodings of the authors' machines, which are Chinese.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.last = path, path
        self.digests: dict[str, str] = {}
        self.notes: list[str] = []

    @cached_property
    def rest(self) -> Json:
        """What `lexkit export` put aside. The authors' own folder has none."""
        rest: Json = self.json(REST, {})
        return rest

    @property
    def is_export(self) -> bool:
        return bool(self.rest) or has_manifest(self.path)

    def text(self, name: str) -> str:
        return read_text(file, _CHINESE) if (file := self._find(name)) else ""

    def json(self, name: str, absent: Any) -> Any:
        value = read_json(file, _CHINESE) if (file := self._find(name)) else None
        return absent if value is None else value

    def _find(self, name: str) -> Path | None:
        if not (file := self.path / name).is_file():
            return None
        self.last, self.digests[name] = file, file_digest(file)
        return file


def _label_rows(labels: Iterable[tuple[str, list[str]]]) -> pd.DataFrame:
    rows = [(word, str(label)) for word, own in labels for label in own]
    return pd.DataFrame(rows, columns=["word", "label"])


def import_multird(folder: StrPath, out: StrPath | None = None) -> Dataset:
    """Turn the data folder of Zhang et al. (2020) into a dataset in `out`, and return it.

    A folder that `lexkit.export` wrote in the format `multird` works too. By default, `out` is
    `data/multird-en` or `data/multird-zh`.
    """
    places = (Path(folder), Path(folder, "data"))
    found = [place / name for place in places for name in _MAIN_FILES if (place / name).is_file()]
    if not found:
        raise InputError(
            f"{folder} holds neither {' nor '.join(_MAIN_FILES)}. Give the unpacked data folder."
        )
    language, files = Language.of(_MAIN_FILES[found[0].name]), _AuthorsFolder(found[0].parent)
    read_tables = _read_english if language.code == "en" else _read_chinese
    check_replaceable(out := Path(out or f"data/multird-{language.code}"), "dataset")
    try:
        rest = files.rest
        tables = _finished(read_tables(files), rest, language)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{files.last} does not have the authors' layout ({error!r}).") from None
    about = _ABOUT | {"digest": digest(files.digests)}
    # An export may hold private words and labels, unless it says otherwise.
    is_open = rest.get("shareable") is True or not files.is_export
    terms = (
        "those of their resources" if is_open else "not known; the export may hold closed words and labels"
    )
    sources: dict[str, Json] = {
        "multird": about | {"shareable": False},
        "multird-labels": about | {"terms": terms, "shareable": is_open},
    }
    if "label_names" not in tables:  # An export may bring a user's label table of that name.
        tables["label_names"] = label_names(tables, NameSources(), language)
    return write_dataset(Draft(language.code, tables, sources, notes=files.notes), out)


def _finished(tables: Tables, rest: Json, language: Language) -> Tables:
    """Add what an export put aside, the frequencies and the sources, and give each word one split."""
    for name, columns in rest.get("originals", {}).items():
        tables[name] = _untokenised(tables[name], pd.DataFrame(columns, dtype="str"))
    aside = {
        name: pd.DataFrame(columns).replace("", None) for name, columns in rest.get("tables", {}).items()
    }
    for name in aside.keys() - tables.keys() - {"pos", "morphemes"}:
        check_table_name(name)
    known = aside.pop("words", pd.DataFrame({"word": []}))
    new = words_with_frequencies(set(tables["words"]["word"]) - set(known["word"]), language).assign(
        benchmark=True
    )
    tables |= {name: pd.concat([tables.get(name), rows]) for name, rows in aside.items() if len(rows)}
    tables["words"] = words = pd.concat([rows for rows in (known, new) if len(rows)] or [new])
    if language.character_morphemes:
        tables["morphemes"] = character_morphemes(words["word"])
    definitions, queries = tables["definitions"].reset_index(drop=True), tables["queries"]
    if marked := rest.get("marked"):
        definitions = _with_marks(definitions, pd.DataFrame(marked, dtype="str"), language)
    is_withheld = definitions["split"] == "withheld"
    firsts = definitions[~is_withheld].drop_duplicates("word")
    splits = dict(firsts[["word", "split"]].itertuples(index=False))
    splits |= rest.get("splits", {}) | dict.fromkeys(
        queries.loc[queries["test_set"] == "unseen", "word"], "unseen"
    )
    tables["definitions"] = definitions.assign(
        split=definitions["word"].map(splits).mask(is_withheld, "withheld")
    )
    texts = ("definitions", "queries")
    tables = {
        name: rows.assign(source="multird" if name in texts else "multird-labels")
        for name, rows in tables.items()
        if len(rows) or name in texts
    }
    if not rest:
        dev = written_queries(f"{language.code}-dev.tsv", "dev")
        usable = dev["word"].isin(words["word"]) & (dev["word"].map(splits) != "unseen")
        tables["queries"] = pd.concat([tables["queries"], dev[usable]])
    return tables


def _untokenised(rows: pd.DataFrame, originals: pd.DataFrame) -> pd.DataFrame:
    """Give back the capitals and punctuation of definitions or queries."""
    column = "query" if "query" in rows else "definition"
    rows = rows.astype("str").merge(originals, how="left")
    return rows.assign(**{column: rows["original"].fillna(rows[column])}).drop(columns="original")


def _with_marks(definitions: pd.DataFrame, marked: pd.DataFrame, language: Language) -> pd.DataFrame:
    """Give back `language`, `usage` and `spelling`. An export lists only the definitions that have one."""
    rows = definitions.merge(marked, on=["word", "definition"], how="left")
    return rows.fillna({"language": language.code}).replace(
        {name: {"": None} for name in ("language", "usage", "spelling")}
    )


def _read_english(folder: _AuthorsFolder) -> Tables:
    words = {_ENGLISH.normalize_word(word) for word in folder.text(ENGLISH_WORDS).splitlines()}
    labels: dict[str, Json] = {}

    def pairs(name: str) -> Iterator[tuple[str, str]]:
        skipped = Skipped(folder.path / name)
        for number, row in enumerate(folder.json(name, []), 1):
            word, text = _ENGLISH.normalize_word(row["word"]), " ".join(row["definitions"].split())
            labels.setdefault(word, {field: list(row.get(field, [])) for field in ENGLISH_LABELS})
            if word and text:
                yield word, text
            else:
                skipped.add("it has no word or no definition", [number])
        skipped.warn()

    splits = {ENGLISH_SPLITS["train"]: "train", ENGLISH_MORE_TRAINING: "train", ENGLISH_SPLITS["dev"]: "dev"}
    definitions = [(*pair, split) for name, split in splits.items() for pair in pairs(name)]
    queries = [(test_set, *pair) for test_set, name in ENGLISH_TESTS.items() for pair in pairs(name)]
    pieces = [
        (word, *piece)
        for word, own in labels.items()
        for piece in enumerate(_spelling(word, own["root_affix"]))
    ]
    return {
        "words": pd.DataFrame({"word": sorted(words.union(labels) - {""})}),
        "definitions": pd.DataFrame(definitions, columns=_DEFINITIONS),
        "queries": pd.DataFrame(queries, columns=_QUERIES),
        "morphemes": pd.DataFrame(pieces, columns=["word", "position", "label"]),
        **{
            name: _label_rows((word, own[name]) for word, own in labels.items())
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


def _read_chinese(folder: _AuthorsFolder) -> Tables:
    drawn = not folder.rest
    if drawn:
        folder.notes.append("The seen set was drawn by lexkit, and is not the paper's.")

    def by_word(name: str) -> list[tuple[str, Any]]:
        return [(_CHINESE.normalize_word(word), entry) for word, entry in folder.json(name, {}).items()]

    def text(tokens: list[str]) -> str:
        return _CHINESE.normalize_text(_CHINESE.join(tokens)) if drawn else _CHINESE.join(tokens)

    entries = by_word(next(name for name in CHINESE_DICTIONARIES if (folder.path / name).is_file()))
    rows = [
        (word, text(tokens), "train")
        for word, entry in entries
        for tokens in entry["definition_words"]
        if tokens
    ]
    definitions = pd.DataFrame(rows, columns=_DEFINITIONS)
    pos = _label_rows((word, [tag for tag in entry.get("POS", []) if tag != "无"]) for word, entry in entries)
    rows = [
        (name, word, text(entry["definition_words"]))
        for name, file in CHINESE_TESTS.items()
        for word, entry in by_word(file)
    ]
    queries = pd.DataFrame(rows, columns=_QUERIES)
    if drawn:  # As in the authors' code, the first words are unseen, each with its first definition.
        firsts = definitions[~definitions["word"].isin(queries["word"])].drop_duplicates("word")
        unseen = (
            firsts[: min(TEST_WORDS, len(firsts) // 10)]
            .assign(test_set="unseen")
            .rename(columns={"definition": "query"})
        )
        pool = set(firsts["word"][len(unseen) :])
        seen = draw_tests(definitions.assign(source=""), pool, 0, TEST_WORDS).query("test_set == 'seen'")
        queries = pd.concat([queries, unseen, seen])[_QUERIES]
        definitions = split_by_word(definitions, queries, pool, 0)
    categories = [
        (word, level, label)
        for word, own in by_word(CHINESE_CATEGORIES)
        for level in range(1, 5)
        for label in own[level]
    ]
    return {
        "words": pd.DataFrame({"word": sorted({word for word, _ in entries})}),
        "definitions": definitions,
        "queries": queries,
        "pos": pos,
        "sememes": _label_rows(
            (word, [sememe for sense in senses for sememe in sense])
            for word, senses in by_word(CHINESE_SEMEMES)
        ),
        "categories": pd.DataFrame(categories, columns=["word", "level", "label"]),
    }
