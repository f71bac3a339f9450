"""A model-written WordNet, in which a mouse is an animal among animals and a device among devices."""

import pandas as pd

from lexkit import Draft

# synset: lexname, words with their counts, gloss, hypernym
SYNSETS = {
    "thing.n.01": ("noun.Tops", {"thing": 9}, "whatever exists", None),
    "animal.n.01": ("noun.animal", {"animal": 5}, "a living creature with fur", "thing.n.01"),
    "device.n.01": ("noun.artifact", {"device": 5}, "an electronic machine with a cable", "thing.n.01"),
    "mouse.n.01": ("noun.animal", {"mouse": 3}, "a small creature with fur and a tail", "animal.n.01"),
    "mouse.n.02": ("noun.artifact", {"mouse": 3}, "a small electronic machine with a button", "device.n.01"),
    "cat.n.01": ("noun.animal", {"cat": 4}, "a living creature with fur and a tail", "animal.n.01"),
    "guinea_pig.n.01": (
        "noun.animal",
        {"guinea pig": 1, "cavy": 0},
        "a fat creature with fur",
        "animal.n.01",
    ),
    "keyboard.n.01": ("noun.artifact", {"keyboard": 4}, "an electronic machine with a button", "device.n.01"),
    "screen.n.01": ("noun.artifact", {"screen": 4}, "a flat electronic machine with a cable", "device.n.01"),
    "gut.n.01": ("noun.body", {"gut": 2}, "the inside of a creature", "thing.n.01"),
    "gut.v.01": ("verb.change", {"gut": 1}, "empty the inside", None),
    "give_up.v.01": ("verb.stative", {"give up": 6}, "stop trying", None),
    "null.a.01": ("adj.all", {"null": 1}, "without force", None),
}
# corpus, and tokens as text/tag or text/pos/lemma/gold synsets
TEXTS = [
    ("senseval2", "The/DET cat/noun/cat/cat.n.01 and/CONJ mice/noun/mouse/mouse.n.01"),
    ("senseval2", "A/DET keyboard/noun/keyboard/keyboard.n.01 and/CONJ mouse/noun/mouse/mouse.n.02"),
    (
        "senseval3",
        "screen/noun/screen/screen.n.01 mouse/noun/mouse/mouse.n.02+mouse.n.01 zork/verb/zork/gut.v.01",
    ),
    (
        "semcor",
        "She/PRP gutted/verb/gut/gut.v.01 the/DT mice/noun/mice/old ./. The/DT gut/noun/gut/gut.n.01 ./.",
    ),
]


def key(word, synset):
    return f"{word.replace(' ', '_')}%{synset}"


def _token(text, tag, lemma=None, gold=None):
    if not lemma:
        return text, tag, None, None, None
    return (
        text,
        "NN",
        lemma,
        tag,
        " ".join(key("gut" if lemma == "zork" else lemma, name) for name in gold.split("+")),
    )


def draft():
    senses = pd.DataFrame(
        {"word": word, "sense_id": key(word, name), "synset": name, "pos": lexname.split(".")[0]}
        | {"lexname": lexname, "rank": int(name[-2:]), "count": count, "definition": gloss}
        for name, (lexname, words, gloss, _) in SYNSETS.items()
        for word, count in words.items()
    )
    links = [(name, "hypernym", above) for name, (*_, above) in SYNSETS.items() if above]
    links += [(above, "hyponym", name) for name, _, above in links]
    text = pd.DataFrame(
        [
            (corpus, f"d{number}", 0, place, *_token(*token.split("/")))
            for number, (corpus, tokens) in enumerate(TEXTS)
            for place, token in enumerate(tokens.split())
        ],
        columns=["corpus", "document", "sentence", "position", "text", "tag", "lemma", "pos", "senses"],
    )
    text["instance"] = (text["document"] + ".t" + text["position"].astype(str)).where(text["senses"].notna())
    counts = {"thing.n.01": 10**6, "animal.n.01": 40, "device.n.01": 40}
    synsets = senses.drop_duplicates("synset").rename(columns={"definition": "gloss"})
    tables = {
        "words": senses.assign(zipf=3.0, benchmark=True),
        "definitions": senses.assign(source="wordnet", split="train"),
        "senses": senses,
        "synsets": synsets.assign(examples=synsets["synset"].map({"mouse.n.01": "the cat ate two mice"})),
        "relations": pd.DataFrame(links, columns=["synset", "relation", "target"]),
        "inflections": pd.DataFrame(
            [("mice", "noun", "mouse"), ("gutted", "verb", "gut"), ("gave", "verb", "give")],
            columns=["form", "pos", "lemma"],
        ),
        "concept_counts": pd.DataFrame(
            {"corpus": "semcor", "synset": name, "count": counts.get(name, 5), "source": "wordnet-ic"}
            for name in SYNSETS
        ),
        "tagged_text": text.assign(source=text["corpus"].where(text["corpus"] == "semcor", "wsd-eval")),
    }
    return Draft("en", tables, {})
