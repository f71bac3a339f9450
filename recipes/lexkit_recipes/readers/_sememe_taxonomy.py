"""OpenHowNet's relations between sememes: lines such as `bird|禽 hypernym animal|兽`."""

import pandas as pd

TAXONOMY_FILE = "sememe_triples_taxonomy.txt"


def read_taxonomy(text: str) -> pd.DataFrame:
    """Return label and parent. A link is left out if it gives a second parent, or closes a cycle.

    >>> read_taxonomy("bird|禽 hypernym animal|兽\\nanimal|兽 hypernym bird|禽").to_numpy().tolist()
    [['bird|禽', 'animal|兽']]
    """
    parents: dict[str, str] = {}
    for line in text.splitlines():
        label, _, parent = (part.strip().replace(" ", "_") for part in line.partition(" hypernym "))
        top = parent
        while top in parents:
            top = parents[top]
        if label and parent and label != top:
            parents.setdefault(label, parent)
    return pd.DataFrame(list(parents.items()), columns=["label", "parent"], dtype="str")
