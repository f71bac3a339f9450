"""The conventions of Wiktionary's senses, which other dictionaries share: labels in brackets, and stubs."""

import html
import re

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


def labels_and_text(sense: str) -> tuple[str, str]:
    text = " ".join(html.unescape(_MARKUP.sub("", sense)).split())
    labels = _LABELS.match(text)
    return (labels[0], text[labels.end() :]) if labels else ("", text)


def clean_definition(sense: str) -> str | None:
    """Return what a sense says of its meaning, or None if it only points to another word.

    >>> clean_definition("(chemistry, dated) Water, H<sub>2</sub>O.")
    'Water, H2O.'
    >>> clean_definition("plural of road") is None
    True
    >>> clean_definition("Synonym of highway (“a main road”)")
    'a main road'
    """
    return definition_in(labels_and_text(sense)[1])


def definition_in(text: str) -> str | None:
    clauses = _CLAUSE_BREAK.split(_ASIDES.sub("", text))
    text = _LABELS.sub("", " ".join(filter(None, map(_meaning, clauses)))).strip(" :;,")
    return text if any(map(str.isalpha, text)) and not REQUEST.search(text) else None


def _meaning(clause: str) -> str:
    """Return a clause as it is or, if it points to another word, only its gloss of that word."""
    if not STUB.match(clause):
        return clause
    gloss = _STUB_MEANING.search(clause)
    return gloss[1] or gloss[2] if gloss else ""
