"""Chinese parts of speech, in the 12 tags of the Modern Chinese Dictionary."""

import pandas as pd

from lexkit_recipes.pipeline._columns import is_in

# For each tag, what the glossary and jieba call it. Their other tags, such as jieba's `i` (idiom),
# `l` (set phrase) and `j` (abbreviation), are not parts of speech.
_TAGS = {
    "名": ("N", "n ng nr nrfg nrt ns nt nz t tg s f"),
    "动": ("V AUX", "v vd vg vi vn vq"),
    "形": ("ADJ", "a ad ag an b z"),
    "数": ("NUM", "m mg mq"),
    "量": ("CLAS", "q"),
    "代": ("PRON", "r rg rr rz"),
    "副": ("ADV", "d df dg"),
    "介": ("PREP", "p"),
    "连": ("CONJ COOR", "c"),
    "助": ("STRU", "u ud ug uj ul uv uz y"),
    "叹": ("", "e"),
    "拟声": ("", "o"),
}
_GLOSSARY = {name: tag for tag, (names, _) in _TAGS.items() for name in names.split()}
_JIEBA = {name: tag for tag, (_, names) in _TAGS.items() for name in names.split()}


def parts_of_speech(
    senses: pd.DataFrame, glossary: pd.DataFrame | None, jieba: pd.DataFrame, cedict: pd.DataFrame | None
) -> pd.DataFrame:
    """Return word, label and source. A word gets all its tags from the first source that has any."""
    rows = senses.rename(columns={"pos": "label"})[["word", "label", "source"]].dropna()
    # CC-CEDICT has no tags, but what it spells with a capital or gives a classifier is a noun.
    nouns = None if cedict is None else cedict[cedict["is_name"] | cedict["is_counted"]].assign(tag="n")
    fallbacks = [
        ("hownet-glossary", glossary, _GLOSSARY),
        ("jieba", jieba, _JIEBA),
        ("cc-cedict", nouns, _JIEBA),
    ]
    for source, tagged, tags in fallbacks:
        if tagged is not None:
            new = tagged[~is_in(tagged["word"], rows["word"])]
            new = new[["word"]].assign(label=new["tag"].map(tags), source=source).dropna()
            rows = pd.concat([rows, new], ignore_index=True)
    return rows
