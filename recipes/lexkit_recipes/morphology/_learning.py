"""Training the morpheme model: on gold segmentations for English, and on words alone elsewhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

import pandas as pd

from lexkit import InputError
from lexkit.store import cached
from lexkit.store._manifest import digest
from lexkit_recipes.morphology._baseline import PLAIN, SUPERVISED, UNSUPERVISED, Baseline, train_baseline
from lexkit_recipes.morphology._boundaries import BoundaryExample, BoundaryFeatures, fit_weights
from lexkit_recipes.morphology._gold import boundaries, gold_split
from lexkit_recipes.morphology._inventory import (
    WordFacts,
    make_inventory,
    make_lexicon,
    meanings,
    simple_words,
    with_common_affixes,
)
from lexkit_recipes.morphology._segmenter import TOKEN, Segmenter, morpheme_tables
from lexkit_recipes.pipeline._cache import module_digest
from lexkit_recipes.readers import _morphemes as segmentations
from lexkit_recipes.readers._morphemes import Gold, Morpheme, read_roots

# A word and then its first morph with a label, as in "bearer bear:bear_V".
_ANNOTATION = re.compile(r"(\S+)\S*\s+\1:")


@dataclass(frozen=True)
class TrainingData:
    """What the model learns from: four tables of a dataset, and the folders of its sources."""

    words: pd.DataFrame
    pos: pd.DataFrame
    inflections: pd.DataFrame
    relations: pd.DataFrame
    folders: dict[str, Path]


@dataclass(frozen=True)
class _Annotations:
    challenge: Gold
    sigmorphon: Gold
    held_out: list[str]


def learn_morphemes(data: TrainingData, wanted: pd.Series, seed: int) -> tuple[dict[str, pd.DataFrame], str]:
    """Return the tables for the `wanted` words, and the JSON of the `Segmenter` that made them.

    Without ECDICT's roots and affixes, there is only `morphemes`.
    """
    ordered = sorted(wanted.tolist())
    if line := next((word for word in ordered if ":" in word and _ANNOTATION.match(word)), None):
        raise InputError(f"{line!r} is an annotation, not a word; give annotations apart from the word list.")
    by_rank = data.words.sort_values(["benchmark", "zipf", "word"], ascending=[False, False, True])
    ranked = by_rank["word"].tolist()
    lexicon = make_lexicon(data.words, data.pos, data.inflections, data.relations)
    gold = _annotations(data.folders)
    roots = data.folders.get("ecdict-roots")
    listed = with_common_affixes(read_roots(roots)) if roots else []

    code = module_digest(__name__), metadata.version("scikit-learn")
    key = digest(ranked, lexicon, vars(gold), listed, seed, code)
    saved = cached(
        "morfessor",
        key,
        lambda: pd.DataFrame({"json": [_train(ranked, lexicon, gold, listed, seed).to_json()]}),
    )
    model: str = saved["json"].item()
    made, key = cache(lambda: morpheme_tables(ordered, Segmenter.from_json(model))), digest(key, ordered)
    tables = {"morphemes": cached("morphemes", key, lambda: made()[0])}
    if listed:
        tables["morphology"] = cached("morphology", key, lambda: made()[1])
        names = meanings(listed, lexicon).assign(table="morphemes", parent=None)
        is_used = names["label"].isin(
            {*tables["morphemes"]["label"].unique(), *tables["morphology"]["canonical"].unique()}
        )
        tables["label_names"] = names[is_used]
    return tables, model


def _annotations(folders: dict[str, Path]) -> _Annotations:
    """Morpho Challenge gives three fifths of its words, and SIGMORPHON four."""
    challenge, sigmorphon = Gold(), Gold()
    if folder := folders.get("morphochallenge-2010"):
        challenge = segmentations.read_morpho_challenge(folder)
    if folder := folders.get("sigmorphon-2022"):
        sigmorphon = segmentations.read_respelt_sigmorphon(folder) | segmentations.read_sigmorphon(folder)
    held_out = gold_split(challenge, "dev", "test") | gold_split(sigmorphon, "test")
    others = {word: sigmorphon[word] for word in sorted(sigmorphon.keys() - held_out.keys())}
    return _Annotations(gold_split(challenge, "annotations"), others, sorted(held_out))


def _train(
    ranked: list[str], lexicon: WordFacts, gold: _Annotations, listed: list[Morpheme], seed: int
) -> Segmenter:
    seen = sorted(gold.challenge | gold.sigmorphon)
    settings = SUPERVISED if seen else UNSUPERVISED
    tokens = dict.fromkeys(token for word in ranked for token in TOKEN.findall(word) if token.isalpha())
    baseline = train_baseline(list(tokens), gold.challenge, settings, seed)
    inventory = make_inventory(listed, lexicon)
    weights = {}
    if seen:
        # Gold words are mostly long and rare, and so never show that `uncle` is whole.
        simple = sorted(simple_words(lexicon, inventory.suffixes).difference(seen, gold.held_out))
        examples = [
            *_examples(gold.challenge, settings.challenge_weight),
            *_examples(gold.sigmorphon, 1.0),
            *(BoundaryExample(word, set(), settings.simple_word_weight) for word in simple),
        ]
        weights = fit_weights(examples, BoundaryFeatures(baseline, lexicon), settings, seed)
    return Segmenter(baseline.counts, {}, seen, settings, lexicon, weights, inventory)


def _examples(gold: Gold, weight: float) -> Iterator[BoundaryExample]:
    for word, analyses in gold.items():
        cuts = boundaries(analyses[0])
        for token in TOKEN.finditer(word):
            if token[0].isalpha():
                yield BoundaryExample(token[0], {cut - token.start() for cut in cuts}, weight)


def plain_morphemes(general: pd.DataFrame, wanted: pd.Series, seed: int) -> tuple[pd.DataFrame, str]:
    """Train Morfessor alone on the `general` words. Return the `wanted` ones' rows, and the model."""
    ranked = general.sort_values(["zipf", "word"], ascending=[False, True])["word"].tolist()
    key, ordered = digest(ranked, seed, module_digest(__name__)), sorted(wanted.tolist())
    morphs = cached("morfessor", key, lambda: _train_plain(ranked, seed))
    counts = dict(zip(morphs["morph"].tolist(), morphs["count"].tolist(), strict=True))
    rows = cached(
        "morphemes", digest(key, ordered), lambda: _plain_rows(ordered, Baseline(counts, {}, PLAIN))
    )
    return rows, Segmenter(counts, {}, [], PLAIN).to_json()


def _train_plain(ranked: list[str], seed: int) -> pd.DataFrame:
    tokens = dict.fromkeys(token for word in ranked for token in TOKEN.findall(word) if token[0].isalpha())
    counts = train_baseline(list(tokens), {}, PLAIN, seed).counts if tokens else {}
    return pd.DataFrame(sorted(counts.items()), columns=["morph", "count"])


def _plain_rows(words: list[str], baseline: Baseline) -> pd.DataFrame:
    """This gives the pieces of `Segmenter.segment`, without its work on English roots and affixes."""
    split = cache(lambda token: baseline.split(token) if token[0].isalpha() else [token])
    rows = [
        (word, position, piece)
        for word in words
        for position, piece in enumerate(piece for token in TOKEN.findall(word) for piece in split(token))
    ]
    return pd.DataFrame(rows, columns=["word", "position", "label"]).assign(source="morfessor")
