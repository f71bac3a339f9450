"""Model-written dictionaries: English with usage labels, and Arabic and Hebrew with English glosses."""

import pandas as pd

from lexkit import Draft, write_dataset

# word: its Zipf frequency, and its senses as (pos, definition, usage, lexname, sememes)
ENGLISH = {
    "in": (
        7.0,
        [("noun", "a unit of length", None, "noun.quantity", ""), ("prep", "inside of", None, "", "")],
    ),
    "via": (4.9, [("noun", "a hole in a circuit board", None, "noun.artifact", "")]),
    "break": (
        5.0,
        [
            ("verb", f"to smash in way {number}", None, "verb.contact", f"Smash{number}|碎")
            for number in range(12)
        ]
        + [("noun", "a short rest from work", "informal", "noun.time", "rest|休息")],
    ),
    "nap": (4.0, [("noun", "a short rest in bed", None, "noun.time", "rest|休息")]),
    "ant": (4.2, [("noun", "a small insect", None, "noun.animal", "InsectWorm|虫")]),
    "beetle": (3.5, [("noun", "an insect with a shell", None, "noun.animal", "InsectWorm|虫")]),
    "anthill": (2.5, [("noun", "a home for insects", None, "noun.artifact", "")]),
    "cow": (
        4.4,
        [
            ("noun", "an animal that gives milk", None, "noun.animal", ""),
            ("verb", "to frighten", None, "", ""),
            ("noun", "an unpleasant person", "UK; derogatory", "noun.person", ""),
        ],
    ),
    "numpty": (
        1.0,
        [
            ("noun", "a fool", None, "", ""),
            *(("noun", text, "pejorative", "", "") for text in ("a dunce", "an oaf")),
        ],
    ),
    "twerp": (1.1, [("noun", "a disparaging term for a child", None, "", "")]),
    **{f"word{number}": (2.0, [("adj", f"filler {number}", None, "adj.all", "")]) for number in range(45)},
}
NAMES = [
    ("lexnames", "noun.animal", "animals"),
    ("lexnames", "noun.time", "times and periods"),
    ("pos", "prep", "preposition"),
    ("sememes", "InsectWorm|虫", "insect worm"),
    ("sememes", "rest|休息", "rest"),
]
# word: a definition of its own that opens with Latin letters, and an English one
RIGHT_TO_LEFT = {
    "ar": {
        "كتاب": ("PDF أو أوراق مطبوعة للقراءة.", "a written work (printed or not)."),
        "مدرسة": ("مكان يتعلم فيه الأطفال.", "a place where children learn."),
        "قلم": ("أداة للكتابة.", "a tool for writing."),
    },
    "he": {
        "ספר": ("PDF או דפים מודפסים לקריאה.", "a written work (printed or not)."),
        "מחברת": ("דפים ריקים לכתיבה.", "blank pages for notes."),
        "עט": ("כלי כתיבה.", "a tool for writing."),
    },
}


def table(rows, columns, **constants):
    return pd.DataFrame(rows, columns=columns.split()).assign(source="model-written", **constants)


def parts(word, *pieces):
    rows = [(word, position, piece, piece, meaning) for position, (piece, meaning) in enumerate(pieces)]
    return table(rows, "word position surface canonical meaning", kind="root", confidence=0.9).drop(
        columns="source"
    )


def english():
    senses = [(word, *sense) for word, (_, own) in ENGLISH.items() for sense in own]
    # As WordNet's do, the tags leave out that `cow` is a verb. No definition has `via` as a preposition.
    tags = [sense[:2] for sense in senses if sense[:2] != ("cow", "verb")] + [("via", "prep")]
    rows = table(senses, "word pos definition usage lexname label", split="train", rank=1, count=0)
    rows = rows.assign(sense_id=rows.index.astype("str"), synset=rows.index.astype("str"))
    in_wordnet = rows[rows["lexname"] != ""].assign(gloss=rows["definition"], examples=None)
    return {
        "words": table([(word, zipf) for word, (zipf, _) in ENGLISH.items()], "word zipf", benchmark=True),
        "definitions": rows[["word", "pos", "definition", "usage", "sense_id", "source", "split"]],
        "senses": in_wordnet[["word", "sense_id", "synset", "pos", "lexname", "rank", "count"]],
        "synsets": in_wordnet[["synset", "pos", "lexname", "gloss", "examples"]],
        "pos": table(tags, "word label"),
        "lexnames": table([(sense[0], sense[4]) for sense in senses if sense[4]], "word label"),
        "sememes": rows.loc[rows["label"] != "", ["word", "label", "sense_id", "source"]],
        "morphemes": table(
            [("anthill", "ant", 0), ("anthill", "hill", 1), ("ant", "ant", 0)], "word label position"
        ),
        "word_parts": parts("anthill", ("ant", "an insect"), ("hill", None)),
        "label_names": table(NAMES, "table label name", parent=None, words=1),
    }


def right_to_left(code):
    words = RIGHT_TO_LEFT[code]
    senses = [
        (word, *sense) for word, texts in words.items() for sense in zip(texts, (code, "en"), strict=True)
    ]
    first = next(iter(words))
    return {
        "words": table([(word, 5 - at) for at, word in enumerate(words)], "word zipf", benchmark=True),
        "definitions": table(senses, "word definition language", pos="noun", split="train"),
        "pos": table([(word, "noun") for word in words], "word label"),
        "morphemes": table([(first, first[:2], 0), (first, first[2:], 1)], "word label position"),
        "word_parts": parts(first, (first[:2], None), (first[2:], None)),
    }


def write(code, folder):
    tables = english() if code == "en" else right_to_left(code)
    tables["queries"] = table([("description", tables["words"]["word"][0], "a thing")], "test_set word query")
    return write_dataset(Draft(code, tables, {}), folder)
