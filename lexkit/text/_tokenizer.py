"""From text to tokens and sentences. Text without spaces is segmented into a dataset's words."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
from pandas.api.extensions import ExtensionArray

from lexkit.dataset._columns import is_in
from lexkit.dataset._dataset import Dataset
from lexkit.dataset._sorted import SortedWords
from lexkit.language import Language
from lexkit.language._cleaning import Cleaner, is_footnote_mark
from lexkit.language._scripts import segment_with_lemmas
from lexkit.text._forms import FormIndex
from lexkit.text._grammar import by_word, grammar_of
from lexkit.text._lemmatizer import CACHED_FORMS
from lexkit.text._trained import Parts, trained

CAPITAL, ACRONYM = 1, 2
_PASSAGE = 200_000  # characters, which are analysed together
_LONGEST_SENTENCE = 100  # tokens
_LONGEST_WORD = 100  # characters
_PASSAGE_ENDS = [regex.compile(f"(?r){end}") for end in (r"\n\s{,9}\n", r"[.!?]\s(?=\p{Lu})|[。！？]", r"\s")]
_SENTENCE_ENDS = [".", "!", "?", "؟", "。", "！", "？"]
_OPENERS = ['"', "«", "¿", "¡", "'", "(", "[", ":", "-", "--", "*", "•", ">"]

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー[\p{Thai}--\p{N}]]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--{_UNSPACED}]"
_TOKEN = r"""(?i-f)
    (?:https?://|www\.)[!#-;=?-~]*[A-Za-z0-9/=\#]
  | (?:[a-z0-9][a-z0-9_.+-]{,63}+)?@[a-z0-9_-]+(?:\.[a-z0-9-]+)*
  | [a-z0-9-]{1,63}+\.(?:com|org|net|edu|gov)\b(?:/[!#-;=?-~]*[A-Za-z0-9/=\#])?
  | (?:[a-z]\.){2,} | (?-i:^[A-HJ-Z]\.$)
  | \d++(?:[.,:/]\d+)+
  | ['’](?:CLITICS)\b
  | [\u05d0-\u05ea]++["\u05f4][\u05d0-\u05ea]\b  # a Hebrew abbreviation
  | LETTER++(?:[-‐‑־_'’\u05f3&·]LETTER+)*(?:(?<=\b(?:ABBREVIATIONS))\.)?
  | UNSPACED+
  | \.{2,} | -{2,} | '' | ``
  | (?![\s\p{Cc}\p{Cf}])\X
"""
_RUN = regex.compile(_UNSPACED, regex.V1)
_PART = regex.compile(r"[^-‐‑־_]+|.")
# A PDF's raised digits are often copied as plain ones.
_NUMBERED = regex.compile(r"(\p{Ll}{4,})([1-9]\d?)")
_ELISION = regex.compile(r"\p{L}+['’](?=\p{L})")
# Capitals often go without their accents, and in Greek they always do. Arabic often goes without its hamza.
_OFTEN_UNACCENTED = regex.compile(r"[\p{Lu}\p{Arabic}]")
_PLAIN_MARKS = str.maketrans("’‘“”‐‑–—", "''\"\"----")
_QUOTES = {"``": '"', "''": '"'}

Segment = Callable[[str], Iterable[tuple[int, str]]]  # gives the length and the form of each word
Piece = tuple[int, int, str]  # its start and end in a token, and its form

# By the first letter of jieba's tags. Its others, such as `i` for an idiom, are no parts of speech.
_JIEBA_LETTERS = {
    "noun": "ntsfj",
    "verb": "v",
    "adj": "abz",
    "adv": "d",
    "num": "m",
    "classifier": "q",
    "pron": "r",
    "prep": "p",
    "conj": "c",
    "particle": "uy",
    "interj": "e",
    "onomatopoeia": "o",
}
_TAGS = {letter: tag for tag, letters in _JIEBA_LETTERS.items() for letter in letters}
_NAMES_AND_NUMBERS = ("nr", "nrt", "nrfg", "ns", "m")
_UNTAGGED = "zg"  # it is given to characters of all kinds
_RARE = 3  # the count of jieba's rarest words, which lose to two common ones

_CASES = [regex.compile(own) for own in (r"^\p{Lu}", r"^\p{Ll}", r"^\p{Lu}{2,}\Z", r"\p{Ll}")]
_MOST_PIECES = 4  # pieces in a word
_SHORTEST_HALF = 3  # characters; shorter words meet by chance


def passage_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield spans that cover a text. They end with a paragraph or a sentence where one is near."""
    start = 0
    while len(text) - start > _PASSAGE:
        limit = start + _PASSAGE
        ends = (pattern.search(text, limit - _PASSAGE // 10, limit) for pattern in _PASSAGE_ENDS)
        end = next((found.end() for found in ends if found), limit)
        yield start, end
        start = end
    yield start, len(text)


class Tokenizer:
    """A token's form is its spelling in the tables. `segment` finds the words in a run that has no spaces."""

    def __init__(self, index: FormIndex, segment: Segment | None) -> None:
        self._index, self._grammar, self._segment = index, index.grammar, segment
        self._elides = index.language.elides
        self.cleaner = Cleaner(index.language, lru_cache(CACHED_FORMS)(self._frequency))
        lists = {
            "CLITICS": [clitic[1:] for clitic in self._grammar.clitics if clitic.startswith("'")],
            "ABBREVIATIONS": self._grammar.abbreviations.split(),
        }
        pattern = _TOKEN.replace("LETTER", _LETTER).replace("UNSPACED", _UNSPACED)
        for name, words in lists.items():
            pattern = pattern.replace(name, "|".join(words) or "(?!)")
        self._pattern = regex.compile(pattern, regex.V1 | regex.VERBOSE)
        self._of_chunk = lru_cache(CACHED_FORMS)(self.tokens)

    def tokens(self, text: str) -> list[Piece]:
        if text.isascii() and text.isalpha():
            return self._pieces(text)
        return [
            (offset + start, offset + end, form)
            for token in self._pattern.finditer(text)
            for offset in [token.start()]
            for start, end, form in self._pieces(token[0])
        ]

    def table(self, text: str) -> pd.DataFrame:
        """Return start, end, form, text, sentence, and whether a paragraph begins with the token.

        The tokens are those of the cleaned text, while `start`, `end` and `text` refer to the given one.
        """
        cleaned = self.cleaner.text(text)
        rows = self._in_sentences(cleaned.text)
        if cleaned.text == text:
            return rows
        starts, ends = cleaned.original(rows["start"].to_numpy(), rows["end"].to_numpy())
        texts = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        return rows.assign(start=starts, end=ends, text=pd.array(texts, dtype="str"))

    def given_form(self, token: str) -> str:
        """Return the form of a token or a lemma from another tool."""
        return self.form(self.cleaner.word(token)) or token

    def _in_sentences(self, text: str) -> pd.DataFrame:
        columns = self._spans(text)
        line_ends = [found.start() for found in re.finditer(r"\r\n?|[\n\f\u2028\u2029]", text)]
        breaks = np.diff(np.searchsorted(line_ends, columns["start"]), prepend=-2)
        # A headline has no full stop, while wrapped lines go on in lower case.
        begins = (breaks > 1) | ((breaks > 0) & _cases(columns["text"])[0])
        begins[1:] |= is_in(columns["form"], _SENTENCE_ENDS)[:-1]
        places = np.arange(len(begins))
        begins |= (places - np.maximum.accumulate(places * begins)) % _LONGEST_SENTENCE == 0
        return pd.DataFrame(columns | {"begins_paragraph": breaks > 1, "sentence": begins.cumsum() - 1})

    def form(self, token: str) -> str:
        index = self._index
        if self._grammar.plain_letters and token.isascii() and token.isalpha():
            return token.lower()
        form = index.language.normalize_word(token.translate(_PLAIN_MARKS)) or token
        if not self._grammar.plain_letters:
            if _OFTEN_UNACCENTED.match(token):
                accented = index.accented(form)
                # Small letters would show their accents, so "Ana" is not "anã", nor "Busse" "Buße".
                form = accented if token == token.upper() or accented[1:] == form[1:] else form
        elif not form.isascii():
            plain = index.language.without_accents(form)
            form = form if form in index.words and not index.knows(plain) else plain
        return self._grammar.clitics.get(form) or _QUOTES.get(form, form)

    def _frequency(self, word: str) -> float:
        index, form = self._index, self.form(word)
        if index.is_grammatical(form) or form in self._grammar.contractions:
            return np.inf
        lemmas = ((index.lemmatizer.lemma(form, tag), tag) for tag in index.content_tags)
        return index.knows(form) + sum(index.lemmatizer.frequency(own, tag) for own, tag in lemmas if own)

    def _spans(self, text: str) -> dict[str, Any]:
        """Most of what stands between spaces recurs, so each such chunk is tokenised once."""
        parts = re.split(r"(\s+)", text)
        offsets = np.cumsum([0, *map(len, parts)])[::2]
        numbers: dict[str, int] = {}
        kinds = np.array([numbers.setdefault(chunk, len(numbers)) for chunk in parts[::2]])
        pieces = list(map(self._of_chunk, numbers))
        distinct = [piece for own in pieces for piece in own]
        starts, ends = np.array([piece[:2] for piece in distinct], int).reshape(-1, 2).T
        forms = [form for _, _, form in distinct]
        texts = [
            chunk[start:end] for chunk, own in zip(numbers, pieces, strict=True) for start, end, _ in own
        ]
        sizes = np.array(list(map(len, pieces)))
        counts = sizes[kinds]
        shifts = np.cumsum(sizes)[kinds] - np.cumsum(counts)  # from a token's place to its row in `distinct`
        rows, offsets = np.arange(counts.sum()) + shifts.repeat(counts), offsets.repeat(counts)
        return {
            "start": starts[rows] + offsets,
            "end": ends[rows] + offsets,
            "form": pd.array(forms, "str").take(rows),
            "text": pd.array(texts, "str").take(rows),
        }

    def _pieces(self, token: str) -> list[Piece]:
        if self._segment and _RUN.match(token):
            return _in_a_row(*zip(*self._segment(token), strict=True))
        form = token if is_footnote_mark(token) else self.form(token)
        if (parts := self._grammar.contractions.get(form)) and len(form) == len(token):
            return _in_a_row(map(len, parts), parts.values())
        if token.isalpha() or not token[0].isalnum() or regex.search("[@:/]|^www[.]", token):
            return [(0, len(token), form)]
        for clitic, word in self._grammar.clitics.items():
            if form.endswith(clitic) and form != clitic and len(token) < _LONGEST_WORD:
                cut = len(token) - len(clitic)
                return [*self._pieces(token[:cut]), (cut, len(token), word)]
        return self._compound(token, form)

    def _compound(self, token: str, form: str) -> list[Piece]:
        """Split at hyphens and underscores, unless the tables have the whole in some spelling."""
        spellings = [form, form.replace("-", " "), form.replace(" ", "-")]
        if not all(map(self._index.is_grammatical, form.split("-"))):  # Romanian "mi-a" is not "mia".
            spellings.append(form.replace("-", "", form[0].isalpha()))
        elided = _ELISION.match(token) if self._elides and len(token) < _LONGEST_WORD else None
        if self._index.is_grammatical(form):
            return [(0, len(token), form)]
        # A lemmatiser would drop the "l'" of "l'eau", so only a listed word stays whole.
        is_known = self._index.words.__contains__ if elided else self._index.knows
        if known := next(filter(is_known, spellings), None):
            return [(0, len(token), known)]
        if elided:
            cut = elided.end()
            rest = [(cut + start, cut + end, own) for start, end, own in self._pieces(token[cut:])]
            return [(0, cut, self.form(elided[0])), *rest]
        numbered = _NUMBERED.fullmatch(token)
        parts = numbered.groups() if numbered and self._frequency(numbered[1]) else _PART.findall(token)
        return _in_a_row(map(len, parts), map(self.form, parts))


def telling_capitals(
    texts: pd.Series, forms: pd.Series, sentences: pd.Series, language: Language
) -> np.ndarray:
    """Return `CAPITAL` for a token whose capital suggests a name, `ACRONYM` for one in capitals, and else 0.

    The start of a sentence or a quotation says nothing, and nor does a headline.
    """
    numbers = sentences.to_numpy()
    is_capital, is_lower, is_acronym, has_lower = _cases(texts.array)
    is_first = np.diff(numbers, prepend=-1) != 0
    is_first[1:] |= is_in(forms, _OPENERS)[:-1]

    def in_sentence(kind: np.ndarray) -> np.ndarray:
        return np.asarray(np.bincount(numbers, kind)[numbers])

    is_long = np.asarray(pc.utf8_length(pa.array(texts))) > 3
    is_headline = (in_sentence(is_lower & is_long) == 0) & (in_sentence(is_capital & is_long) > 2)
    is_headline &= not language.capitalises_nouns
    is_shouted = in_sentence(has_lower) == 0
    is_name = is_capital & ~is_first & ~is_headline & ~is_shouted
    return np.where(is_acronym & ~is_shouted, ACRONYM, CAPITAL * is_name).astype(np.int8)


def _cases(texts: ExtensionArray) -> np.ndarray:
    """Return a row for each of `_CASES`. Arrow would take longer to compile them than to read a page."""
    kinds, distinct = texts.factorize()
    packed = b"".join(map(_case, distinct.tolist()))
    return np.asarray(np.frombuffer(packed, bool).reshape(-1, len(_CASES)).T.take(kinds, 1))


@lru_cache(CACHED_FORMS)
def _case(text: str) -> bytes:
    return bytes(bool(pattern.search(text)) for pattern in _CASES)


def _in_a_row(lengths: Iterable[int], forms: Iterable[str]) -> list[Piece]:
    edges = [0, *accumulate(lengths)]
    return list(zip(edges, edges[1:], forms, strict=False))


class Jieba:
    """Jieba's dictionary gains the `words`, and loses its own long compounds, which would hide them."""

    def __init__(self, dataset: Dataset, language: Language, words: SortedWords) -> None:
        with warnings.catch_warnings(action="ignore"):  # its source has escapes that Python now warns of
            import jieba

        self._language, self._tokenizer = language, jieba.Tokenizer()
        rows = trained(dataset, "jieba", ["words"], lambda: self._dictionary(words))["dictionary"]
        self._words = SortedWords(pa.array(rows["word"]))
        self._counts, self._tags = rows["count"].to_numpy(), rows["tag"].array
        self._tokenizer.total, self._tokenizer.initialized = int(rows["count"].sum()), True
        self._initials = set[str]()

    def usual_tag(self, word: str) -> str:
        return "" if (place := self._words.place(word)) is None else str(self._tags[place])

    def _dictionary(self, words: SortedWords) -> Parts:
        with self._tokenizer.get_dict_file() as file:
            own = pd.read_csv(file, sep=" ", names=["word", "count", "tag"], na_filter=False)
        ours = pd.DataFrame({"word": words.array.to_pandas(), "count": _RARE, "tag": ""})
        is_ours = is_in(own["word"], ours["word"])
        own = own[is_ours | (own["word"].str.len() < 3) | own["tag"].isin(_NAMES_AND_NUMBERS)]
        own["tag"] = own["tag"].replace(_UNTAGGED, "x").str[0].map(_TAGS).fillna("")
        rows = pd.concat([ours[~ours["word"].str.contains(" ")], own]).drop_duplicates("word", keep="last")
        return {"dictionary": rows.sort_values("word")}

    def _load_words(self, initial: str) -> None:
        """Jieba learns words by their first character as it is met, since a short text needs few of them."""
        counts = self._tokenizer.FREQ
        for word in self._words.starting(initial):
            counts[word] = int(self._counts[self._words.place(word)])
            while (word := word[:-1]) and word not in counts:
                counts[word] = 0  # It looks no further from what begins no word.
        self._initials.add(initial)

    def segment(self, text: str) -> Iterator[tuple[int, str]]:
        """Yield each word's length in the text, and its form in the tables."""
        converted = self._language.normalize_text(text)
        # The lengths hold because conversion keeps a text's, but for a handful of phrases.
        text = converted if len(converted) == len(text) else text
        for initial in set(text) - self._initials:
            self._load_words(initial)
        # A word that the hidden Markov model makes up has no labels, while its characters do.
        return ((len(word), word) for word in self._tokenizer.cut(text, HMM=False))


class Segmented:
    """The language's segmenter splits finely, so neighbours that make one of the `words` are joined again."""

    def __init__(self, language: Language, words: SortedWords) -> None:
        self._language, self._words, grammar = language, words, grammar_of(language)
        self._grammatical = by_word(grammar.function_words) | by_word(grammar.auxiliaries)

    def segment(self, text: str) -> Iterator[tuple[int, str]]:
        """Yield each word's length in the text, and its form in the tables."""
        spell = self._language.normalize_word
        pieces, start = segment_with_lemmas(self._language.segmenter, text), 0
        while start < len(pieces):
            for end in range(min(start + _MOST_PIECES, len(pieces)), start, -1):
                *front, (last, lemma) = pieces[start:end]
                stem = "".join(piece for piece, _ in front)
                form = spell(stem + lemma)
                # 本 and の may spell a word, but mostly just meet.
                if not front or (
                    form in self._words and self._grammatical.keys().isdisjoint([front[0][1], lemma])
                ):
                    break
            if form == last and (halves := self._halves(last)):
                yield from ((len(half), half) for half in halves)
            else:
                yield len(stem + last), form or last
            start = end

    def _halves(self, piece: str) -> tuple[str, ...]:
        """Return the two words of a compound that only the segmenter knows."""
        cuts = () if piece in self._words else range(_SHORTEST_HALF, len(piece) - _SHORTEST_HALF + 1)
        pairs = ((piece[:cut], piece[cut:]) for cut in cuts if piece not in self._grammatical)
        return next(filter(self._words.issuperset, pairs), ())
