"""Which words are in use, and how often: from wordfreq, jieba and the Thai National Corpus."""

import math
import re
import warnings
from collections.abc import Callable, Iterator
from importlib import metadata
from itertools import islice

import pandas as pd
import regex

from lexkit import Language

_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:['.][\p{L}\p{M}\p{N}]+)*")
_NUMBER = re.compile(r"\d[\d.,]+")
# wordfreq counts no terms, and rates one almost as high as its rarest word, which is only an upper bound.
# An estimate keeps terms in that order, and below the words that everyone knows.
_TERM_SHARE, _TERM_CEILING = 1 / 2, 2.5
# A word that the list could hold and does not is rarer than all that it holds, whose zipf is 1 to 8.
_UNLISTED_SHARE = 1 / 8

_LONGEST_PART = 4

_COMMONEST = 50_000  # forms; `annotate` and `show` work out a rarer one when they meet it


def read_frequencies(words: list[str], code: str) -> pd.DataFrame:
    """Return word and zipf: the word's own if wordfreq lists it, or else a low estimate from its parts.

    >>> read_frequencies(["house", "a-one", "ice cream", "qzxv"], "en")["zipf"].tolist()
    [5.71, 2.5, 2.31, 0.0]
    >>> read_frequencies(["aujourd'hui", "jaune d'œuf"], "fr")["zipf"].tolist()
    [5.62, 1.97]
    """
    language = Language.of(code)
    listed, is_spaced = listed_zipf(language), bool(language.separator)

    def zipf(word: str) -> float:
        if own := listed(word):
            return own
        # The Japanese list has only MeCab's pieces, so a word of several is a term, however common.
        pieces = language.segment(word) if language.segmenter == "mecab" else []
        if 1 < len(pieces) < len(word):
            return min(min(map(listed, pieces)) * _TERM_SHARE, _TERM_CEILING)
        parts = _PART.findall(word) if is_spaced else list(longest_matches(word, listed))
        if language.elides and is_spaced:  # The list has "aujourd'hui", but the two words of "d'art" apart.
            parts = [half for part in parts for half in ([part] if listed(part) else part.split("'"))]
        rarest = min(map(listed, parts), default=0.0)
        if "." in word[:-1] and parts == [word[:-1]]:  # wordfreq lists `e.g.` as `e.g`
            return rarest
        if is_spaced or all(len(part) > 1 for part in parts):
            return min(rarest * _TERM_SHARE, _TERM_CEILING)
        return rarest * _UNLISTED_SHARE

    return pd.DataFrame({"word": words, "zipf": [round(zipf(word), 2) for word in words]})


def forms_in_use(language: Language) -> dict[str, float]:
    """Return the zipf of each form that is counted in a language, the commonest first. There may be none."""
    from wordfreq import available_languages, get_frequency_list

    code = language.frequency_list or language.code
    if code == "th":
        return _thai_forms(language)
    # A word in band `n` of the list is `n` centibels rarer than one that made up a whole text.
    bands = get_frequency_list(code) if code in available_languages() else []
    return {word: (900 - rarity) / 100 for rarity, band in enumerate(bands) for word in band}


def _thai_forms(language: Language) -> dict[str, float]:
    language.segment("")  # which loads the library so that it writes nothing
    from pythainlp.corpus.tnc import word_freqs

    counts = sorted(word_freqs(), key=lambda row: (-row[1], row[0]))
    total = sum(count for _, count in counts)
    return {word: 9 + math.log10(count / total) for word, count in counts}


def listed_zipf(language: Language) -> Callable[[str], float]:
    """Return a look-up in the list that never tokenises a word."""
    from wordfreq.numbers import digit_freq, smash_numbers

    zipfs = forms_in_use(language)
    spell = _spelling(language.frequency_list or language.code) if zipfs else str

    def listed(word: str) -> float:
        if _NUMBER.search(word):  # The list pools all numbers of one shape.
            pooled = zipfs.get(smash_numbers(spell(word)))
            return max(pooled + math.log10(digit_freq(word) or 1e-9), 0.0) if pooled else 0.0
        if len(word) == 1:  # A rare variant of a character must not pass for the usual one.
            return zipfs.get(word, 0.0)
        return zipfs.get(word) or zipfs.get(spell(word), 0.0)

    return listed


def _spelling(code: str) -> Callable[[str], str]:
    """Return how wordfreq spells the words of its list."""
    from wordfreq.language_info import get_language_info
    from wordfreq.preprocess import preprocess_text

    if get_language_info(code)["lookup_transliteration"]:
        with warnings.catch_warnings(action="ignore"):  # It imports jieba, whose escapes Python warns of.
            from wordfreq.chinese import simplify_chinese

        return simplify_chinese
    # It takes a code as well as the object that its annotation names.
    return lambda word: word if word.isascii() else preprocess_text(word, code)  # type: ignore[arg-type]


def longest_matches(word: str, is_known: Callable[[str], object]) -> Iterator[str]:
    """Split a word, from the left, into the longest known words, or else into characters.

    >>> list(longest_matches("大银行家", {"银行", "行家"}.__contains__))
    ['大', '银行', '家']
    """
    start = 0
    while start < len(word):
        end = min(start + _LONGEST_PART, len(word))
        while end > start + 1 and not is_known(word[start:end]):
            end -= 1
        yield word[start:end]
        start = end


def read_jieba_dictionary() -> pd.DataFrame:
    """Return word, count and tag from jieba's dictionary. Its tagger would guess at any other word."""
    file = str(metadata.distribution("jieba").locate_file("jieba/dict.txt"))
    return pd.read_csv(file, sep=" ", names=["word", "count", "tag"], dtype=str, na_filter=False)


def lemmas_in_use(code: str) -> pd.DataFrame:
    """Return form and lemma for the commonest inflected forms of a language, as a noun and as any other."""
    language = Language.of(code)
    forms = dict.fromkeys(map(language.normalize_word, islice(forms_in_use(language), _COMMONEST)))
    rows = [
        (form, lemma, is_noun)
        for form in forms
        for is_noun in (True, False)
        if (lemma := language.lemma(form, is_noun=is_noun)) != form
    ]
    return pd.DataFrame(rows, columns=["form", "lemma", "is_noun"])
