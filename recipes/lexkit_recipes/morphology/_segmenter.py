"""The trained morpheme model, which segments any word, and the tables `morphemes` and `morphology`."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property

import pandas as pd
import regex

from lexkit import Dataset, InputError, Language
from lexkit._background import in_background
from lexkit_recipes.morphology._analysis import Morph, analyse
from lexkit_recipes.morphology._baseline import Baseline, SegmenterSettings
from lexkit_recipes.morphology._boundaries import (
    BoundaryClassifier,
    BoundaryFeatures,
    corrected_pieces,
    split_at,
)
from lexkit_recipes.morphology._characters import characters
from lexkit_recipes.morphology._gold import boundaries
from lexkit_recipes.morphology._inventory import MorphLists, WordFacts

MODEL_FILE = "morfessor.json"
# A clitic such as 's, a run of letters, a number, or any other single character.
TOKEN = regex.compile(r"(?s)(?<=\w)'(?:s|d|ll|m|re|t|ve)\b|\p{L}[\p{L}\p{M}]*|\d+|.")

_CHUNK = 150_000  # words, whose rows are held as Python objects
_WORTH_TWO_PROCESSES = 50_000  # words


@dataclass(frozen=True)
class Segmenter:
    """Morfessor's morph counts, the gold words that training saw, and what is built on Morfessor.

    A model of format 1 has `contexts`, and none of the last three.

    >>> Segmenter({"kind": 2, "ly": 5, "un": 4}, {}, [], SegmenterSettings()).segment("half-unkindly")
    ['half', '-', 'un', 'kind', 'ly']
    """

    counts: Mapping[str, int]
    contexts: Mapping[str, float]
    annotations: list[str]
    settings: SegmenterSettings
    lexicon: WordFacts = field(default_factory=dict)
    weights: Mapping[str, int] = field(default_factory=dict)
    inventory: MorphLists = field(default_factory=MorphLists)

    @classmethod
    def from_json(cls, text: str) -> "Segmenter":
        saved = json.loads(text)
        names = saved["settings"].keys() & {setting.name for setting in fields(SegmenterSettings)}
        saved["settings"] = SegmenterSettings(**{name: saved["settings"][name] for name in names})
        saved["inventory"] = MorphLists(
            **{name: set(forms) for name, forms in saved.get("inventory", {}).items()}
        )
        return cls(**saved)

    def to_json(self) -> str:
        saved = {each.name: getattr(self, each.name) for each in fields(self)}
        saved["settings"] = asdict(self.settings)
        saved["inventory"] = {name: sorted(forms) for name, forms in asdict(self.inventory).items()}
        return json.dumps(saved, sort_keys=True, separators=(",", ":"))

    def segment(self, word: str) -> list[str]:
        """Return pieces that spell `word`, as the table `morphemes` has them."""
        return [piece for pieces, _ in self.read(TOKEN.findall(word)) for piece in pieces]

    def read(self, tokens: Sequence[str]) -> list[tuple[list[str], list[Morph]]]:
        """Return the pieces of each token, and its finer morphs. Many tokens at once are much quicker."""
        runs = [token for token in tokens if token[0].isalpha()]
        found = (
            self._classifier.cuts(runs) if self.weights else map(boundaries, map(self._baseline.split, runs))
        )
        cuts = dict(zip(runs, found, strict=True))
        return [self._read(token, cuts[token]) if token in cuts else _read_other(token) for token in tokens]

    def _read(self, token: str, cuts: set[int]) -> tuple[list[str], list[Morph]]:
        pieces = corrected_pieces(token, cuts, self.inventory, self.lexicon)
        morphs = analyse(pieces, self.inventory, self.lexicon)
        if len(morphs) > 1 and (more := self._cuts_at_roots(morphs, cuts := boundaries(pieces))):
            pieces = split_at(token, cuts | more)
        return pieces, morphs

    def _cuts_at_roots(self, morphs: list[Morph], cuts: set[int]) -> set[int]:
        """Gold segmentations leave most classical roots in their stems, so only the plainest come out."""
        found: set[int] = set()
        start = 0
        for morph in morphs:
            end = start + len(morph.surface)
            is_plain = (
                len(morph.surface) >= self.settings.root_letters and morph.surface in self.inventory.roots
            )
            if morph.kind == "root" and is_plain:
                found.update(cut for cut in (start, end) if cuts.isdisjoint((cut - 1, cut + 1)))
            start = end
        return found - {0, start}

    @cached_property
    def _baseline(self) -> Baseline:
        return Baseline(self.counts, self.contexts, self.settings)

    @cached_property
    def _classifier(self) -> BoundaryClassifier:
        return BoundaryClassifier(BoundaryFeatures(self._baseline, self.lexicon), self.weights, self.settings)


def _read_other(token: str) -> tuple[list[str], list[Morph]]:
    """A clitic or a number is one morph, and a separator is none."""
    kind = "inflection" if token == "'s" else "root"
    return [token], [Morph(token, token, kind)] if token[-1].isalnum() else []


def segmenter_of(dataset: Dataset) -> Callable[[str], list[str]] | None:
    """Return the function that segments a new word like the dataset's own words, if it has one."""
    if Language.of(dataset.language).character_morphemes:
        return characters
    if MODEL_FILE not in dataset.manifest["files"]:
        return None
    file = dataset.path / MODEL_FILE
    try:
        return Segmenter.from_json(file.read_text(encoding="utf-8")).segment
    except (OSError, ValueError, TypeError, KeyError):
        raise InputError(f"{file} is missing or damaged; build the dataset again.") from None


def morpheme_tables(words: list[str], segmenter: Segmenter) -> tuple[pd.DataFrame, pd.DataFrame]:
    if len(words) < _WORTH_TWO_PROCESSES:
        chunks = _chunks(words, segmenter)
    else:
        half = len(words) // 2
        with in_background(_chunks, words[half:], segmenter) as second_half:
            chunks = _chunks(words[:half], segmenter) + second_half()
    morphemes, morphology = (pd.concat(parts, ignore_index=True) for parts in zip(*chunks, strict=True))
    return morphemes.assign(source="morfessor"), morphology


def _chunks(words: list[str], segmenter: Segmenter) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    return [_tables(words[start : start + _CHUNK], segmenter) for start in range(0, len(words), _CHUNK)]


def _tables(words: list[str], segmenter: Segmenter) -> tuple[pd.DataFrame, pd.DataFrame]:
    tokens = list(map(TOKEN.findall, words))
    distinct = list({token for each in tokens for token in each})
    readings = dict(zip(distinct, segmenter.read(distinct), strict=True))
    morphemes, morphology = list[tuple[object, ...]](), list[tuple[object, ...]]()
    for word, its_tokens in zip(words, tokens, strict=True):
        pieces = [piece for token in its_tokens for piece in readings[token][0]]
        morphs = _with_separators([(token, readings[token][1]) for token in its_tokens])
        morphemes += [(word, position, piece) for position, piece in enumerate(pieces)]
        morphology += [(word, position, *morph) for position, morph in enumerate(morphs)]
    return (
        pd.DataFrame(morphemes, columns=["word", "position", "label"]),
        pd.DataFrame(morphology, columns=["word", "position", *Morph._fields]),
    )


def _with_separators(tokens: list[tuple[str, list[Morph]]]) -> list[Morph]:
    """A space or a hyphen has no kind, and so joins the surface before it, or else the first."""
    joined: list[Morph] = []
    leading = ""
    for token, morphs in tokens:
        if morphs:
            joined += morphs
        elif joined:
            joined[-1] = joined[-1]._replace(surface=joined[-1].surface + token)
        else:
            leading += token
    if leading:
        first = joined[0] if joined else Morph("", leading, "root")
        joined[:1] = [first._replace(surface=leading + first.surface)]
    return joined
