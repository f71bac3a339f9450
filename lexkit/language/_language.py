"""A language: how its words are spelt, and how its text is cut and joined."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from typing import Any, ClassVar

import regex
from rapidfuzz import fuzz, process

from lexkit.language._scripts import SEGMENTERS, converter
from lexkit.language._tags import english_tag

_MASK = "~"  # stands for the headword inside its own definition, as in printed dictionaries
_LETTER = r"[\p{L}\p{M}\p{N}]"  # marks too, or an accent or a vowel sign would end its word
_UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_TOKEN = regex.compile(rf"{_LETTER}+|{_MASK}")
_PIECE = regex.compile(rf"(?s){_LETTER}+|.")
_INSIDE_WORD = regex.compile(rf"(?V1)(?<=[{_LETTER}--{_UNSPACED}])[{_LETTER}--{_UNSPACED}]")
# Curly apostrophes, and what is typed at full width inside a word. Chinese punctuation is not among them.
_STYLED = re.compile("[’‘＇＃％＆＋－０-９Ａ-Ｚａ-ｚ]")

_ENTRIES = tomllib.loads(resources.files(__package__).joinpath("languages.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    """All that differs between languages. `Language.of` gives the one with a code.

    >>> Language.of("en").normalize_word(" New_York "), Language.of("zh").normalize_word("銀河")
    ('new york', '银河')
    >>> Language.of("en").normalize_word("O’clock"), Language.of("zh").normalize_word("卡拉ＯＫ")
    ("o'clock", '卡拉ok')
    """

    MASK: ClassVar[str] = _MASK

    code: str
    name: str
    own_name: str | None = None  # what its speakers call it, if that is not `name`
    other_codes: Sequence[str] = ()
    conversion: str | None = None  # OpenCC's table that leads to the script of the tables
    segmenter: str | None = None  # the library that finds words, where no space parts them
    character_morphemes: bool = False
    sememe_half: int = 0  # the half of `route|道路` that names a sememe for its speakers
    tags: Mapping[str, str] = field(default_factory=dict)  # its own names for the English tags
    encodings: Sequence[str] = ("utf_8", "utf_16", "cp1252", "gb18030")  # of users' files, likeliest first
    bracketed_entries: bool = False  # whether its dictionaries come as text with 【headwords】
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    model_settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by the model's name
    prompt: str = "What does the word mean?"  # the search page shows this and the next in empty fields
    example_pattern: str = "b??k*"
    example_queries: Sequence[str] = ()

    @staticmethod
    def of(code: str) -> "Language":
        """A code that lexkit does not know gives lower-case words, parted by spaces and punctuation."""
        return _language(code)

    @property
    def separator(self) -> str:
        """What stands between two words."""
        return "" if self.segmenter else " "

    def normalize_word(self, word: str) -> str:
        """Spell a word as the tables do."""
        return self.normalize_text(" ".join(_plain(word).replace("_", " ").lower().split()))

    def normalize_text(self, text: str) -> str:
        """Write text in the characters that the tables use."""
        text = unicodedata.normalize("NFC", text)
        return converter(self.conversion)(text) if self.conversion else text

    def tokenize(self, text: str) -> list[str]:
        """Split a definition or a query into lower-case words.

        >>> Language.of("en").tokenize("A well-known road, in Spain.")
        ['a', 'well', 'known', 'road', 'in', 'spain']
        >>> Language.of("zh").tokenize("心裡特別害怕的感覺。")
        ['心里', '特别', '害怕', '的', '感觉']
        """
        runs: list[str] = _TOKEN.findall(self.normalize_word(text))
        return [token for run in runs for token in self.segment(run)] if self.segmenter else runs

    def segment(self, text: str) -> list[str]:
        """Split text into words and what lies between them. The pieces join to give it back."""
        return list(SEGMENTERS[self.segmenter]()(text) if self.segmenter else _PIECE.findall(text))

    def join(self, tokens: Iterable[str]) -> str:
        return self.separator.join(tokens)

    def mask(self, text: str, word: str) -> str:
        """Hide a word inside its own definition. A single character is hidden only if it is a word there.

        >>> Language.of("fr").mask("Le thé du théâtre.", "thé")
        'Le ~ du théâtre.'
        >>> Language.of("zh").mask("即大熊猫。", "熊猫"), Language.of("zh").mask("经过", "过")
        ('即大~。', '经过')
        """
        composed = unicodedata.normalize("NFC", text)
        plain, word = _plain(composed), _plain(word)
        if word not in plain.lower() or (len(word) == 1 and word not in self.tokenize(text)):
            return text
        kept, start = [], 0
        for found in re.finditer(re.escape(word), plain, flags=re.IGNORECASE):
            if not any(_INSIDE_WORD.match(plain, edge) for edge in found.span()):
                kept.append(composed[start : found.start()])
                start = found.end()
        return _MASK.join([*kept, composed[start:]])

    def tag(self, name: str) -> str | None:
        """Return the tables' name for a part of speech that is given by any usual name, or else None.

        >>> Language.of("en").tag("Proper noun"), Language.of("zh").tag("v.")
        ('noun', '动')
        """
        tag = english_tag(name)
        return tag and self.tags.get(tag, tag)

    def tags_in(self, cell: str) -> list[str]:
        """Return the parts of speech that a cell lists. An unknown one stays as it is.

        >>> Language.of("en").tags_in("N./vt."), Language.of("zh").tags_in("形容词, idiom")
        (['noun', 'verb'], ['形', 'idiom'])
        """
        names = filter(None, map(str.strip, re.split(r"[/,;|&、，；]", cell.lower())))
        return list(dict.fromkeys(self.tag(name) or name for name in names))

    def near_spellings(self, word: str, words: Sequence[str], zipf: Sequence[float], count: int) -> list[str]:
        """Return at most `count` of the `words` that a typed word may stand for, the likeliest first."""
        word = self.normalize_word(word)
        # One wrong character costs a short word more of its likeness.
        cutoff = 75 if len(word) > 3 else 50
        near = process.extract(word, words, scorer=fuzz.ratio, score_cutoff=cutoff, limit=max(count, 100))
        # Of spellings that are about as near, the frequent one is the likelier.
        likelihood = {spelling: likeness + 2 * zipf[index] for spelling, likeness, index in near}
        return sorted(likelihood, key=lambda spelling: (spelling != word, -likelihood[spelling]))[:count]


def _plain(text: str) -> str:
    """Give each styled character its plain form. No character changes its place."""
    return text if text.isascii() else _STYLED.sub(_plain_character, text)


def _plain_character(styled: re.Match[str]) -> str:
    return "'" if styled[0] in "’‘" else unicodedata.normalize("NFKC", styled[0])


@cache
def _language(code: str) -> Language:
    return Language(code=code, **_ENTRIES.get(code, {"name": code}))
