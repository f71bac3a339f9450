"""Which copy of each resource the English recipe reads."""

from pathlib import Path

import pandas as pd

from lexkit._console import say
from lexkit._dataset import StrPath
from lexkit._errors import SourceError
from lexkit._sources import SOURCES, status
from lexkit_recipes import _hownet
from lexkit_recipes._gather import Gatherer
from lexkit_recipes._openhownet import openhownet_sememes
from lexkit_recipes._stages import run_stage
from lexkit_recipes._wiktionary import read_wiktionary
from lexkit_recipes._wordnet import join_by_offset
from lexkit_recipes._wordnet_files import WordNetFiles, installed_copy, read_files, version_of

# What a dataset lacks without each source.
OPTIONAL = {
    "wiktionary-en": "Wiktionary's definitions are absent",
    "hownet-synsets": "there are no sememes",
    "openhownet": "sememes come from hownet-synsets",
    "multird-tests": "there is no description set",
    "multird-words": "the benchmark words are chosen by frequency, and are not the paper's",
    "morphochallenge-2010": "Morfessor had no gold annotations to learn from",
    "wsd-eval": "disambiguation has no test sets",
    "semcor": "`lexkit wsd tag` guesses parts of speech from WordNet alone",
    "wordnet-ic": "disambiguation has no jcn methods",
}


def wordnet(sources: Gatherer, given: StrPath | None) -> WordNetFiles:
    """Read the given copy; else the pinned one, if that takes no download; else an installed one."""
    place = None if given is None else Path(given).expanduser()
    if place is None and status(SOURCES["wordnet"]) not in ("cached", "mirror"):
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
    sources.own("wordnet", files, SOURCES["wordnet"].record() | {"version": f"{version_of(files)}, own copy"})
    return files


def wiktionary(sources: Gatherer) -> pd.DataFrame:
    """Return word, pos, definition and source, with no rows if Wiktionary is left out."""
    if folder := sources.get("wiktionary-en"):
        rows = run_stage(
            "wiktionary", sources.records["wiktionary-en"]["digest"], lambda: read_wiktionary(folder)
        )
        return rows.assign(source="wiktionary-en")
    return pd.DataFrame(columns=["word", "pos", "definition", "source"], dtype="str")


def sememes(sources: Gatherer, given: StrPath | None, senses: pd.DataFrame) -> pd.DataFrame | None:
    """Return OpenHowNet's sememes if its resources are there, or else those of WordNet's synsets."""
    if (rows := openhownet_sememes(sources, given, "en")) is not None:
        return rows
    if folder := sources.get("hownet-synsets"):
        rows = join_by_offset(_hownet.read_synset_sememes(folder), senses, "hownet-synsets")
        return rows[["word", "sense_id", "label"]].assign(source="hownet-synsets")
    return None
