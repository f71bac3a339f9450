"""Two later extracts of English Wiktionary, which have the new words, the phrases and the idioms."""

import json
import re
from collections.abc import Container
from functools import cache
from pathlib import Path

import pandas as pd
import yaml

from lexkit import Language
from lexkit.cleaning._wiktionary import STUB
from lexkit.text._grammar import grammar_of
from lexkit_recipes.readers._wiktionary import read_sense

_ENGLISH = Language.of("en")
COLUMNS = ["word", "spelling", "pos", "definition", "usage"]
_HEADINGS = {"contraction", "phrase", "proverb"}  # which are no parts of speech

_OTHER_SPELLING = re.compile(r"Alternative (?:form|spelling) of ([\w' -]+)\.?$")
_INITIALISM = re.compile(r"(?:Initialism|Acronym) of ")
_FORMER_NAME = "Former name of "
_SEPARATORS = re.compile("[ -]")

_CUT = "…"
_SHORTEST_CLAUSE, _SHORTEST_PHRASE = 20, 45  # characters
_OPEN_BRACKET = re.compile(r"\s*(?:\([^)]*|“[^”]*|\[[^\]]*)$")
_CLAUSE_END = re.compile(r"(?:(?<!\b[A-Za-z])(?<!\b(?:sp|St|Mr|Dr|vs))\.|[;:]) (?![^()]*\))")
_LINKS = (
    "about across after against along although among and around as at because before between but by during "
    "especially except for from if in including into like of often on onto or over particularly rather since "
    "so sometimes such than that through to typically under until upon using usually via when where whereas "
    "whereby which while who whom whose with within without"
).replace(" ", "|")
# The best places to end a text come first.
_PHRASE_ENDS = [
    re.compile(rf",(?= (?:(?!and |or )(?:{_LINKS})|\w+ed|\w+ing) )(?![^()]*\))"),
    re.compile(r"(?:,| (?=(?:that|which|who|whose|where|when|because|such as) ))(?![^()]*\))"),
    re.compile(rf" (?=(?!of |to |and |or )(?:{_LINKS}) )(?![^()]*\))"),
]
_DANGLING = re.compile(
    rf"(?:[ ,]+(?:{_LINKS}|and/or|an?|the|its|their|is|are|was|were|be|been|being|has|have|can|may|not"
    r"|also|it|they|based|called|caused|characteri[sz]ed|composed|consisting|designed|due|found|intended"
    r"|known|made|order|used|[a-z]{3,}ally|commonly|mainly|mostly|primarily|formerly))*[ ,;:–—-]*$"
)

_SPACED_MARK = re.compile(r" (?=[,.;:!?)]|'s\b|\((?:s|ly)\))|(?<=\() |(?<=\w-) (?!and |or )")
_SPACED_HYPHEN = re.compile(r"(?<=[a-z]) - (?=[a-z])")
# The examples, the quotations and the notes follow the definition in one text.
_AFTER_DEFINITION = re.compile(
    r"(?<=[.!?])(?<!\b[a-z]\.)(?<!\b[A-Z]\.)(?<!\bvs\.)(?<![( ]esp\.) (?![^()]*\))(?![a-z])"
    r"| - (?=[A-Z])| (?:c\. )?\d{4}(?:,| [A-Z])| (?:Near-s|S)ynonyms?:| Antonyms?:| Coordinate terms?:"
)
_REMARK = re.compile(
    r"(?i)used|said|(?:an? )(?:\w+ )?(?:expression|exclamation|indication|intensifier|statement)"
)
_VERB = re.compile(r"[Tt]o (?!(?:an?|the|some|no|such) )")
_NOUN_OPENINGS = {"a", "an", "the", "one", "someone", "something"}
_PREPOSITIONS = set(grammar_of(_ENGLISH).function_words["prep"].split())


def read_entries(folder: Path, wanted: Container[str]) -> pd.DataFrame:
    """Return the `COLUMNS` of each defined sense of the `wanted` words in the extract of 2026.

    Its headwords are in lower case, so `spelling` is what an entry's own sentences show, if anything.
    """
    entries = {
        word: senses
        for file in sorted(folder.glob("*.json"))
        for word, entry in json.loads(file.read_bytes()).items()
        if word in wanted and (senses := entry["s"])
    }
    tag = cache(lambda heading: None if heading in _HEADINGS else _ENGLISH.tag(heading))
    rows = []
    for word, own in entries.items():
        spelling = _spelling(word, own)
        for sense in entries.get(_main_spelling(word, own), own):
            definition, usage, *_ = read_sense(sense["d"], sense.get("t", ()))
            if definition and (definition := _whole(definition)) and not _is_remnant(definition, sense["d"]):
                rows.append((word, spelling, tag(sense["p"]), definition, usage))
    return pd.DataFrame(rows, columns=COLUMNS, dtype="str")


def read_antonyms(folder: Path) -> pd.DataFrame:
    """Return word and antonym for each pair that the extract of 2026 lists."""
    pairs = [
        (word, _ENGLISH.normalize_word(antonym))
        for file in sorted(folder.glob("*.json"))
        for word, entry in json.loads(file.read_bytes()).items()
        if "ant" in entry
        for antonym in entry["ant"]
    ]
    return pd.DataFrame(pairs, columns=["word", "antonym"], dtype="str").query("word != antonym")


def _is_remnant(definition: str, text: str) -> bool:
    """Of the stub "Abbreviation of St. John's", the cleaning leaves the part after the full stop."""
    follows_stop = not text.startswith(definition[:-1]) and f". {definition[:-1]}" in text
    return text.startswith(_FORMER_NAME) or (
        follows_stop and definition.count(" ") < 3 and bool(STUB.match(text))
    )


def _main_spelling(word: str, senses: list[dict[str, str]]) -> str:
    """Return the entry that defines a word: `ebook` only points to `e-book`, which is the same word."""
    pointers = [_OTHER_SPELLING.match(sense["d"]) for sense in senses]
    other = pointers[0][1].lower() if pointers[0] and all(pointers) else word
    return other if _SEPARATORS.sub("", other) == _SEPARATORS.sub("", word) else word


def _spelling(word: str, senses: list[dict[str, str]]) -> str | None:
    """A sentence's first word says nothing of capitals, and one use in lower case outweighs any titles."""
    seen = []
    for text in (sense[key] for sense in senses for key in ("d", "e") if key in sense):
        start = text.lower().find(f" {word}") + 1
        found = text[start : start + len(word)]
        if start > 1 and found.lower() == word and (text[start - 2].islower() or text[start - 2] == ","):
            seen.append(found)
    if not seen and senses[0]["p"] == "noun" and word.isalpha() and _INITIALISM.match(senses[0]["d"]):
        return word.upper()
    return max(seen, default=None)


def _whole(definition: str) -> str:
    """End a definition that the source has cut short after its last whole clause or phrase.

    >>> _whole("A mound of earth with a broad top; a ridge of stones or…")
    'A mound of earth with a broad top.'
    >>> _whole("A piece of furniture with wide drawers for paper folders, traditionally used for…")
    'A piece of furniture with wide drawers for paper folders.'
    """
    if not definition.endswith(_CUT):
        return definition
    text = _OPEN_BRACKET.sub("", definition.removesuffix(_CUT)) + " "
    places = [(_CLAUSE_END, _SHORTEST_CLAUSE), *((pattern, _SHORTEST_PHRASE) for pattern in _PHRASE_ENDS)]
    for pattern, shortest in places:
        if ends := [end.start() for end in pattern.finditer(text, shortest)]:
            text = text[: ends[-1]]
            break
    if pattern is not _CLAUSE_END:
        text = _DANGLING.sub("", text, count=1)
    return text and text.rstrip(". ") + "."


def read_idioms(folder: Path) -> pd.DataFrame:
    """Return the `COLUMNS` of each idiom's senses. The source has no `pos`, but a definition may show it."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # Not every build of PyYAML has the quick one.
    rows = []
    for entry in yaml.load((folder / "idioms.yml").read_bytes(), loader):
        spelling = str(entry["lemma"])
        word = _ENGLISH.normalize_word(spelling)
        for sense in entry["senses"]:
            definition, usage, *_ = read_sense(_first_sentence(sense["content"]))
            # Some examples are listed as senses.
            if definition and not definition.endswith(("!", "?")) and word not in definition.lower():
                rows.append((word, spelling, _idiom_class(word, definition), definition, usage))
    return pd.DataFrame(rows, columns=COLUMNS, dtype="str")


def _idiom_class(idiom: str, definition: str) -> str | None:
    """
    >>> _idiom_class("lift a finger", "To help."), _idiom_class("on a whim", "Without thought.")
    ('verb', 'adv')
    """
    opening = definition.lower().split()[0].rstrip(",;.")
    if _REMARK.match(definition):
        return None
    if idiom.split()[0] in _PREPOSITIONS:
        return "adv" if opening in _PREPOSITIONS or opening.endswith("ly") else "adj"
    return "verb" if _VERB.match(definition) else "noun" if opening in _NOUN_OPENINGS else None


def _first_sentence(text: str) -> str:
    """
    >>> _first_sentence("( informal ) Busy , swamped . I am up to here in work.")
    '(informal) Busy, swamped.'
    """
    text = _SPACED_MARK.sub("", _SPACED_HYPHEN.sub("-", " ".join(text.partition("\n")[0].split())))
    return _AFTER_DEFINITION.split(text, maxsplit=1)[0]
