"""Telling the language of definitions, where their file does not state it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

import regex

from lexkit import Language

# Most letters of a definition put it in one of these groups. A sign for a syllable counts as three letters.
_SCRIPTS = {
    "Latin": (r"\p{Latin}", 1),
    "Han": (r"[\p{Han}\p{Hiragana}\p{Katakana}]", 3),
    "Hangul": (r"\p{Hangul}", 3),
    "other": (r"(?V1)[\p{L}--[\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]]", 1),
}
_LETTERS = {script: (regex.compile(pattern), weight) for script, (pattern, weight) in _SCRIPTS.items()}
_KANA, _THAI, _WORD = map(regex.compile, (r"[\p{Hiragana}\p{Katakana}]", r"\p{Thai}", r"[\p{L}\p{M}]{2,}"))
_SAMPLE = 300  # definitions
# Running text has a mean zipf of over 5 in its own language, and lists of synonyms over 3.
_LEAST_ZIPF, _SURE_ZIPF, _MOST_ZIPF, _MARGIN = 3.0, 4.8, 6.2, 1.0
_UNLISTED_ZIPF = 4.6  # the credit of a language with no list, whose relatives would claim its text
_UNKNOWN = "und"


def languages_of(definitions: Sequence[str], words: Sequence[str], own: Language) -> list[str]:
    """Return a code for each definition. Those in one script are taken to be in one language.

    >>> languages_of(["a narrow boat", "独木舟"], ["kayak", "kayak"], Language.of("fr"))
    ['en', 'zh']
    """
    scripts, groups = list(map(_script, definitions)), defaultdict[str, list[str]](list)
    for script, text in zip(scripts, definitions, strict=True):
        groups[script].append(text)
    own_script = _script(own.own_name or "") or (
        "Latin" if own.name != own.code else _script(" ".join(words[:_SAMPLE]))
    )
    codes = {"": own.code}
    for script in groups.keys() - codes.keys():
        texts = groups[script]
        sample = " ".join(text[:200] for text in texts[:: len(texts) // _SAMPLE + 1])
        # A stray formula or a foreign name is no other dictionary.
        is_stray = script != "Han" and len(texts) < len(definitions) / 100
        codes[script] = (
            own.code if is_stray else _language(sample, script, own if script == own_script else None)
        )
    return [codes[script] for script in scripts]


def _script(text: str) -> str:
    if text.isascii():
        return "" if text.upper() == text and " " not in text else "Latin"  # as in DNA or H2O
    counts = Counter(
        {script: weight * len(letter.findall(text[:200])) for script, (letter, weight) in _LETTERS.items()}
    )
    return next((script for script, count in counts.most_common(1) if count), "")


def _language(sample: str, script: str, own: Language | None) -> str:
    """`own` is the dataset's language, if it is written in this script. It gets the benefit of the doubt."""
    if script == "Han":
        return (
            "ja"
            if len(_KANA.findall(sample)) > len(sample) / 20
            else own.code
            if own and len(sample) < 20
            else "zh"
        )
    if script == "Hangul" or _THAI.search(sample[:20]):
        return "ko" if script == "Hangul" else "th"
    from wordfreq import available_languages

    tokens, listed = (
        _WORD.findall(sample.lower()),
        sorted(available_languages("small").keys() - {"ja", "ko", "zh"}),
    )
    if not tokens:
        return own.code if own else _UNKNOWN
    code = own.frequency_list or own.code if own else "en"
    if code not in listed and _mean_zipf(tokens, "en") >= _UNLISTED_ZIPF:
        return "en"
    usual = _mean_zipf(tokens, code) if code in listed else _UNLISTED_ZIPF
    needed = max(_LEAST_ZIPF, usual + _MARGIN + 4 / len(tokens))
    if usual >= _SURE_ZIPF or needed > _MOST_ZIPF:
        return own.code if own else code
    best, other = max((_mean_zipf(tokens, each), each) for each in listed)
    if best >= needed:
        return other
    return own.code if own else code if script == "Latin" else _UNKNOWN


def _mean_zipf(tokens: list[str], code: str) -> float:
    from wordfreq import get_frequency_list

    counts = Counter(tokens)
    # A word in band `n` of the list is `n` centibels rarer than one that made up a whole text.
    bands = enumerate(get_frequency_list(code, "small"))
    zipf = {word: 9 - rarity / 100 for rarity, band in bands for word in counts.keys() & band}
    return fmean(zipf.get(token, 0) for token in tokens)
