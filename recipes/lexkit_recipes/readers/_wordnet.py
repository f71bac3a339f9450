"""Princeton WordNet: English words in sets of synonyms, each with a gloss, a lexname and links to others."""

import pandas as pd

from lexkit import InputError, Language
from lexkit_recipes.readers._wordnet_files import WordNetFiles

_ENGLISH = Language.of("en")
# Satellites (`s`, `5`) are adjectives. Letters are for synsets, and digits for sense keys.
POS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv", "s": "adj"}
KEY_POS = dict(zip("12345", POS.values(), strict=True))
# Debian mends two entries, which moves synsets: Princeton's offsets from, to, and by how much.
_DEBIAN_SHIFTS = {"verb": (613_018, 2_422_966, 18), "adj": (1_681_477, 99_999_999, 1)}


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


def join_senses(senses: pd.DataFrame, synsets: pd.DataFrame) -> pd.DataFrame:
    """Give each sense its synset's columns. A word's senses come noun, verb, adj, adv, and then by rank."""
    joined = senses.merge(synsets[["pos", "offset", "synset", "lexname", "definition"]], on=["pos", "offset"])
    if len(joined) < len(senses):
        raise InputError(
            "WordNet's index.sense does not match its data files; give one whole copy with --wordnet."
        )
    order = joined["pos"].map({pos: int(digit) for digit, pos in reversed(KEY_POS.items())})
    return joined.assign(order=order, source="wordnet").sort_values(["order", "rank"], kind="stable")


def inflections(files: WordNetFiles) -> pd.DataFrame:
    """Return form, pos and lemma for the forms that no rule of suffixes explains."""
    rows = [
        (_ENGLISH.normalize_word(form), pos, _ENGLISH.normalize_word(lemma))
        for pos in dict.fromkeys(POS.values())
        for form, *lemmas in filter(None, map(str.split, files[f"{pos}.exc"].decode().splitlines()))
        for lemma in lemmas
    ]
    return pd.DataFrame(rows, columns=["form", "pos", "lemma"], dtype="str")


def as_in_debian(rows: pd.DataFrame) -> pd.DataFrame:
    """Change Princeton's offsets to those of Debian's copy."""
    debian = rows.copy()
    for pos, (first, last, shift) in _DEBIAN_SHIFTS.items():
        debian.loc[(rows["pos"] == pos) & rows["offset"].between(first, last), "offset"] += shift
    return debian


def join_by_offset(rows: pd.DataFrame, senses: pd.DataFrame, source: str) -> pd.DataFrame:
    """Join rows that have Princeton's offsets, under the numbering in which each is one of the `senses`."""
    for numbering in (rows, as_in_debian(rows)):
        joined = numbering.merge(senses, "left", on=["pos", "offset"])
        if joined["word"].notna().all():
            return joined
    raise InputError(
        f"{source} is keyed to WordNet 3.0, and this WordNet numbers its synsets otherwise. "
        "Give WordNet 3.0, 3.1 or a wordnet in WN-LMF with --wordnet, and let the build have the source "
        f"cili; or build with --without {source}."
    )
