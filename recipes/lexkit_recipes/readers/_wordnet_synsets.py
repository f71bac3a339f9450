"""WordNet's data files, in the format of wndb(5WN). nltk gives the same, but is several times slower."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from lexkit import InputError, Language
from lexkit_recipes.readers._wordnet import POS
from lexkit_recipes.readers._wordnet_files import LEXNAMES, PARTS, WordNetFiles

_ENGLISH = Language.of("en")
_RELATIONS = {
    "@": "hypernym",
    "@i": "instance_hypernym",
    "~": "hyponym",
    "~i": "instance_hyponym",
    "#m": "member_holonym",
    "#s": "substance_holonym",
    "#p": "part_holonym",
    "%m": "member_meronym",
    "%s": "substance_meronym",
    "%p": "part_meronym",
    ";c": "topic_domain",
    ";r": "region_domain",
    ";u": "usage_domain",
    "-c": "in_topic_domain",
    "-r": "in_region_domain",
    "-u": "in_usage_domain",
    "=": "attribute",
    "*": "entailment",
    ">": "cause",
    "^": "also_see",
    "$": "verb_group",
    "&": "similar_to",
    "!": "antonym",
    "+": "derivation",
    "\\": "pertainym",
    "<": "participle",
}

_EXAMPLE = re.compile(r'"([^"]*)"')
# A quotation that is part of the definition, and no example.
_MENTION = re.compile(
    r"""(?x) \( [^()"]*+ (?:"[^"]*+"[^()"]*+)++ \)     # in brackets
      | \b(?:phrase|expression|as[ ]in) [ ] "[^"]*+"  # led up to
      | "[^"]*+" [ ] (?:is|means) [ ]                 # spoken of
    """
)
# What leads to the first example, or an example whose first quotation mark was lost.
_LEAD = re.compile(r'(?:[;:, ]*\b(?:e\.g\.|as in))*(?:[;:] *(?:[;:,."]|-(?![a-z\d])).*|;[^;]*"|[;:, ]*)$')
_AFTERWORD = re.compile(r" \((?:\d+-\d+|\w+ usage)\)$")  # which is about the word, though it follows examples
# Only register and region go. A field or a subject, as in "(Greek mythology)" or "(of a horse)", is meaning.
_USAGE_LABEL = re.compile(
    r"\((?:(?:archaic|australian|british|chiefly|colloquial|dated|derogatory|dialect(?:al)?|ethnic slur"
    r"|figurative|(?:in)?formal(?:ly)?|literary|obsolete|offensive|often|old-fashioned|pejorative|plural"
    r"|poetic|rare|scottish|slang|sometimes|trademark|usage|used|usually|vulgar|and|or)\b[,; ]*)+\) ?",
    re.IGNORECASE,
)
_POSITION_MARK = re.compile(r"\([a-z]+\)(?= |$)")
# Usage domains are nouns. These have another name in Wiktionary, and one filter should serve both.
_USAGE_NAMES = {
    "archaism": "archaic",
    "colloquialism": "colloquial",
    "disparagement": "derogatory",
    "euphemism": "euphemistic",
    "obscenity": "vulgar",
    "trope": "figurative",
}

_Address = tuple[str, int]  # part of speech and offset


class _Synset(NamedTuple):
    kind: str
    lexname: str
    spellings: list[str]
    pointers: list[str]  # four fields each: symbol, offset, kind, and the numbers of both lemmas
    gloss: str


def read_synsets(files: WordNetFiles) -> pd.DataFrame:
    """Return synset, pos, offset, lexname, gloss, definition, examples, spellings, usage and links.

    A link is "relation|target|word|target_word". One between whole synsets has no words.
    """
    try:
        synsets = dict(_parse(files))
        names = _names(files, synsets)
        words = {at: list(map(_ENGLISH.normalize_word, each.spellings)) for at, each in synsets.items()}
        links = [_links(at, synset, names, words) for at, synset in synsets.items()]
    except (LookupError, ValueError) as error:
        raise InputError(f"This WordNet is damaged ({error!r}); give a whole copy with --wordnet.") from error
    return pd.DataFrame(
        {
            "synset": names[pos, offset],
            "pos": pos,
            "offset": offset,
            "lexname": synset.lexname,
            **_gloss_and_examples(synset.gloss),
            "spellings": synset.spellings,
            "links": its_links,
        }
        for ((pos, offset), synset), its_links in zip(synsets.items(), links, strict=True)
    )


def gloss_columns(gloss: str) -> dict[str, str]:
    """Return an English gloss, and its two parts: the definition, and the labels of its usage."""
    labels = (
        label for group in _USAGE_LABEL.findall(gloss) for label in Language.split_usage(group.strip("() "))
    )
    return {
        "gloss": gloss,
        "definition": " ".join(_USAGE_LABEL.sub("", gloss).split()),
        "usage": "; ".join(labels),
    }


def relations(synsets: pd.DataFrame) -> pd.DataFrame:
    """Return synset, relation, target, and for a link between lemmas, word and target_word."""
    rows = [
        (synset, *link.split("|"))
        for synset, links in zip(synsets["synset"].tolist(), synsets["links"], strict=True)
        for link in links
    ]
    columns = ["synset", "relation", "target", "word", "target_word"]
    return pd.DataFrame(rows, columns=columns, dtype="str").replace("", None)


def usage_labels(senses: pd.DataFrame, synsets: pd.DataFrame, links: pd.DataFrame) -> pd.Series:
    """Return the labels of each sense, joined by "; ": those of its gloss, and its usage domains."""
    labelled = synsets[synsets["usage"] != ""]
    labels = defaultdict[tuple[str, str], list[str]](list)  # by synset and word, which is empty for all words
    for synset, usage in zip(labelled["synset"], labelled["usage"], strict=True):
        labels[synset, ""] += usage.split("; ")
    for link in links[links["relation"] == "usage_domain"].fillna("").to_dict("records"):
        domain = link["target"].partition(".")[0].replace("_", " ")
        for word in link["word"].split("; "):
            labels[link["synset"], word].append(_USAGE_NAMES.get(domain, domain))
    joined = [
        "; ".join(dict.fromkeys(labels.get((synset, ""), []) + labels.get((synset, word), []))) or None
        for synset, word in zip(senses["synset"].tolist(), senses["word"].tolist(), strict=True)
    ]
    return pd.Series(joined, senses.index, dtype="str")


def _lines(content: bytes) -> Iterator[str]:
    """The lines of the licence are indented."""
    return (line for line in content.decode().splitlines() if line and not line.startswith(" "))


def _parse(files: WordNetFiles) -> Iterator[tuple[_Address, _Synset]]:
    for pos in PARTS:
        for line in _lines(files[f"data.{pos}"]):
            head, gloss = line.split("|")
            offset, lexname, kind, lemmas, *rest = _POSITION_MARK.sub("", head).split()
            end = 2 * int(lemmas, 16)
            spellings = [lemma.replace("_", " ") for lemma in rest[:end:2]]
            pointers = rest[end + 1 : end + 1 + 4 * int(rest[end])]
            yield (pos, int(offset)), _Synset(kind, LEXNAMES[int(lexname)], spellings, pointers, gloss)


def _names(files: WordNetFiles, synsets: dict[_Address, _Synset]) -> dict[_Address, str]:
    """Name a synset as nltk does: by its first lemma, and its rank there. Satellites are ranked apart."""
    senses = {}
    for pos in PARTS:
        for line in _lines(files[f"index.{pos}"]):
            lemma, _, count, *rest = line.split()
            senses[pos, lemma] = rest[-int(count) :]
    names = {}
    for (pos, offset), synset in synsets.items():
        lemma = synset.spellings[0].lower().replace(" ", "_")
        offsets = list(map(int, senses[pos, lemma]))
        if synset.kind == "s":
            offsets = [other for other in offsets if synsets[pos, other].kind == "s"]
        names[pos, offset] = f"{lemma}.{synset.kind}.{offsets.index(offset) + 1:02}"
    return names


def _links(
    at: _Address, synset: _Synset, names: dict[_Address, str], words: dict[_Address, list[str]]
) -> list[str]:
    pairs = defaultdict[str, list[tuple[str, str]]](list)
    whole = set()
    for start in range(0, len(synset.pointers), 4):
        symbol, offset, kind, lemmas = synset.pointers[start : start + 4]
        target = POS[kind], int(offset)
        link = f"{_RELATIONS[symbol]}|{names[target]}"
        if lemmas == "0000":
            whole.add(link)
        else:
            pairs[link].append((words[at][int(lemmas[:2], 16) - 1], words[target][int(lemmas[2:], 16) - 1]))
    links = [f"{link}||" for link in whole]
    for link in pairs.keys() - whole:
        sources, targets = zip(*sorted(set(pairs[link])), strict=True)
        links.append(f"{link}|{'; '.join(sources)}|{'; '.join(targets)}")
    return sorted(links)


def _gloss_and_examples(gloss: str) -> dict[str, str | None]:
    """
    >>> parts = _gloss_and_examples('progress (as in the phrase "make strides"); "they made big strides"')
    >>> parts["definition"], parts["examples"]
    ('progress (as in the phrase "make strides")', 'they made big strides')
    """
    end = 0  # of the quotations that are no examples
    for mention in _MENTION.finditer(gloss) if '"' in gloss else ():
        if '"' not in gloss[end : mention.start()]:
            end = mention.end()
    rest, *later = _EXAMPLE.split(gloss[end:].rstrip())
    text = gloss[:end] + _LEAD.sub("", rest.rstrip("; ")).rstrip('"')
    text += "".join(_AFTERWORD.findall("".join(later[-1:])))
    examples = "\n".join(_EXAMPLE.findall(gloss, end))
    return {**gloss_columns(text.strip().lstrip("; ")), "examples": examples or None}
