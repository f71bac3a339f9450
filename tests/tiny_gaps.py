"""A model-written toy language with gaps in its labels.

A word's ending tells what thing it is, and only its definition tells its colour.
"""

import itertools

import pandas as pd

from lexkit import Draft

THINGS = {"fen": "fish", "tal": "tree", "kor": "stone", "mip": "bird"}
COLOURS = ["red", "blue", "green", "pink"]
HABITATS = {"fish": "water", "tree": "soil", "stone": "soil", "bird": "<b>air</b>"}
_STEMS = ["".join(letters) for letters in itertools.product("bdglnprsvz", "aeiou", "dlmnx")]

# word, colour, thing
LABELLED = [
    (stem + ending, COLOURS[number // 4 % 4], THINGS[ending])
    for number, (stem, ending) in enumerate(zip(_STEMS[:160], itertools.cycle(THINGS)))
]
UNLABELLED = [("quafen", "blue", "fish"), ("cat", "red", "bird"), ("cat", "green", "stone")]
SENSELESS = [("quotal", "pink", "tree")]
TWOFOLD = [("jay", "blue", "bird"), ("jay", "red", "tree")]


def _senses(meanings):
    rows = pd.DataFrame(meanings, columns=["word", "colour", "thing"])
    keys = rows["word"] + "%" + rows["thing"]
    glosses = "a " + rows["colour"] + " " + rows["thing"]
    rows = rows.assign(sense_id=keys, synset=keys, definition=glosses, lexname="noun." + rows["thing"])
    return rows.assign(pos="noun", rank=rows.groupby("word").cumcount() + 1, count=0, source="model-written")


def tables():
    senses, labelled = _senses(LABELLED + TWOFOLD + UNLABELLED), _senses(LABELLED + TWOFOLD)
    definitions = pd.concat([senses, _senses(SENSELESS).assign(sense_id=None)], ignore_index=True)
    words = [*definitions["word"], *THINGS.values(), *COLOURS, "zzz"]
    return {
        "words": pd.DataFrame({"word": words, "zipf": 3.0, "benchmark": [word != "zzz" for word in words]}),
        "definitions": definitions.assign(split="train"),
        "queries": definitions[:1].assign(test_set="seen", query=definitions["definition"]),
        "senses": senses,
        "synsets": senses.assign(gloss=senses["definition"], examples=None),
        "lexnames": senses.assign(label=senses["lexname"]),
        "sememes": pd.concat([labelled.assign(label=labelled[part]) for part in ("colour", "thing")]),
        "habitat": labelled[:100][["word", "source"]].assign(label=labelled["thing"].map(HABITATS)),
    }


def draft(**changes):
    return Draft("en", tables() | changes)
