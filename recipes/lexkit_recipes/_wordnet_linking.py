"""Joining a language's wordnets to the English one, whose lexnames, glosses and relations they inherit."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import pandas as pd

from lexkit import Language
from lexkit.dataset._columns import is_in
from lexkit_recipes.pipeline._resources import Wordnet
from lexkit_recipes.readers._wordnet import relations, usage_labels
from lexkit_recipes.readers._wordnet_lmf import LmfTables

_LINK = ["synset", "relation", "target"]
_ORDER = {"noun": 0, "verb": 1, "adj": 2, "adv": 3}
_ONLY_LEXNAME = {"adj": "adj.all", "adv": "adv.all"}
_GENERATIONS = 20  # through which a lexname is handed down


@dataclass(frozen=True)
class Native:
    """A language's own wordnet. Its synsets have its own ids."""

    members: pd.DataFrame  # written, word, synset, count, place (its order of a word's senses), source
    synsets: pd.DataFrame  # synset, ili, pos, lexname, source
    glosses: pd.DataFrame  # synset, language, definition, source
    links: pd.DataFrame  # synset, relation, target
    forms: pd.DataFrame  # form, pos, lemma, source

    @classmethod
    def of_tab(cls, rows: pd.DataFrame, source: str, language: Language) -> Self:
        """The `rows` are those of `read_tab`, with `ili`. These files put a word's senses in no order."""
        rows = rows.assign(synset=rows["ili"], source=source)
        members, glosses = (rows[rows["kind"] == kind] for kind in ("lemma", "definition"))
        members = members.assign(written=members["text"], word=members["text"].map(language.normalize_word))
        return cls(
            members[["written", "word", "synset", "source"]].assign(count=0, place=0),
            rows[["synset", "ili", "pos", "source"]].drop_duplicates("synset").assign(lexname=""),
            glosses[["synset", "source"]].assign(language=language.code, definition=glosses["text"]),
            pd.DataFrame(columns=_LINK, dtype="str"),
            pd.DataFrame(columns=["form", "pos", "lemma", "source"], dtype="str"),
        )

    @classmethod
    def of_lmf(cls, tables: LmfTables, source: str) -> Self:
        members = tables.senses[["written", "word", "synset", "count"]]
        return cls(
            members.assign(place=members.index, source=source),
            tables.synsets[["synset", "ili", "pos", "lexname"]].assign(source=source),
            tables.glosses.assign(source=source),
            tables.links[_LINK].assign(source=source),
            tables.forms.assign(source=source),
        )

    @classmethod
    def together(cls, natives: Sequence[Self]) -> Self:
        parts = ([getattr(native, field.name) for native in natives] for field in fields(cls))
        return cls(*(pd.concat(part, ignore_index=True) for part in parts))


@dataclass(frozen=True)
class Linked:
    """A synset that the English wordnet has goes by its English name, and any other by its own id."""

    senses: pd.DataFrame
    synsets: pd.DataFrame
    relations: pd.DataFrame
    definitions: pd.DataFrame  # the language's own, and then the English ones
    translations: pd.DataFrame


def link(native: Native, english: Wordnet | None, language: Language) -> Linked:
    own = native.synsets.drop_duplicates("synset")
    shared = _shared_synsets(english)
    names = own["ili"].map(shared.dropna(subset="ili").set_index("ili")["synset"])
    name_of = names.fillna(own["synset"]).set_axis(own["synset"])

    def renamed(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
        return rows.assign(**{name: rows[name].map(name_of) for name in columns}).dropna(subset=list(columns))

    glosses = renamed(native.glosses, "synset")
    glosses["definition"] = glosses["definition"].map(language.normalize_text)
    # A wordnet with relations of its own may order its concepts otherwise, and two orders would make cycles.
    links = renamed(native.links, "synset", "target") if len(native.links) else relations(shared)[_LINK]
    links = links[links["synset"] != links["target"]]
    unlinked = own[names.isna()]
    first_glosses = glosses.drop_duplicates("synset").set_index("synset")["definition"]
    unlinked = unlinked.assign(gloss=unlinked["synset"].map(first_glosses).fillna(""), uses=0)
    synsets = _with_lexnames(pd.concat([shared, unlinked], ignore_index=True), links)

    senses = _senses(renamed(native.members, "synset"), synsets, language)
    about = senses[["word", "pos", "sense_id", "synset"]]
    inherited = shared[["synset", "definition", "source"]].assign(language="en")
    definitions = pd.concat([about.merge(rows) for rows in (glosses, inherited)], ignore_index=True)
    if english:
        definitions["usage"] = definitions["synset"].map(_offence(shared))
    english_words = shared[["synset", "spellings", "source"]].explode("spellings")
    translations = about.merge(english_words).rename(columns={"spellings": "translation"})
    return Linked(senses, synsets, links, definitions, translations.assign(language="en"))


def _shared_synsets(english: Wordnet | None) -> pd.DataFrame:
    """`uses` says how often tagged English text has each."""
    if english is None:
        names = ["synset", "ili", "pos", "lexname", "gloss", "definition", "spellings", "links", "source"]
        return pd.DataFrame(columns=names, dtype="str").assign(uses=0)
    uses = english.senses.groupby(["pos", "offset"], as_index=False)["count"].sum()
    return english.synsets().merge(uses.rename(columns={"count": "uses"})).assign(source="wordnet")


def _offence(shared: pd.DataFrame) -> pd.Series:
    """Return what makes a whole synset offensive. Other labels, such as "plural", hold only for English."""
    usage = usage_labels(shared.assign(word=""), shared, relations(shared)).set_axis(shared["synset"])
    return usage.str.extract("(ethnic slur|offensive|vulgar|derogatory|pejorative)", expand=False)


def _with_lexnames(synsets: pd.DataFrame, links: pd.DataFrame) -> pd.DataFrame:
    """A synset with no lexname takes that of its hypernym."""
    lexnames = synsets.set_index("synset")["lexname"].replace("", None)
    upward = links[links["relation"].str.endswith("hypernym")]
    upward = upward[is_in(upward["synset"], lexnames.index[lexnames.isna()])]
    for _ in range(_GENERATIONS * bool(len(upward))):
        lexnames = lexnames.fillna(upward["target"].map(lexnames).groupby(upward["synset"]).first())
    found = lexnames.set_axis(synsets.index).fillna(synsets["pos"].map(_ONLY_LEXNAME))
    return synsets.assign(lexname=found.fillna(""))


def _senses(members: pd.DataFrame, synsets: pd.DataFrame, language: Language) -> pd.DataFrame:
    """Where a wordnet does not order a word's senses, the concepts that English text uses most come first."""
    rows = members[members["word"] != ""].merge(synsets[["synset", "ili", "pos", "lexname", "uses"]])
    rows["order"] = rows["pos"].map(_ORDER)
    rows = rows.sort_values(["order", "place", "uses"], ascending=[True, True, False], kind="stable")
    rows = rows.drop_duplicates(["word", "synset"])
    return rows.assign(
        sense_id=rows["word"].str.replace(" ", "_") + "%" + rows["synset"],
        rank=rows.groupby(["word", "pos"]).cumcount() + 1,
        pos=rows["pos"].map(lambda name: language.tag(name) or name),
    )
