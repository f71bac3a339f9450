"""Morfessor Baseline: learning morphs, and finding the cheapest ones that spell a word."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import morfessor
import regex

from lexkit_recipes.morphology._settings import Settings
from lexkit_recipes.readers._segmentations import Gold

morfessor.utils.show_progress_bar = False
# Two characters that no cut may part: a letter and its mark, or a Thai vowel and its consonant.
_INSEPARABLE = regex.compile(r".[\p{M}ะาำ]|[เ-ไ].")


@dataclass(frozen=True)
class Baseline:
    """Morph counts. Only format 1 has `contexts`: what the letters around a cut add to its log odds."""

    counts: Mapping[str, int]
    contexts: Mapping[str, float]
    settings: Settings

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


def train_baseline(tokens: list[str], annotations: Gold, settings: Settings, seed: int) -> Baseline:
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
