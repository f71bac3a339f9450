"""Score the morpheme model of an English dataset on gold words that it was not given as annotations.

Usage: python benchmarks/morphemes.py data/en
"""

from dataclasses import astuple
from pathlib import Path

import click

from lexkit import LexkitError
from lexkit.sources import fetch
from lexkit_recipes.morphology._gold import boundary_score, gold_split, split_of
from lexkit_recipes.morphology._segmenter import MODEL_FILE, Segmenter, morpheme_tables
from lexkit_recipes.readers._morphemes import (
    Morpheme,
    read_morpho_challenge,
    read_respelt_sigmorphon,
    read_roots,
    read_sigmorphon,
)
from printing import print_table


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(path_type=Path), default="data/en")
def main(dataset: Path) -> None:
    model = dataset / MODEL_FILE
    if not model.is_file():
        raise click.ClickException(f"{model} is missing; give a folder that `lexkit build-en` wrote.")
    segmenter = Segmenter.from_json(model.read_text("utf-8"))
    try:
        challenge = read_morpho_challenge(fetch("morphochallenge-2010"))
        sigmorphon, roots = fetch("sigmorphon-2022"), read_roots(fetch("ecdict-roots"))
    except LexkitError as error:
        raise click.ClickException(str(error)) from error
    sets = {
        "morphochallenge-2010 test": gold_split(challenge, "test"),
        "sigmorphon-2022 test": gold_split(read_sigmorphon(sigmorphon), "test"),
        "sigmorphon-2022 test, respelt": gold_split(read_respelt_sigmorphon(sigmorphon), "test"),
    }
    rows = []
    for name, gold in sets.items():
        held_out = {word: gold[word] for word in gold.keys() - segmenter.annotations}
        score = boundary_score(_segmented(segmenter, list(held_out)).__getitem__, held_out)
        rows.append((name, f"{len(held_out):,}", *(f"{value:.3f}" for value in astuple(score))))
    print_table(["Gold", "Words", "Precision", "Recall", "F1"], rows)
    rows = [(kind, *_found(segmenter, roots, kind)) for kind in ("prefix", "root")]
    print_table(["Held-out part of `ecdict-roots`", "Examples", "In `morphemes`", "In `morphology`"], rows)


def _segmented(segmenter: Segmenter, words: list[str]) -> dict[str, list[str]]:
    morphemes, _ = morpheme_tables(words, segmenter)
    return morphemes.groupby("word")["label"].agg(list).to_dict()


def _found(segmenter: Segmenter, roots: list[Morpheme], kind: str) -> tuple[int, str, str]:
    """Return how many examples are held out, and the shares in which a form of their morpheme is a piece."""
    examples = [
        (word, set(morpheme.forms))
        for morpheme in roots
        for word in morpheme.examples
        if morpheme.kind == kind and word.isalpha() and split_of(word) == "test"
    ]
    coarse = fine = 0
    for (_, forms), (pieces, morphs) in zip(
        examples, segmenter.read([word for word, _ in examples]), strict=True
    ):
        coarse += not forms.isdisjoint(pieces)
        fine += any({morph.surface, morph.canonical} & forms for morph in morphs)
    return len(examples), f"{coarse / len(examples):.3f}", f"{fine / len(examples):.3f}"


if __name__ == "__main__":
    main()
