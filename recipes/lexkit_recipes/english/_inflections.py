"""The inflected forms of English words: those that dictionaries list, and regular ones in use."""

import re
from collections.abc import Iterator

import pandas as pd
import wordfreq

_COLUMNS = ["form", "pos", "lemma"]
_SHORTEST_LEMMA = 3  # or `as` and `us` would be plurals
_SHORT_SYLLABLE = re.compile(r"(?:[^aeiou]|qu)[aeiou][^aeiouwxy]$")
_CONSONANT_AND_Y = re.compile(r"[^aeiou]y$")
_HISSING = ("s", "x", "z", "ch", "sh")


def inflections(
    irregular: pd.DataFrame, stubs: pd.DataFrame, senses: pd.DataFrame, others: pd.DataFrame
) -> pd.DataFrame:
    """Return form, pos and lemma, from WordNet's `irregular` forms, Wiktionary's `stubs` and rules.

    The lemmas are WordNet's `senses` and the `others`, which both have word and pos.
    """
    in_wordnet = _entries(senses)
    entries = in_wordnet | _entries(others)
    headwords = {word for word, _ in entries}
    listed = irregular[_COLUMNS].to_numpy().tolist() + _likely_stubs(stubs, headwords, in_wordnet)
    taken = entries | {(form, pos) for form, pos, _ in listed}
    in_use = wordfreq.get_frequency_dict("en")
    regular = [
        [form, pos, lemma]
        for lemma, pos in entries
        if len(lemma) >= _SHORTEST_LEMMA and lemma.isalpha()
        for form in regular_forms(lemma, pos)
        if form in in_use and (form, pos) not in taken
        # A participle is often an adjective too. Other headwords, such as `sideways`, only look inflected.
        if form not in headwords or form.endswith(("ed", "ing"))
    ]
    return pd.DataFrame(listed + sorted(regular), columns=_COLUMNS, dtype="str")


def _entries(rows: pd.DataFrame) -> set[tuple[str, str]]:
    return set(zip(rows["word"].tolist(), rows["pos"].tolist(), strict=True))


def _likely_stubs(
    stubs: pd.DataFrame, headwords: set[str], in_wordnet: set[tuple[str, str]]
) -> list[list[str]]:
    """An obscure lemma does not get a form that WordNet explains: `made` is also the past of Scots `mak`."""
    rows = stubs[["word", "pos", "lemma"]].to_numpy().tolist()
    explained = in_wordnet | {(form, pos) for form, pos, lemma in rows if (lemma, pos) in in_wordnet}
    return [
        [form, pos, lemma]
        for form, pos, lemma in rows
        if lemma in headwords and ((lemma, pos) in in_wordnet or (form, pos) not in explained)
        if pos != "noun" or len(lemma) >= _SHORTEST_LEMMA or form not in headwords
    ]


def regular_forms(lemma: str, pos: str) -> Iterator[str]:
    """Yield the forms that the rules of spelling allow. Stress decides on doubling, so both ways come.

    >>> list(regular_forms("carry", "verb")), list(regular_forms("wide", "adj"))
    (['carries', 'carried', 'carrying'], ['wider', 'widest'])
    """
    if pos in ("noun", "verb"):
        if _CONSONANT_AND_Y.search(lemma):
            yield lemma[:-1] + "ies"
        else:
            yield lemma + ("es" if lemma.endswith(_HISSING) else "s")
    for ending in {"verb": ("ed", "ing"), "adj": ("er", "est")}.get(pos, ()):
        if lemma.endswith("e") and not (ending == "ing" and lemma.endswith(("ee", "oe", "ye"))):
            yield lemma[:-1] + ending
        elif _CONSONANT_AND_Y.search(lemma) and ending != "ing":
            yield lemma[:-1] + "i" + ending
        elif _SHORT_SYLLABLE.search(lemma):
            yield lemma + lemma[-1] + ending
            if len(re.findall("[aeiouy]+", lemma)) > 1:
                yield lemma + ending
        else:
            yield lemma + ending
