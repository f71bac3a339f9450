"""Finding the authors' folder, and finishing its tables."""

from pathlib import Path

import pandas as pd

from lexkit import Dataset, Draft, InputError, Language, check_table_name, write_dataset
from lexkit.store import Json, StrPath, check_replaceable, digest
from lexkit_recipes.morphology._characters import character_morphemes
from lexkit_recipes.multird import _chinese as chinese
from lexkit_recipes.multird import _english as english
from lexkit_recipes.multird._folder import AuthorsFolder, Tables
from lexkit_recipes.pipeline._label_names import label_names
from lexkit_recipes.pipeline._name_sources import NameSources
from lexkit_recipes.pipeline._splits import written_queries
from lexkit_recipes.pipeline._vocabulary import words_with_frequencies

_LAYOUTS = (english, chinese)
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
        (place, layout)
        for place in (Path(folder), Path(folder, "data"))
        for layout in _LAYOUTS
        if any((place / name).is_file() for name in layout.MAIN_FILES)
    ]
    if not found:
        names = " nor ".join(name for layout in _LAYOUTS for name in layout.MAIN_FILES)
        raise InputError(f"{folder} holds neither {names}. Give the unpacked data folder.")
    place, layout = found[0]
    language, files = layout.LANGUAGE, AuthorsFolder(place)
    check_replaceable(out := Path(out or f"data/multird-{language.code}"), "dataset")
    try:
        rest = files.rest
        tables = _finished(layout.read_tables(files), rest, language)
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
    """Give back `language` and `usage`. An export lists only the definitions that are not plain."""
    rows = definitions.merge(marked, on=["word", "definition"], how="left")
    return rows.fillna({"language": language.code}).replace({"language": {"": None}, "usage": {"": None}})
