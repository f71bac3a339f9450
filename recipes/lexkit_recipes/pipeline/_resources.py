"""What several recipes build on: an English wordnet, a wordnet of the user's, and HowNet's sememes."""

import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from lexkit import InputError, Language, SourceError
from lexkit.dataset._licences import TERMS_OF_OWN_FILES
from lexkit.files import read_text
from lexkit.files._formats._wn_lmf import read_wn_lmf
from lexkit.progress import say, stage
from lexkit.sources import source
from lexkit.store._manifest import file_digest
from lexkit.store._places import StrPath
from lexkit_recipes.pipeline._cache import run_stage
from lexkit_recipes.pipeline._sources import Sources, files_digest
from lexkit_recipes.readers._hownet import (
    downloaded_resources,
    read_openhownet,
    read_records,
    read_resources,
    read_synset_sememes,
)
from lexkit_recipes.readers._wordnet import (
    WordNetFiles,
    installed_copy,
    irregular_forms,
    is_database,
    join_by_offset,
    read_files,
    read_index,
    read_senses,
    read_synsets,
    version_of,
    with_ili,
)
from lexkit_recipes.readers._wordnet_lmf import LmfTables, as_princeton

_OPEN_LICENCE = re.compile(
    r"creativecommons|\bcc[ 0-]|opendatacommons|opensource|apache|\bmit\b|cecill"
    r"|wordnet\.princeton\.edu|^(princeton )?wordnet[ \d.]*(licen[cs]e)?$",
    re.I,
)
_CLOSED_LICENCE = re.compile(r"\bnd\b|no.?deriv", re.I)

_ABOUT_OPENHOWNET = {
    "version": "own copy",
    "terms": "repository: MIT; data: as agreed with its publisher",
    "citation": "Qi et al. (2019). OpenHowNet: An Open Sememe-based Lexical Knowledge Base.",
}
_ABOUT_RECORDS = {
    "version": "own copy",
    "terms": "as agreed with its publisher",
    "citation": "Dong and Dong (2003). HowNet: a hybrid language and knowledge resource.",
}


@dataclass(frozen=True)
class Wordnet:
    """`senses` and `synsets` are as `read_senses` and `read_synsets` give them. Senses may have `ili`."""

    senses: pd.DataFrame
    read_synsets: Callable[[], pd.DataFrame]  # slow, and a dataset that is up to date does without them
    irregular_forms: pd.DataFrame
    index: Path | None  # the folder of the interlingual index

    def synsets(self) -> pd.DataFrame:
        indexed = self.senses.filter(["pos", "offset", "ili"]).drop_duplicates(["pos", "offset"])
        return self.read_synsets().merge(indexed, "left", on=["pos", "offset"])

    def linked(self, rows: pd.DataFrame, senses: pd.DataFrame, source: str) -> pd.DataFrame:
        """Join a source's rows, which have WordNet 3.0's pos and offset, to these or other `senses`."""
        if self.index is None or "ili" not in senses:
            return join_by_offset(rows, senses, source)
        return rows.merge(read_index(self.index)).drop(columns=["pos", "offset"]).merge(senses, on="ili")


def english_wordnet(sources: Sources, given: StrPath | None, index: Path | None) -> Wordnet:
    """Read the given wordnet; else the pinned one, if that takes no download; else an installed one."""
    place = None if given is None else Path(given).expanduser()
    if place and place.is_file() and not is_database(place):
        tables = own_wordnet(sources, "wordnet", place, Language.of("en"))
        senses, synsets = as_princeton(tables)
        return Wordnet(senses, lambda: synsets, tables.forms, index)
    files = _princeton_files(sources, place)
    senses = run_stage("senses", key := files_digest(files), read_senses, files)
    synsets_later = partial(run_stage, "synsets", key, read_synsets, files)
    return Wordnet(with_ili(senses, index) if index else senses, synsets_later, irregular_forms(files), index)


def own_wordnet(sources: Sources, name: str, file: Path, language: Language) -> LmfTables:
    """Read a user's file of WN-LMF, and record it as the source `name` with the terms that it states."""
    if not file.is_file():
        raise InputError(f"{file} is not a file. Give --wordnet a wordnet in WN-LMF, plain or compressed.")
    with stage(f"Reading {file}"):
        lmf = read_wn_lmf(file, language)
        tables = LmfTables.of(lmf, language)

    def stated(*names: str) -> list[str]:
        each = (" ".join(filter(None, map(lexicon.get, names))) for lexicon in lmf.lexicons)
        return list(dict.fromkeys(each))

    licences = stated("license")
    record = {
        "version": "; ".join(stated("id", "version")),
        "digest": file_digest(file),
        "terms": "; ".join(filter(None, licences)) or TERMS_OF_OWN_FILES,
        "citation": "; ".join(stated("label", "citation", "url")),
        "shareable": all(
            _OPEN_LICENCE.search(each) and not _CLOSED_LICENCE.search(each) for each in licences
        ),
    }
    sources.add(name, record)
    return tables


def _princeton_files(sources: Sources, place: Path | None) -> WordNetFiles:
    if place is None and source("wordnet").status() not in ("cached", "mirror"):
        place = installed_copy()
    if place is None:
        try:
            return read_files(sources.require("wordnet"))
        except SourceError as error:
            raise SourceError(
                f"{error} No build can do without WordNet, but a copy of your own will do: give it with "
                "--wordnet, or install Debian's wordnet-base and wordnet-sense-index."
            ) from error
    files = read_files(place)
    say(f"Using the WordNet in {place}")
    sources.own("wordnet", files, source("wordnet").record() | {"version": f"{version_of(files)}, own copy"})
    return files


def synset_sememes(folder: Path, wordnet: Wordnet, senses: pd.DataFrame) -> pd.DataFrame:
    """Give `senses`, which have word and sense_id, the sememes of their synsets."""
    rows = wordnet.linked(read_synset_sememes(folder), senses, "hownet-synsets")
    return rows[["word", "sense_id", "label"]].assign(source="hownet-synsets")


def own_sememes(sources: Sources, given: StrPath | None, language: Language) -> pd.DataFrame | None:
    """Return the sememes table from the given HowNet or OpenHowNet's own download, if there is either."""
    if not sources.wants("openhownet"):
        if given is not None:
            raise InputError("--hownet and --without openhownet contradict each other; drop one of them.")
        return None
    if (place := downloaded_resources() if given is None else Path(given).expanduser()) is None:
        return None
    if place.is_file() and not zipfile.is_zipfile(place):
        text = read_text(place, Language.of("zh"))  # HowNet is saved as Chinese, whichever side is wanted.
        sources.own("hownet-records", {"records": text.encode()}, _ABOUT_RECORDS)
        return read_records(text, place, language).assign(source="hownet-records")
    files = read_resources(place)
    say(f"Using OpenHowNet's resources in {place}")
    sources.own("openhownet", files, _ABOUT_OPENHOWNET)
    rows = run_stage("openhownet", (files_digest(files), language.code), read_openhownet, files, language)
    return rows.assign(source="openhownet")
