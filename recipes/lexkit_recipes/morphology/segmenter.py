"""Morphemes, from a Morfessor Baseline model that gold annotations guide.

Morfessor learns the morphs. It is blind to where a morph stands, and so finds the plural in `out s kirt`.
The annotations therefore also teach which letters surround a boundary, and the search weighs both.
"""

import json
import math
import random
import re
from collections import defaultdict
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import morfessor
import pandas as pd

from lexkit import InputError
from lexkit.store import cached, digest
from lexkit_recipes.morphology.gold import boundaries, gold_split
from lexkit_recipes.readers.segmentations import Gold, read_morpho_challenge
from lexkit_recipes.skeleton.code import module_digest

MODEL_FILE = "morfessor.json"
_CHUNK = 100_000  # words
# A clitic such as 's, a run of letters, a number, or any other single character.
_TOKEN = re.compile(r"(?<=\w)'(?:s|d|ll|m|re|t|ve)\b|[^\W\d_]+|\d+|.", re.DOTALL)
# A word and then its first morph with a label, as in "bearer bear:bear_V".
_ANNOTATION = re.compile(r"(\S+)\S*\s+\1:")

morfessor.utils.show_progress_bar = False


@dataclass(frozen=True)
class Settings:
    """Chosen on the `dev` words of Morpho Challenge. Costs are in nats."""

    training_tokens: int = 50_000
    epochs: int = 2
    corpus_weight: float = 1.0
    annotation_weight: float = 1000.0
    new_morph_cost: float = 4.0
    new_letter_cost: float = 2.5
    context_weight: float = 2.0
    context_epochs: int = 10
    context_rate: float = 0.1


SUPERVISED = Settings()
# With no contexts to veto a bad cut, an unknown word is better left whole.
UNSUPERVISED = Settings(new_letter_cost=2.0)


@dataclass(frozen=True)
class Segmenter:
    """A trained model: morph counts, what each context adds to the log odds of a cut, the gold words seen.

    >>> Segmenter({"kind": 2, "ly": 5, "un": 4}, {}, [], UNSUPERVISED).segment("half-unkindly")
    ['half', '-', 'un', 'kind', 'ly']
    """

    counts: dict[str, int]
    contexts: dict[str, float]
    annotations: list[str]
    settings: Settings

    @classmethod
    def from_json(cls, text: str) -> "Segmenter":
        fields = json.loads(text)
        return cls(**fields | {"settings": Settings(**fields["settings"])})

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)

    def segment(self, word: str) -> list[str]:
        """Return pieces that spell `word`."""
        return [morph for token in _TOKEN.findall(word) for morph in self.split(token)]

    def split(self, token: str) -> list[str]:
        """Return the cheapest morphs of one token, by Viterbi search."""
        if not token.isalpha():
            return [token]
        costs, settings = self._costs, self.settings
        new = [settings.new_morph_cost + settings.new_letter_cost * n for n in range(len(token) + 1)]
        totals, paths = [0.0], [list[str]()]
        for end in range(1, len(token) + 1):
            total, start = min((totals[i] + costs.get(token[i:end], new[end - i]), i) for i in range(end))
            odds = sum(self.contexts.get(context, 0.0) for context in _contexts(token, end))
            totals.append(total - settings.context_weight * odds)
            paths.append([*paths[start], token[start:end]])
        return paths[-1]

    @cached_property
    def _costs(self) -> dict[str, float]:
        total = sum(self.counts.values())
        return {morph: math.log(total / count) for morph, count in self.counts.items()}


def learn_morphemes(
    words: pd.DataFrame, gold: Path | None, seed: int, wanted: pd.Series | None = None
) -> tuple[pd.DataFrame, str]:
    """Return the morphemes of the `wanted` words, and the JSON of the `Segmenter` that found them.

    It learns from `words`, which has the columns word, zipf and benchmark, and which are wanted by default.
    `gold` is the folder of Morpho Challenge 2010, or None to train unsupervised.
    """
    ranked = words.sort_values(["benchmark", "zipf", "word"], ascending=[False, False, True])["word"].tolist()
    ordered = sorted(ranked if wanted is None else wanted.tolist())
    if line := next((word for word in ordered if ":" in word and _ANNOTATION.match(word)), None):
        raise InputError(f"{line!r} is an annotation, not a word; give annotations apart from the word list.")
    annotations = gold_split(read_morpho_challenge(gold), "annotations") if gold else {}
    key = digest(ranked, annotations, seed, module_digest(__name__))
    saved = cached(
        "morfessor", key, lambda: pd.DataFrame({"json": [_train(ranked, annotations, seed).to_json()]})
    )
    model: str = saved["json"].item()
    morphemes = cached("morphemes", digest(key, ordered), lambda: _table(ordered, Segmenter.from_json(model)))
    return morphemes, model


def _train(ranked: list[str], annotations: Gold, seed: int) -> Segmenter:
    settings = SUPERVISED if annotations else UNSUPERVISED
    tokens = dict.fromkeys(token for word in ranked for token in _TOKEN.findall(word) if token.isalpha())
    model = morfessor.BaselineModel(forcesplit_list=["-"], corpusweight=settings.corpus_weight)
    # Each token counts once, since Morfessor leaves a frequent word whole.
    model.load_data((1, token) for token in list(tokens)[: settings.training_tokens])
    if annotations:
        model.set_annotations(annotations, settings.annotation_weight)
    # Morfessor shuffles with the global generator.
    state = random.getstate()
    random.seed(seed)
    try:
        model.train_batch(max_epochs=settings.epochs)
    finally:
        random.setstate(state)
    contexts = _fit_contexts(annotations, settings, random.Random(seed))
    return Segmenter(dict(model.get_constructions()), contexts, sorted(annotations), settings)


def _contexts(token: str, cut: int) -> list[str]:
    """Return the constant `|`, the two letters at a cut, and up to five letters on either side of it."""
    left, right = f"<{token[:cut]}"[-5:], f"{token[cut:]}>"[:5]
    return [
        "|",
        f"{left[-1]}|{right[0]}",
        *[f"{left[start:]}|" for start in range(len(left))],
        *[f"|{right[: end + 1]}" for end in range(len(right))],
    ]


def _fit_contexts(annotations: Gold, settings: Settings, rng: random.Random) -> dict[str, float]:
    """Fit a logistic regression of boundaries on contexts, with no BLAS, whose sums vary with its threads."""
    examples = [
        (_contexts(token[0], cut), token.start() + cut in boundaries(analyses[0]))
        for word, analyses in annotations.items()
        for token in _TOKEN.finditer(word)
        if token[0].isalpha()
        for cut in range(1, len(token[0]))
    ]
    weights = defaultdict[str, float](float)
    for _ in range(settings.context_epochs):
        rng.shuffle(examples)
        for contexts, is_boundary in examples:
            chance = 1 / (1 + math.exp(-sum(weights[context] for context in contexts)))
            for context in contexts:
                weights[context] += settings.context_rate * (is_boundary - chance)
    return {context: round(weight, 3) for context, weight in weights.items()}


def _table(words: list[str], segmenter: Segmenter) -> pd.DataFrame:
    split = lru_cache(_CHUNK)(segmenter.split)

    def chunk(start: int) -> pd.DataFrame:
        rows = [
            (word, morph, position, "morfessor")
            for word in words[start : start + _CHUNK]
            for position, morph in enumerate(
                morph for token in _TOKEN.findall(word) for morph in split(token)
            )
        ]
        return pd.DataFrame(rows, columns=["word", "label", "position", "source"])

    return pd.concat(map(chunk, range(0, len(words), _CHUNK)), ignore_index=True)
