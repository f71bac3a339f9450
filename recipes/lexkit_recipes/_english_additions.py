"""The words and phrases that the later extracts of Wiktionary add to the English dataset.

They come after the benchmark, the test sets and the morpheme model's training data, and change none of them.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import wordfreq

from lexkit.dataset._columns import is_in
from lexkit.store._manifest import digest
from lexkit.text._grammar import function_words
from lexkit_recipes._english_forms import inflections
from lexkit_recipes.pipeline._build import Build
from lexkit_recipes.pipeline._cache import run_stage
from lexkit_recipes.readers._wiktionary_additions import COLUMNS, read_antonyms, read_entries, read_idioms

ENTRIES, IDIOMS = SOURCES = ("wiktionary-en-2026", "wiktionary-idioms")

_CONTRACTION = re.compile(r"[a-z]+'(?:s|t|m|d|re|ve|ll)$")  # Running text splits it, and "women's" too.
_FURTHER_SENSES = 3
_LETTERS = re.compile("[a-z]+")


@dataclass(frozen=True)
class Additions:
    definitions: pd.DataFrame
    pos: pd.DataFrame
    inflections: pd.DataFrame
    display: dict[str, str]


@dataclass(frozen=True)
class _Wanted:
    """The words that are not `defined`. A single word must be `in_use`, unless that is None."""

    defined: set[str]
    in_use: set[str] | None

    def __contains__(self, word: object) -> bool:
        if not isinstance(word, str) or word in self.defined or _CONTRACTION.match(word):
            return False
        return self.in_use is None or word in self.in_use or " " in word or "-" in word


def additions(
    build: Build,
    folders: dict[str, Path],
    words: pd.DataFrame,
    defined: set[str],
    forms: pd.DataFrame,
    capitals: dict[str, str],
) -> Additions:
    """Return the rows for the words that are not `defined` yet, and further definitions of idioms.

    `words` and `forms` are the dataset's words and inflections so far. `capitals` has the names' spellings.
    """
    rows = _senses(build, folders, set(words["word"].tolist()), defined)
    is_known = is_in(rows["word"], defined)
    # WordNet defines idioms tersely and does not label them, so they take the list's definitions too.
    further = rows[is_known & ~is_in(rows["word"], words["word"][words["benchmark"]])]
    rows = rows[~is_known]
    regular = inflections(forms[:0], forms[:0].assign(word=""), rows[:0], rows.dropna(subset="pos"))
    regular = regular[~is_in(regular["form"], forms["form"]) & ~is_in(regular["form"], words["word"])]
    forms = pd.concat([forms, regular])
    forms = forms[forms["form"] != forms["lemma"]]
    # "Pumas" and "asked" have obscure senses. The noun "vaping" is a word, but text still reads it as "vape".
    is_form = is_in(rows["word"], forms["form"])
    is_gerund = rows["word"].str.endswith("ing") & (rows["pos"] == "noun")
    tagged = rows[~is_form & ~is_in(rows["word"], function_words(build.language))]
    rows = rows[~is_form | is_gerund]
    return Additions(
        definitions=pd.concat([rows, further.groupby("word").head(_FURTHER_SENSES)]),
        pos=tagged.dropna(subset="pos").rename(columns={"pos": "label"})[["word", "label", "source"]],
        inflections=regular[is_in(regular["lemma"], tagged["word"])],
        display=_display_forms(rows, capitals),
    )


def antonyms(build: Build, folders: dict[str, Path], words: pd.DataFrame) -> pd.DataFrame | None:
    """Return the table `antonyms`, of the pairs whose words are both in `words`, if there are any."""
    if ENTRIES not in folders:
        return None
    rows = run_stage("antonyms", build.sources.records[ENTRIES]["digest"], read_antonyms, folders[ENTRIES])
    rows = rows[is_in(rows["word"], words["word"]) & is_in(rows["antonym"], words["word"])]
    return rows.assign(source=ENTRIES) if len(rows) else None


def _senses(build: Build, folders: dict[str, Path], known: set[str], defined: set[str]) -> pd.DataFrame:
    """The list of idioms has untidier text than the entries, so it defines only what they lack."""
    sources = build.sources
    entries = idioms = pd.DataFrame(columns=[*COLUMNS, "source"], dtype="str")
    if ENTRIES in folders:
        takes_all = sources.options.get("rare_words") or build.own.words is not None
        wanted = _Wanted(defined, None if takes_all else known.union(wordfreq.get_frequency_dict("en")))
        inputs = sources.records[ENTRIES]["digest"], digest(sorted(defined), sorted(known)), takes_all
        entries = run_stage(ENTRIES, inputs, read_entries, folders[ENTRIES], wanted).assign(source=ENTRIES)
    if IDIOMS in folders:
        idioms = sources.read(IDIOMS, read_idioms, folders[IDIOMS])
    lacking = idioms[~is_in(idioms["word"], entries["word"])]
    rows = pd.concat([entries, lacking], ignore_index=True)
    rows["spelling"] = rows["word"].map(idioms.groupby("word")["spelling"].max()).fillna(rows["spelling"])
    is_unmarked = is_in(rows["word"], idioms["word"]) & ~rows["usage"].str.contains("idiomatic|literal")
    rows["usage"] = rows["usage"].mask(is_unmarked, ("idiomatic; " + rows["usage"]).fillna("idiomatic"))
    return rows


def _display_forms(rows: pd.DataFrame, capitals: dict[str, str]) -> dict[str, str]:
    """A name keeps its capitals, in a phrase too, unless the phrase's own entry spells it."""

    def display(word: str, spelling: str) -> str:
        if word in capitals or not spelling:
            return capitals.get(word) or _LETTERS.sub(lambda part: capitals.get(part[0], part[0]), word)
        return spelling

    own = dict(zip(rows["word"].tolist(), rows["spelling"].fillna("").tolist(), strict=True))
    return {word: display(word, spelling) for word, spelling in own.items()}
