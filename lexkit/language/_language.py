"""A language: how its words are spelt, and how its text is tokenised and joined."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from importlib import resources
from typing import Any, ClassVar, Literal

import regex

from lexkit.language._scripts import LETTER, conversion_for, lemmatizer, segment_with_lemmas, simplified
from lexkit.language._tags import english_tag
from lexkit.language._usage import split_usage

_MASK = "~"  # stands for the headword inside its own definition, as in printed dictionaries
_UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_TOKEN = regex.compile(rf"{LETTER}+|{_MASK}")
_INSIDE_WORD = regex.compile(rf"(?V1)(?<=[{LETTER}--{_UNSPACED}])[{LETTER}--{_UNSPACED}]")
# Curly apostrophes, and what is typed at full width inside a word. Chinese punctuation is not among them.
_STYLED = re.compile("[’‘＇＃％＆＋－０-９Ａ-Ｚａ-ｚ]")
_KANA = regex.compile(r"\p{Hiragana}*")  # in which Japanese endings are written
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}])\p{Mn}+")
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ß": "ss"})

# The codes under which Wiktionary and others file a language together with its close relatives.
_BROADER_CODES = {
    **dict.fromkeys(["bs", "cnr", "hr", "sr"], ("sh", "hbs")),
    **dict.fromkeys(["nb", "nn"], ("no", "nor")),
    **dict.fromkeys(["ckb", "kmr"], ("ku",)),
    **dict.fromkeys(["pes", "prs"], ("fa",)),
    "fil": ("tl",),
}

_ENTRIES = tomllib.loads(resources.files(__package__).joinpath("languages.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    """All that differs between languages. `Language.of` gives the one with a code.

    >>> Language.of("en").normalize_word(" New_York "), Language.of("zh").normalize_word("銀河")
    ('new york', '银河')
    >>> Language.of("en").normalize_word("O’clock"), Language.of("zh").normalize_word("卡拉ＯＫ")
    ("o'clock", '卡拉ok')
    >>> Language.of("el").normalize_word("οδόσ"), Language.of("tr").normalize_word("IŞIK")
    ('οδός', 'ışık')
    """

    MASK: ClassVar[str] = _MASK

    code: str
    name: str
    own_name: str | None = None  # what its speakers call it, if that is not `name`
    _small_letters: Mapping[str, str] = field(default_factory=dict)  # where they are not the usual ones
    normal_form: Literal["NFC", "NFKC"] = "NFC"
    _respellings: Mapping[str, str] = field(default_factory=dict)  # what stands for each regular expression
    radicals: Mapping[str, str] = field(default_factory=dict)  # where it writes another form than Unicode's
    elides: bool = True  # whether an apostrophe ends a word, as in "l'eau"
    capitalises_nouns: bool = False  # so that "Essen" is the noun of the word `essen`
    conversion: str | None = None  # OpenCC's table that leads to the script of the tables
    segmenter: str | None = None  # the library that finds words, where no space separates them
    _lemma_list: str | None = None  # Simplemma's name for it, if that is not `code`; empty for none
    frequency_list: str | None = None  # the same for wordfreq
    character_morphemes: bool = False
    _sememe_half: int = 0  # the half of `route|道路` that names a sememe for its speakers
    tags: Mapping[str, str] = field(default_factory=dict)  # its own names for the English tags
    _other_tags: Mapping[str, str] = field(default_factory=dict)  # the English tag for each of its corpora's
    encodings: Sequence[str] = ("cp1252", "gb18030")  # the legacy encodings of users' files
    bracketed_entries: bool = False  # whether its dictionaries come as text with 【headwords】
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    model_settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by the model's name
    opposites: Mapping[str, Any] = field(default_factory=dict)  # how they are asked for; see English's
    prompt: str = "What does the word mean?"  # the search page shows this and the next two
    example_pattern: str = ""
    example_queries: Sequence[str] = ()

    @staticmethod
    def of(code: str) -> "Language":
        """A code that lexkit does not know gives lower-case words, separated by spaces and punctuation."""
        return _language(code)

    @staticmethod
    def usual_code(code: str) -> str:
        """Return lexkit's code for a language whose code is written in any usual way.

        >>> Language.usual_code("pt-BR"), Language.usual_code("FRA"), Language.usual_code("xx")
        ('pt', 'fr', 'xx')
        """
        code = _without_region(code)
        return next((own for own, entry in _ENTRIES.items() if code in entry.get("other_codes", ())), code)

    def goes_by(self, code: str) -> bool:
        """Say whether what a file lists under a code is in this language.

        >>> [Language.of("hr").goes_by(code) for code in ("hrv", "sh", "sr")]
        [True, True, False]
        """
        usual = self.usual_code(code)
        is_broader = _without_region(code) in _BROADER_CODES.get(self.code, ())
        return usual == self.code or is_broader or self.code in _BROADER_CODES.get(usual, ())

    @staticmethod
    def split_usage(text: str) -> list[str]:
        """Return the usage labels that a dictionary lists in one pair of brackets, as in "UK, slang"."""
        return split_usage(text)

    @property
    def separator(self) -> str:
        """What stands between two words."""
        return "" if self.segmenter else " "

    @property
    def has_lemmatizer(self) -> bool:
        """Whether `lemma` ever changes a word."""
        return self.segmenter == "mecab" or bool(self._lemmatizer)

    @property
    def _lemmatizer(self) -> Callable[[str], str] | None:
        return None if self._lemma_list == "" else lemmatizer(self._lemma_list or self.code)

    def normalize_word(self, word: str) -> str:
        """Spell a word as the tables do."""
        for capital, small in self._small_letters.items():
            word = word.replace(capital, small)
        return self.normalize_text(" ".join(_plain(word).replace("_", " ").lower().split()))

    def without_accents(self, word: str) -> str:
        """Return a word as people type it in a hurry, or print it in capitals.

        >>> Language.of("fr").without_accents("élève"), Language.of("ja").without_accents("ガス")
        ('eleve', 'ガス')
        >>> Language.of("fr").without_accents("fœtus"), Language.of("de").without_accents("straße")
        ('foetus', 'strasse')
        """
        if word.isascii():
            return word
        plain = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
        return unicodedata.normalize("NFC", plain).translate(_LIGATURES)

    def lemma(self, word: str, *, is_noun: bool = False) -> str:
        """Guess the dictionary form of a lone word that is spelt as in the tables.

        >>> Language.of("fr").lemma("chevaux"), Language.of("ja").lemma("食べました")
        ('cheval', '食べる')
        >>> Language.of("de").lemma("bäume"), Language.of("de").lemma("bäume", is_noun=True)
        ('bäumen', 'baum')
        """
        if self.segmenter == "mecab":
            first, base = next(iter(segment_with_lemmas(self.segmenter, word)), (word, word))
            return base if _KANA.fullmatch(word.removeprefix(first)) else word
        guess = self._lemmatizer
        written = word.capitalize() if is_noun and self.capitalises_nouns else word
        return self.normalize_word(guess(written)) if guess and word.strip() else word

    def written(self, display: str, pos: str | None) -> str:
        """Return how a word is written as a part of speech, given its `display`.

        >>> [Language.of("de").written("Essen", pos) for pos in ("noun", "verb")]
        ['Essen', 'essen']
        """
        if not self.capitalises_nouns or " " in display:
            return display
        return display[:1].upper() + display[1:] if pos == self.tag("noun") else display.lower()

    def normalize_text(self, text: str) -> str:
        """Write text in the characters that the tables use."""
        text = unicodedata.normalize(self.normal_form, text)
        for pattern, replacement in self._respellings.items():
            text = regex.sub(pattern, replacement, text)
        return simplified(text, self.conversion) if self.conversion else text

    def written_like(self, sample: str) -> "Language":
        """Return the language for a file's texts, of which one may be too short to show its script.

        >>> chinese = Language.of("zh")
        >>> chinese.written_like("心裡不安").normalize_word("著急")
        '着急'
        >>> chinese.written_like("吉林的县").normalize_word("乾安")
        '乾安'
        """
        if not self.conversion:
            return self
        return replace(self, conversion=conversion_for(sample, self.conversion))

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
        return [piece for piece, _ in segment_with_lemmas(self.segmenter, text)]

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
        tag = self._other_tags.get(name.strip(". ").lower()) or english_tag(name)
        return tag and self.tags.get(tag, tag)

    def tags_in(self, cell: str) -> list[str]:
        """Return the parts of speech that a cell lists. An unknown one stays as it is.

        >>> Language.of("en").tags_in("N./vt."), Language.of("zh").tags_in("形容词, idiom")
        (['noun', 'verb'], ['形', 'idiom'])
        """
        names = filter(None, map(str.strip, re.split(r"[/,;|&、，；]", cell.lower())))
        return list(dict.fromkeys(self.tag(name) or name for name in names))

    def sememe_name(self, label: str) -> str:
        """Return the half of a sememe that the language's speakers read, in plain words.

        >>> [Language.of("en").sememe_name(label) for label in ("AnimalHuman|动物", "New_York|纽约")]
        ['animal human', 'New York']
        """
        halves = [half for half in label.split("|") if half.strip("?")] or [label]
        name = halves[min(self._sememe_half, len(halves) - 1)]
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
        return (name if spaced == name else spaced.lower()).replace("_", " ")

    def near_spellings(self, word: str, words: Sequence[str], zipf: Sequence[float], count: int) -> list[str]:
        """Return at most `count` of the `words` that a typed word may stand for, the likeliest first."""
        from rapidfuzz import fuzz, process  # Few jobs need it.

        word = self.normalize_word(word)
        # One wrong character costs a short word more of its likeness.
        cutoff = 75 if len(word) > 3 else 50
        near = process.extract(word, words, scorer=fuzz.ratio, score_cutoff=cutoff, limit=max(count, 100))
        # Of spellings that are about as near, the frequent one is the likelier.
        likelihood = {spelling: likeness + 2 * zipf[index] for spelling, likeness, index in near}
        return sorted(likelihood, key=lambda spelling: (spelling != word, -likelihood[spelling]))[:count]


def code_of_name(name: str) -> str:
    """Return the code of a language that is given by its English name or a code, or else ""."""
    code, name = Language.usual_code(name), name.strip().title()
    return next((own for own, entry in _ENTRIES.items() if own == code or entry["name"] == name), "")


def _without_region(code: str) -> str:
    return re.split("[-_]", code.strip().lower())[0]


def _plain(text: str) -> str:
    """Give each styled character its plain form. No character changes its place."""
    return text if text.isascii() else _STYLED.sub(_plain_character, text)


def _plain_character(styled: re.Match[str]) -> str:
    return "'" if styled[0] in "’‘" else unicodedata.normalize("NFKC", styled[0])


@cache
def _language(code: str) -> Language:
    entry = _ENTRIES.get(code, {"name": code})
    names = {own.name.lstrip("_"): own.name for own in fields(Language)}
    return Language(code=code, **{names[key]: value for key, value in entry.items() if key != "other_codes"})
