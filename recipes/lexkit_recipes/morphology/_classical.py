"""Latin and Greek roots inside a stem: in-spect, bio-log-y.

Short roots turn up by chance, so a reading must explain the whole stem, and needs evidence beyond one root.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lexkit_recipes.morphology._inventory import LATIN_PREFIX, ROOT_SHAPE, Inventory
from lexkit_recipes.morphology._lexicon import NAME, VERB

_ENDINGS = ("", "e", "o", "i")  # of a root: a silent letter, or the vowel that links it to another
_LONGEST_MORPH = 12
# A prefix as short as these is believed only before the right letters, or in a listed example.
_SHORT_PREFIX = 3
_SURE_PREFIXES = {"ana", "apo", "dia", "dys", "epi", "eu", "mis", "non", "se", "sym", "syn", "un"}
_LONG_LATIN = {"circum", "contra", "counter", "inter", "intro", "super", "trans"}
_LATIN_WORD = re.compile(
    r"(.{3,}?)(at(?:e|ion|ive|or|ory)|[ae]n(?:t|ce|cy)|ion|i?ous|i[tv]e|ity|[ao]ry|[ai]ble|ure)"
)


class Morph(NamedTuple):
    surface: str
    canonical: str
    kind: str


_Reading = tuple[Morph, ...]


@lru_cache(2**17)
def read_stem(
    stem: str, hints: frozenset[str], inventory: Inventory, classes: str, follows_root: bool
) -> _Reading:
    """Return the likeliest morphs of a stem, or none. It is a listed example of the `hints`."""
    best: _Reading = ()
    best_score = 0
    for prefixes, rest in _prefixes(stem, hints, inventory):
        for roots, tail in _roots(rest, inventory):
            if (suffixes := _suffixes(tail, inventory)) is None:
                continue
            reading = (*prefixes, *roots, *suffixes)
            attested = sum(_is_attested(morph, hints) for morph in reading)
            if attested or _is_likely(prefixes, roots, suffixes, inventory, classes, follows_root):
                listed = sum(len(root.canonical) for root in roots if root.canonical in inventory.roots)
                score = 10 + 3 * attested + listed + bool(prefixes) * 2 - len(reading)
                if score > best_score:
                    best, best_score = reading, score
    return best or (_attested_prefix(stem, hints) if hints else ())


def read_latin_prefix(stem: str, classes: str, rest_of_word: str) -> _Reading:
    """Find the prefix of an unknown root, in a verb (ap-pear) or with a Latin suffix (in-vestig-ate)."""
    if not (prefix := LATIN_PREFIX.match(stem)):
        return ()
    root = stem[prefix.end() :]
    if len(root) < 4 or not ROOT_SHAPE.match(root) or (prefix[0][-1] in "aeiou" and root[0] in "aeiou"):
        return ()
    morph = Morph(prefix[0], prefix[0], "prefix")
    if parts := _LATIN_WORD.fullmatch(root):
        return morph, Morph(parts[1], parts[1], "root"), Morph(parts[2], parts[2], "suffix")
    is_latin = VERB in classes or _LATIN_WORD.match(rest_of_word, prefix.end())
    return (morph, Morph(root, root, "root")) if is_latin else ()


def _is_likely(
    prefixes: _Reading,
    roots: _Reading,
    suffixes: _Reading,
    inventory: Inventory,
    classes: str,
    follows_root: bool,
) -> bool:
    letters = min(len(root.canonical) for root in roots)
    ending = sum(len(suffix.surface) for suffix in suffixes)
    is_listed = all(root.canonical in inventory.roots for root in roots)
    if len(roots) > 1:
        least = 8 if NAME in classes else 7 - roots[0].surface.endswith("o")
        return is_listed and letters >= 3 and sum(len(root.surface) for root in roots) >= least
    if NAME in classes or letters < 3:
        return False
    if prefixes:
        # `permit` has a short root, and `person` has none.
        is_long = len(roots[0].surface) > 3 or ending > 1 or VERB in classes
        return is_long and (
            is_listed or len(prefixes[-1].surface) <= _SHORT_PREFIX or prefixes[-1].surface in _LONG_LATIN
        )
    return is_listed and (follows_root or letters >= 5 or (ending > 1 and letters + ending >= 7))


def _is_attested(morph: Morph, hints: frozenset[str]) -> bool:
    return morph.canonical + "-" * (morph.kind == "prefix") in hints


def _attested_prefix(stem: str, hints: frozenset[str]) -> _Reading:
    """A listed example keeps its prefix, though its root is unknown."""
    for size in range(min(len(stem) - 3, _LONGEST_MORPH), 0, -1):
        prefix = Morph(stem[:size], stem[:size], "prefix")
        if _is_attested(prefix, hints):
            return prefix, Morph(stem[size:], stem[size:], "root")
    return ()


def _prefixes(stem: str, hints: frozenset[str], inventory: Inventory) -> Iterator[tuple[_Reading, str]]:
    """Yield up to two prefixes, and what follows them."""

    def first(text: str) -> Iterator[tuple[Morph, str]]:
        latin = LATIN_PREFIX.match(text)
        for size in range(1, min(len(text) - 2, _LONGEST_MORPH)):
            if (form := text[:size]) in inventory.prefixes:
                prefix = Morph(form, form, "prefix")
                is_sure = size > _SHORT_PREFIX or form in _SURE_PREFIXES or (latin and latin[0] == form)
                if is_sure or _is_attested(prefix, hints):
                    yield prefix, text[size:]

    yield (), stem
    for outer, rest in first(stem):
        yield (outer,), rest
        for inner, remainder in first(rest):
            yield (outer, inner), remainder


def _roots(text: str, inventory: Inventory) -> Iterator[tuple[_Reading, str]]:
    """Yield one root or two, and what follows them."""

    def first(text: str) -> Iterator[tuple[Morph, str]]:
        for size in range(2, min(len(text), _LONGEST_MORPH) + 1):
            if (form := text[:size]) in inventory.roots or form in inventory.bound:
                for ending in _ENDINGS:
                    if text.startswith(ending, size):
                        yield Morph(form + ending, form, "root"), text[size + len(ending) :]

    for outer, rest in first(text):
        if _may_end(outer, rest):
            yield (outer,), rest
        for inner, remainder in first(rest):
            if _may_end(inner, remainder):
                yield (outer, inner), remainder


def _may_end(root: Morph, rest: str) -> bool:
    """The last root links to nothing, and its `e` is silent only at the end or before a consonant."""
    ending = root.surface.removeprefix(root.canonical)
    return not ending or (ending == "e" and rest in ("", "ment"))


def _suffixes(text: str, inventory: Inventory) -> _Reading | None:
    """Return the one or two suffixes that spell a text. The first of two may have lost its `e`."""
    if not text or text in inventory.suffixes:
        return (Morph(text, text, "suffix"),) if text else ()
    for size in range(2, min(len(text) - 1, _LONGEST_MORPH)):
        inner, outer = text[:size], text[size:]
        if outer in inventory.suffixes:
            for form in (inner, inner + "e"):
                if form in inventory.suffixes and form[0] in "aeiou":
                    return Morph(inner, form, "suffix"), Morph(outer, outer, "suffix")
    return None
