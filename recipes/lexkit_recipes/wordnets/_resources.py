"""The resources of the recipe for wordnets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lexkit import Language
from lexkit.files import read_wn_lmf
from lexkit.sources import fetch
from lexkit.store import StrPath
from lexkit_recipes.pipeline._build import Build
from lexkit_recipes.pipeline._wordnet import Wordnet, english_wordnet, own_wordnet
from lexkit_recipes.readers._cili import read_index
from lexkit_recipes.readers._omw import read_tab
from lexkit_recipes.readers._wordnet_lmf import LmfTables
from lexkit_recipes.wordnets._catalogue import Listed
from lexkit_recipes.wordnets._linking import Native

# What a dataset lacks without each source.
OPTIONAL = {
    "hownet-synsets": "there are no sememes",
    "simplemma": "there are fewer inflections",
}
_SIMPLEMMA = {
    "version": "2",
    "terms": "software: MIT; its word lists: ODbL, CC BY-SA and others",
    "citation": "Barbaresi. Simplemma: a simple multilingual lemmatizer for Python.",
}
_IPADIC = {
    "version": "1.0",
    "terms": "IPADIC licence",
    "citation": "IPADIC, Nara Institute of Science and Technology.",
}
_THAI_CORPUS = {
    "version": "PyThaiNLP's",
    "terms": "CC0",
    "citation": "Word frequencies of the Thai National Corpus.",
}


@dataclass(frozen=True)
class Resources:
    """There is no `english` wordnet if nothing links to it."""

    natives: list[Callable[[], Native]]
    english: Wordnet | None
    sememes: Path | None
    lemmatizer: str | None  # the source of the inflections


def gather(build: Build, listed: Sequence[Listed], given: StrPath | None) -> Resources:
    sources, language = build.sources, build.language
    natives: list[Callable[[], Native]]
    if given is None:
        natives, is_linked = [_listed(build, wordnet) for wordnet in listed], bool(listed)
    else:
        tables = own_wordnet(sources, "user-wordnet", Path(given).expanduser(), language)
        natives, is_linked = (
            [partial(Native.of_lmf, tables, "user-wordnet")],
            tables.synsets["ili"].notna().any(),
        )
    english = english_wordnet(sources, None, sources.require("cili")) if is_linked else None
    lemmatizer = "ipadic" if language.segmenter == "mecab" else "simplemma"
    has_forms = sources.wants("simplemma") and language.has_lemmatizer
    if has_forms:
        sources.records[lemmatizer] = {"ipadic": _IPADIC, "simplemma": _SIMPLEMMA}[lemmatizer]
    if language.code == "th":
        sources.records["thai-national-corpus"] = _THAI_CORPUS
    sememes = sources.get("hownet-synsets") if english else None
    return Resources(natives, english, sememes, lemmatizer if has_forms else None)


def _listed(build: Build, wordnet: Listed) -> Callable[[], Native]:
    file = fetch(wordnet.source.name) / wordnet.file
    build.sources.records[wordnet.name] = wordnet.record()
    return partial(_read, file, wordnet, build.language)


def _read(file: Path, wordnet: Listed, language: Language) -> Native:
    if file.suffix == ".tab":
        rows = read_tab(file, wordnet.one_definition).merge(read_index(fetch("cili")))
        return Native.of_tab(rows, wordnet.name, language)
    return Native.of_lmf(LmfTables.of(read_wn_lmf(file, language), language), wordnet.name)
