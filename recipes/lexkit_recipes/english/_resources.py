"""The resources of the English recipe."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lexkit.store import StrPath
from lexkit_recipes.english import _sense_tables as sense_tables
from lexkit_recipes.pipeline._build import Build
from lexkit_recipes.pipeline._hownet import own_sememes
from lexkit_recipes.pipeline._wordnet import Wordnet, english_wordnet, synset_sememes
from lexkit_recipes.readers import _multird as multird

# What a dataset lacks without each source.
OPTIONAL = {
    "wiktionary-en": "Wiktionary's definitions and inflections are absent",
    "hownet-synsets": "there are no sememes",
    "cili": "synsets have no ili, and sememes reach only WordNet 3.0",
    "openhownet": "sememes come from hownet-synsets",
    "multird-tests": "there is no description set",
    "multird-words": "the benchmark words are chosen by frequency, and are not the paper's",
    "morphochallenge-2010": "Morfessor had no gold annotations to learn from",
    "sigmorphon-2022": "morpheme boundaries are less accurate",
    "ecdict-roots": "there is no morphology table, and morphemes have no meanings",
    "wsd-eval": "disambiguation has no test sets",
    "semcor": "parts of speech in running text are guessed from WordNet alone",
    "wordnet-ic": "disambiguation has no jcn methods",
}


@dataclass(frozen=True)
class Resources:
    wordnet: Wordnet
    sememes: pd.DataFrame | None
    paper_tests: pd.DataFrame | None
    paper_words: set[str]
    morpheme_folders: dict[str, Path]
    wiktionary: Path | None
    sense_folders: dict[str, Path]


def gather(build: Build, wordnet: StrPath | None, hownet: StrPath | None) -> Resources:
    sources, has_all_words = build.sources, build.own.words is None
    english = english_wordnet(sources, wordnet, sources.get("cili", stops=False))
    sememes = own_sememes(sources, hownet, build.language)
    if sememes is None and (folder := sources.get("hownet-synsets")):
        sememes = synset_sememes(folder, english, english.senses)
    tests_folder, words_folder = sources.get("multird-tests"), sources.get("multird-words")
    if tests_folder is None and has_all_words:
        sources.note(
            f"The seen and unseen sets were drawn from WordNet with seed {build.seed}. They are not the "
            "paper's, so their scores cannot be compared with its figures."
        )
    tests = multird.read_tests(tests_folder) if tests_folder else None
    paper_words = multird.read_words(words_folder) if words_folder else set()
    paper_words.update(() if tests is None else tests["word"])
    return Resources(
        wordnet=english,
        sememes=sememes,
        paper_tests=tests,
        paper_words=paper_words,
        morpheme_folders=sources.folders(["morphochallenge-2010"])
        | sources.folders(["sigmorphon-2022", "ecdict-roots"], stops=False),
        wiktionary=sources.get("wiktionary-en"),
        sense_folders=sources.folders(sense_tables.SOURCES) if has_all_words else {},
    )
