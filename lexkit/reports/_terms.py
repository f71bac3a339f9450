"""The terms that a newcomer meets, as the reports and the manual's page of terms define them."""

import tomllib
from importlib import resources
from typing import NamedTuple


class Term(NamedTuple):
    definition: str
    examples: dict[str, str]  # by the code of the language whose data they come from


_ENTRIES = tomllib.loads(resources.files(__package__).joinpath("terms.toml").read_text(encoding="utf-8"))
TERMS = {name: Term(entry.pop("definition"), entry) for name, entry in _ENTRIES.items()}

# For each of lexkit's own tables: the term for what it holds, and then those that its definition uses.
OF_TABLES = {
    "definitions": ["Definition", "Sense"],
    "pos": ["Part of speech"],
    "lexnames": ["Lexname", "Sense", "WordNet"],
    "morphemes": ["Morpheme"],
    "sememes": ["Sememe", "Sense", "HowNet"],
    "categories": ["Cilin category"],
    "lemma": ["Lemma"],
    "sense_id": ["Sense", "WordNet"],
}
