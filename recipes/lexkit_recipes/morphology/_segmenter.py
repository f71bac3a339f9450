"""The trained morpheme model, which cuts any word."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property

import regex

from lexkit import Dataset, InputError, Language
from lexkit_recipes.morphology._analysis import analyse
from lexkit_recipes.morphology._baseline import Baseline
from lexkit_recipes.morphology._characters import characters
from lexkit_recipes.morphology._classical import Morph
from lexkit_recipes.morphology._corrections import corrected_pieces, cut_at
from lexkit_recipes.morphology._cuts import Cutter
from lexkit_recipes.morphology._features import Features
from lexkit_recipes.morphology._gold import boundaries
from lexkit_recipes.morphology._inventory import Inventory
from lexkit_recipes.morphology._lexicon import Lexicon
from lexkit_recipes.morphology._settings import Settings

MODEL_FILE = "morfessor.json"
# A clitic such as 's, a run of letters, a number, or any other single character.
TOKEN = regex.compile(r"(?s)(?<=\w)'(?:s|d|ll|m|re|t|ve)\b|\p{L}[\p{L}\p{M}]*|\d+|.")


@dataclass(frozen=True)
class Segmenter:
    """Morfessor's morph counts, the gold words that training saw, and what is built on Morfessor.

    A model of format 1 has `contexts`, and none of the last three.

    >>> Segmenter({"kind": 2, "ly": 5, "un": 4}, {}, [], Settings()).segment("half-unkindly")
    ['half', '-', 'un', 'kind', 'ly']
    """

    counts: Mapping[str, int]
    contexts: Mapping[str, float]
    annotations: list[str]
    settings: Settings
    lexicon: Lexicon = field(default_factory=dict)
    weights: Mapping[str, int] = field(default_factory=dict)
    inventory: Inventory = field(default_factory=Inventory)

    @classmethod
    def from_json(cls, text: str) -> "Segmenter":
        saved = json.loads(text)
        names = saved["settings"].keys() & {setting.name for setting in fields(Settings)}
        saved["settings"] = Settings(**{name: saved["settings"][name] for name in names})
        saved["inventory"] = Inventory(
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
        found = self._cutter.cuts(runs) if self.weights else map(boundaries, map(self._baseline.split, runs))
        cuts = dict(zip(runs, found, strict=True))
        return [self._read(token, cuts[token]) if token in cuts else _read_other(token) for token in tokens]

    def _read(self, token: str, cuts: set[int]) -> tuple[list[str], list[Morph]]:
        pieces = corrected_pieces(token, cuts, self.inventory, self.lexicon)
        morphs = analyse(pieces, self.inventory, self.lexicon)
        if len(morphs) > 1 and (more := self._cuts_at_roots(morphs, cuts := boundaries(pieces))):
            pieces = cut_at(token, cuts | more)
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
    def _cutter(self) -> Cutter:
        return Cutter(Features(self._baseline, self.lexicon), self.weights, self.settings)


def _read_other(token: str) -> tuple[list[str], list[Morph]]:
    """A clitic or a number is one morph, and a separator is none."""
    kind = "inflection" if token == "'s" else "root"
    return [token], [Morph(token, token, kind)] if token[-1].isalnum() else []


def segmenter_of(dataset: Dataset) -> Callable[[str], list[str]] | None:
    """Return what cuts a new word as a dataset's own words are cut, if the dataset has any such thing."""
    if Language.of(dataset.language).character_morphemes:
        return characters
    if MODEL_FILE not in dataset.manifest["files"]:
        return None
    file = dataset.path / MODEL_FILE
    try:
        return Segmenter.from_json(file.read_text(encoding="utf-8")).segment
    except (OSError, ValueError, TypeError, KeyError):
        raise InputError(f"{file} is missing or damaged; build the dataset again.") from None
