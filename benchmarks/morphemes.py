"""Score the morpheme model of an English dataset on gold words that it was not given as annotations.

Usage: python benchmarks/morphemes.py data/en
"""

from dataclasses import astuple
from pathlib import Path

import click

from lexkit import LexkitError
from lexkit.cli import print_table
from lexkit.sources import fetch
from lexkit_recipes.morphology.gold import boundary_score, gold_split
from lexkit_recipes.morphology.segmenter import Segmenter
from lexkit_recipes.readers.segmentations import read_morpho_challenge, read_sigmorphon


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(path_type=Path), default="data/en")
def main(dataset: Path) -> None:
    model = dataset / "morfessor.json"
    if not model.is_file():
        raise click.ClickException(f"{model} is missing; give a folder that `lexkit build-en` wrote.")
    segmenter = Segmenter.from_json(model.read_text("utf-8"))
    try:
        challenge = read_morpho_challenge(fetch("morphochallenge-2010"))
        sigmorphon = read_sigmorphon(fetch("sigmorphon-2022"))
    except LexkitError as error:
        raise click.ClickException(str(error)) from error
    sets = {
        "morphochallenge-2010 dev": gold_split(challenge, "dev"),
        "morphochallenge-2010 test": gold_split(challenge, "test"),
        "sigmorphon-2022": sigmorphon,
    }
    rows = []
    for name, gold in sets.items():
        held_out = {word: gold[word] for word in gold.keys() - segmenter.annotations}
        score = boundary_score(segmenter.segment, held_out)
        rows.append((name, len(held_out), *(f"{value:.3f}" for value in astuple(score))))
    print_table(["gold", "words", "precision", "recall", "F1"], rows, right=range(1, 5))


if __name__ == "__main__":
    main()
