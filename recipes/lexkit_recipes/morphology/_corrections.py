"""Correcting the classifier's cuts where the lexicon knows better."""

from itertools import pairwise

from lexkit_recipes.morphology._inventory import Inventory
from lexkit_recipes.morphology._lexicon import COMMON_ZIPF, INFLECTED, NAME, UNKNOWN, Lexicon, restore

_SHORT_SUFFIX = 3  # letters, which often end a word by chance
_SHORTEST_STEM = 3  # letters
_COMPOUND_PART = 4  # letters; shorter words meet by chance, as in `carpet`
_STEM_LEAD = 0.3  # Zipf: a stem is twice as common as what derives from it


def cut_at(token: str, cuts: set[int]) -> list[str]:
    return [token[start:end] for start, end in pairwise([0, *sorted(cuts), len(token)])]


def corrected_pieces(token: str, cuts: set[int], inventory: Inventory, lexicon: Lexicon) -> list[str]:
    """Part a word from its affix if it has a relative without it, and mend one that only looks derived."""
    if joints := lexicon.get(token, UNKNOWN)[2]:
        cuts = cuts | {
            cut
            for cut in range(2, len(token))
            if joints >> cut & 1 and cuts.isdisjoint((cut - 1, cut + 1))
            if _is_ending(token[cut:], inventory) or token[:cut] in inventory.prefixes
        }
    if cuts and _only_looks_inflected(token, max(cuts), inventory, lexicon):
        cuts = cuts - {max(cuts)}
    first, *others = cut_at(token, cuts)
    pieces = [first]
    for piece in others:
        if (
            len(piece) <= _SHORT_SUFFIX
            and _is_ending(piece, inventory)
            and _is_whole(pieces[-1], piece, lexicon)
        ):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return [part for piece in pieces for part in _compounded(piece, inventory, lexicon)]


def _only_looks_inflected(token: str, cut: int, inventory: Inventory, lexicon: Lexicon) -> bool:
    """`something` and `as` are common, are the forms of no lemma, and have no stem to speak of."""
    zipf, classes, joints = lexicon.get(token, UNKNOWN)
    stem, ending = token[:cut], token[cut:]
    if ending not in inventory.inflections or zipf < COMMON_ZIPF or joints or INFLECTED in classes:
        return False
    return len(stem) < _SHORTEST_STEM or not restore(stem, ending, lexicon)


def _compounded(piece: str, inventory: Inventory, lexicon: Lexicon) -> list[str]:
    """Part a word that is two commoner ones, such as `honeymoon`."""
    zipf, classes, _ = lexicon.get(piece, UNKNOWN)
    if zipf and NAME not in classes:
        for cut in range(_COMPOUND_PART, len(piece) - _COMPOUND_PART + 1):
            parts = [piece[:cut], piece[cut:]]
            rarer = min(lexicon.get(part, UNKNOWN)[0] for part in parts)
            if rarer >= max(zipf, COMMON_ZIPF) and not _is_ending(parts[1], inventory):
                return parts
    return [piece]


def _is_ending(piece: str, inventory: Inventory) -> bool:
    return piece in inventory.suffixes or piece in inventory.inflections or piece == "i"


def _is_whole(stem: str, ending: str, lexicon: Lexicon) -> bool:
    """`corner` is common, has no relative, and is no rarer than `corn`."""
    zipf, _, joints = lexicon.get(stem + ("y" if ending == "i" else ending), UNKNOWN)
    if zipf < COMMON_ZIPF or joints:
        return False
    word = stem if stem.endswith(stem[-1] * 2) and stem in lexicon else restore(stem, ending, lexicon)
    return word is not None and lexicon[word][0] < zipf + _STEM_LEAD
