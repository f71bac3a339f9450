"""Which copy of each resource the Chinese recipe reads."""

from functools import partial
from pathlib import Path

import pandas as pd

from lexkit._dataset import StrPath
from lexkit._errors import InputError, SourceError
from lexkit._sources import SOURCES
from lexkit._user_text import read_text
from lexkit_recipes._cilin import read_cilin
from lexkit_recipes._gather import Gatherer
from lexkit_recipes._hownet import read_synset_sememes
from lexkit_recipes._hownet_chinese import glossary_sememes, read_glossary, read_word_sememes
from lexkit_recipes._moedict import read_moedict
from lexkit_recipes._openhownet import openhownet_sememes
from lexkit_recipes._stages import run_stage

# What a dataset lacks without each source.
OPTIONAL = {
    "moedict-revised": "the revised dictionary's definitions are absent",
    "moedict-csld": "the cross-strait dictionary's definitions are absent",
    "cilin": "there are no categories",
    "openhownet": "sememes come from hownet-zh",
    "hownet-zh": "there are no sememes",
    "hownet-synsets": "many sememes lack the English half that the English dataset gives them",
    "hownet-glossary": "more parts of speech are jieba's",
}


def dictionaries(sources: Gatherer, *, needed: bool) -> dict[str, Path]:
    """Return the folder of each dictionary that is there."""
    folders = {name: folder for name in ("moedict-revised", "moedict-csld") if (folder := sources.get(name))}
    if needed and not folders:
        raise SourceError(
            "No build can do without both moedict-revised and moedict-csld, unless it has a --dictionary. "
            "Leave at most one of them out, and set LEXKIT_MIRROR or "
            "run `lexkit sources fetch moedict-revised moedict-csld`."
        )
    return folders


def senses(sources: Gatherer, folders: dict[str, Path]) -> pd.DataFrame:
    """Return the senses of all the dictionaries."""
    tables = (
        run_stage(name, sources.records[name]["digest"], partial(read_moedict, folder)).assign(source=name)
        for name, folder in folders.items()
    )
    return pd.concat(tables, ignore_index=True) if folders else pd.DataFrame()


def categories(sources: Gatherer, given: StrPath | None) -> pd.DataFrame | None:
    """Return the categories of the given Cilin, or else of the pinned one."""
    if given is not None:
        file = Path(given).expanduser()
        if not sources.wants("cilin"):
            raise InputError("--cilin and --without cilin contradict each other; drop one of them.")
        if not file.is_file():
            raise InputError(f"{file} is not a file. Give --cilin the extended Cilin as a text file.")
        text = read_text(file, "zh")
        sources.own(
            "cilin", {"cilin.txt": text.encode()}, SOURCES["cilin"].record() | {"version": "own copy"}
        )
    elif folder := sources.get("cilin", "A copy of your own will do: give it with --cilin."):
        file = folder / "cilin.txt"
        text = file.read_text(encoding="gb18030")
    else:
        return None
    rows = run_stage("cilin", sources.records["cilin"]["digest"], lambda: read_cilin(text, str(file)))
    return rows.assign(source="cilin")


def glossary(sources: Gatherer) -> pd.DataFrame | None:
    if folder := sources.get("hownet-glossary"):
        return run_stage("glossary", sources.records["hownet-glossary"], lambda: read_glossary(folder))
    return None


def sememes(sources: Gatherer, given: StrPath | None, older: pd.DataFrame | None) -> pd.DataFrame | None:
    """Return OpenHowNet's sememes if its resources are there, or else those of hownet-zh."""
    if (rows := openhownet_sememes(sources, given, "zh")) is not None:
        return rows
    if not (folder := sources.get("hownet-zh", "OpenHowNet's resources will do: give them with --hownet.")):
        return None
    synsets = sources.get("hownet-synsets")

    def read() -> pd.DataFrame:
        english = read_synset_sememes(synsets)["label"].tolist() if synsets else []
        return read_word_sememes(folder, english, [] if older is None else glossary_sememes(older))

    inputs = [sources.records[name] for name in ("hownet-zh", "hownet-synsets", "hownet-glossary")]
    return run_stage("sememes", inputs, read).assign(source="hownet-zh")
