"""Morfessor Baseline, which finds the cheapest morphs that spell a word, and the settings of the model."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import morfessor
import regex

from lexkit_recipes.readers._morphemes import Gold

morfessor.utils.show_progress_bar = False
# Two characters that no boundary may separate: a letter and its mark, or a Thai vowel and its consonant.
_INSEPARABLE = regex.compile(r".[\p{M}ะาำ]|[เ-ไ].")


@dataclass(frozen=True)
class SegmenterSettings:
    """Chosen on the `dev` words of Morpho Challenge and SIGMORPHON. Costs are in nats."""

    training_tokens: int = 12_000
    epochs: int = 1
    corpus_weight: float = 1.0
    annotation_weight: float = 1000.0
    new_morph_cost: float = 4.0
    new_letter_cost: float = 2.5
    context_weight: float = 2.0
    inverse_penalty: float = 0.1  # of the classifier's weights
    challenge_weight: float = 5.0  # Morpho Challenge's words are few, and more like those of a text
    simple_word_weight: float = 1.0
    passes: int = 12
    threshold: float = -0.3  # the log odds above which there is a boundary
    root_letters: int = 5  # a classical root as long as this is a piece of `morphemes` too


SUPERVISED = SegmenterSettings()
# Morfessor is then the whole model. With nothing to veto a bad split, an unknown word is better left whole.
UNSUPERVISED = SegmenterSettings(training_tokens=50_000, epochs=2, new_letter_cost=2.0)
# For the languages that have no gold words. It is few enough to keep a build shorter than the English one.
PLAIN = SegmenterSettings(training_tokens=20_000, epochs=1, new_letter_cost=2.0)


@dataclass(frozen=True)
class Baseline:
    """Morph counts. Only format 1 has `contexts`: what the letters around a boundary add to its log odds."""

    counts: Mapping[str, int]
    contexts: Mapping[str, float]
    settings: SegmenterSettings

    def split(self, token: str) -> list[str]:
        """Return the cheapest morphs of a run of letters, by Viterbi search."""
        cost_of, settings = self.costs.get, self.settings
        new = [settings.new_morph_cost + settings.new_letter_cost * n for n in range(len(token) + 1)]
        totals, paths = [0.0], [list[str]()]
        pairs = () if token.isascii() else _INSEPARABLE.finditer(token, overlapped=True)
        joined = [pair.start() + 1 for pair in pairs]
        for end in range(1, len(token) + 1):
            total, start = min([(totals[i] + cost_of(token[i:end], new[end - i]), i) for i in range(end)])
            if end in joined:
                total = math.inf
            if self.contexts:
                total -= settings.context_weight * self._odds(token, end)
            totals.append(total)
            paths.append([*paths[start], token[start:end]])
        return paths[-1]

    def _odds(self, token: str, cut: int) -> float:
        left, right = f"<{token[:cut]}"[-5:], f"{token[cut:]}>"[:5]
        contexts = [
            "|",
            f"{left[-1]}|{right[0]}",
            *[f"{left[start:]}|" for start in range(len(left))],
            *[f"|{right[: end + 1]}" for end in range(len(right))],
        ]
        return sum(self.contexts.get(context, 0.0) for context in contexts)

    @cached_property
    def costs(self) -> dict[str, float]:
        total = sum(self.counts.values())
        return {morph: math.log(total / count) for morph, count in self.counts.items()}


def train_baseline(tokens: list[str], annotations: Gold, settings: SegmenterSettings, seed: int) -> Baseline:
    model = morfessor.BaselineModel(forcesplit_list=["-"], corpusweight=settings.corpus_weight)
    model.nosplit_re = _INSEPARABLE if any(map(_INSEPARABLE.search, tokens)) else None
    # Each token counts once, since Morfessor leaves a frequent word whole.
    model.load_data((1, token) for token in tokens[: settings.training_tokens])
    if annotations:
        model.set_annotations(annotations, settings.annotation_weight)
    # Morfessor shuffles with the global generator.
    state = random.getstate()
    random.seed(seed)
    try:
        model.train_batch(max_epochs=settings.epochs)
    finally:
        random.setstate(state)
    return Baseline(dict(model.get_constructions()), {}, settings)
