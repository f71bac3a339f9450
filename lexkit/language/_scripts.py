"""The libraries that find words where no space parts them, and lemmatise. They load slowly."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache

# It gives the pieces that spell a text, each with its dictionary form.
Segmenter = Callable[[str], Iterable[tuple[str, str]]]

_BASE_FORM = 6  # its place among IPADIC's features
_MECAB_CHARACTERS = 10_000  # at a time, since a very long input crashes it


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


SEGMENTERS = {"jieba": _jieba, "mecab": _mecab, "newmm": _newmm}
