"""The interlingual index, which gives a concept one name, its `ili`, in every wordnet and version."""

from pathlib import Path

import pandas as pd

from lexkit_recipes.readers._wordnet import POS, as_in_debian

_ADDRESS = ["pos", "offset"]


def read_index(folder: Path, version: str = "30") -> pd.DataFrame:
    """Return ili, pos and offset, for Princeton's WordNet 3.0 or 3.1."""
    rows = pd.read_csv(folder / f"ili-map-pwn{version}.tab", sep="\t", names=["ili", "address"], dtype="str")
    offsets, letters = rows["address"].str[:-2], rows["address"].str[-1]
    return rows[["ili"]].assign(pos=letters.map(POS), offset=offsets.astype(int))


def with_ili(senses: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Add `ili` to the senses of a copy of Princeton's WordNet, if the index knows its numbering."""
    current = read_index(folder)
    for numbering in (current, as_in_debian(current), read_index(folder, "31")):
        joined = senses.merge(numbering.drop_duplicates(_ADDRESS), "left", on=_ADDRESS)
        # WordNet 3.1 has a few hundred concepts of its own, and Debian moves a seventh of the offsets.
        if joined["ili"].notna().mean() > 0.99:
            return joined
    return senses
