"""How the entries of a user's lexicon match words and running text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import pandas as pd

from lexkit.dataset._corrections import Corrections
from lexkit.dataset._dataset import Dataset
from lexkit.dataset._schema import CORRECTIONS, LEXICON_ENTRIES
from lexkit.language import Language

_SEPARATOR = "; "
_CACHED_TOKENS = 1 << 17
_MAX_TERM = 6  # words
_MAX_STEM = 40  # characters
# Tag sets disagree on these: "not" is a particle or an adverb, and "my" a pronoun or a determiner.
_FUNCTION_TAGS = ("det", "pron", "prep", "conj", "particle", "adv", "num", "interj")


class Entry(NamedTuple):
    spelling: str
    pos: str
    condition: str
    labels: str


class Token(NamedTuple):
    text: str
    lemma: str
    tag: str
    pos: str
    entity: str


class Matcher:
    """The rows of `lexicon_entries` for one table. An exact entry wins, and else the longest stem."""

    def __init__(self, rows: pd.DataFrame, language: Language) -> None:
        self._language, self._layout = language, rows["layout"].iloc[0]
        self._entries = defaultdict[str, list[Entry]](list)
        for key, *cells in zip(*(rows[name].tolist() for name in ("entry", *Entry._fields)), strict=True):
            self._entries[key].append(Entry(*cells))
        self._stems = {word for key in self._entries for word in key.split() if word.endswith("*")}
        self._form = lru_cache(_CACHED_TOKENS)(language.normalize_word)
        self._keys = lru_cache(_CACHED_TOKENS)(self._keys_of)
        self._alone = lru_cache(_CACHED_TOKENS)(self._entries_of)

    def entries_of_word(self, word: str) -> list[Entry]:
        """Return the entries that hold for a word with no context, in any part of speech."""
        keys = self._spellings(word) if " " not in word or word in self._entries else []
        found = ([own for own in self._entries.get(key, ()) if not own.condition] for key in keys)
        return next(filter(None, found), [])

    def cells(self, tokens: Sequence[Token], gaps: Sequence[str | None]) -> list[str]:
        """Return each token's labels. `gaps` precede them: " ", "", or None at a sentence's start.

        An entry of several tokens labels the first alone, so that it is counted once.
        """
        cells: list[str] = []
        while (place := len(cells)) < len(tokens):
            entries, begins_phrase = self._alone(tokens[place])
            if begins_phrase and (phrase := self._phrase(tokens, gaps, place)):
                cells += [phrase[0].labels, *[""] * phrase[1]]
                continue
            holding = (own for own in entries if not own.condition or self._holds(own, tokens, gaps, place))
            cells.append(entry.labels if (entry := next(holding, None)) else "")
        return cells

    def corrected(self, cell: str, token: Token, table: str, corrections: Corrections) -> str:
        """A correction of the token's form has the last word, after any of its lemma."""
        for word in reversed(self._forms(token)):
            if corrections.touch(table, word):
                labels = cell.split(_SEPARATOR) if cell else []
                cell = _SEPARATOR.join(corrections.applied(table, word, labels))
        return cell

    def _forms(self, token: Token) -> list[str]:
        """LIWC lists each form that it means, since "went" and "go" differ in tense."""
        return [self._form(token.text), *[token.lemma] * (self._layout != "liwc")]

    def _spellings(self, word: str) -> list[str]:
        """Return a word and the stems that it has, the longest first."""
        sizes = range(min(len(word), _MAX_STEM), 0, -1) if self._stems else ()
        return [word, *(stem for size in sizes if (stem := f"{word[:size]}*") in self._stems)]

    def _keys_of(self, token: Token) -> list[str]:
        keys = [
            " ".join(words)
            for form in self._forms(token)
            if len(form.split()) <= _MAX_TERM
            for words in product(*map(self._spellings, form.split()))
        ]
        return list(dict.fromkeys(sorted(keys, key=lambda key: "*" in key)))

    def _entries_of(self, token: Token) -> tuple[list[Entry], bool]:
        """Return the entries that fit a token, the best first, and whether a longer one may start there."""
        keys, tags = self._keys(token), self._tags(token)
        ranked = []
        for order, key in enumerate(keys):
            for entry in self._entries.get(key, ()):
                # A phrase has its first word's tag, which need not be a term's.
                if (fit := 0 if " " in key else _fit(entry, tags)) is not None:
                    is_other_case = entry.spelling not in ("", token.text)
                    rank = not entry.condition, is_other_case, order, fit, not entry.spelling
                    ranked.append((rank, entry))
        entries = [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]
        return entries or self._entries_of_parts(token), not self._beginnings.isdisjoint(keys)

    def _entries_of_parts(self, token: Token) -> list[Entry]:
        """These lexicons' own tools know none of our terms, and would label their words."""
        words, lemmas = token.text.split(), token.lemma.split()
        if len(words) < 2 or self._layout == "table":
            return []
        pairs = list(zip(words, lemmas if len(lemmas) == len(words) else map(self._form, words), strict=True))
        if self._layout == "usas":  # whose tags are alternatives, so only the head's will do
            text, lemma = pairs[0 if token.tag == self._language.tag("verb") else -1]
            return self._alone(token._replace(text=text, lemma=lemma))[0]
        labels = [label for pair in pairs for label in self._plain_labels(Token(*pair, "", "", ""))]
        return [Entry("", "", "", _SEPARATOR.join(dict.fromkeys(labels)))]

    def _plain_labels(self, token: Token) -> list[str]:
        cell = next((own.labels for own in self._alone(token)[0] if not own.condition), "")
        return cell.split(_SEPARATOR) if cell else []

    def _tags(self, token: Token) -> list[str] | None:
        """Return the parts of speech whose entries fit a token, the best first. None stands for all."""
        named = self._language.tag
        if not token.tag:
            return None
        if token.tag == named("noun"):
            is_capitalised = token.text != token.text.lower() or token.text.upper() == token.text
            return ["name", token.tag] if token.entity else [token.tag, *["name"] * is_capitalised]
        if token.tag == named("verb"):
            return [token.tag, "aux"] if token.pos else ["aux", token.tag]
        function_tags = [named(tag) or tag for tag in _FUNCTION_TAGS]
        return [token.tag, token.pos, *function_tags * (token.tag in function_tags)]

    @cached_property
    def _beginnings(self) -> set[str]:
        """An entry may span tokens at a space or a sign, as "can't" does."""
        spanning = (key for key in self._entries if not key.removesuffix("*").isalnum())
        return {key[:size] for key in spanning for size in range(1, len(key))}

    def _phrase(
        self, tokens: Sequence[Token], gaps: Sequence[str | None], first: int
    ) -> tuple[Entry, int] | None:
        """Return the longest entry that spans tokens from the `first`, and how many more it takes."""
        keys, tags, longest = self._keys(tokens[first]), self._tags(tokens[first]), None
        for last in range(first + 1, len(tokens)):
            if (gap := gaps[last]) is None or not (keys := [key for key in keys if key in self._beginnings]):
                break
            keys = [key + gap + more for key in keys for more in self._keys(tokens[last])]
            entries = (own for key in keys for own in self._entries.get(key, ()) if not own.condition)
            if entry := next((own for own in entries if _fit(own, tags) is not None), None):
                longest = entry, last - first
        return longest

    def _holds(self, entry: Entry, tokens: Sequence[Token], gaps: Sequence[str | None], place: int) -> bool:
        kind, _, value = entry.condition.partition("=")
        if kind == "next_word":
            following = tokens[place + 1 : place + 2] if any(gaps[place + 1 : place + 2]) else []
            return any(self._form(token.text).split()[:1] == [value] for token in following)
        if gaps[place] is None:
            return False
        if kind == "previous_label":
            return not set(self._plain_labels(tokens[place - 1])).isdisjoint(value.split(_SEPARATOR))
        before = range(max(0, place - _MAX_TERM), place)
        written = "".join((" " if gaps[at] != "" else "") + tokens[at].text for at in before)
        return f" {self._language.normalize_word(written)}".endswith(f" {value}")


def _fit(entry: Entry, tags: list[str] | None) -> int | None:
    """Return how well an entry's part of speech fits, where 0 is best, or None if it does not."""
    if tags is None or not entry.pos:
        return len(tags or ())
    return min((tags.index(tag) for tag in entry.pos.split() if tag in tags), default=None)


def lexicon_tables(dataset: Dataset) -> list[str]:
    """Return the names of the label tables that came from a lexicon."""
    if not dataset.has(LEXICON_ENTRIES):
        return []
    return list(dataset.table(LEXICON_ENTRIES, ["table"])["table"].unique())


class Lexicons:
    """Labels running text with the entries of a dataset's `lexicon_tables`."""

    def __init__(self, dataset: Dataset) -> None:
        tables = dataset.table(LEXICON_ENTRIES).groupby("table") if dataset.has(LEXICON_ENTRIES) else ()
        self._matchers = {name: Matcher(rows, Language.of(dataset.language)) for name, rows in tables}
        self.names: list[str] = list(self._matchers)
        self._corrections = Corrections(dataset) if dataset.has(CORRECTIONS) else None

    def cells(self, tokens: pd.DataFrame) -> Iterator[list[str]]:
        """Yield the cells of each of `names`, for a table from `lexkit.text.Analyzer`."""
        if not self.names:
            return
        columns = tokens.reindex(columns=list(Token._fields)).to_numpy(object, na_value="").tolist()
        rows = list(map(Token._make, columns))
        gaps = (tokens["start"] > tokens["end"].shift()).map({True: " ", False: ""}).astype(object)
        gaps = gaps.where(tokens["sentence"] == tokens["sentence"].shift(), None).tolist()
        for name, matcher in self._matchers.items():
            cells = matcher.cells(rows, gaps)
            if corrections := self._corrections:
                cells = [
                    matcher.corrected(*pair, name, corrections) for pair in zip(cells, rows, strict=True)
                ]
            yield cells
