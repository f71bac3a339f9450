"""Two model-written lexicons that have every table of format 2."""

import pandas as pd
import pytest

from lexkit import Draft, write_dataset
from tiny_lexicon import rows

ZIPF = {"car": 5.5, "mouse": 4.4, "machine": 4.9, "machinist": 2.8, "auto": 4.3, "dog": 5.1, "sparrow": 3.3}
ZIPF |= {
    "animal": 4.8,
    "inspect": 3.6,
    "respect": 5.0,
    "unhappy": 3.9,
    "zoology": 3.0,
    "mice": 4.0,
    "go": 6.0,
    "go by": 2.0,
    "cable car": 2.0,
}
SENSES = [
    ("car", "car%1:06:00::", "car.n.01", "noun", 1),
    ("auto", "auto%1:06:00::", "car.n.01", "noun", 1),
    ("machine", "machine%1:06:00::", "machine.n.01", "noun", 1),
    ("machine", "machine%1:06:01::", "car.n.01", "noun", 2),
    ("machine", "machine%2:36:00::", "machine.v.01", "verb", 1),
    ("machinist", "machinist%1:18:00::", "machinist.n.01", "noun", 1),
    ("mouse", "mouse%1:05:00::", "mouse.n.01", "noun", 1),
    ("animal", "animal%1:03:00::", "animal.n.01", "noun", 1),
    ("go", "go%2:38:00::", "go.v.01", "verb", 1),
]
PIECES = {
    "inspect": "in/in/prefix spect/spect/root",
    "respect": "re/re/prefix spect/spect/root",
    "unhappy": "un/un/prefix happy/happy/root",
    "zoology": "zoo/zo/root log/log/root y/y/suffix",
    "machinist": "machin/machine/root ist/ist/suffix",
}
LINES = {
    "Aa01A01=": "人 人士 人物",
    "Aa01A02=": "人类 生人",
    "Ab01A01=": "男人 男子",
    "Bh07A01#": "苹果 香蕉",
    "Bh07A02=": "水果 鲜果",
    "Dk17A01=": "人物 角色",
}


def words(zipf, **columns):
    frame = rows("word zipf", *zipf.items(), benchmark=False)
    return frame.assign(**{name: frame["word"].map(values) for name, values in columns.items()})


def names(*values):
    return rows("table label name parent", *values, words=1, source="model-written")


def english_tables():
    senses = rows("word sense_id synset pos rank", *SENSES, lexname="noun.artifact", count=0)
    pieces = [
        (word, place, *piece.split("/"))
        for word in PIECES
        for place, piece in enumerate(PIECES[word].split())
    ]
    return {
        "words": words(ZIPF, display={"auto": "AUTO"}),
        "definitions": rows("word definition usage", ("go", "to die", "informal"), source="x", split="train"),
        "senses": senses,
        "synsets": senses.assign(gloss="the gloss of " + senses["synset"]),
        "relations": rows(
            "synset relation target word target_word",
            ("car.n.01", "hypernym", "machine.n.01", None, None),
            ("car.n.01", "derivation", "machinist.n.01", "machine", "machinist"),
            ("machinist.n.01", "derivation", "car.n.01", "machinist; machinist", "machine; auto"),
            ("mouse.n.01", "hypernym", "animal.n.01", None, None),
            ("mouse.n.01", "instance_hypernym", "car.n.01", None, None),
            ("go.v.01", "hypernym", "machine.v.01", None, None),
            ("machine.v.01", "hypernym", "go.v.01", None, None),
        ),
        "inflections": rows(
            "form lemma pos",
            ("mice", "mouse", "noun"),
            ("cars", "car", "noun"),
            ("oxen", "ox", "noun"),
            ("goes", "go", "noun"),
            ("goes", "go", "verb"),
        ),
        "pos": rows(
            "word label",
            ("respect", "verb"),
            ("respect", "noun"),
            ("inspect", "verb"),
            ("go by", "verb"),
            ("cable car", "noun"),
            source="x",
        ),
        "lexnames": rows("word label", ("animal", "noun.Tops"), ("dog", "noun.animal"), source="x"),
        "sememes": rows(
            "word label sense_id",
            ("dog", "beast|走兽", "1"),
            ("mouse", "beast|走兽", "1"),
            ("mouse", "tool|用具", "2"),
            ("sparrow", "bird|禽", None),
            ("machine", "tool|用具", None),
            ("car", "LandVehicle|车", None),
            source="x",
        ),
        "morphemes": rows("word label", *((word, word) for word in PIECES), position=0, source="x"),
        "morphology": rows("word position surface canonical kind", *pieces),
        "label_names": names(
            ("lexnames", "noun.Tops", "unique beginners", None),
            ("morphemes", "spect", "look, see", None),
            ("sememes", "AnimalHuman|动物", "AnimalHuman", None),
            ("sememes", "beast|走兽", "beast", "AnimalHuman|动物"),
            ("sememes", "bird|禽", "bird", "AnimalHuman|动物"),
        ),
    }


def chinese_tables():
    groups = rows(
        "word group mark", *((word, code[:7], code[7]) for code in LINES for word in LINES[code].split())
    )
    levels = enumerate((1, 2, 4, 5), 1)
    categories = [groups.assign(label=groups["group"].str[:size], level=level) for level, size in levels]
    zipf = dict.fromkeys(groups["word"], 3.0) | {"人": 6.0, "人类": 5.0}
    return {
        "words": words(zipf, traditional={"人类": "人類"}, pinyin={"人类": "rén lèi"}),
        "pos": rows("word label", ("人", "名"), source="x"),
        "categories": pd.concat(categories, ignore_index=True).assign(source="cilin"),
        "synonym_groups": groups,
        "translations": rows(
            "word translation", ("人类", "humanity"), ("人类", "mankind"), language="en", source="x"
        ),
        "label_names": names(("categories", "A", "人", None), ("categories", "Ab", "男女 老少", "A")),
    }


@pytest.fixture(scope="package")
def build(tmp_path_factory):
    """Write a lexicon with some tables replaced, or left out where they are None."""

    def write(language, out=None, **changes):
        tables = {"en": english_tables, "zh": chinese_tables}[language]() | changes
        kept = {name: table for name, table in tables.items() if table is not None}
        return write_dataset(Draft(language, kept), out or tmp_path_factory.mktemp(language))

    return write


@pytest.fixture(scope="package")
def en(build):
    return build("en")


@pytest.fixture(scope="package")
def zh(build):
    return build("zh")
