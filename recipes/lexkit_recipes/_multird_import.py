"""The data folder of Zhang et al. (2020), in English or Chinese, as a dataset."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from lexkit._cache import digest
from lexkit._console import warn
from lexkit._dataset import Dataset, StrPath
from lexkit._errors import InputError
from lexkit._folders import Json, check_replaceable, file_digest
from lexkit._multird_export import CHINESE_TESTS, ENGLISH_LABELS, ENGLISH_TESTS, REST, Tables
from lexkit._text import normalize_script, normalize_word
from lexkit._user_json import parse
from lexkit._user_table import Skipped
from lexkit._user_text import read_text
from lexkit._writer import Draft, write_dataset
from lexkit_recipes._chinese import TEST_WORDS, characters
from lexkit_recipes._own_files import check_table_name
from lexkit_recipes._splits import draw_tests, split_by_word, without_leaks, written_queries
from lexkit_recipes._stages import words_with_frequencies

_MAIN = {"en": "data_train.json", "zh": "description_sense.json"}
_DEFINITIONS, _QUERIES = ["word", "definition", "split"], ["test_set", "word", "query"]
_ABOUT = {
    "version": "own copy",
    "terms": "not known; the authors' definitions come partly from commercial dictionaries",
    "citation": "Zhang, Qi, Liu, Wang, Liu and Sun (2020). Multi-channel Reverse Dictionary Model.",
}


def import_multird(folder: StrPath, out: StrPath | None = None) -> Dataset:
    """Turn the authors' data folder, or one from `lexkit.export`, into a dataset in `out`, and return it.

    The default is `data/multird-en` or `data/multird-zh`.
    """
    found = [
        (place, language)
        for place in (Path(folder), Path(folder, "data"))
        for language, main in _MAIN.items()
        if (place / main).is_file()
    ]
    if not found:
        raise InputError(
            f"{folder} holds neither {' nor '.join(_MAIN.values())}. Give the unpacked data folder."
        )
    place, language = found[0]
    check_replaceable(out := Path(out or f"data/multird-{language}"), "dataset")
    files = _Files(place)
    try:
        rest = files.json(REST, {})
        tables = _english(files) if language == "en" else _chinese(files, drawn=not rest)
        tables = _finished(tables, rest, language)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{files.last} does not have the authors' layout ({error!r}).") from None
    sources: dict[str, Json] = {
        "multird": _ABOUT | {"digest": digest(files.digests), "shareable": False},
        "multird-labels": _ABOUT | {"digest": digest(files.digests), "terms": "those of their resources"},
    }
    notes = ["The seen set was drawn by lexkit, and is not the paper's."] * (language == "zh" and not rest)
    return write_dataset(Draft(language, tables, sources, notes=notes), out)


class _Files:
    def __init__(self, folder: Path) -> None:
        self.folder, self.last = folder, folder
        self.digests: dict[str, str] = {}

    def text(self, name: str) -> str:
        if not (file := self.folder / name).is_file():
            return ""
        self.last, self.digests[name] = file, file_digest(file)
        return read_text(file, "zh")

    def json(self, name: str, absent: Any) -> Any:
        return parse(text, self.last) if (text := self.text(name)) else absent


def _english(files: _Files) -> Tables:
    words = {normalize_word(word, "en") for word in files.text("target_words.txt").splitlines()}
    labels: dict[str, Json] = {}

    def pairs(name: str) -> Iterator[tuple[str, str]]:
        skipped = Skipped(files.folder / name)
        for number, row in enumerate(files.json(name, []), 1):
            word, text = normalize_word(row["word"], "en"), " ".join(row["definitions"].split())
            labels.setdefault(word, {field: list(row.get(field, [])) for field in ENGLISH_LABELS})
            if word and text:
                yield word, text
            else:
                skipped.add("it has no word or no definition", [number])
        skipped.warn()

    splits = {"data_train.json": "train", "data_defi_c.json": "train", "data_dev.json": "dev"}
    definitions = [(*pair, split) for name, split in splits.items() for pair in pairs(name)]
    queries = [(test_set, *pair) for test_set, name in ENGLISH_TESTS.items() for pair in pairs(name)]
    pieces = [
        (word, *it) for word, own in labels.items() for it in enumerate(_spelling(word, own["root_affix"]))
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


def _chinese(files: _Files, *, drawn: bool) -> Tables:
    def by_word(name: str) -> list[tuple[str, Any]]:
        return [(normalize_word(word, "zh"), entry) for word, entry in files.json(name, {}).items()]

    def text(tokens: list[str]) -> str:
        return normalize_script("".join(tokens), "zh") if drawn else "".join(tokens)

    entries = by_word(_MAIN["zh"])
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
        for word, own in by_word("word_cilinClass.json")
        for level in range(1, 5)
        for label in own[level]
    ]
    return {
        "words": pd.DataFrame({"word": sorted({word for word, _ in entries})}),
        "definitions": definitions,
        "queries": queries,
        "pos": pos,
        "sememes": _label_rows(
            (word, [it for sense in senses for it in sense]) for word, senses in by_word("hownet.json")
        ),
        "categories": pd.DataFrame(categories, columns=["word", "level", "label"]),
    }


def _label_rows(labels: Iterable[tuple[str, list[str]]]) -> pd.DataFrame:
    return pd.DataFrame([(word, str(it)) for word, own in labels for it in own], columns=["word", "label"])


def _finished(tables: Tables, rest: Json, language: str) -> Tables:
    """Add what an export put aside, the frequencies and the sources, and give each word one split."""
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
    tables["words"] = words = pd.concat([it for it in (known, new) if len(it)] or [new])
    if language == "zh":
        tables["morphemes"] = characters(words["word"])
    definitions, queries = tables["definitions"], tables["queries"]
    splits = dict(definitions.drop_duplicates("word")[["word", "split"]].itertuples(index=False))
    splits |= rest.get("splits", {}) | dict.fromkeys(
        queries.loc[queries["test_set"] == "unseen", "word"], "unseen"
    )
    tables["definitions"] = without_leaks(
        definitions.assign(split=definitions["word"].map(splits)), queries, language
    )
    texts = ("definitions", "queries")
    tables = {
        name: rows.assign(source="multird" if name in texts else "multird-labels")
        for name, rows in tables.items()
        if len(rows) or name in texts
    }
    if not rest:
        dev = written_queries(f"{language}-dev.tsv", "dev")
        usable = dev["word"].isin(words["word"]) & (dev["word"].map(splits) != "unseen")
        tables["queries"] = pd.concat([tables["queries"], dev[usable]])
    return tables
