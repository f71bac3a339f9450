"""The Open Multilingual Wordnet's .tab files: words and definitions for the synsets of WordNet 3.0."""

import html
import re
from pathlib import Path

import pandas as pd
import regex

from lexkit_recipes.readers._wordnet import POS

# What the wordnets write into a lemma that is no part of the word.
_NOTE = re.compile(
    r"""^(?:PSEUDO)?GAP!$                 # the language has no word for the concept
      | ^[!?*]+ | (?<=\w\w)\*$            # doubtful
      | \[\[ | \]\] | \{\{.* | ^fr:       # Wiktionary's markup
      | \[[^][]*\](?!\]) | ^\|[-\w]+\|    # an optional part, or a reflexive pronoun
      | (?:^|\s)\([^()]*(?:\)|$) | \([^A-Z\d()]+\)?$ | ＜.*＞  # an aside, but no valency as in iron(III)
      | (?:\||\#(?=\w)|\s;).*             # the rest of a link, or of a list
      | \+(?:する|的|地)$               # what makes the word a verb, an adjective or an adverb
      | (?<=[^\x00-\u2fff])\+ | ^[～･]+ | ～$
      | ^["«](?=[^"«»]*["»]$)(?P<quoted>.*).$
    """,
    re.VERBOSE,
)
# Letters that an encoding lost, and what is left of a web page.
_DAMAGE = regex.compile(r"[\p{Cc}\p{Co}\ufffd<>]|\?[?\p{L}]|%[0-9a-fA-F]{2}|^(?i:portail|wiktionnaire):")
_MARKUP = re.compile(r"<!--.*?-->|</?[a-z]+>")
_KINDS = {"lemma": "lemma", "def": "definition"}


def read_tab(file: Path, one_definition: bool = False) -> pd.DataFrame:
    """Return pos, offset, kind (lemma or definition) and text. English rows repeat WordNet's, and go.

    A gloss comes in numbered parts, which are joined. With `one_definition`, all but the first are examples.
    """
    rows: list[tuple[str, int, str, str]] = []
    glosses: dict[tuple[str, int], list[str]] = {}
    for line in file.read_text(encoding="utf-8").split("\n"):
        if line.startswith("#") or len(cells := line.rstrip().split("\t")) < 3:
            continue
        address, name, *_, text = cells
        synset = POS[address[-1]], int(address[:-2])
        kind = _KINDS.get(name.lower() if name.startswith("eng:") else name.lower().split(":", 1)[-1])
        if "&" in text:  # Some were escaped twice.
            text = _MARKUP.sub("", html.unescape(html.unescape(text)))
        if kind == "definition":
            glosses.setdefault(synset, []).append(" ".join(text.split()))
        elif kind and (text := bare_lemma(text)) and not _DAMAGE.search(text):
            rows.append((*synset, kind, text))
    for synset, parts in glosses.items():
        rows.append((*synset, "definition", parts[0] if one_definition else "; ".join(dict.fromkeys(parts))))
    return pd.DataFrame(rows, columns=["pos", "offset", "kind", "text"]).query("text != ''")


def bare_lemma(lemma: str) -> str:
    """Return a lemma without its wordnet's notes.

    >>> [bare_lemma(lemma) for lemma in ("勉強+する", "[se] spăla", "moteur#thermique", "C++", "GAP!")]
    ['勉強', 'spăla', 'moteur', 'C++', '']
    """
    return lemma if lemma.isalpha() else " ".join(_NOTE.sub(r"\g<quoted>", lemma.replace("_", " ")).split())
