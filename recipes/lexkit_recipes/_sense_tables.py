"""The English tables that only word sense disambiguation needs."""

from functools import partial
from pathlib import Path

import pandas as pd

from lexkit._columns import is_in
from lexkit._console import say
from lexkit_recipes._gather import Gatherer
from lexkit_recipes._stages import run_stage
from lexkit_recipes._tagged_text import read_semcor, read_test_sets
from lexkit_recipes._wordnet import POS, join_by_offset

SOURCES = ("wsd-eval", "semcor", "wordnet-ic")
_READERS = {"wsd-eval": read_test_sets, "semcor": read_semcor}


def sense_tables(
    sources: Gatherer, folders: dict[str, Path], senses: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """Return those of `tagged_text` and `concept_counts` whose sources are among the `folders`."""
    tables = {}
    texts = [
        run_stage(name, sources.records[name]["digest"], partial(reader, folders[name])).assign(source=name)
        for name, reader in _READERS.items()
        if name in folders
    ]
    if texts:
        tables["tagged_text"] = rows = pd.concat(texts, ignore_index=True)
        keys = rows["senses"].dropna().str.split().explode().astype("str")
        if unknown := (~is_in(keys, senses["sense_id"])).sum():
            say(f"{unknown:,} of the {len(keys):,} sense keys in the tagged text are not in this WordNet.")
    if "wordnet-ic" in folders:
        counts = join_by_offset(_concept_counts(folders["wordnet-ic"]), senses, "wordnet-ic")
        tables["concept_counts"] = counts.assign(count=counts["occurrences"], source="wordnet-ic")
    return tables


def _concept_counts(folder: Path) -> pd.DataFrame:
    """Return how often each noun or verb synset, or one below it, occurs in a corpus, with one added."""
    rows = [
        (POS[synset[-1]], int(synset[:-1]), corpus, float(count))
        for corpus in ("brown", "semcor")
        for line in (folder / f"ic-{corpus}-add1.dat").read_text(encoding="ascii").splitlines()[1:]
        for synset, count in [line.split()[:2]]
    ]
    return pd.DataFrame(rows, columns=["pos", "offset", "corpus", "occurrences"])
