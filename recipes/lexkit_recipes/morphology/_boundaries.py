"""Where a morph ends: a logistic regression over the places between letters, and rules that correct it."""

import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexkit_recipes.morphology._baseline import Baseline, SegmenterSettings
from lexkit_recipes.morphology._inventory import (
    COMMON_ZIPF,
    INFLECTED,
    NAME,
    UNKNOWN,
    MorphLists,
    WordFacts,
    restore,
)

_FEATURE_BITS = 20  # Features are hashed into this many.
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, and with no pattern in its bits
_WINDOW = 6  # letters on each side
_SHORTEST_WORD = 3  # inside another word; most pairs of letters are an abbreviation
_FAMILIAR_ZIPF = 2.5
_UNKNOWN_ZIPF = -1.0

_LONGEST_TOKEN = 64  # letters; a longer run is no word, and stays whole
_BATCH = 2048
_SCALE = 100  # Weights are saved as whole hundredths.
_SMALLEST_WEIGHT = 2

_SHORT_SUFFIX = 3  # letters, which often end a word by chance
_SHORTEST_STEM = 3  # letters
_COMPOUND_PART = 4  # letters; shorter words meet by chance, as in `carpet`
_STEM_LEAD = 0.3  # Zipf: a stem is twice as common as what derives from it


class BoundaryFeatures:
    """The evidence for a boundary: Morfessor's opinion, the letters, and the words on each side.

    `corn` is rarer than `corner`, while `farm` is commoner than `farmer`. Words and morphs are numbered, and
    the last number stands for any other text.
    """

    def __init__(self, baseline: Baseline, lexicon: WordFacts) -> None:
        self._settings = baseline.settings
        texts = [*lexicon, *sorted(baseline.costs.keys() - lexicon.keys()), ""]
        self._numbers = {text: number for number, text in enumerate(texts)}
        entries = [lexicon.get(text, (_UNKNOWN_ZIPF, "?", 0)) for text in texts]
        self._zipf = np.array([zipf for zipf, _, _ in entries])
        self._classes = np.array([zlib.crc32(classes.encode()) for _, classes, _ in entries])
        self._joints = np.array([joints for _, _, joints in entries], np.uint64)
        self._costs = np.array([baseline.costs.get(text, np.nan) for text in texts])

    def of(self, tokens: Sequence[str]) -> np.ndarray:
        """Describe tokens of one length. Return feature numbers: tokens by places by kinds of feature."""
        size = len(tokens[0])
        cut = np.arange(1, size)
        spans = np.full((len(tokens), size + 1, size + 1), -1)  # tokens by start by end
        for start, end in zip(*(each.tolist() for each in np.triu_indices(size + 1, 1)), strict=True):
            spans[:, start, end] = self._find([token[start:end] for token in tokens])
        left, right = _letters(tokens)
        word, head, tail = spans[:, :1, size], spans[:, 0, 1:-1], spans[:, 1:-1, size]
        stem = self._stems(tokens, spans, left, right)
        is_stem, is_tail = self._standing(stem) * 2 + (stem == head), self._standing(tail)
        stem_lead, tail_lead = self._lead(stem, word), self._lead(tail, word)
        whole = _mix(self._zipf[word] // 1.5, self._classes[word])
        before, after, over = self._inner_words(spans)
        joint, cover = self._joint(spans), self._commonest_cover(spans)
        cover_lead = np.where(stem < 0, 9, np.clip(np.round(self._zipf[stem] - cover), -2, 3))
        cover = np.floor(cover)
        doubt = self._morfessor_doubt(spans)
        sizes = {most: _mix(np.minimum(cut, most), np.minimum(size - cut, most)) for most in (4, 6)}
        kinds = [
            *([left[letters]] for letters in (2, 3, 4, 6)),
            *([right[letters]] for letters in (2, 3, 4, 6)),
            [left[1], right[3]],
            [left[2], right[2]],
            [left[3], right[3]],
            [doubt, sizes[6]],
            [doubt, right[3]],
            [is_stem, is_tail, sizes[6]],
            [is_stem, right[4]],
            [is_tail, left[5]],
            [stem_lead, np.minimum(cut, 5), right[3]],
            [stem_lead, tail_lead, sizes[4]],
            [self._classes[stem], right[4]],
            [whole, right[4]],
            [tail_lead, left[5]],
            [before, after, over],
            [before, over, right[3]],
            [after, over, left[4]],
            [whole, is_stem, is_tail],
            [self._classes[stem], self._classes[tail]],
            [joint, cover],
            [joint, cover // 2, right[3]],
            [joint, cover // 2, cover_lead],
            [joint, cover // 2, is_stem, is_tail, sizes[4]],
        ]
        hashes = [_mix(np.full(head.shape, kind + 1), *parts) for kind, parts in enumerate(kinds)]
        return np.asarray((np.stack(hashes, axis=-1) >> np.uint64(64 - _FEATURE_BITS)), np.int32)

    def _find(self, texts: Iterable[str]) -> list[int]:
        number_of = self._numbers.get
        return [number_of(text, -1) for text in texts]

    def _stems(
        self, tokens: Sequence[str], spans: np.ndarray, left: list[np.ndarray], right: list[np.ndarray]
    ) -> np.ndarray:
        """Return the commonest word that may end at each place: `hop`, `hope`, or `happy` for `happi`."""
        cuts = range(1, len(tokens[0]))
        with_e = np.array([self._find([token[:cut] + "e" for token in tokens]) for cut in cuts]).T
        with_y = np.array([self._find([token[:cut] + "y" for token in tokens]) for cut in range(cuts.stop)]).T
        before_vowel = np.isin(right[1], list(map(ord, "aeiouy")))
        is_doubled = left[1] == np.roll(left[1], 1, axis=1)
        stems = np.stack(
            [
                spans[:, 0, 1:-1],
                np.where(before_vowel, with_e, -1),
                np.where(before_vowel & is_doubled, spans[:, 0, :-2], -1),
                np.where(left[1] == ord("i"), with_y[:, :-1], np.where(before_vowel, with_y[:, 1:], -1)),
            ]
        )
        return np.asarray(np.choose(self._zipf[stems].argmax(axis=0), stems))

    def _standing(self, parts: np.ndarray) -> np.ndarray:
        """Say whether each part is no word, a rare one or a common one."""
        return np.asarray(np.digitize(self._zipf[parts], [0, _FAMILIAR_ZIPF]))

    def _lead(self, parts: np.ndarray, word: np.ndarray) -> np.ndarray:
        """Return how much commoner than the word each part is, or a code for which of them is unknown."""
        lead = np.clip(np.round(self._zipf[parts] - self._zipf[word]), -2, 2)
        return np.where(self._zipf[parts] < 0, 3, np.where(self._zipf[word] < 0, 4, lead))

    def _joint(self, spans: np.ndarray) -> np.ndarray:
        """Say whether each place is a joint of the word (2), of a word inside it (1), or of none (0)."""
        joints = self._joints[spans] << np.arange(spans.shape[1], dtype=np.uint64)[:, None]
        places = np.arange(1, spans.shape[1] - 1, dtype=np.uint64)
        inner = np.bitwise_or.reduce(joints, axis=(1, 2))[:, None]
        return np.asarray((inner >> places & 1) + (joints[:, :1, -1] >> places & 1))

    def _commonest_cover(self, spans: np.ndarray) -> np.ndarray:
        """Return the frequency of the commonest word of four letters or more that a boundary would break."""
        zipf = np.where(_lengths(spans) > _SHORTEST_WORD, self._zipf[spans], _UNKNOWN_ZIPF)
        zipf[:, 0, -1] = self._zipf[spans[:, 0, -1]]
        return np.stack(
            [zipf[:, :cut, cut + 1 :].max(axis=(1, 2)) for cut in range(1, spans.shape[1] - 1)], 1
        )

    def _inner_words(self, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the length, up to 7, of the longest word that ends at, starts at, and spans each place."""
        size, lengths = spans.shape[1] - 1, _lengths(spans)
        is_inner = (self._zipf[spans] >= 0) & (lengths >= _SHORTEST_WORD) & (lengths < size)
        words = np.where(is_inner, np.minimum(lengths, 7), 0).astype(np.int8)
        spanning = [words[:, : cut - 1, cut + 2 :].max(axis=(1, 2), initial=0) for cut in range(1, size)]
        return words.max(axis=1)[:, 1:-1], words.max(axis=2)[:, 1:-1], np.stack(spanning, axis=1)

    def _morfessor_doubt(self, spans: np.ndarray) -> np.ndarray:
        """Return, in bands, what each boundary adds to the cost of Morfessor's cheapest reading."""
        size = spans.shape[1] - 1
        new = self._settings.new_morph_cost + self._settings.new_letter_cost * _lengths(spans)
        costs = np.where(np.isnan(known := self._costs[spans]), new, known)
        forward, backward = np.zeros((2, len(spans), size + 1))
        for end in range(1, size + 1):
            start = size - end
            forward[:, end] = (forward[:, :end] + costs[:, :end, end]).min(axis=1)
            backward[:, start] = (costs[:, start, start + 1 :] + backward[:, start + 1 :]).min(axis=1)
        return np.asarray(np.digitize((forward + backward - forward[:, -1:])[:, 1:-1], [0.01, 2.01, 5.01]))


def _lengths(spans: np.ndarray) -> np.ndarray:
    places = np.arange(spans.shape[1])
    return places - places[:, None]


def _letters(tokens: Sequence[str]) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Hash the 0, 1, 2 and more letters before each place, and after it. One letter's hash is its code."""
    size = len(tokens[0])
    codes = np.array(tokens).view(np.uint32).reshape(-1, size)
    padded = np.pad(codes.astype(np.uint64), ((0, 0), (_WINDOW, _WINDOW)))
    places = np.arange(1, size) + _WINDOW
    left, right = ([np.zeros(1, np.uint64)] for _ in range(2))
    for distance in range(_WINDOW):
        left.append(left[-1] * _MIXER + padded[:, places - 1 - distance])
        right.append(right[-1] * _MIXER + padded[:, places + distance])
    return left, right


def _mix(*parts: np.ndarray) -> np.ndarray:
    mixed = np.zeros(1, np.uint64)
    for part in parts:
        mixed = (mixed + part.astype(np.int64).view(np.uint64)) * _MIXER
        mixed ^= mixed >> np.uint64(32)
    return mixed


class BoundaryExample(NamedTuple):
    token: str
    cuts: set[int]
    weight: float


class BoundaryClassifier:
    def __init__(
        self, features: BoundaryFeatures, weights: Mapping[str, int], settings: SegmenterSettings
    ) -> None:
        self._features, self._threshold = features, settings.threshold * _SCALE
        self._weights = np.zeros(2**_FEATURE_BITS, np.int16)
        self._weights[list(map(int, weights))] = list(weights.values())

    def cuts(self, tokens: Sequence[str]) -> list[set[int]]:
        """Return the places whose odds pass the threshold, in each run of letters."""
        found: list[set[int]] = [set() for _ in tokens]
        for rows, features in _batches(tokens, self._features):
            odds = self._weights[features].sum(axis=-1)
            for row, place in np.argwhere(odds > self._threshold).tolist():
                cuts = found[rows[row]]
                # Few single letters are morphs, so of the two boundaries around another, the likelier stays.
                if place in cuts and tokens[rows[row]][place] not in "aiosy":
                    if odds[row, place] <= odds[row, place - 1]:
                        continue
                    cuts.remove(place)
                cuts.add(place + 1)
        return found


def fit_weights(
    examples: list[BoundaryExample], features: BoundaryFeatures, settings: SegmenterSettings, seed: int
) -> dict[str, int]:
    """Return weights by feature number. The dual solver uses no BLAS, whose sums vary with its threads."""
    # Slow to import, and segmenting needs none of it.
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    batches = list(_batches([example.token for example in examples], features))
    ordered = [examples[row] for rows, _ in batches for row in rows]
    is_cut = [place in cuts for token, cuts, _ in ordered for place in range(1, len(token))]
    if len(set(is_cut)) < 2:
        return {}
    numbers = np.concatenate([batch.reshape(-1, batch.shape[-1]) for _, batch in batches])
    starts = np.arange(0, numbers.size + 1, numbers.shape[1], dtype=np.int32)
    matrix = sparse.csr_array(
        (np.ones(numbers.size), numbers.ravel(), starts), (len(numbers), 2**_FEATURE_BITS)
    )
    model = LogisticRegression(
        C=settings.inverse_penalty,
        solver="liblinear",
        dual=True,
        fit_intercept=False,
        max_iter=settings.passes,
        random_state=seed % 2**32,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(matrix, is_cut, [weight for token, _, weight in ordered for _ in token[1:]])
    weights = np.round(model.coef_[0] * _SCALE).astype(int)
    return {str(number): int(weights[number]) for number in np.flatnonzero(abs(weights) >= _SMALLEST_WEIGHT)}


def _batches(tokens: Sequence[str], features: BoundaryFeatures) -> Iterator[tuple[list[int], np.ndarray]]:
    """Yield the rows of some tokens of one length, and their features."""
    sizes = list(map(len, tokens))
    for size, group in groupby(sorted(range(len(tokens)), key=sizes.__getitem__), sizes.__getitem__):
        rows = list(group) if 1 < size <= _LONGEST_TOKEN else []
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            yield batch, features.of([tokens[row] for row in batch])


def split_at(token: str, cuts: set[int]) -> list[str]:
    return [token[start:end] for start, end in pairwise([0, *sorted(cuts), len(token)])]


def corrected_pieces(token: str, cuts: set[int], inventory: MorphLists, lexicon: WordFacts) -> list[str]:
    """Separate an affix if the word has a relative without it, and rejoin a word that only looks derived."""
    if joints := lexicon.get(token, UNKNOWN)[2]:
        cuts = cuts | {
            cut
            for cut in range(2, len(token))
            if joints >> cut & 1 and cuts.isdisjoint((cut - 1, cut + 1))
            if _is_ending(token[cut:], inventory) or token[:cut] in inventory.prefixes
        }
    if cuts and _only_looks_inflected(token, max(cuts), inventory, lexicon):
        cuts = cuts - {max(cuts)}
    first, *others = split_at(token, cuts)
    pieces = [first]
    for piece in others:
        is_short_ending = len(piece) <= _SHORT_SUFFIX and _is_ending(piece, inventory)
        if is_short_ending and _is_whole(pieces[-1], piece, lexicon):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return [part for piece in pieces for part in _compounded(piece, inventory, lexicon)]


def _only_looks_inflected(token: str, cut: int, inventory: MorphLists, lexicon: WordFacts) -> bool:
    """`something` and `as` are common, are the forms of no lemma, and have no stem to speak of."""
    zipf, classes, joints = lexicon.get(token, UNKNOWN)
    stem, ending = token[:cut], token[cut:]
    if ending not in inventory.inflections or zipf < COMMON_ZIPF or joints or INFLECTED in classes:
        return False
    return len(stem) < _SHORTEST_STEM or not restore(stem, ending, lexicon)


def _compounded(piece: str, inventory: MorphLists, lexicon: WordFacts) -> list[str]:
    """Split a word that is two commoner ones, such as `honeymoon`."""
    zipf, classes, _ = lexicon.get(piece, UNKNOWN)
    if zipf and NAME not in classes:
        for cut in range(_COMPOUND_PART, len(piece) - _COMPOUND_PART + 1):
            parts = [piece[:cut], piece[cut:]]
            rarer = min(lexicon.get(part, UNKNOWN)[0] for part in parts)
            if rarer >= max(zipf, COMMON_ZIPF) and not _is_ending(parts[1], inventory):
                return parts
    return [piece]


def _is_ending(piece: str, inventory: MorphLists) -> bool:
    return piece in inventory.suffixes or piece in inventory.inflections or piece == "i"


def _is_whole(stem: str, ending: str, lexicon: WordFacts) -> bool:
    """`corner` is common, has no relative, and is no rarer than `corn`."""
    zipf, _, joints = lexicon.get(stem + ("y" if ending == "i" else ending), UNKNOWN)
    if zipf < COMMON_ZIPF or joints:
        return False
    word = stem if stem.endswith(stem[-1] * 2) and stem in lexicon else restore(stem, ending, lexicon)
    return word is not None and lexicon[word][0] < zipf + _STEM_LEAD
