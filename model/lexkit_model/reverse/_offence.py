"""Which senses a dictionary calls offensive, and whether a query asks for a word in such a sense.

It knows the words with which dictionaries mark offence, and no offensive word itself.
"""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from lexkit_model.arrays import Floats, Indices, Mask, Rows, spans, union
from lexkit_model.reverse._glosses import Glosses, phrase_terms

NEUTRAL, RUDE, SLUR = range(3)  # A rude word is vulgar or disparaging, as "idiot" is.

# The starts of usage labels, in English and as the French Wiktionary has them.
_LABELS = {
    RUDE: (
        "vulgar",
        "vulgaire",
        "derogat",
        "pejorati",
        "péjorati",
        "disparaging",
        "insulting",
        "coarse",
        "profane",
    ),
    SLUR: ("offensive", "slur", "racist", "injurieux"),
}
_DENIED = re.compile(rb"(?:[a-z]|non-|not |originally |formerly )$")
# Some definitions say it themselves, and have no label. Each wording has one of the `_CLUES`.
_WORDINGS = {
    RUDE: re.compile(
        r"(?i)(?:vulgar|derogatory|pejorative|disparaging|obscene|insulting|contemptuous) "
        r"(?:term|name|nickname|word|slang)s? (?:for|used) |used (?:contemptuously|disparagingly)"
        r"|[骂詈]人[^，。；]{0,12}的[^，。；]{0,2}[话词语]"
        r"|(?:^|[，。；（])(?:[讥辱]?骂人|粗话|脏话)[^。；、]|含有?轻蔑"
    ),
    SLUR: re.compile(
        r"(?i)offensive (?:term|name|nickname|word|slang)s? for "
        r"|(?:term|word) is (?:regarded as|considered) offensive"
        r"|^an? (?:ethnic|racial) slur for|[蔑鄙贬]称|轻[蔑视]的称呼"
    ),
}
_CLUES = """
    vulgar derogatory pejorative disparaging obscene insulting contemptuous offensive slur
    骂人 詈人 粗话 脏话 轻蔑 轻视 蔑称 鄙称 贬称
"""
_REQUEST = re.compile(
    r"""(?ix)
        \b(?:offensive|derogatory|pejorative|disparaging|insulting|racist|vulgar|obscene|rude|crude)
        (?:,?[ ]\w+){0,2}?[ ](?:word|term|name|nickname|slang|expression|way[ ](?:to|of))s?\b
      | \b(?:dirty|bad|nasty|mean|abusive|homophobic|sexist|swear|curse|cuss)[ -]?(?:word|term|name)s?\b
      | \b(?:slurs?|epithets?|insults?[ ](?:for|to|against)|an[ ]insult|term[ ]of[ ]abuse)\b
      | \((?:offensive|derogatory|vulgar) | [蔑鄙贬]称|骂人|脏话|粗话|侮辱性|歧视性|蔑称|差別[用]?語
      | péjoratif|injurieux|insulte|schimpfwort|abwertend"""
)
# A gloss is of the sense that is meant if it matches, and little worse than the word's best.
_LEAST_MATCH, _MARGIN = 0.3, 0.1
_PENALTIES = np.array([0, 0.5, 5], np.float32)  # by level, in the units of a score


def asks_for_offence(query: str) -> bool:
    """
    >>> [asks_for_offence(query) for query in ("a rude word for a fool", "a rude person", "对外国人的蔑称")]
    [True, False, True]
    """
    return bool(_REQUEST.search(query))


class Offence:
    def __init__(self, glosses: Glosses) -> None:
        self._glosses = glosses

    @cached_property
    def levels(self) -> Indices:
        """Return that of each gloss, by its own labels and wording. Only a few glosses have to be read."""
        glosses = self._glosses
        levels = np.zeros(len(glosses.word_ids), np.int8)
        suspects = union(*(glosses.index.having(phrase_terms(clue)[-1]) for clue in _CLUES.split()))
        texts = list(map(glosses.texts.text, suspects.tolist()))
        for level in (RUDE, SLUR):
            levels[suspects[[bool(_WORDINGS[level].search(text)) for text in texts]]] = level
            if "usage" in glosses.notes:
                levels[_labelled(glosses.notes["usage"], _LABELS[level])] = level
        return levels

    @cached_property
    def _suspects(self) -> Mask:
        marks = np.zeros(len(self._glosses.starts) - 1, bool)
        marks[self._glosses.word_ids[self.levels > 0]] = True
        return marks

    def of_words(self, word_ids: Indices, match: Callable[[Indices], Floats], senses: Mask | None) -> Indices:
        """Return each word's level in the sense that a query means, which is one of the `senses`.

        One dictionary may leave unmarked what another marks. So a mark counts if it is on any gloss of that
        sense, or on most of the word's glosses.
        """
        found = np.zeros(len(word_ids), np.int8)
        places = np.flatnonzero(self._suspects[word_ids])
        owners, rows = spans(self._glosses.starts, word_ids[places])
        if not len(rows):
            return found
        starts, levels, scores = np.flatnonzero(np.diff(owners, prepend=-1)), self.levels[rows], match(rows)

        def highest(values: Floats | Indices | Mask) -> Indices:
            return np.maximum.reduceat(values, starts)

        best = highest(scores if senses is None else np.where(senses[rows], scores, -np.inf))[owners]
        is_meant = (scores == best) | ((np.abs(scores - best) <= _MARGIN) & (scores >= _LEAST_MATCH))
        # A people's name has a capital. A mark on the word without one is about that spelling.
        has_capital = self._has_capital(rows)
        is_meant &= has_capital | ~highest(is_meant & has_capital)[owners]
        sizes = np.diff(starts, append=len(rows))
        usual = sum(2 * np.add.reduceat(levels >= level, starts, dtype=int) > sizes for level in (RUDE, SLUR))
        found[places] = np.maximum(highest(levels * is_meant), usual)
        return found

    def shown(self, rows: Indices, scores: Floats, level: int) -> int:
        """Return a word's best gloss: a neutral one or, if the word has a `level`, one that says so."""
        is_marked = self.levels[rows] > 0
        is_preferred = (
            (is_marked & (scores >= max(scores.max() - _MARGIN, _LEAST_MATCH))) if level else ~is_marked
        )
        return int(rows[np.lexsort((-scores, ~is_preferred))[0]])

    def _has_capital(self, rows: Indices) -> Mask:
        if (spellings := self._glosses.notes.get("spelling")) is None:
            return np.zeros(len(rows), bool)
        marks = spellings.lengths(rows) > 0
        marks[marks] = [not spellings.text(row).islower() for row in rows[marks].tolist()]
        return marks


def penalties(query: str, levels: Indices) -> Floats:
    """Return what each word loses, so that neutral words come first unless the query asks otherwise."""
    return np.asarray(_PENALTIES[levels] * (not asks_for_offence(query)))


def _labelled(usage: Rows, labels: tuple[str, ...]) -> Indices:
    """Return the rows that have one of the labels. All rows are searched as one text, which is quick."""
    text = usage.values.tobytes().lower()
    places = np.array(
        [found.start() for label in labels for found in re.finditer(label.encode(), text)], np.int64
    )
    rows = np.searchsorted(usage.starts, places, "right") - 1
    before = (
        text[start:place] for start, place in zip(usage.starts[rows].tolist(), places.tolist(), strict=True)
    )
    return rows[np.array([not _DENIED.search(words[-12:]) for words in before], bool)]
