"""The tables of a dataset that is built from a language's wordnets, from its dictionaries, or from both."""

import pandas as pd

from lexkit import Language
from lexkit.progress import stage
from lexkit_recipes.morphology._characters import character_morphemes
from lexkit_recipes.morphology._learning import plain_morphemes
from lexkit_recipes.morphology._segmenter import MODEL_FILE
from lexkit_recipes.pipeline._build import Build, Tables
from lexkit_recipes.pipeline._columns import is_in
from lexkit_recipes.pipeline._splits import shipped_queries
from lexkit_recipes.pipeline._stages import run_stage
from lexkit_recipes.pipeline._vocabulary import fill_benchmark, words_with_frequencies
from lexkit_recipes.pipeline._wordnet import synset_sememes
from lexkit_recipes.wordnets._inflections import lemmas_in_use
from lexkit_recipes.wordnets._linking import Linked, Native, link
from lexkit_recipes.wordnets._resources import Resources

BENCHMARK_WORDS = 50_000
_ENOUGH_DEFINED = 1000  # words, of which a test set takes a tenth


def tables(build: Build, resources: Resources) -> Tables:
    own, language = build.own, build.language
    made: dict[str, pd.DataFrame | None] = {}
    definitions = own.definitions
    pos, written, forms = own.pos, pd.DataFrame(columns=["word", "written"], dtype="str"), None
    if resources.natives:
        with stage("Linking the wordnets"):
            native = Native.together([read() for read in resources.natives])
            linked = link(native, resources.english, language)
            made = _wordnet_tables(linked, resources)
        definitions = pd.concat([definitions, linked.definitions], ignore_index=True)
        pos = pd.concat([linked.senses.filter(own.pos.columns), pos], ignore_index=True)
        written, forms = native.members, native.forms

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


def _wordnet_tables(linked: Linked, resources: Resources) -> dict[str, pd.DataFrame | None]:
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
    return build.split(definitions, queries, pool), queries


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
        parts.append(guessed.merge(tags).assign(source=source))
    return pd.concat(parts, ignore_index=True) if any(map(len, parts)) else None
