"""The Chinese recipe. Pinyin, Traditional forms and translations are CC-CEDICT's where it has the word."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd
import regex

from lexkit import InputError, Language, SourceError
from lexkit._background import in_background
from lexkit.dataset._columns import is_in
from lexkit.files import read_text
from lexkit.progress import stage
from lexkit.sources import source
from lexkit.store._places import StrPath
from lexkit_recipes.morphology._characters import character_morphemes
from lexkit_recipes.pipeline._build import Build, Tables
from lexkit_recipes.pipeline._cache import run_stage
from lexkit_recipes.pipeline._resources import own_sememes
from lexkit_recipes.pipeline._sources import Sources
from lexkit_recipes.pipeline._vocabulary import (
    in_own_language,
    split_by_word,
    with_later_queries,
    words_with_frequencies,
    written_queries,
)
from lexkit_recipes.readers._cedict import read_cedict
from lexkit_recipes.readers._cilin import categories_of, read_cilin
from lexkit_recipes.readers._frequencies import longest_matches, read_jieba_dictionary
from lexkit_recipes.readers._hownet import read_glossary, read_sememes
from lexkit_recipes.readers._moedict import read_moedict, resolve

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

TEST_WORDS = 2000
_WRITTEN = {"description": "zh-descriptions.tsv", "question": "zh-idioms.tsv", "dev": "zh-dev.tsv"}
_WRITTEN_LATER = {"dev": "zh-everyday.tsv", "blind": "zh-blind.tsv"}

_CHINESE = Language.of("zh")
# Much of jieba's dictionary is chance strings, so only its common words and names count.
_LEAST_ZIPF, _LEAST_ZIPF_OF_NAMES = 3.0, 2.5
_NAME_TAGS = ["nr", "nrfg", "nrt", "ns", "nt", "nz"]
_PLACEHOLDER = frozenset({"文字", "中国"})

# The 12 tags of the Modern Chinese Dictionary, and what the glossary and jieba call each. Their other tags,
# such as jieba's `i` (idiom), `l` (set phrase) and `j` (abbreviation), are not parts of speech.
_TAGS = {
    "名": ("N", "n ng nr nrfg nrt ns nt nz t tg s f"),
    "动": ("V AUX", "v vd vg vi vn vq"),
    "形": ("ADJ", "a ad ag an b z"),
    "数": ("NUM", "m mg mq"),
    "量": ("CLAS", "q"),
    "代": ("PRON", "r rg rr rz"),
    "副": ("ADV", "d df dg"),
    "介": ("PREP", "p"),
    "连": ("CONJ COOR", "c"),
    "助": ("STRU", "u ud ug uj ul uv uz y"),
    "叹": ("", "e"),
    "拟声": ("", "o"),
}
_GLOSSARY = {name: tag for tag, (names, _) in _TAGS.items() for name in names.split()}
_JIEBA = {name: tag for tag, (_, names) in _TAGS.items() for name in names.split()}

_HAN = regex.compile(r"(\p{Han}+)")


@dataclass(frozen=True)
class ChineseResources:
    groups: pd.DataFrame | None
    cedict: Path | None
    dictionaries: dict[str, Path]
    glossary: pd.DataFrame | None
    sememes: pd.DataFrame | None


def gather(build: Build, cilin: StrPath | None, hownet: StrPath | None) -> ChineseResources:
    groups = _groups(build, cilin)
    dictionaries = build.sources.folders(["moedict-revised", "moedict-csld"])
    glossary = None
    if folder := build.sources.get("hownet-glossary"):
        glossary = run_stage("glossary", build.sources.records["hownet-glossary"], read_glossary, folder)
    sememes = own_sememes(build.sources, hownet, build.language)
    if sememes is None:
        sememes = _sememes(build.sources, glossary)
    cedict = build.sources.get("cc-cedict")
    if not dictionaries and not cedict and build.own.definitions.empty:
        raise SourceError(
            "No build can do without all of moedict-revised, moedict-csld and cc-cedict, unless it has a "
            "--dictionary. Keep at least one of them, and set LEXKIT_MIRROR or "
            "run `lexkit sources fetch moedict-revised moedict-csld cc-cedict`."
        )
    return ChineseResources(groups, cedict, dictionaries, glossary, sememes)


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


def _sememes(sources: Sources, glossary: pd.DataFrame | None) -> pd.DataFrame | None:
    if not (folder := sources.get("hownet-zh", "OpenHowNet's resources will do: give them with --hownet.")):
        return None
    synsets = sources.get("hownet-synsets")
    inputs = [sources.records[name] for name in ("hownet-zh", "hownet-synsets", "hownet-glossary")]
    # The glossary's reader is in the same module as this one, so the stage follows its code too.
    return run_stage("sememes", inputs, read_sememes, folder, synsets, glossary).assign(source="hownet-zh")


def tables(build: Build, resources: ChineseResources) -> Tables:
    own, sources, groups = build.own, build.sources, resources.groups
    dictionaries = [
        sources.read(name, read_moedict, folder) for name, folder in resources.dictionaries.items()
    ]
    senses = pd.concat(dictionaries, ignore_index=True) if dictionaries else pd.DataFrame()
    cedict = sources.read("cc-cedict", read_cedict, resources.cedict) if resources.cedict else None
    definitions = own.listed(_definitions(build, senses, cedict))
    jieba = read_jieba_dictionary()

    defined, labelled = _words_of(definitions), _words_of(resources.sememes, groups)
    benchmark = own.words or defined & labelled or defined
    listed = labelled | _words_of(resources.glossary, cedict)
    candidates = own.words or defined | listed | _words_of(jieba)
    with (
        stage("Drawing the test sets"),
        in_background(words_with_frequencies, candidates, build.language) as frequencies,
    ):
        definitions, queries = _split(build, definitions, benchmark)
        cedict = None if cedict is None else _usual_first(cedict)
        pos = _parts_of_speech(
            pd.concat([own.pos, senses], ignore_index=True), resources.glossary, jieba, cedict
        )
        general = frequencies()
    with stage("Listing the words"):
        defined = _words_of(definitions)  # A word that only copied a held-out one has lost its definitions.
        general = _known_or_common(general, defined | listed, jieba)
        words = own.vocabulary(general.assign(benchmark=is_in(general["word"], benchmark & defined)))
        words = _with_readings(words, cedict, senses)

    return {
        "words": words,
        "definitions": definitions,
        "queries": with_later_queries(queries, _WRITTEN_LATER, definitions, words),
        "pos": pos,
        "morphemes": character_morphemes(words["word"].tolist()),
        "sememes": None if resources.sememes is None else _without_placeholders(resources.sememes),
        "categories": None if groups is None else categories_of(groups),
        "synonym_groups": groups,
        "translations": None if cedict is None else _translations(cedict),
    }


def _definitions(build: Build, senses: pd.DataFrame, cedict: pd.DataFrame | None) -> pd.DataFrame:
    """Return those of the Chinese dictionaries and the user's, or CC-CEDICT's glosses if there are none."""
    own = build.own.definitions.assign(copies=None)
    if senses.empty and own.empty and cedict is not None:
        build.sources.note("The definitions are the translations of cc-cedict, which are in English.")
        glosses = _translations(_usual_first(cedict))
        return pd.concat([own, glosses.rename(columns={"translation": "definition"})], ignore_index=True)
    rows = pd.concat([None if senses.empty else resolve(senses), own], ignore_index=True)
    return rows.fillna({"language": build.language.code})


def _words_of(*tables: pd.DataFrame | None) -> set[str]:
    return {word for rows in tables if rows is not None for word in rows["word"].tolist()}


def _split(build: Build, definitions: pd.DataFrame, benchmark: set[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the definitions with their splits, and the queries. No held-out word's text is copied."""
    build.sources.note(
        "The description and question sets are model-written stand-ins for those of Zhang et al. (2020), "
        "so their scores cannot be compared with its figures."
    )
    build.sources.note(
        f"The seen and unseen sets were drawn with seed {build.seed}, and are not the paper's."
    )
    written = pd.concat([written_queries(file, name) for name, file in _WRITTEN.items()])
    original = in_own_language(definitions[definitions["copies"].isna()], build.language)
    pool = benchmark.intersection(original["word"].tolist())
    queries = build.with_drawn_tests(written, original, pool, TEST_WORDS)
    definitions = split_by_word(definitions, queries, pool, build.seed)
    held_out = definitions.loc[definitions["split"] != "train", "word"]
    return definitions[~is_in(definitions["copies"], held_out)], queries


def _known_or_common(words: pd.DataFrame, known: set[str], jieba: pd.DataFrame) -> pd.DataFrame:
    """Of `words`, which have word and zipf, return those that are `known`, and jieba's common ones."""
    is_name = is_in(words["word"], jieba.loc[jieba["tag"].isin(_NAME_TAGS), "word"])
    is_common = (words["zipf"] >= _LEAST_ZIPF) | (is_name & (words["zipf"] >= _LEAST_ZIPF_OF_NAMES))
    # jieba also has words in Traditional script, and slips of conversion such as 着名.
    common = {
        word
        for word in set(words.loc[is_common, "word"].tolist()) - known
        if word == _CHINESE.normalize_word(word) and word.replace("着", "著") not in known
    }
    return words[is_in(words["word"], known | common)]


def _without_placeholders(sememes: pd.DataFrame) -> pd.DataFrame:
    """Drop each sense which says of a character only that it is a Chinese character.

    A Traditional character's placeholder would otherwise reach the common word that it is simplified to.
    """
    rows = sememes[sememes["word"].str.len() == 1]
    senses = rows.filter(["word", "sense_id", "record"]).fillna("").itertuples(index=False)
    names: dict[object, dict[int, str]] = {}
    for row, sense, label in zip(rows.index, senses, rows["label"], strict=True):
        names.setdefault(sense, {})[row] = label.rpartition("|")[2]
    return sememes.drop([row for own in names.values() if set(own.values()) == _PLACEHOLDER for row in own])


def _parts_of_speech(
    senses: pd.DataFrame, glossary: pd.DataFrame | None, jieba: pd.DataFrame, cedict: pd.DataFrame | None
) -> pd.DataFrame:
    """Return word, label and source. A word gets all its tags from the first source that has any."""
    rows = senses.rename(columns={"pos": "label"})[["word", "label", "source"]].dropna()
    # CC-CEDICT has no tags, but what it spells with a capital or gives a classifier is a noun.
    nouns = None if cedict is None else cedict[cedict["is_name"] | cedict["is_counted"]].assign(tag="n")
    fallbacks = [
        ("hownet-glossary", glossary, _GLOSSARY),
        ("jieba", jieba, _JIEBA),
        ("cc-cedict", nouns, _JIEBA),
    ]
    for name, tagged, tags in fallbacks:
        if tagged is not None:
            new = tagged[~is_in(tagged["word"], rows["word"])]
            new = new[["word"]].assign(label=new["tag"].map(tags), source=name).dropna()
            rows = pd.concat([rows, new], ignore_index=True)
    return rows


def _usual_first(entries: pd.DataFrame) -> pd.DataFrame:
    """Sort CC-CEDICT's entries, which come in the order of the alphabet.

    First comes a character's usual reading, then a common word before a name, then the most meanings.
    """
    has_rivals = entries["word"].duplicated(keep=False) & (entries["word"].str.len() == 1)
    usual = entries.loc[has_rivals, "word"].map(_character_reading).reindex(entries.index)
    meanings = entries["translations"].map(len)
    keys = pd.DataFrame(
        {
            "rare": entries["pinyin"] != usual,
            "bare": meanings == 0,
            "name": entries["is_name"],
            "few": -meanings,
        }
    )
    return entries.loc[keys.sort_values(list(keys)).index]


def _translations(entries: pd.DataFrame) -> pd.DataFrame:
    rows = entries[["word", "translations", "source"]].explode("translations").dropna()
    return rows.rename(columns={"translations": "translation"}).assign(language="en")


def _with_readings(words: pd.DataFrame, entries: pd.DataFrame | None, senses: pd.DataFrame) -> pd.DataFrame:
    """Add `traditional` and `pinyin`. Where no dictionary has the word, they are made from its parts."""
    from opencc import OpenCC

    forms: dict[str, str] = {}
    readings: dict[str, dict[str, None]] = {}
    if entries is not None:
        for word, form, reading in entries[["word", "traditional", "pinyin"]].fillna("").to_numpy().tolist():
            forms.setdefault(word, form)
            if reading:
                readings.setdefault(word, {})[reading] = None
    if not senses.empty:
        forms = dict(senses.drop_duplicates("word")[["word", "headword"]].to_numpy().tolist()) | forms
    convert, spellings = OpenCC("s2tw").convert, words["word"].tolist()
    return words.assign(
        traditional=[forms.get(word) or convert(word) for word in spellings],
        pinyin=["; ".join(readings.get(word, ())) or _composed(word, readings) for word in spellings],
    )


def _composed(word: str, readings: Mapping[str, Mapping[str, None]]) -> str | None:
    """Join the usual readings of a word's parts. Whatever is not a Chinese character stays as it is."""
    runs = _HAN.split(word)
    for place in range(1, len(runs), 2):
        parts = longest_matches(runs[place], readings.get)
        syllables = [
            next(iter(readings[part])) if part in readings else _character_reading(part) for part in parts
        ]
        if not all(syllables):
            return None
        runs[place] = " ".join(syllables)
    return " ".join(filter(None, map(str.strip, runs))) if len(runs) > 1 else None


@cache
def _character_reading(character: str) -> str:
    from pypinyin import Style, lazy_pinyin

    return "".join(lazy_pinyin(character, Style.TONE, errors="ignore"))
