"""Check the confidence of word parts on held-out gold words, or fit the weights behind it on others.

Usage: python benchmarks/word_parts.py data/en
"""

import zlib
from itertools import accumulate
from pathlib import Path

import click
import pandas as pd
from sklearn.linear_model import LogisticRegression

import lexkit
from lexkit.lexicon._word_parts import LIKELY, WordEvidence, boundary_features, segmentation
from lexkit.sources import fetch
from lexkit_recipes.morphology._gold import boundaries, gold_split
from lexkit_recipes.morphology._learning import plain_morphemes
from lexkit_recipes.morphology._parts import word_evidence
from lexkit_recipes.readers._morphemes import (
    Gold,
    read_morpho_challenge,
    read_respelt_sigmorphon,
    read_sigmorphon,
)
from printing import print_table, share


@click.command(help=__doc__)
@click.argument("path", type=click.Path(path_type=Path), default="data/en")
@click.option("--weights", "fits", is_flag=True, help="Fit the weights again, and print them.")
def main(path: Path, fits: bool) -> None:
    dataset, (dev, test) = lexkit.load(path), _gold()
    tables = {name: dataset.table(name) for name in ("words", "definitions", "morphemes", "morphology")}
    general = tables["words"]
    tables["words"] = general[general["word"].isin(tables["definitions"]["word"])]
    for name in ("definitions", "morphemes", "morphology"):
        tables[name] = tables[name][tables[name]["word"].isin({*dev, *test})]
    # Other languages have Morfessor alone, so their weights are fitted to its mistakes in English.
    plain, _ = plain_morphemes(general, tables["morphemes"]["word"].drop_duplicates(), 0)
    unsupervised = {"words": tables["words"], "definitions": tables["definitions"], "morphemes": plain}
    weights = {}
    for name, own in (("morphology", tables), ("Morfessor alone", unsupervised)):
        words = [each for each in word_evidence(own, fetch("ecdict-roots")) if each.word.isalpha()]
        if fits:
            weights[name] = _fitted([each for each in words if each.word in dev], dev)
        else:
            _check(name, [each for each in words if each.word in test], test)
    for feature, row in pd.DataFrame(weights).fillna(0).round(2).iterrows():
        click.echo(f'    "{feature}": {tuple(row.tolist())},')


def _gold() -> tuple[Gold, Gold]:
    """The segmenter learns from SIGMORPHON's `dev` words, so half of its `test` words stand in for them."""
    challenge, folder = read_morpho_challenge(fetch("morphochallenge-2010")), fetch("sigmorphon-2022")
    unseen = gold_split(read_respelt_sigmorphon(folder) | read_sigmorphon(folder), "test")
    halves = [
        {word: unseen[word] for word in unseen if zlib.crc32(word.encode()) % 2 == odd} for odd in (0, 1)
    ]
    return halves[0] | gold_split(challenge, "dev"), halves[1] | gold_split(challenge, "test")


def _fitted(words: list[WordEvidence], gold: Gold) -> pd.Series:
    """Gold words are mostly rare, and the words that people look up are not, so common ones weigh more."""
    rows, is_right, weights = [], [], []
    for each in words:
        true = set().union(*map(boundaries, gold[each.word]))
        cuts = accumulate(len(piece.surface) for piece in each.pieces)
        for cut, features in zip(cuts, boundary_features(each, each.pieces), strict=False):
            rows.append(features)
            is_right.append(cut in true)
            weights.append(1 + features["zipf"])
    table = pd.DataFrame(rows).fillna(0).astype(float)
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=1000).fit(table, is_right, weights)
    return pd.Series(model.coef_[0], table.columns)


def _check(name: str, words: list[WordEvidence], gold: Gold) -> None:
    """A segmentation is right if one gold analysis has all of its boundaries."""

    def is_right(word: str, surfaces: list[str]) -> bool:
        return any(boundaries(surfaces) <= boundaries(analysis) for analysis in gold[word])

    rows = []
    for each in filter(lambda each: len(each.pieces) > 1, words):
        parts, confidence = segmentation(each)
        right = [is_right(each.word, [part.surface for part in own]) for own in (parts, each.pieces)]
        rows.append((confidence, *right))
    found = pd.DataFrame(rows, columns=["confidence", "right", "right as segmented"])
    stated = found[found["confidence"] >= LIKELY]
    cells = [f"{len(found):,}", share(found["right as segmented"].mean(), 2), f"{len(stated):,}"]
    cells += [share(stated[column].mean(), 2) for column in ("right", "confidence")]
    header = ["Words", "Right as segmented", "Stated", "Right of those stated", "Their mean confidence"]
    print_table(["Segmenter", *header], [[name, *cells]])


if __name__ == "__main__":
    main()
