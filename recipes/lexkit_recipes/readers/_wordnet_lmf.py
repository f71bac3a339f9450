"""A wordnet in WN-LMF, in lexkit's terms."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import pandas as pd

from lexkit import Language
from lexkit.cleaning._wordnet import gloss_columns
from lexkit.files._formats._wn_lmf import WnLmf
from lexkit_recipes.readers._omw import bare_lemma
from lexkit_recipes.readers._wordnet import POS

_POS = POS | {"c": "conj", "p": "prep"}
# Where WN-LMF's name for a relation is not the tables'. Those that map to nothing repeat their inverses.
_RELATIONS = {
    "also": "also_see",
    "causes": "cause",
    "domain_region": "region_domain",
    "domain_topic": "topic_domain",
    "entails": "entailment",
    "exemplifies": "usage_domain",
    "has_domain_region": "in_region_domain",
    "has_domain_topic": "in_topic_domain",
    "is_exemplified_by": "in_usage_domain",
    "similar": "similar_to",
    **{
        f"{whole}_{kind}": f"{kind}_{whole}nym"
        for whole in ("holo", "mero")
        for kind in ("member", "part", "substance")
    },
    **dict.fromkeys(["is_caused_by", "is_entailed_by", "other"], ""),
}


@dataclass(frozen=True)
class LmfTables:
    """Synsets have the file's ids. A sense or a link whose synset the file lacks is left out."""

    senses: pd.DataFrame  # id, written, word, key, synset, pos, count
    synsets: pd.DataFrame  # synset, ili, pos, letter, lexname, members
    glosses: pd.DataFrame  # synset, language, definition
    examples: dict[str, str]  # by synset, one to a line
    links: (
        pd.DataFrame
    )  # synset, relation, target, word, target_word; the last two are empty for whole synsets
    forms: pd.DataFrame  # form, pos, lemma

    @classmethod
    def of(cls, lmf: WnLmf, language: Language) -> Self:
        spell = language.normalize_word
        senses = pd.DataFrame(lmf.senses, columns=["id", "written", "letter", "synset", "key"], dtype="str")
        if language.code != "en":  # OMW's files keep their notes in this format too.
            senses["written"] = senses["written"].map(bare_lemma)
        senses["word"] = senses["written"].map(spell)
        synsets = pd.DataFrame(
            lmf.synsets, columns=["synset", "ili", "letter", "lexname", "members"], dtype="str"
        )
        synsets = synsets.drop_duplicates("synset")
        of_words = synsets["synset"].map(senses.drop_duplicates("synset").set_index("synset")["letter"])
        synsets["letter"] = synsets["letter"].where(synsets["letter"] != "", of_words.fillna("u"))
        synsets["pos"] = synsets["letter"].map(_POS).fillna("other")
        synsets["ili"] = synsets["ili"].where(synsets["ili"].str.fullmatch(r"i\d+"))  # "in" only proposes one

        texts = pd.DataFrame(lmf.texts, columns=["owner", "element", "language", "text"], dtype="str")
        glosses, examples, counts = (
            texts[texts["element"] == name] for name in ("Definition", "Example", "Count")
        )
        uses = pd.to_numeric(counts["text"], errors="coerce").groupby(counts["owner"]).sum()
        senses = senses[senses["word"] != ""].drop(columns="letter").merge(synsets[["synset", "pos"]])
        senses["count"] = senses["id"].map(uses).fillna(0).clip(0, 10**9).astype(int)
        forms = [(spell(form), _POS.get(letter, "other"), spell(lemma)) for form, lemma, letter in lmf.forms]
        return cls(
            senses.drop_duplicates(["word", "synset"]).reset_index(drop=True),
            synsets.reset_index(drop=True),
            glosses.rename(columns={"owner": "synset", "text": "definition"}).drop(columns="element"),
            examples.groupby("owner", sort=False)["text"].agg("\n".join).to_dict(),
            _links(lmf, senses, synsets),
            pd.DataFrame(forms, columns=["form", "pos", "lemma"], dtype="str"),
        )


def _links(lmf: WnLmf, senses: pd.DataFrame, synsets: pd.DataFrame) -> pd.DataFrame:
    ends = {synset: (synset, "") for synset in synsets["synset"].tolist()}
    ends |= {
        own: (synset, word) for own, synset, word in senses[["id", "synset", "word"]].to_numpy().tolist()
    }
    rows = [
        (ends[start][0], relation, ends[end][0], *(words if all(words) else ("", "")))
        for start, name, end in lmf.links
        if (relation := _RELATIONS.get(name, name)) and start in ends and end in ends
        for words in [(ends[start][1], ends[end][1])]
    ]
    return pd.DataFrame(rows, columns=["synset", "relation", "target", "word", "target_word"], dtype="str")


def as_princeton(tables: LmfTables) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return an English wordnet as `read_senses` and `read_synsets` do. The senses also have `ili`."""
    synsets = tables.synsets.assign(offset=tables.synsets.index)
    senses = tables.senses.merge(synsets[["synset", "offset", "ili", "letter"]])
    senses["rank"] = senses.groupby(["word", "pos"]).cumcount() + 1
    names = _names(senses, synsets)
    keys = [
        _sense_key(sense, key, word, names[synset])
        for sense, key, word, synset in senses[["id", "key", "word", "synset"]].to_numpy().tolist()
    ]
    senses["sense_id"] = keys

    spellings = defaultdict[str, list[str]](list)
    for synset, written in senses[["synset", "written"]].to_numpy().tolist():
        spellings[synset].append(written)
    glosses = tables.glosses[tables.glosses["language"] == "en"].drop_duplicates("synset").set_index("synset")
    ids, links = synsets["synset"].tolist(), _joined_links(tables.links, names)
    about = pd.DataFrame(map(gloss_columns, glosses["definition"].reindex(ids, fill_value="").tolist()))
    synsets = synsets[["pos", "offset", "lexname"]].assign(
        synset=[names[synset] for synset in ids],
        examples=pd.Series(map(tables.examples.get, ids), dtype="str"),
        spellings=[spellings[synset] for synset in ids],
        links=[links[synset] for synset in ids],
        **about,
    )
    return senses[["word", "sense_id", "pos", "offset", "rank", "count", "ili"]], synsets


def _names(senses: pd.DataFrame, synsets: pd.DataFrame) -> dict[str, str]:
    """Name a synset as nltk does: by its first member, and its rank there. Satellites are ranked apart."""
    rank = senses.groupby(["word", "letter"]).cumcount() + 1
    rank = rank.where(senses["letter"] == "s", senses["rank"])
    first = senses["synset"].map(synsets.set_index("synset")["members"].str.partition(" ")[0])
    # `members` lists entries in some files and senses in others, and both ids start with the lemma.
    is_first = [
        own == member or own.lower().startswith(member.rpartition("-")[0].lower() + "__")
        for own, member in zip(senses["id"].tolist(), first.tolist(), strict=True)
    ]
    named = senses.assign(
        name=senses["word"].str.replace("[ |]", "_", regex=True)
        + "."
        + senses["letter"]
        + "."
        + rank.astype(str).str.zfill(2),
        is_first=is_first,
    )
    named = named.sort_values("is_first", ascending=False, kind="stable").drop_duplicates("synset")
    names: dict[str, str] = named.set_index("synset")["name"].to_dict()
    return {own: own for own in synsets["synset"].tolist()} | names


def _sense_key(sense: str, identifier: str, word: str, synset: str) -> str:
    """Return Princeton's sense key, which the Open English WordNet spells out in its ids.

    >>> _sense_key("oewn-hot_dog__1.13.02..", "", "hot dog", "frank.n.02")
    'hot_dog%1:13:02::'
    >>> _sense_key("s1", "", "cat", "cat.n.01")
    'cat%cat.n.01'
    """
    if "%" in identifier:
        return identifier
    rest = sense.partition("__")[2]
    if rest.count(".") >= 4:
        kind, file, number, head = rest.split(".", 3)
        head, _, head_number = head.replace("-ap-", "'").replace("-sl-", "/").rpartition(".")
        synset = ":".join([kind, file, number, head, head_number])
    return f"{word.replace(' ', '_')}%{synset}"


def _joined_links(links: pd.DataFrame, names: dict[str, str]) -> dict[str, list[str]]:
    pairs = defaultdict[tuple[str, str], set[tuple[str, str]]](set)
    for synset, relation, target, word, target_word in links.to_numpy().tolist():
        pairs[synset, f"{relation}|{names[target]}"].add((word, target_word))
    joined = defaultdict[str, list[str]](list)
    for (synset, link), own in pairs.items():
        words = [("", "")] if ("", "") in own else sorted(own)
        sides = (
            "; ".join(word.replace("|", " ").replace("; ", ", ") for word in side)
            for side in zip(*words, strict=True)
        )
        joined[synset].append("|".join([link, *sides]))
    return joined
