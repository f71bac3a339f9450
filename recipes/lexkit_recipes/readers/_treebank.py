"""Treebanks in CoNLL-U, with the tags of Universal Dependencies."""

import io
import re
from collections.abc import Iterator
from functools import cache

import conllu
import pandas as pd
from conllu.exceptions import ParseException
from conllu.parser import parse_sentences

from lexkit import InputError, Language

UNIVERSAL_POS = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
_COLUMNS = ["document", "sentence", "position", "text", "tag", "lemma"]
_OTHER_TAGS = ("ADP", "AUX", "CCONJ", "DET", "INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM")
_RENAMED_TAGS = {"CONJ": "CCONJ"}  # since version 1
_DOCUMENT_SENTENCES = 20  # where a file marks no documents

_FIELDS = 10
# The library parses these for nothing, and may refuse what an unusual tool has put there.
_UNPARSED = dict.fromkeys(["xpos", "feats", "head", "deps", "misc"], lambda fields, place: fields[place])


def parse_sentence(block: str, place: str) -> conllu.TokenList:
    lines = [line.strip() for line in block.split("\n")]
    for line in lines:
        if not line.startswith("#") and (line.count("\t") < _FIELDS - 1 or "\t\t" in line):
            raise InputError(f"{place}: {line[:40]!r} lacks CoNLL-U's {_FIELDS} fields, separated by tabs.")
    # The library would also split a line at two spaces.
    narrowed = "\n".join(line if line.startswith("#") else re.sub("  +", " ", line) for line in lines)
    try:
        return conllu.parse_token_and_metadata(narrowed, field_parsers=_UNPARSED)
    except ParseException as error:
        raise InputError(f"{place} is not CoNLL-U: {error}") from None


def treebank_rows(text: str, code: str, name: object) -> pd.DataFrame:
    """Return the rows of `tagged_text`, but for their corpus. A tag that is not universal becomes X."""
    spell, rows, document = cache(Language.of(code).normalize_word), [], None
    for number, block in enumerate(parse_sentences(io.StringIO(text, newline=None))):
        sentence = parse_sentence(block, f"{name}, sentence {number + 1}")
        document = sentence.metadata.get("newdoc id") or document
        place = (document or f"part-{number // _DOCUMENT_SENTENCES:05}", number)
        for position, (written, word) in enumerate(_written_words(sentence, splits_words=code == "en")):
            rows.append((*place, position, written, _tag(word), spell(word["lemma"]) or None))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table.assign(pos=table["tag"].map(UNIVERSAL_POS), instance=None, senses=None)


def _tag(word: conllu.Token) -> str:
    tag = _RENAMED_TAGS.get(tag := str(word["upos"]).strip(" .").upper(), tag)
    return tag if tag in UNIVERSAL_POS or tag in _OTHER_TAGS else "X"


def _written_words(sentence: conllu.TokenList, splits_words: bool) -> Iterator[tuple[str, conllu.Token]]:
    """Yield the tokens as lexkit's tokenizer has them.

    French "du" and Spanish "hacerlo" stay whole, and stand for their first content word or else their first.
    """
    words = {word["id"]: word for word in sentence if isinstance(word["id"], int)}
    spans = {own["id"][0]: own for own in sentence if isinstance(own["id"], tuple) and own["id"][1] == "-"}
    last = 0
    for number, word in words.items():
        if number <= last:
            continue
        if token := spans.get(number):
            parts = [own for place, own in words.items() if number <= place <= token["id"][2]] or [word]
            is_spelt = "".join(own["form"] for own in parts) == token["form"]
            if not is_spelt or (token["form"].isalpha() and not splits_words):
                last = token["id"][2]
                yield token["form"], next((own for own in parts if _tag(own) in UNIVERSAL_POS), word)
                continue
        yield word["form"], word
