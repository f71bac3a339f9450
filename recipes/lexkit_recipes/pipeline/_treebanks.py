"""The treebanks that a tagger and a lemmatiser learn from: the language's listed one, and the user's."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import pandas as pd

from lexkit import InputError, Language
from lexkit.dataset._licences import TERMS_OF_OWN_FILES
from lexkit.files import read_text
from lexkit.sources._catalogue import SOURCES
from lexkit.store._places import StrPath
from lexkit.text._treebank import FEWEST_TOKENS, TREEBANK
from lexkit_recipes.pipeline._sources import Sources
from lexkit_recipes.readers._tagged_text import read_treebank
from lexkit_recipes.readers._treebank import treebank_rows

_ABOUT = {
    "version": "own copy",
    "terms": TERMS_OF_OWN_FILES,
    "citation": "A treebank of the builder's own.",
    "shareable": False,
}


def listed_treebank(language: Language) -> dict[str, str]:
    """Return the language's optional source, and what a dataset lacks without it. English reads its own."""
    name = TREEBANK + language.code
    is_listed = name in SOURCES and language.code != "en"
    return {name: "tags, lemmas and names in running text are less accurate"} if is_listed else {}


def gather_treebanks(
    sources: Sources, language: Language, given: StrPath | Iterable[StrPath]
) -> list[pd.DataFrame]:
    """Return the rows that each treebank adds to `tagged_text`."""
    files = [Path(file).expanduser() for file in ([given] if isinstance(given, str | PathLike) else given)]
    tables = [_own(sources, language, file, number) for number, file in enumerate(files, 1)]
    folders = sources.folders(listed_treebank(language))
    tables += [sources.read(name, read_treebank, folder) for name, folder in folders.items()]
    if files and language.code != "en" and (size := sum(map(len, tables))) < FEWEST_TOKENS:
        raise InputError(
            f"{', '.join(map(str, files))}: a tagger needs at least {FEWEST_TOKENS:,} tokens, and "
            f"there are {size:,}. Give a larger treebank, or repeat --treebank."
        )
    return tables


def _own(sources: Sources, language: Language, file: Path, number: int) -> pd.DataFrame:
    text, name = read_text(file, language), f"user-treebank-{number}"
    rows = treebank_rows(text, language.code, file)
    if rows["pos"].isna().all():
        raise InputError(
            f"{file} has no tags such as NOUN and VERB in its fourth field, which a tagger needs."
        )
    if (rows["text"] == "_").mean() > 1 / 2:
        raise InputError(
            f"{file} has _ in the place of its words. Merge the text in, as its README explains."
        )
    sources.own(name, {"treebank": text.encode()}, _ABOUT)
    return rows.assign(corpus=f"{TREEBANK}own-{number}", source=name)
