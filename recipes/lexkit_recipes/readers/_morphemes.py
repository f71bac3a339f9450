"""English morphemes: ECDICT's roots and affixes, and gold segmentations of words.

The segmentations are from Morpho Challenge 2010 and the SIGMORPHON 2022 shared task.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lexkit import InputError

# Each word has one or more analyses, and each analysis spells the word.
Gold = dict[str, list[list[str]]]
# What may happen to the end of a morph before another.
_CHANGES = (("(?:[aeioy]|u[ms]|is)$", ""), ("y$", "i"), ("(.)$", r"\1\1"), ("ble$", "bil"))


class Morpheme(NamedTuple):
    """`forms` are its spellings, such as `spect`, `spec` and `spic`."""

    kind: str
    forms: list[str]
    meaning: str
    examples: list[str]
    source: str


def read_roots(folder: Path) -> list[Morpheme]:
    """Homographs lose their numbers, and affixes their hyphens."""
    return [
        Morpheme(
            kind=entry["class"].split()[-1],
            forms=list(dict.fromkeys(re.findall("[a-z]+", heading))),
            meaning=" ".join(entry["meaning"].split()).rstrip("."),
            examples=[example.lower().rstrip("0123456789") for example in entry.get("example", ())],
            source="ecdict-roots",
        )
        for heading, entry in json.loads((folder / "wordroot.txt").read_bytes()).items()
    ]


def read_morpho_challenge(folder: Path) -> Gold:
    """Read lines of `word<TAB>surface:label ...`, where commas separate analyses and `~` is no morph."""
    path = folder / "goldstd_combined.segmentation.eng"
    if not path.is_file():
        raise InputError(f"{path} is missing; give the folder that holds the Morpho Challenge annotations.")
    gold: Gold = {}
    for number, line in enumerate(path.read_text("latin-1").lower().splitlines(), 1):
        if not line.strip():
            continue
        word, *morphs = line.split()
        analyses = [re.findall(r"(?<!\S)([^\s:~]+):", part) for part in " ".join(morphs).split(", ")]
        if any("".join(analysis) != word for analysis in analyses):
            raise InputError(
                f"{path}, line {number}: {line!r} is not an annotation. Expected a word and the morphs that "
                "spell it, like 'bearer<TAB>bear:bear_V er:er_s'; a word list cannot serve as annotations."
            )
        gold[word] = analyses
    if not gold:
        raise InputError(f"{path} holds no annotations; fetch morphochallenge-2010 again.")
    return gold


def read_sigmorphon(folder: Path) -> Gold:
    """Read the rows whose morphs spell the word; the others restore letters, as in `happy @@ness`."""
    return {word: [morphs] for word, morphs in _canonical_rows(folder) if "".join(morphs) == word}


def read_respelt_sigmorphon(folder: Path) -> Gold:
    """Read the other rows, where the rules of spelling lead from their morphs to the word."""
    rows = ((word, morphs) for word, morphs in _canonical_rows(folder) if "".join(morphs) != word)
    return {word: [pieces] for word, morphs in rows if (pieces := _surfaces(word, morphs))}


def _canonical_rows(folder: Path) -> Iterator[tuple[str, list[str]]]:
    for line in (folder / "eng.word.dev.tsv").read_text("utf-8").lower().splitlines():
        word, morphs, _ = line.split("\t")
        yield word, morphs.split(" @@")


def _surfaces(word: str, morphs: list[str]) -> list[str] | None:
    """
    >>> _surfaces("happiness", ["happy", "ness"]), _surfaces("ran", ["run", "ed"])
    (['happi', 'ness'], None)
    """
    morph, *others = morphs
    if not others:
        return [word] if word in (morph, "e" + morph) else None
    changed = [re.sub(old, new, morph) for old, new in _CHANGES]
    for piece in filter(None, dict.fromkeys([morph, *changed])):
        if word.startswith(piece) and (rest := _surfaces(word[len(piece) :], others)):
            return [piece, *rest]
    return None
