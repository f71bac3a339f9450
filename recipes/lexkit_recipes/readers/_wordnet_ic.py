"""The counts behind the information content of WordNet's synsets."""

from pathlib import Path

import pandas as pd

from lexkit_recipes.readers._wordnet import POS


def read_concept_counts(folder: Path) -> pd.DataFrame:
    """Return how often each noun or verb synset, or one below it, occurs in a corpus, with one added."""
    rows = [
        (POS[synset[-1]], int(synset[:-1]), corpus, float(count))
        for corpus in ("brown", "semcor")
        for line in (folder / f"ic-{corpus}-add1.dat").read_text(encoding="ascii").splitlines()[1:]
        for synset, count in [line.split()[:2]]
    ]
    return pd.DataFrame(rows, columns=["pos", "offset", "corpus", "occurrences"])
