"""The kind and the canonical form of each piece of a word."""

from lexkit_recipes.morphology._classical import Morph, read_latin_prefix, read_stem
from lexkit_recipes.morphology._inventory import Inventory
from lexkit_recipes.morphology._lexicon import (
    COMPARED,
    INFLECTED,
    NAME,
    UNKNOWN,
    Lexicon,
    restore,
)

_PLAIN_ENDINGS = {"es": "s", "d": "ed", "n": "en", "st": "est", "r": "er"}
_EVERYDAY = 4.0  # Zipf: `photo` and `radio` are better known than their roots
_CHANGED_SUFFIXES = (("i", "y"), ("bi", "ble"), ("bil", "ble"), ("ab", "able"), ("ll", "l"), ("pp", "p"))
_NO_HINTS = frozenset[str]()
_LINKS = ("o", "i")


def analyse(pieces: list[str], inventory: Inventory, lexicon: Lexicon) -> list[Morph]:
    """Return the morphs of a run of letters that has been cut into `pieces`. A stem may be cut further."""
    word, pieces = "".join(pieces), _attach_links(pieces)
    classes = lexicon.get(word, UNKNOWN)[1]
    morphs: list[Morph] = []
    for index, (piece, kind) in enumerate(
        zip(pieces, _kinds(pieces, classes, inventory, lexicon), strict=True)
    ):
        following = "".join(pieces[index + 1 :])
        if kind == "root":
            stem = restore(piece, following, lexicon) or piece
            follows_root = bool(morphs) and morphs[-1].kind == "root" and morphs[-1].surface.endswith(_LINKS)
            stem_classes = NAME if NAME in classes else lexicon.get(stem, UNKNOWN)[1]
            hints = inventory.examples.get(stem, _NO_HINTS) | inventory.examples.get(word, _NO_HINTS)
            reading = read_stem(stem, hints, inventory, stem_classes, follows_root)
            if not reading and NAME not in stem_classes:
                reading = read_latin_prefix(stem, stem_classes, piece + following)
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


def _kinds(pieces: list[str], classes: str, inventory: Inventory, lexicon: Lexicon) -> list[str]:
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


def _suffix(piece: str, following: str, inventory: Inventory) -> str | None:
    """Return the suffix that a piece stands for, whose end may have changed before the next."""
    forms = [_PLAIN_ENDINGS.get(piece, piece)]
    if following:
        forms += [
            piece + "e",
            *(piece.removesuffix(old) + new for old, new in _CHANGED_SUFFIXES if piece.endswith(old)),
        ]
        forms.sort(key=lambda form: form != "y")  # `i` is `y` rather than `ie`
    return next((form for form in forms if form in inventory.suffixes or form in inventory.inflections), None)


def _tidy(morph: Morph, inventory: Inventory, lexicon: Lexicon) -> Morph:
    """A root's canonical form keeps a silent `e`, and loses a linking vowel."""
    form = morph.surface
    if morph.kind != "root":
        return morph
    is_linked = (
        form.endswith(_LINKS) and len(form) > 3 and (form[:-1] in inventory.roots or form != morph.canonical)
    )
    if is_linked and lexicon.get(form, UNKNOWN)[0] < _EVERYDAY:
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
