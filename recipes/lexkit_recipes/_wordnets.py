"""The recipe for any language that has a wordnet, or only a dictionary, and the list of those languages."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pandas as pd

from lexkit import InputError, Language
from lexkit.dataset._columns import is_in
from lexkit.files._formats._wn_lmf import read_wn_lmf
from lexkit.progress import stage
from lexkit.sources import Source, fetch, wordnet_sources
from lexkit.sources import source as source_named
from lexkit.store._manifest import Json
from lexkit.store._places import StrPath
from lexkit.text._grammar import grammar_of
from lexkit_recipes._wiktionary_words import mostly_forms, wiktionary_words
from lexkit_recipes._wordnet_linking import Linked, Native, link
from lexkit_recipes.morphology._characters import character_morphemes
from lexkit_recipes.morphology._learning import plain_morphemes
from lexkit_recipes.morphology._segmenter import MODEL_FILE
from lexkit_recipes.pipeline._build import Build, Tables
from lexkit_recipes.pipeline._cache import run_stage
from lexkit_recipes.pipeline._resources import Wordnet, english_wordnet, own_wordnet, synset_sememes
from lexkit_recipes.pipeline._vocabulary import (
    fill_benchmark,
    shipped_queries,
    split_by_word,
    words_with_frequencies,
)
from lexkit_recipes.readers._frequencies import lemmas_in_use
from lexkit_recipes.readers._omw import read_tab
from lexkit_recipes.readers._wiktionary_glosses import EDITIONS
from lexkit_recipes.readers._wordnet import read_index
from lexkit_recipes.readers._wordnet_lmf import LmfTables

# The two languages with recipes of their own. They have other sources too, with further words.
_RECIPES: dict[str, Json] = {
    "en": {
        "titles": ["WordNet 3.0", "Wiktionary"],
        "lemmas": 147_306,
        "terms": ["WordNet licence", "CC BY-SA"],
    },
    "zh": {
        "titles": ["Two dictionaries", "HowNet"],
        "lemmas": 162_823,
        "terms": ["CC BY-ND 3.0 TW", "CC BY-NC-ND 4.0"],
    },
}

_LINKS = "omw-wiktionary"

# What a dataset lacks without each source.
OPTIONAL = {
    **{f"wiktionary-{code}": "there are fewer words and definitions" for code in EDITIONS},
    _LINKS: "fewer words are linked to WordNet",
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

BENCHMARK_WORDS = 50_000
_ENOUGH_DEFINED = 1000  # words, of which a test set takes a tenth


@dataclass(frozen=True)
class Listed:
    """A wordnet that `sources.toml` lists."""

    source: Source
    file: str
    lemmas: int
    name: str
    title: str
    terms: str
    one_definition: bool = False  # whether a synset's further "definitions" are examples

    def record(self) -> Json:
        """Return what a manifest says of this wordnet."""
        about = self.source.record() | {"terms": self.terms}
        if self.name != self.source.name:
            about["citation"] = f"{self.title}, in: {self.source.citation}"
        return about


def listed_wordnets() -> dict[str, list[Listed]]:
    listed = defaultdict[str, list[Listed]](list)
    for source in wordnet_sources():
        about: Json = {"name": source.name, "title": source.title, "terms": source.terms}
        for entry in source.wordnets:
            own = {key: value for key, value in entry.items() if key not in ("code", "digest")}
            listed[entry["code"]].append(Listed(source, **about | own))
    return dict(sorted(listed.items()))


def languages() -> list[Json]:
    """List the languages that `build` has sources for.

    Each entry has the language's `code` and `name`, the `titles` of its wordnets or dictionaries, their
    number of `lemmas`, and their `terms` of use.
    """
    others: dict[str, Json] = {
        code: {
            "titles": [wordnet.title for wordnet in own],
            "lemmas": sum(wordnet.lemmas for wordnet in own),
            "terms": list(dict.fromkeys(wordnet.terms for wordnet in own)),
        }
        for code, own in listed_wordnets().items()
        if code not in _RECIPES
    }
    for code in EDITIONS:
        edition = source_named(f"wiktionary-{code}")
        others[code]["titles"].append(edition.title)
        others[code]["terms"].append(edition.terms)
    return [
        {"code": code, "name": Language.of(Language.usual_code(code)).name, **about}
        for code, about in (_RECIPES | others).items()
    ]


@dataclass(frozen=True)
class WordnetResources:
    """There is no `english` wordnet if nothing links to it."""

    natives: list[Callable[[], Native]]
    english: Wordnet | None
    sememes: Path | None
    lemmatizer: str | None  # the source of the inflections
    wiktionary: Path | None  # the folder of the language's own edition


def gather(build: Build, listed: Sequence[Listed], given: StrPath | None) -> WordnetResources:
    sources, language = build.sources, build.language
    natives: list[Callable[[], Native]]
    if given is None:
        listed = [wordnet for wordnet in listed if wordnet.name not in OPTIONAL or sources.get(wordnet.name)]
        natives, is_linked = [_listed(build, wordnet) for wordnet in listed], bool(listed)
    else:
        tables = own_wordnet(sources, "user-wordnet", Path(given).expanduser(), language)
        natives = [partial(Native.of_lmf, tables, "user-wordnet")]
        is_linked = tables.synsets["ili"].notna().any()
    english = english_wordnet(sources, None, sources.require("cili")) if is_linked else None
    lemmatizer = "ipadic" if language.segmenter == "mecab" else "simplemma"
    has_forms = sources.wants("simplemma") and language.has_lemmatizer
    if has_forms:
        sources.records[lemmatizer] = {"ipadic": _IPADIC, "simplemma": _SIMPLEMMA}[lemmatizer]
    if language.code == "th":
        sources.records["thai-national-corpus"] = _THAI_CORPUS
    sememes = sources.get("hownet-synsets") if english else None
    wiktionary = sources.get(f"wiktionary-{language.code}") if language.code in EDITIONS else None
    if not (natives or wiktionary or len(build.own.definitions)):
        raise InputError(
            f"Every source of {language.name} words is left out or missing. Keep one, or give a --dictionary."
        )
    return WordnetResources(natives, english, sememes, lemmatizer if has_forms else None, wiktionary)


def _listed(build: Build, wordnet: Listed) -> Callable[[], Native]:
    file = fetch(wordnet.source.name) / wordnet.file
    build.sources.records[wordnet.name] = wordnet.record()
    return partial(_read, file, wordnet, build.language)


def _read(file: Path, wordnet: Listed, language: Language) -> Native:
    if file.suffix == ".tab":
        rows = read_tab(file, wordnet.one_definition).merge(read_index(fetch("cili")))
        return Native.of_tab(rows, wordnet.name, language)
    return Native.of_lmf(LmfTables.of(read_wn_lmf(file, language), language), wordnet.name)


def tables(build: Build, resources: WordnetResources) -> Tables:
    own, language = build.own, build.language
    made: dict[str, pd.DataFrame | None] = {}
    definitions, pos = own.definitions, own.pos
    written, forms = pd.DataFrame(columns=["word", "written"], dtype="str"), None
    native = Native.together([read() for read in resources.natives]) if resources.natives else None
    if resources.wiktionary:
        senses, native = _wiktionary(build, resources.wiktionary, native)
        definitions = pd.concat([definitions, senses], ignore_index=True)
        pos = pd.concat([pos, senses[["word", "pos", "source"]].dropna()], ignore_index=True)
        written = senses
    if native:
        with stage("Linking the wordnets"):
            linked = link(native, resources.english, language)
            made = _wordnet_tables(linked, resources)
        definitions = pd.concat([definitions, linked.definitions], ignore_index=True)
        pos = pd.concat([linked.senses.filter(own.pos.columns), pos], ignore_index=True)
        written, forms = pd.concat([written, native.members], ignore_index=True), native.forms

    general = words_with_frequencies({*written["word"].tolist(), *definitions["word"].tolist()}, language)
    if not general["zipf"].any():
        build.sources.note(f"No frequencies are known for {language.name}, so every zipf is 0.")
    queries = shipped_queries(language.code)
    queries = queries[is_in(queries["word"], general["word"])]
    is_defined = is_in(general["word"], definitions["word"])
    general["benchmark"] = fill_benchmark(general, set(queries["word"]), is_defined, BENCHMARK_WORDS)
    words = own.vocabulary(general)
    own.label_tables(words)  # A file that fits no word is refused before the slow stages.
    definitions, queries = _split(build, own.listed(definitions), queries, words)
    pos = pos[pos["pos"] != "other"]
    return {
        "words": words.assign(display=_display(words["word"], written, language)),
        "definitions": definitions,
        "queries": queries,
        "pos": pos.rename(columns={"pos": "label"}) if len(pos) else None,
        "morphemes": _morphemes(build, general, words),
        "inflections": _inflections(language, resources.lemmatizer, own.listed(pos), forms),
        **made,
    }


def _wiktionary(build: Build, folder: Path, native: Native | None) -> tuple[pd.DataFrame, Native | None]:
    """Return the senses of the language's Wiktionary, and the wordnets. Both lose their inflected forms."""
    code, name = build.language.code, f"wiktionary-{build.language.code}"
    members = native.members if native else pd.DataFrame(columns=["written", "source"], dtype="str")
    known = sorted(set(members["written"].tolist()))
    listed = sorted(build.own.words or ())
    inputs = build.sources.records[name]["digest"], known, listed
    senses = run_stage(name, inputs, wiktionary_words, folder, code, known, listed)
    linked = set(members.loc[members["source"] == _LINKS, "written"].tolist())
    forms = mostly_forms({*known, *senses["written"].tolist()}, senses, linked, build.language)
    senses = senses[~is_in(senses["written"], forms)].assign(language=code, source=name)
    is_kept = ~is_in(members["written"], forms) | (members["source"] == "user-wordnet")
    return senses, native and replace(native, members=members[is_kept])


def _wordnet_tables(linked: Linked, resources: WordnetResources) -> dict[str, pd.DataFrame | None]:
    senses, english, folder = linked.senses, resources.english, resources.sememes
    lexnames = senses[senses["lexname"] != ""].rename(columns={"lexname": "label"})
    return {
        "lexnames": lexnames if len(lexnames) else None,
        "sememes": synset_sememes(folder, english, senses) if folder and english else None,
        "senses": senses,
        "synsets": linked.synsets,
        "relations": linked.relations,
        "translations": linked.translations if english else None,
    }


def _split(
    build: Build, definitions: pd.DataFrame, written: pd.DataFrame, words: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Queries are drawn from the definitions in the language itself, if it has enough."""
    benchmark = definitions[is_in(definitions["word"], words.loc[words["benchmark"], "word"])]
    askable = benchmark[benchmark["language"] == build.language.code]
    if askable["word"].nunique() < min(_ENOUGH_DEFINED, benchmark["word"].nunique() / 2):
        askable = benchmark
        build.sources.note(
            f"Few or no definitions are in {build.language.name}, so the seen and unseen sets ask with the "
            "linked English glosses."
        )
    pool = set(askable["word"].tolist())
    queries = build.with_drawn_tests(written, askable, pool)
    return split_by_word(definitions, queries, pool, build.seed), queries


def _display(words: pd.Series, members: pd.DataFrame, language: Language) -> pd.Series:
    """Return the spelling with the most senses, with its capitals and vowel marks. A plain one wins a tie."""
    written = members["written"].str.normalize(language.normal_form)
    counts = members.groupby(["word", written]).size().reset_index(name="senses")
    counts["is_plain"] = counts["word"] == counts["written"]
    usual = counts.sort_values(["senses", "is_plain"], kind="stable").drop_duplicates("word", keep="last")
    return words.map(usual.set_index("word")["written"]).astype("str").fillna(words)


def _morphemes(build: Build, general: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    if build.language.character_morphemes:
        return character_morphemes(words["word"].tolist())
    with stage("Finding morphemes"):
        rows, build.files[MODEL_FILE] = plain_morphemes(general, words["word"], build.seed)
    return rows


def _inflections(
    language: Language, source: str | None, pos: pd.DataFrame, listed: pd.DataFrame | None
) -> pd.DataFrame | None:
    """The lemmatiser gives no part of speech, so a form has each of its lemma's."""
    parts = [] if listed is None else [listed]
    if source and len(pos):
        guessed = run_stage("inflections", language.code, lemmas_in_use, language.code)
        tags = pos[["word", "pos"]].drop_duplicates().rename(columns={"word": "lemma"})
        tags["is_noun"] = tags["pos"] == language.tag("noun")
        parts.append(_without_false_hosts(guessed.merge(tags), language).assign(source=source))
    return pd.concat(parts, ignore_index=True) if any(map(len, parts)) else None


def _without_false_hosts(rows: pd.DataFrame, language: Language) -> pd.DataFrame:
    """Only a verb takes a pronoun, but the lemmatiser leads "llámame" to "llama", which is a noun too.

    >>> rows = pd.DataFrame({"form": ["llámame", "llamas"], "lemma": "llama", "pos": "noun"})
    >>> _without_false_hosts(rows, Language.of("es"))["form"].tolist()
    ['llamas']
    """
    if not (pronouns := "|".join(grammar_of(language).enclitics.split())):
        return rows
    pairs = zip(map(language.without_accents, rows["form"]), rows["lemma"], strict=True)
    endings = pd.Series([form.removeprefix(lemma) for form, lemma in pairs], rows.index, dtype="str")
    return rows[~endings.str.fullmatch(f"(?:{pronouns})+") | (rows["pos"] == language.tag("verb"))]
