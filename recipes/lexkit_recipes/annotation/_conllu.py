"""Reading CoNLL-U as passages with their own tokens, and writing labels into it."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import conllu
import pandas as pd
from conllu.parser import parse_sentences

from lexkit import Language
from lexkit.text._passages import BATCH, GivenToken
from lexkit_recipes.annotation._labels import CATEGORY_NAMES, SEPARATOR
from lexkit_recipes.readers._treebank import parse_sentence

_FIELDS = 10
_START = re.compile(r"(?:\s*#.*\n)*\s*1(?:-\d+)?(?:\t[^\t\n]*){9}")
_WORD_LINE = re.compile(r"\s*\d+\t")

_PREFIX = "lexkit_"  # of our attributes in MISC
_OWN_FIELDS = ["document", "sentence", "start", "end", "text", "lemma", "tag"]
_ESCAPES = str.maketrans({"\\": r"\\", "|": r"\p", ",": r"\c", "=": r"\e"})
_UPOS = {
    **{name: name.upper() for name in ("noun", "verb", "adj", "adv", "num", "pron", "det")},
    **{"prep": "ADP", "conj": "CCONJ", "particle": "PART", "interj": "INTJ", "classifier": "NOUN"},
}


class Stretch(NamedTuple):
    """Some sentences of one document, of which `start` characters come before. `lines` are the file's own."""

    id: str | None
    start: int
    text: str
    tokens: list[GivenToken]
    lines: list[str]


def is_conllu(start: str) -> bool:
    return bool(_START.match(start))


def has_labels(start: str) -> bool:
    return bool(re.search(rf"[\t|]{_PREFIX}\w+=", start))


def read_conllu(text: str, name: object) -> Iterator[Stretch]:
    """Yield at least one stretch. A document's text is that of its sentences, each with a space after it."""
    stretch, texts, size = Stretch(None, 0, "", [], []), list[str](), 0
    for number, block in enumerate(parse_sentences(io.StringIO(text, newline=None))):
        sentence = parse_sentence(block, f"{name}, sentence {number + 1}")
        marks = [key for key in sentence.metadata if key.split()[:1] == ["newdoc"]]
        is_new = bool(marks) and bool(size or stretch.start or stretch.id)
        if is_new or size > BATCH:
            yield stretch._replace(text="".join(texts))
            stretch = Stretch(stretch.id, 0 if is_new else stretch.start + size, "", [], [])
            texts, size = [], 0
        if marks:
            stretch = stretch._replace(id=sentence.metadata[marks[-1]])
        own, spans = _aligned(sentence, sentence.metadata.get("text"))
        for word, (start, end) in zip(filter(_is_word, sentence), spans, strict=True):
            lemma, tag = ("" if cell == "_" else cell for cell in (word["lemma"], _tag(word)))
            stretch.tokens.append(GivenToken(size + start, size + end, number, word["form"], lemma, tag))
        stretch.lines.extend([*block.split("\n"), ""])
        if spans:
            texts.append(f"{own} ")
            size += len(own) + 1
    yield stretch._replace(text="".join(texts))


def _is_word(token: conllu.Token) -> bool:
    return isinstance(token["id"], int)


def _tag(word: conllu.Token) -> str:
    return str(word["xpos"] if word["upos"] == "_" else word["upos"])


def _aligned(sentence: conllu.TokenList, text: str | None) -> tuple[str, list[tuple[int, int]]]:
    """Return a sentence's text and each word's span. Without a fitting text, it is made from the tokens."""
    tokens = list(_written_tokens(sentence))
    if text is None:
        text = "".join(own["form"] + " " * ("SpaceAfter=No" not in own["misc"]) for own, _ in tokens)
        text = text.removesuffix(" ")
    spans, end = [], 0
    for token, words in tokens:
        if (start := text.find(token["form"], end)) < 0:
            return _aligned(sentence, None)
        end = start + len(token["form"])
        if "".join(words) != token["form"]:  # as "du" is "de" and "le"
            spans += [(start, end)] * len(words)
            continue
        for word in words:
            spans.append((start, start := start + len(word)))
    return text, spans


def _written_tokens(sentence: conllu.TokenList) -> Iterator[tuple[conllu.Token, list[str]]]:
    """Yield each token that the text shows, with the forms of its words. An empty node is neither."""
    tokens, last = list[tuple[conllu.Token, list[str]]](), 0
    for token in sentence:
        if not _is_word(token):
            if token["id"] and token["id"][1] == "-":
                tokens.append((token, []))
                last = token["id"][2]
        elif tokens and token["id"] <= last:
            tokens[-1][1].append(token["form"])
        else:
            tokens.append((token, [token["form"]]))
    return iter(tokens)


class ConlluWriter:
    """Turns token tables, in order, into lines. `columns` are those to put into MISC."""

    def __init__(self, language: Language, columns: Iterable[str]) -> None:
        self._columns = [name for name in columns if name not in (*_OWN_FIELDS, CATEGORY_NAMES)]
        self._upos = {language.tags.get(name, name): upos for name, upos in _UPOS.items()}
        self._attributes = lru_cache(1 << 16)(self._attributes_of)

    def relabelled(self, lines: Iterable[str], tokens: pd.DataFrame) -> Iterator[str]:
        """Yield a CoNLL-U file's own lines, with the labels of its `tokens` in place of any old ones."""
        labels = self._labels(tokens)
        for line in lines:
            if _WORD_LINE.match(line):
                fields = line.split("\t")
                theirs = [own for own in fields[_FIELDS - 1].strip().split("|") if own != "_"]
                kept = [own for own in theirs if not own.startswith(_PREFIX)]
                fields[_FIELDS - 1] = "|".join([*kept, *next(labels)]) or "_"
                line = "\t".join(fields)
            yield line

    def sentences(self, tokens: pd.DataFrame, names: dict[int, str]) -> Iterator[str]:
        """Yield new lines for tokens of plain text. A document's id is its name, or else its number."""
        touches = (tokens["end"] == tokens["start"].shift(-1)) & (tokens["document"].diff(-1) == 0)
        columns = [tokens[name].tolist() for name in ("document", "sentence", "text", "lemma", "tag")]
        rows = zip(*columns, touches.tolist(), self._labels(tokens), strict=True)
        for (document, sentence), group in groupby(rows, lambda row: row[:2]):
            words = [(_one_line(row[2]), *row[3:]) for row in group]
            if not sentence:
                yield f"# newdoc id = {_one_line(names.get(document, document))}"
            yield f"# sent_id = {document}-{sentence}"
            yield "# text = " + "".join(form + " " * (not touch) for form, *_, touch, _ in words).rstrip()
            for number, (form, lemma, tag, touch, labels) in enumerate(words, 1):
                upos = self._upos.get(tag, "X" if any(map(str.isalnum, form)) else "PUNCT")
                misc = "|".join(["SpaceAfter=No", *labels] if touch else labels) or "_"
                yield "\t".join([str(number), form, _one_line(lemma), upos, tag or "_", *"____", misc])
            yield ""

    def _labels(self, tokens: pd.DataFrame) -> Iterator[list[str]]:
        cells = tokens[self._columns].to_numpy(object, na_value="").tolist()
        return map(self._attributes, map(tuple, cells))

    def _attributes_of(self, cells: Sequence[Any]) -> list[str]:
        return [
            f"{_PREFIX}{name}=" + ",".join(_one_line(own).translate(_ESCAPES) for own in labels)
            for name, cell in zip(self._columns, cells, strict=True)
            if (labels := str(cell).split(SEPARATOR)) != [""]
        ]


def _one_line(cell: object) -> str:
    return " ".join(str(cell).split()) or "_"
