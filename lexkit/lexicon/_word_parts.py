"""Which of the parts that a segmenter finds in a word are likely enough to be stated.

A segmenter sees only spelling, and so finds `butt` in `butter`. Here a logistic regression weighs each of
its boundaries against the word's definitions. `benchmarks/word_parts.py` fits the weights.
"""

import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from lexkit.store._manifest import Json

if TYPE_CHECKING:  # A lookup uses this module, and needs no pandas.
    from lexkit.lexicon._tables import Tables

LIKELY = 0.8  # the least confidence of a segmentation that is stated

_WORD_OF_PHRASE = re.compile(r"[^\s-]+")
_LETTERS = re.compile(r"[^\W\d_]+")
_SHORTEST_STEM = 3  # letters
_SHORTEST_WORD = 4  # letters; a shorter piece is often a word by chance
_FAMILIAR_ZIPF, _COMMON_ZIPF = 2.5, 3.5
_FEW = 1 / 3  # of a word's definitions

_Zipf = Callable[[str], float | None]  # None for a string that is no word

# What each feature adds to the log odds of a boundary: in `morphology`, and among pieces of unknown kind.
WEIGHTS: dict[str, tuple[float, float]] = {
    "compound": (-2.14, 0.45),
    "half mentioned": (0.52, 0.94),
    "in morphemes": (2.89, -0.18),
    "inflection": (-0.16, 0.0),
    "looks derived": (-1.02, -0.22),
    "mentioned": (0.75, 1.21),
    "mentioned first": (-0.36, 0.08),
    "mentioned whole": (1.09, 0.82),
    "prefix": (-2.14, -0.64),
    "share mentioning": (1.15, 0.51),
    "short affix": (-0.34, 0.52),
    "short stem": (-0.42, -0.74),
    "stem is a word": (-0.15, 0.4),
    "stem is familiar": (0.66, 0.0),
    "stem's lead": (0.47, 0.4),
    "suffix": (-1.92, 0.02),
    "undefined": (-0.31, -0.1),
    "zipf": (-0.03, -0.12),
}


class Part(NamedTuple):
    """A piece of a word. It is `listed` if a dictionary of roots gives the word as an example of it."""

    surface: str
    canonical: str
    kind: str | None = None
    meaning: str | None = None
    listed: bool = False


class WordEvidence(NamedTuple):
    """`morphemes` spell the word, and so do the finer `morphs`, if there are any."""

    word: str
    morphemes: Sequence[str]
    morphs: Sequence[Part]
    definitions: Sequence[str]
    zipf_of: _Zipf

    @property
    def pieces(self) -> Sequence[Part]:
        return list(map(self._as_defined, self.morphs)) or [Part(piece, piece) for piece in self.morphemes]

    def _as_defined(self, morph: Part) -> Part:
        """A definition that has `butt` or `butts` shows that this root is no respelling of `but`."""
        if morph.kind != "root" or morph.surface == morph.canonical:
            return morph
        used = words_in([text for text in self.definitions if morph.surface in text])
        is_used = morph.surface in used or morph.surface + "s" in used
        return morph._replace(canonical=morph.surface) if is_used else morph


def segmentation(evidence: WordEvidence) -> tuple[list[Part], float]:
    """Return a word's parts, and the chance that every boundary between them is right.

    The weakest boundaries go until the rest are likely, or one is left. A phrase is just its words.
    """
    words = _WORD_OF_PHRASE.findall(evidence.word)
    if words != [evidence.word]:
        return [Part(word, word) for word in words], 1.0
    pieces, column = evidence.pieces, 0 if evidence.morphs else 1
    if len(pieces) < 2:
        return list(pieces), 1.0
    chances = {}
    for place, features in enumerate(boundary_features(evidence, pieces), 1):
        odds = sum([WEIGHTS[name][column] * value for name, value in features.items() if value])
        is_listed = _is_listed(pieces[place - 1], pieces[place], evidence.zipf_of)
        chances[place] = 1.0 if is_listed else 1 / (1 + math.exp(-odds))
    while len(chances) > 1 and math.prod(chances.values()) < LIKELY:
        del chances[min(chances, key=chances.__getitem__)]
    parts = [_joined(pieces[start:end]) for start, end in pairwise([0, *chances, len(pieces)])]
    return parts, round(math.prod(chances.values()), 3)


def _is_listed(before: Part, after: Part, zipf_of: _Zipf) -> bool:
    """A listed piece vouches for a boundary, unless it leaves a scrap, as `bi` does in `billion`."""
    return (before.listed or after.listed) and all(
        part.meaning or (zipf_of(part.canonical) or 0) >= _FAMILIAR_ZIPF for part in (before, after)
    )


def stated(parts: Sequence[Part], confidence: float) -> list[Json]:
    """Return the parts as an entry shows them, or none if they are unlikely or are the whole word."""
    if len(parts) < 2 or confidence < LIKELY:
        return []
    names = ("surface", "canonical", "kind", "meaning")
    return [{**{name: getattr(part, name) for name in names}, "confidence": confidence} for part in parts]


def meanings(parts: Sequence[Json], key: str = "surface") -> dict[str, str]:
    """Return the names of a word's morphemes: what its stated parts mean in that word."""
    return {part[key]: part["meaning"] for part in parts if part["meaning"]}


def with_word_parts(tables: "Tables", entry: Json) -> Json:
    """Add `word_parts` to a word's entry. A dataset that lacks the table is judged by its definitions."""
    morphemes = [row["label"] for row in entry["labels"].get("morphemes", ())]
    if tables.language.character_morphemes:
        return entry | {"word_parts": stated([Part(piece, piece) for piece in morphemes], 1.0)}
    if tables.has("word_parts"):
        rows = tables.rows("word_parts", "word_id", entry["word_id"])
        found = [Part(row["surface"], row["canonical"], row["kind"], row["meaning"]) for row in rows]
        parts = stated(found, rows[0]["confidence"] if rows else 0.0)
    else:
        evidence = WordEvidence(
            entry["word"],
            morphemes,
            [Part(row["surface"], row["canonical"], row["kind"]) for row in entry["morphology"]],
            [row["definition"] for row in entry["definitions"]],
            lambda word: next(iter(tables.values("words", "word", word, "zipf")), None),
        )
        parts = stated(*segmentation(evidence)) if morphemes else []
    names = dict(entry["names"])
    for table, key in (("morphemes", "surface"), ("morphology", "canonical")):
        if tables.has(table):
            names[table] = meanings(parts, key)
    return entry | {"word_parts": parts, "names": {table: own for table, own in names.items() if own}}


def _joined(pieces: Sequence[Part]) -> Part:
    if len(pieces) == 1:
        return pieces[0]
    start, last = "".join(piece.surface for piece in pieces[:-1]), pieces[-1]
    kinds = {piece.kind for piece in pieces}
    kind = kinds.pop() if len(kinds) == 1 else "root" if "root" in kinds else "suffix"
    is_respelt = last.kind != "inflection" and len(last.surface) > 1
    return Part(start + last.surface, start + (last.canonical if is_respelt else last.surface), kind)


def boundary_features(evidence: WordEvidence, pieces: Sequence[Part]) -> Iterator[dict[str, float]]:
    """Describe each boundary by the stem that it leaves or, in a compound, by the weaker of the two."""
    word, zipf_of = evidence.word, evidence.zipf_of
    texts = [text.lower() for text in evidence.definitions]
    coarse = set(accumulate(map(len, evidence.morphemes)))
    kinds = [piece.kind for piece in pieces] if evidence.morphs else _guessed_kinds(pieces, zipf_of)
    # `buttered` is as familiar as `butter`.
    lemma = word.removesuffix(pieces[-1].surface) if kinds[-1] == "inflection" and len(pieces) > 2 else word
    zipf, start = max(zipf_of(word) or 0.0, zipf_of(lemma) or 0.0), 0
    for place in range(1, len(pieces)):
        before, after = pieces[place - 1], pieces[place]
        cut = start + len(before.surface)
        if kinds[place] in ("suffix", "inflection"):
            kind, affix = str(kinds[place]), after.surface
        else:
            kind, affix = ("prefix", before.surface) if kinds[place - 1] == "prefix" else ("compound", "")
        stems = []
        if kind != "prefix":
            # A relative must part from the word near the boundary, or it shows nothing of that place.
            head = word[:start] + before.canonical
            stems.append(_stem(word[:cut], head, word[:cut], word[: cut + 2], texts, zipf_of))
        if kind in ("prefix", "compound"):
            stems.append(_stem(after.surface, after.canonical, word[cut:], word, texts, zipf_of))
        stem = stems[0] if len(stems) == 1 else _Stem(*map(min, *stems))
        # `butter` can be one who butts, but its many other senses show that it is a word of its own.
        is_own_word = zipf >= _COMMON_ZIPF and stem.share < _FEW and not stem.is_first
        yield {
            kind: 1,
            "in morphemes": cut in coarse,
            "mentioned": stem.share > 0,
            "mentioned first": stem.is_first,
            "share mentioning": stem.share,
            "mentioned whole": stem.is_whole,
            "half mentioned": not stem.share and bool(stems[0].share or stems[-1].share),
            "undefined": not texts,
            "stem is a word": stem.zipf >= 0,
            "stem is familiar": stem.zipf >= _FAMILIAR_ZIPF,
            "stem's lead": max(-1, min(stem.zipf - zipf, 1)) if stem.zipf >= 0 else 0,
            "short stem": stem.letters <= _SHORTEST_STEM,
            "looks derived": is_own_word and kind in ("prefix", "suffix") and stem.letters <= _SHORTEST_WORD,
            "short affix": kind != "inflection" and 0 < len(affix) < _SHORTEST_STEM,
            "zipf": zipf,
        }
        start = cut


def _guessed_kinds(pieces: Sequence[Part], zipf_of: _Zipf) -> list[str | None]:
    """The longest piece is a root, and so is any other that is a word."""
    longest = max(range(len(pieces)), key=lambda place: len(pieces[place].surface), default=0)
    kinds: list[str | None] = []
    for place, piece in enumerate(pieces):
        is_word = len(piece.surface) >= _SHORTEST_WORD and (zipf_of(piece.surface) or 0) >= _FAMILIAR_ZIPF
        kinds.append("root" if is_word or place == longest else "prefix" if place < longest else "suffix")
    return kinds


class _Stem(NamedTuple):
    """What is left on one side of a boundary, and how the word's definitions mention it."""

    letters: int
    zipf: float  # negative if it is no word
    share: float  # of the definitions
    is_first: bool  # whether the first definition is one of them
    is_whole: bool  # whether one has the stem itself, and not only a relative


def _stem(surface: str, canonical: str, affixed: str, unlike: str, texts: list[str], zipf_of: _Zipf) -> _Stem:
    """A relative starts with the `surface`, and not with `unlike`. `affixed` has the stem's other affixes."""
    mentions, is_first, is_whole = 0, False, False
    for place, text in enumerate(texts if len(surface) >= _SHORTEST_STEM else ()):
        if surface in text or canonical in text:
            words = _LETTERS.findall(text)
            has_stem = surface in words or (canonical in words and len(canonical) > _SHORTEST_STEM)
            if has_stem or any(word.startswith(surface) and not word.startswith(unlike) for word in words):
                mentions += 1
                is_first |= place == 0
                is_whole |= has_stem
    known = [zipf for zipf in map(zipf_of, (canonical, affixed)) if zipf is not None]
    return _Stem(len(surface), max(known, default=-1.0), mentions / max(len(texts), 1), is_first, is_whole)


def words_in(texts: Collection[str]) -> set[str]:
    return set(_LETTERS.findall(" ".join(texts).lower()))
