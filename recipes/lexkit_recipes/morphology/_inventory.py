"""The prefixes, roots and suffixes that the model knows, and what they mean."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from lexkit_recipes.morphology._gold import split_of
from lexkit_recipes.morphology._lexicon import INFLECTED, NAME, UNKNOWN, Lexicon
from lexkit_recipes.readers._roots import Morpheme

# Latin prefixes, each before the letters that give it that form.
LATIN_PREFIX = re.compile(
    r"circum|contra|counter|inter|intro|super|trans|abs(?=[ct])|ab(?=[^b])|ad(?!d)|con|de|dis|en|ex|in|ob|per|pre|pro|re|sub|sur"
    r"|(?:ac|oc|suc)(?=[cq])|(?:af|dif|ef|of|suf)(?=f)|(?:ag|sug)(?=g)|(?:al|col|il)(?=l)|an(?=n)|(?:ap|op|sup)(?=p)"
    r"|(?:ar|cor|ir)(?=r)|as(?=s)|at(?=t)|(?:com|em|im)(?=[bmp])|sus(?=[cpt])|e(?=[djlmnrv][aeiou])|di(?=[glmrv])"
)
_AFFIXES = Path(__file__).with_name("affixes.tsv")
_ROOT_AND_ENDING = re.compile(r"(.{3,6}?)(?:e|at(?:e|ion)|ion|[ae]n(?:t|ce)|i?ous|ive|ure)?")
ROOT_SHAPE = re.compile(r"(?:[^aeiouy]?|[bcfgp][lr]|[dt]r|[cpst]h|s[cpt]r?|spl|qu)[aeiou]")
_SHORT_SYLLABLE = re.compile("[^aeiou][aeiou][^aeiou]$")
_EVERYDAY_ZIPF = 4.0
_FAMILY_ZIPF = 1.5  # below this, words are coined freely and show nothing
_ROOTS_AS_SUFFIXES = {"logy", "ology"}  # ECDICT lists them as suffixes, which would hide the root `log`


@dataclass(frozen=True, eq=False)
class Inventory:
    """`roots` are listed, and `bound` are found in the lexicon. `attested` pairs examples with morphs."""

    prefixes: set[str] = field(default_factory=set)
    suffixes: set[str] = field(default_factory=set)
    inflections: set[str] = field(default_factory=set)
    roots: set[str] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)
    attested: set[str] = field(default_factory=set)  # "inspect in-" and "inspect spect"

    @cached_property
    def examples(self) -> dict[str, frozenset[str]]:
        morphs = defaultdict[str, set[str]](set)
        for word, _, morph in (pair.rpartition(" ") for pair in self.attested):
            morphs[word].add(morph)
        return {word: frozenset(forms) for word, forms in morphs.items()}


def with_common_affixes(listed: list[Morpheme]) -> list[Morpheme]:
    """Add the affixes that ECDICT lacks."""
    rows = pd.read_csv(_AFFIXES, sep="\t", dtype=str, na_filter=False).to_numpy().tolist()
    return listed + [
        Morpheme(kind, forms.split(), meaning, [], "model-written") for kind, forms, meaning in rows
    ]


def make_inventory(morphemes: list[Morpheme], lexicon: Lexicon) -> Inventory:
    """A fifth of the examples is left out, to be scored."""
    forms = defaultdict[str, set[str]](set)
    for morpheme in morphemes:
        forms[morpheme.kind].update(morpheme.forms)
    attested = {
        f"{word} {form}{'-' * (morpheme.kind == 'prefix')}"
        for morpheme in morphemes
        if morpheme.kind != "suffix"
        for word in morpheme.examples
        if split_of(word) != "test"
        for form in morpheme.forms
        if form in word
    }
    suffixes = forms["suffix"] - _ROOTS_AS_SUFFIXES
    bound = _bound_roots(lexicon) - suffixes
    return Inventory(forms["prefix"], suffixes, forms["inflection"], forms["root"], bound, attested)


def meanings(morphemes: list[Morpheme], lexicon: Lexicon) -> pd.DataFrame:
    """Return label, name and source. Homographs share a name, and a root may end in a silent `e`."""

    def is_word(form: str) -> bool:
        return lexicon.get(form, UNKNOWN)[0] >= _EVERYDAY_ZIPF

    listed = {form for morpheme in morphemes for form in morpheme.forms}
    rows = []
    for kind, forms, meaning, _, source in morphemes:
        is_root = kind == "root"
        silent = [form + "e" for form in forms if is_root and _SHORT_SYLLABLE.search(form)]
        for form in (*forms, *(form for form in silent if form not in listed and not is_word(form))):
            # `man` in `manual` is a hand, and in `fireman` is not.
            rows.append(
                (form, f"as a classical root: {meaning}" if is_root and is_word(form) else meaning, source)
            )
    by_label = pd.DataFrame(rows, columns=["label", "name", "source"]).drop_duplicates().groupby("label")
    return by_label.agg({"name": " / ".join, "source": "first"}).reset_index()


def _bound_roots(lexicon: Lexicon) -> set[str]:
    """Return what follows several Latin prefixes, as `sume` does in assume, consume and resume."""
    families = defaultdict[str, set[str]](set)
    for word, (zipf, classes, _) in lexicon.items():
        if zipf < _FAMILY_ZIPF or NAME in classes or INFLECTED in classes:
            continue
        prefix = LATIN_PREFIX.match(word)
        root = prefix and _ROOT_AND_ENDING.fullmatch(word, prefix.end())
        if prefix and root and ROOT_SHAPE.match(root[1]):
            families[root[1]].add(prefix[0])
    # A short run of letters recurs by chance, and so needs a larger family.
    return {root for root, prefixes in families.items() if len(prefixes) >= max(2, 7 - len(root))}
