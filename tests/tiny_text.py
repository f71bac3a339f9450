"""Model-written datasets with just enough words for some running text."""

import pandas as pd

from lexkit import Draft

# word, pos, lexname, count, sememe
SENSES = [
    ("are", "noun", "noun.quantity", 0, "unit"),
    ("who", "noun", "noun.group", 0, "institution"),
    ("be", "verb", "verb.stative", 90, "exist"),
    ("can", "noun", "noun.artifact", 2, "tool"),
    ("can", "verb", "verb.change", 1, "store"),
    ("child", "noun", "noun.person", 9, "young"),
    ("book", "noun", "noun.communication", 6, "publications"),
    ("book", "noun", "noun.artifact", 2, "thing"),
    ("book", "verb", "verb.social", 5, "reserve"),
    ("dust", "noun", "noun.substance", 5, None),
    ("dust", "verb", "verb.contact", 1, "wipe"),
    ("fine", "adj", "adj.all", 5, None),
    ("fine", "noun", "noun.possession", 1, "payment"),
    ("fine", "verb", "verb.social", 2, "punish"),
    ("rates", "noun", "noun.possession", 0, "levy"),
    ("give", "verb", "verb.possession", 9, "give"),
    ("give up", "verb", "verb.stative", 3, "abandon"),
    ("go", "verb", "verb.motion", 9, "go"),
    ("go to", "verb", "verb.stative", 1, "attend"),
    ("rate", "noun", "noun.time", 4, "ratio"),
    ("interest", "noun", "noun.cognition", 4, "liking"),
    ("interest rate", "noun", "noun.possession", 2, None),
    ("hot dog", "noun", "noun.food", 1, "food"),
    ("head", "noun", "noun.body", 5, "part"),
    ("head of state", "noun", "noun.person", 1, "official"),
    ("party", "verb", "verb.social", 1, "recreation"),
    ("cafe", "noun", "noun.artifact", 1, "shop"),
    ("well-known", "adj", "adj.all", 1, "famous"),
    ("two", "adj", "adj.all", 1, "cardinal"),
    ("two", "noun", "noun.quantity", 1, "number"),
]
INFLECTIONS = [("children", "noun", "child"), ("gave", "verb", "give")]


def draft(language, words, **tables):
    rows = pd.DataFrame({"word": sorted(set(words)), "zipf": 3.0, "benchmark": True})
    definitions = rows.assign(definition="what it means", source="test", split="train")
    return Draft(language, {"words": rows, "definitions": definitions, **tables}, {})


def labels(rows, *extra):
    return pd.DataFrame(rows, columns=["word", "label", *extra]).assign(source="test")


def english(**more):
    senses = pd.DataFrame(SENSES, columns=["word", "pos", "lexname", "count", "label"]).assign(source="test")
    ids = senses["word"] + "%" + senses["lexname"]
    senses = senses.assign(sense_id=ids, synset=ids, rank=senses.groupby(["word", "pos"]).cumcount() + 1)
    tables = {
        "senses": senses,
        "synsets": senses.assign(gloss="a gloss", examples=None),
        "lexnames": senses.assign(label=senses["lexname"]),
        "pos": senses.assign(label=senses["pos"]),
        "sememes": senses.dropna(subset="label"),
        "inflections": pd.DataFrame(INFLECTIONS, columns=["form", "pos", "lemma"]),
    }
    return draft("en", [*senses["word"], "children"], **tables | more)


def chinese(**more):
    pos = [("研究", "动"), ("研究", "名"), ("银河", "名"), ("我们", "代"), ("云纹猫", "名")]
    pos += [("工资", "名"), ("很", "副"), ("很", "名"), ("月", "名"), ("们", "名")]
    categories = labels([("研究", "Gb01", 3), ("研究", "Df01", 3), ("银河", "Bd02", 3)], "level")
    return draft("zh", [word for word, _ in pos], pos=labels(pos), categories=categories, **more)
