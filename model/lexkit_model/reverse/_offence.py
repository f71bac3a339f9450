"""Which senses a dictionary calls offensive, and whether a query asks for a word in such a sense.

It knows the words with which dictionaries mark offence, and no offensive word itself.
"""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from lexkit_model.arrays import Floats, Indices, Mask, Rows, spans, union
from lexkit_model.reverse._glosses import Glosses, phrase_terms

# A rude word is vulgar or disparaging, as "idiot" is. A slur is for a group of people. A doubtful word has
# no mark, but is defined as slurs are.
NEUTRAL, DOUBTFUL, RUDE, OFFENSIVE, SLUR = range(5)
_PENALTIES = np.array([0, 3, 0.5, 6, 7], np.float32)  # by level, in the units of a score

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
    OFFENSIVE: ("offensive", "injurieux"),
    SLUR: ("slur", "racist"),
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
_OLD_SLANG = re.compile(r"(?=.*slang).*(?:dated|obsolete|archaic|rare|historical)")

# A gloss is of the sense that is meant if it matches, and little worse than the word's best.
_LEAST_MATCH, _MARGIN = 0.3, 0.1
_SAME_SENSE = 0.63  # the cosine of two dictionaries' definitions
_RELATED, _LIKE_SLUR = 0.35, 0.5
_GROUP_MATCH, _GROUP_SLURS = 0.55, 2  # A query is about a group of people if so many slurs match so well.
_EVERYDAY, _UNFAMILIAR = 4.5, 3.0  # Zipf frequencies

Scorer = Callable[[Indices], Floats]  # of some glosses


def asks_for_offence(query: str) -> bool:
    """
    >>> [asks_for_offence(query) for query in ("a rude word for a fool", "a rude person", "对外国人的蔑称")]
    [True, False, True]
    """
    return bool(_REQUEST.search(query))


class Offence:
    def __init__(self, glosses: Glosses, zipf: Floats) -> None:
        self._glosses, self._zipf = glosses, zipf

    @cached_property
    def levels(self) -> Indices:
        """Return that of each gloss, by its own labels and wording. Only a few glosses have to be read."""
        glosses = self._glosses
        levels = np.zeros(len(glosses.word_ids), np.int8)
        suspects = union(*(glosses.index.having(phrase_terms(clue)[-1]) for clue in _CLUES.split()))
        texts = list(map(glosses.texts.text, suspects.tolist()))
        for level, labels in _LABELS.items():
            if level in _WORDINGS:
                levels[suspects[[bool(_WORDINGS[level].search(text)) for text in texts]]] = level
            if "usage" in glosses.notes:
                levels[_labelled(glosses.notes["usage"], labels)] = level
        return levels

    @cached_property
    def _suspects(self) -> Mask:
        marks = np.zeros(len(self._glosses.starts) - 1, bool)
        marks[self._glosses.word_ids[self.levels > 0]] = True
        return marks

    def of_words(
        self, word_ids: Indices, match: Scorer, senses: Mask | None, vectors: Scorer | None
    ) -> Indices:
        """Return each word's level in the sense that a query means, which is one of the `senses`.

        One dictionary may leave unmarked what another marks. So a mark counts if it is on any gloss of that
        sense, which the `vectors` of the definitions help to tell, or on two thirds of the word's glosses.
        """
        found = np.zeros(len(word_ids), np.int8)
        places = np.flatnonzero(self._suspects[word_ids])
        owners, rows, scores, best = self._matched(word_ids[places], match, senses)
        levels = self.levels[rows]
        found[places[3 * np.bincount(owners, levels > 0, len(places)) >= 2 * np.bincount(owners)]] = RUDE
        marked = np.flatnonzero(levels)
        own, first = scores[marked], best[owners[marked]]
        is_meant = (marked == first) | ((np.abs(own - scores[first]) <= _MARGIN) & (own >= _LEAST_MATCH))
        if vectors:
            is_meant |= np.vecdot(vectors(rows[marked]), vectors(rows[first])) >= _SAME_SENSE
        meant = marked[is_meant]
        is_outweighed = self._are_outweighed(rows[meant], vectors) if vectors else np.zeros(len(meant), bool)
        meant, cleared = meant[~is_outweighed], places[owners[meant[is_outweighed]]]
        np.maximum.at(found, places[owners[meant]], levels[meant])
        slurs = rows[meant[(levels[meant] == SLUR) & (scores[meant] >= _GROUP_MATCH)]]
        if vectors and len(slurs) >= _GROUP_SLURS:
            before = found[cleared]
            self._extend(found, word_ids, vectors(slurs), match, senses, vectors)
            found[cleared] = before
            # Beside known slurs, a mark on any related sense counts, however well a harmless sense matches.
            alike = marked[
                ((vectors(rows[marked]) @ vectors(slurs).T).max(1) >= _LIKE_SLUR) & (own >= _LEAST_MATCH)
            ]
            found[places[owners[alike[~self._are_outweighed(rows[alike], vectors)]]]] = SLUR
        return found

    def shown(self, rows: Indices, scores: Floats, level: int) -> int:
        """Return a word's best gloss: a neutral one or, if the word is marked, one that says why."""
        is_marked = self.levels[rows] > 0
        is_preferred = (
            is_marked & (scores >= max(scores.max() / 2, _LEAST_MATCH)) if level >= RUDE else ~is_marked
        )
        return int(rows[np.lexsort((-scores, ~is_preferred))[0]])

    def _matched(
        self, word_ids: Indices, match: Scorer, senses: Mask | None
    ) -> tuple[Indices, Indices, Floats, Indices]:
        """Return the owners, rows and scores of some words' glosses, and the place of each word's best."""
        owners, rows = spans(self._glosses.starts, word_ids)
        scores = match(rows)
        order = np.lexsort((-scores, np.zeros_like(rows) if senses is None else ~senses[rows], owners))
        return owners, rows, scores, order[np.flatnonzero(np.diff(owners, prepend=-1))]

    def _are_outweighed(self, rows: Indices, vectors: Scorer) -> Mask:
        """Mark the offensive glosses whose sense another dictionary gives plainly, and is right to.

        That is so of an everyday word, such as "girl". It is also so of a people's name, where the mark is on
        the spelling without a capital.
        """
        words = self._glosses.word_ids[rows]
        owners, others = spans(self._glosses.starts, words)
        is_name = self._glosses.have_capitals(others) & ~self._glosses.have_capitals(rows)[owners]
        kept = self._are_plain(others) & (is_name | (self._zipf[words] >= _EVERYDAY)[owners])
        owners, others, least = owners[kept], others[kept], np.where(is_name[kept], _RELATED, _SAME_SENSE)
        are_same = np.vecdot(vectors(rows[owners]), vectors(others)) >= least
        return np.bincount(owners, are_same, len(rows)) > 0

    def _extend(
        self,
        found: Indices,
        word_ids: Indices,
        slurs: Floats,
        match: Scorer,
        senses: Mask | None,
        vectors: Scorer,
    ) -> None:
        """Raise the level of the words that are defined as the `slurs` are. Many such words have no label."""
        places = np.flatnonzero(self._glosses.starts[word_ids + 1] > self._glosses.starts[word_ids])
        owners, rows, _, best = self._matched(word_ids[places], match, senses)
        is_alike = (vectors(rows) @ slurs.T).max(1) >= _SAME_SENSE
        is_plain = np.bincount(owners, is_alike & self._are_plain(rows)) > 0
        is_usual = is_plain & (
            (self._zipf[word_ids[places]] >= _UNFAMILIAR) | self._glosses.have_capitals(rows[best])
        )
        usage = self._glosses.notes.get("usage")
        for owner in np.flatnonzero(is_alike[best] & ~is_usual).tolist():
            is_old_slang = usage is not None and _OLD_SLANG.match(usage.text(rows[best[owner]]))
            found[places[owner]] = SLUR if found[places[owner]] or is_old_slang else DOUBTFUL

    def _are_plain(self, rows: Indices) -> Mask:
        """Mark the glosses that are neutral, and have no usage label of any kind."""
        usage = self._glosses.notes.get("usage")
        return np.asarray((self.levels[rows] == NEUTRAL) & (usage is None or usage.lengths(rows) == 0))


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
    is_asserted = np.array([not _DENIED.search(words[-12:]) for words in before], bool)
    return np.asarray(rows[is_asserted])
