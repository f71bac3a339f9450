"""The resources of the Chinese recipe."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lexkit import InputError, SourceError
from lexkit.files import read_text
from lexkit.sources import source
from lexkit.store import StrPath
from lexkit_recipes.pipeline._build import Build
from lexkit_recipes.pipeline._hownet import own_sememes
from lexkit_recipes.pipeline._sources import Sources
from lexkit_recipes.pipeline._stages import run_stage
from lexkit_recipes.readers._cilin import read_cilin
from lexkit_recipes.readers._hownet_chinese import read_glossary, read_sememes

# What a dataset lacks without each source.
OPTIONAL = {
    "moedict-revised": "the revised dictionary's definitions are absent",
    "moedict-csld": "the cross-strait dictionary's definitions are absent",
    "cc-cedict": "there are no translations and fewer words, and all pinyin is made from characters",
    "cilin": "there are no categories",
    "openhownet": "sememes come from hownet-zh",
    "hownet-zh": "there are no sememes",
    "hownet-synsets": "many sememes lack the English half that the English dataset gives them",
    "hownet-glossary": "more parts of speech are jieba's",
}


@dataclass(frozen=True)
class Resources:
    groups: pd.DataFrame | None
    cedict: Path | None
    dictionaries: dict[str, Path]
    glossary: pd.DataFrame | None
    sememes: pd.DataFrame | None


def gather(build: Build, cilin: StrPath | None, hownet: StrPath | None) -> Resources:
    groups = _groups(build, cilin)
    dictionaries = build.sources.folders(["moedict-revised", "moedict-csld"])
    glossary = _glossary(build.sources)
    sememes = own_sememes(build.sources, hownet, build.language)
    if sememes is None:
        sememes = _sememes(build.sources, glossary)
    cedict = build.sources.get("cc-cedict", stops=False)
    if not dictionaries and not cedict and build.own.definitions.empty:
        raise SourceError(
            "No build can do without all of moedict-revised, moedict-csld and cc-cedict, unless it has a "
            "--dictionary. Keep at least one of them, and set LEXKIT_MIRROR or "
            "run `lexkit sources fetch moedict-revised moedict-csld cc-cedict`."
        )
    return Resources(groups, cedict, dictionaries, glossary, sememes)


def _groups(build: Build, given: StrPath | None) -> pd.DataFrame | None:
    """Return the lines of the given Cilin, or else of the pinned one."""
    sources = build.sources
    if given is not None:
        file = Path(given).expanduser()
        if not sources.wants("cilin"):
            raise InputError("--cilin and --without cilin contradict each other; drop one of them.")
        if not file.is_file():
            raise InputError(f"{file} is not a file. Give --cilin the extended Cilin as a text file.")
        text = read_text(file, build.language)
        sources.own("cilin", {"cilin.txt": text.encode()}, source("cilin").record() | {"version": "own copy"})
    elif folder := sources.get("cilin", "A copy of your own will do: give it with --cilin."):
        file = folder / "cilin.txt"
        text = file.read_text(encoding="gb18030")
    else:
        return None
    return sources.read("cilin", read_cilin, text, str(file))


def _glossary(sources: Sources) -> pd.DataFrame | None:
    if folder := sources.get("hownet-glossary"):
        return run_stage("glossary", sources.records["hownet-glossary"], read_glossary, folder)
    return None


def _sememes(sources: Sources, glossary: pd.DataFrame | None) -> pd.DataFrame | None:
    if not (folder := sources.get("hownet-zh", "OpenHowNet's resources will do: give them with --hownet.")):
        return None
    synsets = sources.get("hownet-synsets")
    inputs = [sources.records[name] for name in ("hownet-zh", "hownet-synsets", "hownet-glossary")]
    # The glossary's reader is in the same module as this one, so the stage follows its code too.
    return run_stage("sememes", inputs, read_sememes, folder, synsets, glossary).assign(source="hownet-zh")
