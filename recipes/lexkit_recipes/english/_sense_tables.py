"""The English tables that only word sense disambiguation needs."""

from pathlib import Path

import pandas as pd

from lexkit.progress import say
from lexkit_recipes.pipeline._build import Build
from lexkit_recipes.pipeline._columns import is_in
from lexkit_recipes.pipeline._wordnet import Wordnet
from lexkit_recipes.readers._tagged_text import read_semcor, read_test_sets
from lexkit_recipes.readers._wordnet_ic import read_concept_counts

SOURCES = ("wsd-eval", "semcor", "wordnet-ic")
_READERS = {"wsd-eval": read_test_sets, "semcor": read_semcor}


def sense_tables(
    build: Build, folders: dict[str, Path], wordnet: Wordnet, senses: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """Return those of `tagged_text` and `concept_counts` whose sources are among the `folders`."""
    tables = {}
    texts = [
        build.sources.read(name, reader, folders[name])
        for name, reader in _READERS.items()
        if name in folders
    ]
    if texts:
        tables["tagged_text"] = rows = pd.concat(texts, ignore_index=True)
        keys = rows["senses"].dropna().str.split().explode().astype("str")
        if unknown := (~is_in(keys, senses["sense_id"])).sum():
            say(f"{unknown:,} of the {len(keys):,} sense keys in the tagged text are not in this WordNet.")
    if "wordnet-ic" in folders:
        counts = wordnet.linked(read_concept_counts(folders["wordnet-ic"]), senses, "wordnet-ic")
        tables["concept_counts"] = counts.assign(count=counts["occurrences"], source="wordnet-ic")
    return tables
