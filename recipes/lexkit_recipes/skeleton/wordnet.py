"""Princeton WordNet, and what is keyed to it, for any recipe that builds on its synsets."""

from pathlib import Path

import pandas as pd

from lexkit import SourceError
from lexkit.progress import say
from lexkit.sources import source
from lexkit.store import StrPath
from lexkit_recipes.readers.hownet import read_synset_sememes
from lexkit_recipes.readers.wordnet import join_by_offset, read_senses
from lexkit_recipes.readers.wordnet_files import WordNetFiles, installed_copy, read_files, version_of
from lexkit_recipes.readers.wordnet_synsets import read_synsets
from lexkit_recipes.skeleton.sources import Sources, files_digest
from lexkit_recipes.skeleton.stages import run_stage


def choose_wordnet(sources: Sources, given: StrPath | None) -> WordNetFiles:
    """Read the given copy; else the pinned one, if that takes no download; else an installed one."""
    place = None if given is None else Path(given).expanduser()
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


def wordnet_senses(files: WordNetFiles) -> pd.DataFrame:
    return run_stage("senses", files_digest(files), read_senses, files)


def wordnet_synsets(files: WordNetFiles) -> pd.DataFrame:
    return run_stage("synsets", files_digest(files), read_synsets, files)


def synset_sememes(sources: Sources, senses: pd.DataFrame) -> pd.DataFrame | None:
    """Give `senses`, which have word, sense_id, pos and offset, the sememes of their synsets."""
    if folder := sources.get("hownet-synsets"):
        rows = join_by_offset(read_synset_sememes(folder), senses, "hownet-synsets")
        return rows[["word", "sense_id", "label"]].assign(source="hownet-synsets")
    return None
