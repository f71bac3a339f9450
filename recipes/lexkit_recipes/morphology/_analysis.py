"""The kind and the canonical form of each piece of a word, and the Latin and Greek roots in its stem.

Short roots turn up by chance, so a reading must explain the whole stem, and needs evidence beyond one root.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lexkit_recipes.morphology._inventory import (
    COMPARED,
    EVERYDAY_ZIPF,
    INFLECTED,
    LATIN_PREFIX,
    NAME,
    ROOT_SHAPE,
    UNKNOWN,
    VERB,
    MorphLists,
    WordFacts,
    restore,
)

_ENDINGS = ("", "e", "o", "i")  # of a root: a silent letter, or the vowel that links it to another
_LONGEST_MORPH = 12
# A prefix as short as these is believed only before the right letters, or in a listed example.
_SHORT_PREFIX = 3
_SURE_PREFIXES = {"ana", "apo", "dia", "dys", "epi", "eu", "mis", "non", "se", "sym", "syn", "un"}
_LONG_LATIN = {"circum", "contra", "counter", "inter", "intro", "super", "trans"}
_LATIN_WORD = re.compile(
    r"(.{3,}?)(at(?:e|ion|ive|or|ory)|[ae]n(?:t|ce|cy)|ion|i?ous|i[tv]e|ity|[ao]ry|[ai]ble|ure)"
)

_PLAIN_ENDINGS = {"es": "s", "d": "ed", "n": "en", "st": "est", "r": "er"}
_CHANGED_SUFFIXES = (("i", "y"), ("bi", "ble"), ("bil", "ble"), ("ab", "able"), ("ll", "l"), ("pp", "p"))
_NO_HINTS = frozenset[str]()
_LINKS = ("o", "i")


class Morph(NamedTuple):
    surface: str
    canonical: str
    kind: str


_Reading = tuple[Morph, ...]


def analyse(pieces: list[str], inventory: MorphLists, lexicon: WordFacts) -> list[Morph]:
    """Return the morphs of a run of letters that has been split into `pieces`. A stem may be split again."""
    word, pieces = "".join(pieces), _attach_links(pieces)
    classes = lexicon.get(word, UNKNOWN)[1]
    morphs: list[Morph] = []
    kinds = _kinds(pieces, classes, inventory, lexicon)
    for index, (piece, kind) in enumerate(zip(pieces, kinds, strict=True)):
        following = "".join(pieces[index + 1 :])
        if kind == "root":
            stem = restore(piece, following, lexicon) or piece
            follows_root = bool(morphs) and morphs[-1].kind == "root" and morphs[-1].surface.endswith(_LINKS)
            stem_classes = NAME if NAME in classes else lexicon.get(stem, UNKNOWN)[1]
            hints = inventory.examples.get(stem, _NO_HINTS) | inventory.examples.get(word, _NO_HINTS)
            reading = _read_stem(stem, hints, inventory, stem_classes, follows_root)
            if not reading and NAME not in stem_classes:
                reading = _read_latin_prefix(stem, stem_classes, piece + following)
            if len(reading) < 2:
                reading = (Morph(stem, stem, "root"),)
            morphs += _spell(piece, [_tidy(morph, inventory, lexicon) for morph in reading])
        elif kind == "prefix":
            morphs.append(Morph(piece, piece, kind))
        else:
            morphs.append(Morph(piece, _suffix(piece, following, inventory) or piece, kind))
    return morphs


def _attach_links(pieces: list[str]) -> list[str]:
    """Give a linking vowel to the root before it: `psych ology` and `psych o logy` are `psycho logy`."""
    joined = pieces[:1]
    for index, piece in enumerate(pieces[1:], 1):
        is_alone = piece == "o" and index < len(pieces) - 1
        if is_alone or piece.startswith(("olog", "ograph", "omet")):
            joined[-1] += "o"
            piece = piece[1:]
        joined += filter(None, [piece])
    return joined


def _kinds(pieces: list[str], classes: str, inventory: MorphLists, lexicon: WordFacts) -> list[str]:
    """Take affixes from both ends, and leave a root."""
    if len(pieces) == 1:
        return ["root"]
    kinds, first, last = ["root"] * len(pieces), 0, len(pieces) - 1
    ending = _PLAIN_ENDINGS.get(pieces[-1], pieces[-1])
    is_irregular = (ending == "er" and COMPARED in classes) or (ending == "en" and INFLECTED in classes)
    if ending in inventory.inflections or is_irregular:
        kinds[last] = "inflection"
        last -= 1

    def is_suffix(index: int) -> bool:
        piece, following = pieces[index], "".join(pieces[index + 1 :])
        is_scrap = len(piece) < 3 and lexicon.get(piece, UNKNOWN)[0] < 5
        return is_scrap or bool(_suffix(piece, following, inventory))

    def is_prefix(index: int) -> bool:
        piece = pieces[index]
        return piece in inventory.prefixes and not (len(piece) > 3 and piece in inventory.roots)

    # In `dis able`, what looks like a suffix is the only root.
    while first < last and is_prefix(first) and (len(pieces[first + 1]) > 2 or not is_suffix(first + 1)):
        kinds[first] = "prefix"
        first += 1
    for index in range(first + 1, last + 1):
        if is_suffix(index):
            kinds[index] = "suffix"
    return kinds


def _suffix(piece: str, following: str, inventory: MorphLists) -> str | None:
    """Return the suffix that a piece stands for, whose end may have changed before the next."""
    forms = [_PLAIN_ENDINGS.get(piece, piece)]
    if following:
        forms += [
            piece + "e",
            *(piece.removesuffix(old) + new for old, new in _CHANGED_SUFFIXES if piece.endswith(old)),
        ]
        forms.sort(key=lambda form: form != "y")  # `i` is `y` rather than `ie`
    return next((form for form in forms if form in inventory.suffixes or form in inventory.inflections), None)


def _tidy(morph: Morph, inventory: MorphLists, lexicon: WordFacts) -> Morph:
    """A root's canonical form keeps a silent `e`, and loses a linking vowel."""
    form = morph.surface
    if morph.kind != "root":
        return morph
    is_linked = (
        form.endswith(_LINKS) and len(form) > 3 and (form[:-1] in inventory.roots or form != morph.canonical)
    )
    # `photo` and `radio` are better known than their roots.
    if is_linked and lexicon.get(form, UNKNOWN)[0] < EVERYDAY_ZIPF:
        form = form[:-1]
    return Morph(morph.surface, form, morph.kind)


def _spell(piece: str, morphs: list[Morph]) -> list[Morph]:
    """Share out the letters of a piece among the morphs of its stem, whose end may be spelt otherwise."""
    spelt: list[Morph] = []
    for morph in morphs:
        if piece:
            surface = piece if morph is morphs[-1] else piece[: len(morph.surface)]
            spelt.append(Morph(surface, morph.canonical, morph.kind))
            piece = piece[len(surface) :]
    return spelt


@lru_cache(2**17)
def _read_stem(
    stem: str, hints: frozenset[str], inventory: MorphLists, classes: str, follows_root: bool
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


def _read_latin_prefix(stem: str, classes: str, rest_of_word: str) -> _Reading:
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
    inventory: MorphLists,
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


def _prefixes(stem: str, hints: frozenset[str], inventory: MorphLists) -> Iterator[tuple[_Reading, str]]:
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


def _roots(text: str, inventory: MorphLists) -> Iterator[tuple[_Reading, str]]:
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


def _suffixes(text: str, inventory: MorphLists) -> _Reading | None:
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
