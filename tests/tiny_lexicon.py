"""A model-written lexicon, small enough that a test can work out each figure from it."""

import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lexkit import Draft, load
from lexkit.store._manifest import file_digest

SOURCES = {
    "wordnet": {"version": "3.0", "digest": "a", "terms": "Open terms", "citation": "Net 1995"},
    "wiktionary-en": {"version": "2023", "digest": "b", "terms": "Share alike", "citation": "Wiki 2023"},
    "hownet-synsets": {"version": "1", "digest": "c", "terms": "Research only", "citation": "How 2003"},
    "multird-tests": {"missing": "it is not in the mirror"},
}
NOTE = "The test sets were drawn from the definitions."


def rows(columns, *values, **constants):
    return pd.DataFrame(list(values), columns=columns.split()).assign(**constants)


def tables():
    return {
        "words": rows(
            "word zipf benchmark",
            ("way", 6.0, True),
            ("road", 5.0, True),
            ("route", 4.5, True),
            ("run", 5.5, True),
            ("highway", 4.2, True),
            ("toll road", 3.0, False),
            ("by-way", 1.5, False),
            ("zzz", 0.0, False),
        ),
        "definitions": rows(
            "word definition pos sense_id source split",
            ("road", "a way for travel", "noun", "road%1", "wordnet", "train"),
            ("road", "A strip of paved land.", "noun", None, "wiktionary-en", "train"),
            ("route", "a way for travel", "noun", "route%1", "wordnet", "unseen"),
            ("highway", "a main road", "noun", "highway%1", "wordnet", "train"),
            ("run", "to move fast", "verb", None, "wiktionary-en", "dev"),
            ("toll road", "a road that costs money", None, None, "wiktionary-en", "train"),
        ),
        "queries": rows(
            "test_set word query source",
            ("seen", "road", "a way for travel", "wordnet"),
            ("unseen", "route", "a way for travel", "wordnet"),
            ("description", "highway", "where cars go fast", "model-written"),
            ("dev", "toll road", "you pay to drive on it", "model-written"),
            ("dev", "tunnel", "a road under a hill", "model-written"),
        ),
        "senses": rows(
            "word sense_id synset",
            ("road", "road%1", "road.n.01"),
            ("route", "route%1", "road.n.01"),
            ("highway", "highway%1", "highway.n.01"),
            pos="noun",
            lexname="noun.artifact",
            rank=1,
            count=3,
        ),
        "synsets": rows(
            "synset gloss examples",
            ("road.n.01", "a way for travel", "the road was wet"),
            ("highway.n.01", "a main road", None),
            pos="noun",
            lexname="noun.artifact",
        ),
        "relations": rows("synset relation target", ("highway.n.01", "hypernym", "road.n.01")),
        "pos": rows(
            "word label",
            *[(word, "noun") for word in ("road", "route", "highway", "run", "way")],
            ("run", "verb"),
            source="wordnet",
        ),
        "sememes": rows(
            "word label sense_id",
            ("road", "route|道路", "1"),
            ("road", "route|道路", "2"),
            ("road", "facilities|设施", "1"),
            ("highway", "route|道路", None),
            ("toll road", "route|道路", None),
            source="hownet-synsets",
        ),
        "morphemes": rows(
            "word label position",
            *[
                ("".join(pieces), piece, position)
                for pieces in (["high", "way"], ["toll", " ", "road"], ["by", "-", "way"], ["way"])
                for position, piece in enumerate(pieces)
            ],
            source="morfessor",
        ),
    }


def draft(**changes):
    """Return the lexicon with some tables replaced or added."""
    return Draft("en", tables() | changes, SOURCES, notes=[NOTE], files={"model.txt": "1 way\n"})


def without_withheld(folder, version):
    """Put a dataset's withheld rows into training, as if it had been written so in that format."""
    file, manifest = folder / "definitions.parquet", load(folder).manifest
    table = pq.read_table(file)
    leaking = [row | {"split": row["split"].replace("withheld", "train")} for row in table.to_pylist()]
    pq.write_table(pa.Table.from_pylist(leaking, table.schema), file)
    manifest["tables"]["definitions"]["digest"] = manifest["files"][file.name] = file_digest(file)
    (folder / "manifest.json").write_text(json.dumps(manifest | {"format_version": version}))


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
