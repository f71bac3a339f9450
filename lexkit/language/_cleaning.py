"""Undoes what typesetting and keyboards do to text, and keeps track of where each character came from."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np
import regex
from numpy.typing import NDArray

from lexkit.language._language import Language

Offsets = NDArray[np.intp]
Match: TypeAlias = regex.Match[str]

# Unicode's Equivalent_Unified_Ideograph from U+2E80 on. NFKC covers the Kangxi radicals, but not these.
_SUPPLEMENT = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵\u2e9a旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑"
    "钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
_EQUIVALENTS = dict(enumerate(_SUPPLEMENT, 0x2E80)) | str.maketrans(
    {"⾭": "青", "゛": "\u3099", "゜": "\u309a"}
)

_LIGATURE = r"[ĲĳſǄ-ǌǱ-ǳ\ufb00-\ufdf9\ufe70-\ufefc]"  # with the shapes of Arabic letters
_IDEOGRAPH = r"[\u2e80-\u2fdf\uf900-\ufaff\U0002f800-\U0002fa1f]"  # radicals and duplicates
_NARROW_KANA = r"[ｦ-ﾝ]"
_COMBINING = r"[\u0300-\u036f\u1160-\u11ff\u3099-\u309cﾞﾟ]"  # accents, Hangul's parts, and kana's voicing
_INVISIBLE = r"[\p{Default_Ignorable_Code_Point}\x02\ufffe]"  # PDF readers put the last two for a soft hyphen
_JOINING = r"[\p{scx=Arabic}\u0900-\u0dff]"  # the scripts that spell with joiners
_CJK = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_ACCENT = "[´ʼʻʹʽˈˊˋ΄᾽᾿՚ꞌ＇]"
_QUOTE = "[`｀‘‛′‵]"  # these have other uses at the edge of a word
_RAISED = "[⁰¹²³⁴-⁹①-⒇ᵃᵇᶜᵈ]"
_BREAK = r"[ \t\xa0]*+(?:\r\n?+|[\n\f\x85\u2028])\f?+[ \t\xa0]*+"
_EXPONENT = r"(?<=(?<!\p{L})(?:[\p{Latin}\p{Greek}м]|[kcdmnµμ]m|[кдсм]м|ft|yd|mi|mc|sec))"

_LEADING_MARKS = rf"^(?:[*†‡]|{_RAISED}+ )+"
_TRAILING_MARKS = rf"(?r)(?:[*∗†‡§¶]| {_RAISED}+(?:,{_RAISED}+)*|\[\d+\])+\Z"  # read from the end
_SPACE_IN_CJK = regex.compile(rf"(?<={_CJK})\s+(?={_CJK})")
_SPACE_AFTER_HYPHEN = regex.compile(r"(?<=\p{L}[-‐]) ")
_LIST_ITEM = 4  # characters, as in an idiom

is_footnote_mark = regex.compile(f"{_RAISED}+").fullmatch


@dataclass(frozen=True)
class Cleaned:
    """A clean text, and where each of its characters starts and ends in the original, if that differs."""

    text: str
    spans: Offsets | None = None

    def original(self, starts: Offsets, ends: Offsets) -> tuple[Offsets, Offsets]:
        """Return the spans of the original from which these spans of the clean text come."""
        return (starts, ends) if self.spans is None else (self.spans[starts, 0], self.spans[ends - 1, 1])

    def replaced(self, pattern: regex.Pattern[str], replacement: Callable[[Match], str]) -> "Cleaned":
        """Each character of a replacement comes from the whole of what it replaces."""
        matches = pattern.finditer(self.text)
        edits = [(found.span(), new) for found in matches if (new := replacement(found)) != found[0]]
        if not edits:
            return self
        places = np.arange(len(self.text))
        spans = np.column_stack([places, places + 1]) if self.spans is None else self.spans.copy()
        copies, pieces, done = np.ones(len(self.text), np.intp), list[str](), 0
        for (start, end), new in edits:
            pieces += [self.text[done:start], new]
            copies[start:end] = 0
            copies[start] = len(new)
            spans[start, 1] = spans[end - 1, 1]
            done = end
        return Cleaned("".join([*pieces, self.text[done:]]), spans.repeat(copies, axis=0))


class Cleaner:
    """`frequency` says how common a word is, in the tables' spelling, and gives 0 for an unknown one.

    >>> cleaner = Cleaner(Language.of("en"), {"officer": 1, "well-known": 1}.__contains__)
    >>> cleaner.text("a well-\\nknown oﬃ-\\ncer´s m²").text, cleaner.word("oﬃcer²")
    ("a well-known officer's m²", 'officer')
    """

    def __init__(self, language: Language, frequency: Callable[[str], float]) -> None:
        self._language, self._frequency_of_form = language, frequency
        self._equivalents = _EQUIVALENTS | str.maketrans(dict(language.radicals))
        # In order: the characters without which a step has nothing to do, its pattern, and its replacement.
        self._steps: list[tuple[str, str, Callable[[Match], str]]] = [
            (r"\xad", rf"(?<=\p{{L}}\p{{M}}*)\xad{_BREAK}(?=\p{{L}})", lambda _: ""),
            (
                _INVISIBLE,
                r"(?:(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}])[\u200d\ufe0f\U000e0020-\U000e007f]+"
                rf"|\ufe0f\u20e3|(?<={_JOINING})[\u200c\u200d])(*SKIP)(*FAIL)|[{_INVISIBLE}--\u200b]",
                lambda _: "",
            ),
            (r"\u0301", r"(?<=\p{L}) \u0301(?=\p{L})", lambda _: "'"),  # what NFKC makes of an accent
            (
                f"{_LIGATURE}|{_IDEOGRAPH}|{_NARROW_KANA}|{_COMBINING}",
                r"\p{LC}[\u0300-\u036f]++|\p{Hangul}[\u1160-\u11ff]++|[ぁ-ヿｦ-ﾝ][\u3099-\u309cﾞﾟ]"
                f"|{_LIGATURE}|{_IDEOGRAPH}|{_NARROW_KANA}",
                self._composed,
            ),
            (
                r"\u200b",
                r"(?<=(?P<left>\p{L}{,40}))\u200b++(?=(?P<right>\p{L}{,40}))",
                self._zero_width_space,
            ),
            (
                f"{_ACCENT}|{_QUOTE}",
                rf"(?:{_QUOTE}(?<=[\p{{L}}\d].)(?=\p{{L}})(?!{_CJK})(?<!{_CJK}.)|{_ACCENT})"
                r"(?<=(?P<left>\p{L}{,40}).)(?=(?P<right>\p{L}{,40}))",
                self._apostrophe,
            ),
            (
                _RAISED,
                rf"(?<=\p{{L}})(?:(?!{_EXPONENT})|(?=¹)){_RAISED}++(?![⁺⁻\p{{L}}])"
                rf"|(?<![\p{{L}}\p{{N}}])(?P<leading>{_RAISED}++)(?=\p{{L}}{{2}})",
                lambda found: f"{found[0]} " if found["leading"] else f" {found[0]}",
            ),
            (
                "[-‐‑]",
                rf"[-‐‑](?={_BREAK})(?<=(?P<front>(?:\w{{1,40}}-){{,4}})(?P<left>\w{{1,40}}).){_BREAK}"
                r"(?=(?P<right>[^\W_]{1,40})(?P<back>(?:-\w{1,40}){,4}))",
                self._hyphen,
            ),
            (
                _CJK,
                rf"(?<={_CJK})(?={_BREAK}{_CJK})(?<=(?P<left>\S{{1,40}})){_BREAK}(?=(?P<right>\S{{1,40}}))",
                self._wrap,
            ),
        ]

    def text(self, text: str) -> Cleaned:
        """Clean running text. A footnote mark stays, with a space between it and its word."""
        cleaned, characters = Cleaned(text), "".join(set(text))
        for needed, pattern, replacement in self._steps:
            if _compiled(needed).search(characters):
                before, cleaned = cleaned, cleaned.replaced(_compiled(pattern), replacement)
                characters = characters if cleaned is before else "".join(set(cleaned.text))
        return cleaned

    def word(self, word: str) -> str:
        """Clean a lone word or term, and drop its footnote marks, unless the tables have it as it is."""
        if (word.isascii() and word.isalpha()) or self._frequency(word):
            return word
        # A table's reader has made a space of any line break.
        cleaned = self.text(_SPACE_AFTER_HYPHEN.sub("\n", word.strip())).text
        for marks in (_LEADING_MARKS, _TRAILING_MARKS):
            cleaned = _compiled(marks).sub("", cleaned)
        bare = cleaned.strip() or word
        joined = _SPACE_IN_CJK.sub("", bare)
        return joined if joined != bare and self._frequency(joined) else bare

    def _frequency(self, word: str) -> float:
        return self._frequency_of_form(self._language.normalize_word(word))

    def _composed(self, found: Match) -> str:
        return unicodedata.normalize("NFKC", found[0].translate(self._equivalents))

    def _zero_width_space(self, found: Match) -> str:
        """It lets a line break, whether inside a word or between two."""
        left, right = found["left"], found["right"]
        return " " if left and right and not self._frequency(left + right) and self._are_words(found) else ""

    def _apostrophe(self, found: Match) -> str:
        """Some languages spell with one of the look-alikes."""
        word = found["left"] + found[0] + found["right"]
        return found[0] if word == found[0] or self._frequency(word) else "'"

    def _hyphen(self, found: Match) -> str:
        """A hyphen at the end of a line stays only if the word would have it anywhere."""
        left, right = found["left"], found["right"]
        if left[-1].isdigit() or right[0].isdigit() or (left[-1].islower() and right[0].isupper()):
            return "" if self._frequency(left + right) and (left + right).isalpha() else "-"
        spellings = {f"{left}-{right}", f"{found['front']}{left}-{right}{found['back']}"}
        hyphenated, joined = max(map(self._frequency, spellings)), self._frequency(left + right)
        is_compound = hyphenated >= joined if hyphenated or joined else self._are_words(found)
        return "-" if is_compound else ""

    def _wrap(self, found: Match) -> str:
        """The lines of a list are words, with no punctuation."""
        left, right = found["left"], found["right"]
        is_list = (left + right).isalpha() and (len(left) <= _LIST_ITEM or self._frequency(left))
        return found[0] if is_list else ""

    def _are_words(self, found: Match) -> bool:
        return bool(self._frequency(found["left"]) and self._frequency(found["right"]))


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    """Most texts need few of the patterns, which are slow to compile."""
    return regex.compile(pattern, regex.V1)
