"""Correcting a query's misspelt words. Candidates are weighed in Zipf units, against the cost of the slip."""

import math
import re
from collections.abc import Mapping
from functools import cached_property
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lexkit_model.reverse._glosses import TermIndex, phrase_terms
from lexkit_model.reverse._words import ContentWords

_WORD_OR_QUOTATION = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?|\"[^\"]*\"|“[^”]*”")
_TRUSTED = 2.5  # A word that is this frequent, or in the benchmark, is never doubted,
_PROPOSED = 2.0  # and a rarer one than this is never proposed.
_UNLISTED = 1.3  # at most, against a spelling that the dictionary lacks, since wordfreq also counts mistakes
_COMMONEST = 10_000  # words, which show how much the dictionary lacks
_CEILING = 4.8  # People seldom misspell the commonest words, so those count as no commoner than this.
_UNHEARD = -2.0  # for one that wordfreq lacks too
_EDIT, _OTHER_INITIAL, _SAME_SOUND, _KNOWN_PAIR = 3.4, 1.2, 1.1, 0.2


class Corrector:
    def __init__(self, content_words: ContentWords, glosses: TermIndex) -> None:
        self._lexicon, self._lemmas, self._glosses = content_words.lexicon, content_words.lemmas, glosses

    def __call__(self, text: str) -> str:
        """Words in quotation marks stay. So does a headword alone, or a text of mostly unknown words."""
        if not self._lexicon.language.separator or text.strip().lower() in self._lexicon.ids:
            return text
        words = list(_WORD_OR_QUOTATION.finditer(text))
        doubtful = [found for found in words if self._is_doubtful(found[0].lower())]
        if len(doubtful) > max(3, len(words) // 2):
            return text
        for found in reversed(doubtful):
            before, after = text[: found.start()], text[found.end() :]
            likeliest = self._likeliest(
                found[0].lower(), "".join(before.split()[-1:]), "".join(after.split()[:1])
            )
            text = text if likeliest == found[0].lower() else before + likeliest + after
        return text

    def _is_doubtful(self, word: str) -> bool:
        known = (ids[word] for ids in (self._lexicon.ids, self._lemmas) if word in ids)
        is_trusted = any(self._lexicon.benchmark[own] or self._lexicon.zipf[own] >= _TRUSTED for own in known)
        return len(word) > 2 and word.isalpha() and not is_trusted

    def _likeliest(self, word: str, before: str, after: str) -> str:
        edits = 1 if len(word) < 5 else 2
        own = self._zipf(word, 0) if self._is_listed(word) else self._zipf(word, _UNHEARD) - self._unlisted
        scores = {word: own}
        for length in range(len(word) - edits, len(word) + edits + 1):
            pool = self._by_length.get(length, [])
            for other, distance, _ in process.extract(
                word, pool, scorer=OSA.distance, score_cutoff=edits, limit=None
            ):
                slip = _EDIT * distance + _OTHER_INITIAL * (other[0] != word[0])
                slip -= _SAME_SOUND * (_consonants(other) == _consonants(word))
                scores.setdefault(other, min(self._zipf(other, 0), _CEILING) - slip)
        return max(scores, key=lambda other: scores[other] + _KNOWN_PAIR * self._fit(before, other, after))

    def _fit(self, before: str, word: str, after: str) -> float:
        """Return the logarithm of how often the glosses have a word beside these neighbours."""
        pairs = [term for term in phrase_terms(f"{before} {word} {after}") if " " in term]
        return sum(self._rarest - (self._glosses.rarity(pair) or self._rarest) for pair in pairs)

    def _is_listed(self, word: str) -> bool:
        return word in self._lexicon.ids or word in self._lemmas

    def _zipf(self, word: str, otherwise: float) -> float:
        return 9 + math.log10(self._frequencies[word]) if word in self._frequencies else otherwise

    @cached_property
    def _unlisted(self) -> float:
        """A small wordnet lacks many a right word, so its silence says less."""
        commonest = list(islice(filter(str.isalpha, self._frequencies), _COMMONEST))
        lacking = sum(not self._is_listed(word) for word in commonest)
        return min(_UNLISTED, math.log10(len(commonest) / lacking)) if lacking else _UNLISTED

    @cached_property
    def _rarest(self) -> float:
        return float(self._glosses.idf.max())

    @cached_property
    def _frequencies(self) -> Mapping[str, float]:
        """A dataset has no frequencies for inflected forms. Few queries need them, so they load late."""
        import wordfreq

        code = self._lexicon.language.code
        return wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        spellings: dict[int, list[str]] = {}
        for word, frequency in self._frequencies.items():
            if frequency >= 10 ** (_PROPOSED - 9) and word.isalpha() and self._is_listed(word):
                spellings.setdefault(len(word), []).append(word)
        return spellings


def _consonants(word: str) -> str:
    """Most misspellings get a vowel or a doubled letter wrong, and so have the same of these.

    >>> _consonants("docter") == _consonants("doctor"), _consonants("teath") == _consonants("death")
    (True, False)
    """
    return re.sub(r"[aeiouy]|(.)(?=\1)", "", word)
