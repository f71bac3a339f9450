"""English Wiktionary, as the open-dictionary project extracted it."""

import html
import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from lexkit import Language

_ENGLISH = Language.of("en")
_MARKUP = re.compile(r"<(math|chem)\b.*?</\1>|</?[a-z]+\b[^<>]*>|\[\[|\]\]|'{2,}|\bw:|[\u200b-\u200f\xad]")
# A bracket that is no label, but optional words of the definition, as in "(An instance of) nonsense".
_OPENING_WORDS = (
    r"(?:An?|The|To) [a-z]"
    r"|(?![^()]*\b(?:[Ww]ith|by)\b)(?:[A-Z][a-z]+|an?|the|capable|superior)(?: [a-z-]+)* (?:of|to|for)\)"
)
_LABELS = re.compile(rf"^(?:[*=#] |\d\) |\((?!{_OPENING_WORDS})(?:[^()]|\([^()]*\))*\)(?!-)[\s:,;.]*)+")
_ASIDES = re.compile(
    r"\s*\((?:now |chiefly |often |usually )?(?:archaic|colloquial|dated|figurative(?:ly)?|(?:in)?formal"
    r"|(?:in)?transitive|obsolete|rare|slang|(?:un)?countable)(?:, [^()]*)?\)"
    r"|\s*\((?:[Ss]ee|[Aa]lternative (?:form|spelling) of) [^()]*\)"
    r"|\s*\[(?:from|since|first attested|\d+(?:th|st)|…)[^\]]*\]"
)
# After a full stop, colon or semicolon, unless that is in brackets or ends an initial.
_CLAUSE_BREAK = re.compile(r"(?<=[.;:])(?<!\b[A-Za-z]\.) (?![^()]*\))")
STUB = re.compile(
    r"""
      (?!(?:an?|the|any|in|of|to|one|having|with|some)\ )
      (?:[\w'/,.-]+\ ){0,8}?(?:spelling|participle|tense|gerund|plural|singular)(?:\ forms?)?\ of\b
    | (?:an?\ (?!(?:rare|simple|uncommon)\ ))?
      (?:(?:alternate|alternative|anglici[sz]ed|aphetic|apocopic|archaic|attributive|clipped|comparative|dated
        |dialectal|elongated|emphatic|euphemistic|feminine|indicative|inflected|informal|letter-case
        |non-?standard|obsolete|past|plural|present|rare|shortened|simple|singular|standard|subjunctive
        |superlative|syncopic|uncommon|variant|(?:first|second|third)-person|and|or)[ ,]+)+
      (?:degree|form|indicative|name|past|present|spelling|synonym|term|typography)\ (?:of|for)\b
    | (?:(?:common|deliberate|obsolete|syllabic)\ )?
      (?:abbreviation|acronym|clipping|contraction(?!\ of\ (?:an?|the)\ )|diminutive|ellipsis|inflection
        |initialism|misconstruction|misspelling|synonym|variant|agent\ noun|(?:fe)?male\ equivalent)\ of\b
    | (?:short\ for|only\ used\ in|used\ other\ than\ (?:figuratively|with))\b
    | (?:an?|the)\ (?:\S+\ spelling|synonym)\ (?:of|for)\b
    | (?:see|compare|cf\.)\  | synonyms?:
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STUB_MEANING = re.compile(r"\([“\"]([^”\"]+)|, ((?:an?|the) .+)")
REQUEST = re.compile(r"needs a definition|please add|rfdef|\{\{|^Template:", re.IGNORECASE)
_INFLECTION = re.compile(
    r"""(?:(?:(?:first|second|third)-person|and|or|simple|past|present|tense|participle|gerund|singular|plural
        |indicative|subjunctive|comparative|superlative|degree|form)[ ,]+)+?
        (?<!^form\ )(?<!^singular\ )(?<!^degree\ )(?<!^present\ )
        of\ ([\w'-]+(?:\ [\w'-]+)*?)\ ?(?:[.,;:(]|$)""",
    re.IGNORECASE | re.VERBOSE,
)
# Such a form would hide a standard word: `seed` as the past of `see`.
_NOT_STANDARD = re.compile(r"obsolete|non-?standard|dialect|rare|humorous|childish|proscribed|slang|AAVE")
_MISTAKE = re.compile(r"mis(?:spelling|construction)|obsolete", re.IGNORECASE)
_LABEL_GROUP = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)")
_COLUMNS = ["word", "pos", "definition", "usage", "lemma", "is_variant", "examples"]


def read_wiktionary(folder: Path) -> pd.DataFrame:
    """Return word, pos, definition, usage, lemma, is_variant and examples for each sense.

    A stub has no definition. It may name the `lemma` that it is an inflection of, or be a variant, such as
    another spelling or an abbreviation.
    """
    tag = cache(_ENGLISH.tag)  # A heading such as Letter or Symbol has none.
    rows = [
        (word, tag(part["partOfSpeech"]), *read_sense(sense["sense"]), "\n".join(sense.get("examples", ())))
        for file in sorted(folder.glob("api/*/*.json"))
        for spelling, entry in json.loads(file.read_bytes()).items()
        if (word := _ENGLISH.normalize_word(spelling))
        for etymology in entry["etymologies"]
        for part in etymology["partsOfSpeech"]
        for sense in part["senses"]
    ]
    return sense_table(rows)


def sense_table(rows: Sequence[tuple[object, ...]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=_COLUMNS).astype(
        dict.fromkeys(_COLUMNS, "str") | {"is_variant": "bool"}
    )


def read_sense(sense: str, tags: Iterable[str] = ()) -> tuple[str | None, str | None, str | None, bool]:
    """Return definition, usage, lemma and is_variant. `tags` are usage labels that the text does not hold."""
    labels, text = _labels_and_text(sense)
    labels += "".join(f"({tag})" for tag in tags)
    definition, usage = _definition(text), labels and _usage(labels)
    if inflection := _INFLECTION.match(text):
        lemma = None if _NOT_STANDARD.search(usage) else _ENGLISH.normalize_word(inflection[1])
        return definition, usage or None, lemma, False
    is_variant = definition is None and bool(STUB.match(text)) and not _MISTAKE.search(labels + text)
    return definition, usage or None, None, is_variant


def _labels_and_text(sense: str) -> tuple[str, str]:
    text = " ".join(html.unescape(_MARKUP.sub("", sense)).split())
    labels = _LABELS.match(text)
    return (labels[0], text[labels.end() :]) if labels else ("", text)


@cache
def _usage(labels: str) -> str:
    """
    >>> _usage("(UK, slang) (vulgar) ")
    'UK; slang; vulgar'
    """
    each = (label for group in _LABEL_GROUP.findall(labels) for label in Language.split_usage(group))
    return "; ".join(dict.fromkeys(each))


def clean_definition(sense: str) -> str | None:
    """Return what a sense says of its meaning, or None if it only points to another word.

    >>> clean_definition("(chemistry, dated) Water, H<sub>2</sub>O.")
    'Water, H2O.'
    >>> clean_definition("plural of road") is None
    True
    >>> clean_definition("Synonym of highway (“a main road”)")
    'a main road'
    """
    return _definition(_labels_and_text(sense)[1])


def _definition(text: str) -> str | None:
    clauses = _CLAUSE_BREAK.split(_ASIDES.sub("", text))
    text = _LABELS.sub("", " ".join(filter(None, map(_meaning, clauses)))).strip(" :;,")
    return text if any(map(str.isalpha, text)) and not REQUEST.search(text) else None


def _meaning(clause: str) -> str:
    """Return a clause as it is or, if it points to another word, only its gloss of that word."""
    if not STUB.match(clause):
        return clause
    gloss = _STUB_MEANING.search(clause)
    return gloss[1] or gloss[2] if gloss else ""
