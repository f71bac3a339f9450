"""The libraries that segment, lemmatise and convert scripts. They load slowly.

OpenCC converts Chinese to Simplified script, but it damages text that is Simplified already.
"""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache

import regex

# It gives the pieces that spell a text, each with its dictionary form.
Segmenter = Callable[[str], Iterable[tuple[str, str]]]

LETTER = r"[\p{L}\p{M}\p{N}]"  # marks too, or an accent or a vowel sign would end its word
_PIECE = regex.compile(rf"(?s){LETTER}+|.")
_BASE_FORM = 6  # its place among IPADIC's features
_MECAB_CHARACTERS = 10_000  # at a time, since a very long input crashes it

_TAIWANESE, _NO_TABLE = "tw2s", "none"
# OpenCC converts these, but Simplified text has them too, mostly in names: 乾县, 变徵, 哪吒.
_IN_BOTH = frozenset("乾吒夥徵拚捱於榘薹袷醣麴氾陞蒐穀昇脩釐剋扞祕")
# Taiwan writes both 着 and 著 (zhù: a written work, marked) as 著, and OpenCC knows few uses of the second.
_ZHU = re.compile(
    r"(?<=[卓專譯原編拙論遺撰土名巨鉅顯昭彰最])著(?![急手眼火涼])|(?<![^。，、；所另又並])著(?=有)|著(?=有?[《〈])"
    r"|(?<=所)著(?![之的]?[釉衣色服鞋弓黑])|(?:(?<=微知)|(?<=明較))著"
)
# Words that no Simplified text spells so, though each of their characters is at home there.
_ZHAO = re.compile(r"(?<!\w)著(?=[急迷凉火陆想手重])|(?<=睡)著")
_RARE = re.compile("[\U00020000-\U0003ffff]")  # which few fonts have


@cache
def lemmatizer(code: str) -> Callable[[str], str] | None:
    """Return Simplemma's guess at a lone word's lemma, if it knows the language."""
    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return (lambda word: lemmatize(word, code)) if code in SUPPORTED_LANGUAGES else None


@cache
def _jieba() -> Segmenter:
    with warnings.catch_warnings(action="ignore"):  # its source has escapes that Python now warns of
        import jieba

    # Our own tokenizer, since a user's program may add words to the shared one. A word that the hidden Markov
    # model makes up has no vector, while its characters do.
    tokenizer = jieba.Tokenizer()
    # Left to itself, it would trust a cache in the temporary folder, which any program may have written.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return lambda text: ((word, word) for word in tokenizer.cut(text, HMM=False))


@cache
def _mecab() -> Segmenter:
    """IPADIC, unlike UniDic, keeps a word's own spelling in its base form, as wordnets do."""
    import fugashi
    import ipadic

    tagger = fugashi.GenericTagger(ipadic.MECAB_ARGS)

    def of_part(text: str) -> Iterator[tuple[str, str]]:
        end = 0
        # The nodes are read at once, since the next call reuses them.
        for surface, base in [(node.surface, node.feature[_BASE_FORM]) for node in tagger(text)]:
            start = text.index(surface, end)
            yield from ((space, space) for space in text[end:start])
            yield surface, surface if base == "*" else base
            end = start + len(surface)
        yield from ((rest, rest) for rest in text[end:])

    return lambda text: (
        piece
        for start in range(0, len(text), _MECAB_CHARACTERS)
        for piece in of_part(text[start : start + _MECAB_CHARACTERS])
    )


@cache
def _newmm() -> Segmenter:
    os.environ.setdefault("PYTHAINLP_READ_ONLY", "1")  # or it makes a folder in the user's home
    from pythainlp.tokenize.newmm import segment

    return lambda text: ((word, word) for word in segment(text, safe_mode=True))


def segment_with_lemmas(segmenter: str | None, text: str) -> list[tuple[str, str]]:
    """Return the pieces of a text, each with its dictionary form if the segmenter knows it."""
    if segmenter:
        return list({"jieba": _jieba, "mecab": _mecab, "newmm": _newmm}[segmenter]()(text))
    return [(piece, piece) for piece in _PIECE.findall(text)]


def simplified(text: str, table: str) -> str:
    """Convert Traditional text, and in Simplified text only what is out of place. `table` is for any other.

    >>> [simplified(text, "t2s") for text in ("乾县", "乾燥", "很著急嗎", "乾县的風景", "洪鑪")]
    ['乾县', '干燥', '很着急吗', '乾县的风景', '洪鑪']
    """
    text = _ZHAO.sub("着", text) if table == _NO_TABLE else text
    if text.isascii() or (table != _TAIWANESE and _opencc("t2s")(text) == text):
        return text
    # A dictionary in Traditional script may well name a Simplified character.
    if table != _TAIWANESE or _balance(text) < -1:
        table = conversion_for(text, table)
    if table == _NO_TABLE:
        return "".join(_converted(own, "t2s") if _script(own) > 0 else own for own in text)
    return "著".join(_converted(part, table) for part in _ZHU.split(text))


def conversion_for(text: str, otherwise: str) -> str:
    """Return the table for the script that most of a text's characters show."""
    if _balance(text) > 0:
        return _TAIWANESE
    return _NO_TABLE if -1 in map(_script, text) or _ZHAO.search(text) else otherwise


def _balance(text: str) -> int:
    return sum(map(_script, text))


@cache
def _script(character: str) -> int:
    """Return 1 for a character that is only Traditional, -1 for one that is only Simplified, or else 0."""
    if character not in _IN_BOTH and "\u3400" <= character != _opencc("t2s")(character):
        return 1
    is_han = "\u4e00" <= character <= "\u9fff"
    return -(
        is_han and bool(character.encode("gb2312", "ignore")) and not character.encode("cp950", "ignore")
    )


def _converted(text: str, table: str) -> str:
    converted = _opencc(table)(text)
    if len(converted) == len(text) and _RARE.search(converted):
        return "".join(old if _RARE.match(new) else new for old, new in zip(text, converted, strict=True))
    return converted


@cache
def _opencc(table: str) -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC(table).convert
