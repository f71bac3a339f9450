"""The forms of English words: the inflections that are listed or in use, and their usual capitals."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import pandas as pd
import wordfreq

_COLUMNS = ["form", "pos", "lemma"]
_SHORTEST_LEMMA = 3  # or `as` and `us` would be plurals
_SHORT_SYLLABLE = re.compile(r"(?:[^aeiou]|qu)[aeiou][^aeiouwxy]$")
_CONSONANT_AND_Y = re.compile(r"[^aeiou]y$")
_HISSING = ("s", "x", "z", "ch", "sh")

# The first word of a sentence, a quotation or a bracket says nothing about capitals.
_INSIDE_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]+\b(?!['’-])")
_NAME_MENTIONS = 2  # one mention may be a word in a title
_NAME_SHARE = 0.85  # of its mentions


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


def count_spellings(columns: Iterable[pd.Series]) -> pd.DataFrame:
    """Return word, spelling and count for the words of these texts, the commonest spelling first."""
    texts = (text for column in columns for text in column.dropna().tolist())
    counts = Counter(_INSIDE_SENTENCE.findall("\n".join(texts)))
    rows = [(spelling.lower(), spelling, count) for spelling, count in counts.most_common()]
    return pd.DataFrame(rows, columns=["word", "spelling", "count"]).astype({"word": str, "spelling": str})


def proper_names(spellings: pd.DataFrame) -> set[str]:
    """Return the words that usually have a capital."""
    usual = spellings.drop_duplicates("word")
    is_sure = (usual["count"] >= _NAME_MENTIONS) | usual["spelling"].str.isupper()
    is_name = (usual["spelling"] != usual["word"]) & is_sure
    return set(usual.loc[is_name, "word"].tolist())


def usual_capitals(spellings: pd.DataFrame) -> dict[str, str]:
    """Return the spelling of each word that nearly always has a capital, unlike "lake" and "west"."""
    share = spellings["count"] / spellings.groupby("word")["count"].transform("sum")
    usual = spellings[(share >= _NAME_SHARE) & spellings["word"].isin(proper_names(spellings))]
    usual = usual[usual["word"].str.len() >= _SHORTEST_LEMMA]
    return dict(zip(usual["word"].tolist(), usual["spelling"].tolist(), strict=True))


def display_forms(
    words: Iterable[str], lemmas: Iterable[str], plain: set[str], spellings: pd.DataFrame
) -> list[str]:
    """Return the commonest of each word's spellings: WordNet's `lemmas`, and itself if it is `plain`.

    The sentences may also show that a word which WordNet lacks is a name.
    """
    counts = dict(zip(spellings["spelling"].tolist(), spellings["count"].tolist(), strict=True))
    usual = spellings.drop_duplicates("word")
    in_sentences = dict(zip(usual["word"].tolist(), usual["spelling"].tolist(), strict=True))
    proper = proper_names(spellings)
    listed = defaultdict[str, list[str]](list)
    for lemma in sorted(set(lemmas), reverse=True):  # lower case first, so that it wins a tie
        listed[lemma.lower()].append(lemma)

    def display(word: str) -> str:
        if word in listed:
            return max(listed[word] + [word] * (word in plain), key=lambda choice: counts.get(choice, 0))
        return in_sentences.get(word, word) if word in proper or word not in plain else word

    return list(map(display, words))
