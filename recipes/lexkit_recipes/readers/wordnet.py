"""Princeton WordNet: English words in sets of synonyms, each with a gloss, a lexname and links to others."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from lexkit import InputError, Language
from lexkit_recipes.readers.wordnet_files import WordNetFiles, nltk_reader

_ENGLISH = Language.of("en")
# Satellites (`s`, `5`) are adjectives. Letters are for synsets, and digits for sense keys.
POS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv", "s": "adj"}
KEY_POS = dict(zip("12345", POS.values(), strict=True))
# Debian mends two entries, which moves synsets: Princeton's offsets from, to, and by how much.
_DEBIAN_SHIFTS = {"verb": (613_018, 2_422_966, 18), "adj": (1_681_477, 99_999_999, 1)}

_RELATIONS = {
    "@": "hypernym",
    "@i": "instance_hypernym",
    "~": "hyponym",
    "~i": "instance_hyponym",
    "#m": "member_holonym",
    "#s": "substance_holonym",
    "#p": "part_holonym",
    "%m": "member_meronym",
    "%s": "substance_meronym",
    "%p": "part_meronym",
    ";c": "topic_domain",
    ";r": "region_domain",
    ";u": "usage_domain",
    "-c": "in_topic_domain",
    "-r": "in_region_domain",
    "-u": "in_usage_domain",
    "=": "attribute",
    "*": "entailment",
    ">": "cause",
    "^": "also_see",
    "$": "verb_group",
    "&": "similar_to",
    "!": "antonym",
    "+": "derivation",
    "\\": "pertainym",
    "<": "participle",
}

# nltk cuts the examples out of a gloss, and leaves their separators and authors behind.
_EXAMPLE_RESIDUE = re.compile(
    r'(?:[;:, ]*\b(?:e\.g\.|as in))*(?:[;:] *(?:[;:,."]|-(?![a-z\d])).*|;[^;]*"|[;:, ]*)$'
)
# Only register and region go. A field or a subject, as in "(Greek mythology)" or "(of a horse)", is meaning.
_USAGE_LABEL = re.compile(
    r"\((?:(?:archaic|australian|british|chiefly|colloquial|dated|derogatory|dialect(?:al)?|ethnic slur"
    r"|figurative|(?:in)?formal(?:ly)?|literary|obsolete|offensive|often|old-fashioned|pejorative|plural"
    r"|poetic|rare|scottish|slang|sometimes|trademark|usage|used|usually|vulgar|and|or)\b[,; ]*)+\) ?",
    re.IGNORECASE,
)


def read_senses(files: WordNetFiles) -> pd.DataFrame:
    """Return the sense index: word, sense_id, pos, offset, rank and count."""
    rows = []
    for number, line in enumerate(files["index.sense"].splitlines(), 1):
        try:
            key, offset, rank, count = line.decode().split()
            lemma, kind = key.split("%")
            rows.append(
                (_ENGLISH.normalize_word(lemma), key, KEY_POS[kind[0]], int(offset), int(rank), int(count))
            )
        except (ValueError, LookupError):
            raise InputError(
                f"WordNet's index.sense is damaged at line {number}; give a whole copy with --wordnet."
            ) from None
    if not rows:
        raise InputError("WordNet's index.sense is empty; give a whole copy with --wordnet.")
    return pd.DataFrame(rows, columns=["word", "sense_id", "pos", "offset", "rank", "count"])


def read_synsets(files: WordNetFiles) -> pd.DataFrame:
    """Return synset, pos, offset, lexname, gloss, definition, examples and links ("relation target")."""
    with nltk_reader(files) as reader:
        synsets = list(reader.all_synsets())
        names = {(POS[synset.pos()], synset.offset()): synset.name() for synset in synsets}
        return pd.DataFrame(
            {
                "synset": synset.name(),
                "pos": POS[synset.pos()],
                "offset": synset.offset(),
                "lexname": synset.lexname(),
                "gloss": (gloss := _EXAMPLE_RESIDUE.sub("", synset.definition()).rstrip('"')),
                "definition": " ".join(_USAGE_LABEL.sub("", gloss).split()),
                "examples": "\n".join(synset.examples()) or None,
                "links": sorted({f"{_RELATIONS[symbol]} {names[to]}" for symbol, to in _pointers(synset)}),
            }
            for synset in synsets
        )


def _pointers(synset: Any) -> Iterator[tuple[str, tuple[str, int]]]:
    """Yield the pointers of a synset and of its lemmas. nltk has no public way to list them all."""
    of_lemmas = [(symbol, targets) for (_, symbol), targets in synset._lemma_pointers.items()]
    for symbol, targets in (*synset._pointers.items(), *of_lemmas):
        for pos, offset, *_ in targets:
            yield symbol, (POS[pos], offset)


def join_senses(senses: pd.DataFrame, synsets: pd.DataFrame) -> pd.DataFrame:
    """Give each sense its synset's columns. A word's senses come noun, verb, adj, adv, and then by rank."""
    joined = senses.merge(synsets[["pos", "offset", "synset", "lexname", "definition"]], on=["pos", "offset"])
    if len(joined) < len(senses):
        raise InputError(
            "WordNet's index.sense does not match its data files; give one whole copy with --wordnet."
        )
    order = joined["pos"].map({pos: int(digit) for digit, pos in reversed(KEY_POS.items())})
    return joined.assign(order=order, source="wordnet").sort_values(["order", "rank"], kind="stable")


def relations(synsets: pd.DataFrame) -> pd.DataFrame:
    """Return one row for each link: synset, relation, target."""
    rows = synsets[["synset", "links"]].explode("links").dropna()
    links = rows["links"].astype("str").str
    return rows.assign(
        relation=links.replace(" .*", "", regex=True), target=links.replace(".* ", "", regex=True)
    )


def inflections(files: WordNetFiles) -> pd.DataFrame:
    """Return form, pos and lemma for the forms that no rule of suffixes explains."""
    rows = [
        (_ENGLISH.normalize_word(form), pos, _ENGLISH.normalize_word(lemma))
        for pos in dict.fromkeys(POS.values())
        for form, *lemmas in filter(None, map(str.split, files[f"{pos}.exc"].decode().splitlines()))
        for lemma in lemmas
    ]
    return pd.DataFrame(rows, columns=["form", "pos", "lemma"], dtype="str")


def join_by_offset(rows: pd.DataFrame, senses: pd.DataFrame, source: str) -> pd.DataFrame:
    """Join rows that have Princeton's offsets, under the numbering in which each is one of the `senses`."""
    debian = rows.copy()
    for pos, (first, last, shift) in _DEBIAN_SHIFTS.items():
        debian.loc[(rows["pos"] == pos) & rows["offset"].between(first, last), "offset"] += shift
    for numbering in (rows, debian):
        joined = numbering.merge(senses, "left", on=["pos", "offset"])
        if joined["word"].notna().all():
            return joined
    raise InputError(
        f"{source} is keyed to WordNet 3.0, and this WordNet numbers its synsets otherwise. "
        f"Give WordNet 3.0 with --wordnet, or build with --without {source}."
    )
