"""The dataset card, and the terms that each table carries."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence

from lexkit.dataset._coverage import headline, overview, percent, warnings
from lexkit.dataset._dataset import Dataset, stored_schema
from lexkit.dataset._licences import LICENCE_FILE, OTHER, closed_sources, hub_licence
from lexkit.dataset._schema import PREDICTED, PREDICTION_TABLES, SPLIT_FILES
from lexkit.sources._catalogue import SOURCES
from lexkit.sources._notices import credits_of, notices
from lexkit.store._manifest import Json

CARD = "README.md"

# What may have gone into each table that has no `source` column. The first always has, if the table is there.
_SOURCES_OF = {
    **dict.fromkeys(["senses", "relations"], ("wordnet",)),
    "synsets": ("wordnet", "cili"),
    "inflections": ("wordnet", "wiktionary-en", "wiktionary-en-2026"),
    "morphology": ("ecdict-roots", "morphochallenge-2010", "sigmorphon-2022", "wiktionary-en", "wordnet"),
    "synonym_groups": ("cilin",),
}
# Headwords come from the dictionaries and the label sources.
_HEADWORD_TABLES = ("definitions", "translations", "sememes", "categories", "pos")
# Another language's wordnet gives these their words, and the English one gives much of the rest.
_LINKED = ("definitions", "lexnames", "sememes", "senses", "translations")
_UNREAD_BY_PREDICTION = {"queries", "tagged_text", "concept_counts"}
_TEXT = ("definitions", "queries")
_COMPUTED = ("characters", "morfessor")  # sources of rows that have no terms of their own
_UNLISTED_TERMS = {
    "wordfreq": "CC BY-SA 4.0",
    "jieba": "MIT",
    "model-written": "MIT, as part of lexkit",
    "characters": "those of the words table",
}
_PREDICTIONS = (
    "That counts only the labels that a source gives. `predicted_labels` and `gloss_free_labels` are "
    "model-labelled: `confidence` is the chance that a label is right, and `predictions.json` has the "
    "figures on held-out words. Only `gloss_free_labels` may be used where the `queries` are tested, since "
    "the other was predicted from the definitions."
)
_SPLITS = (
    "The `train` split of `definitions` is safe to train on. `dev` is for choosing settings and `unseen` for "
    "testing, and a `withheld` definition would give away one of those, or a held-out query. `load_dataset` "
    "calls any other table `train`, though `queries` and the glosses in `synsets` hold test text."
)
_NO_SPLITS = "The latter calls a whole table `train`, though it may hold test text."


def terms_of(table: str, tables: Mapping[str, Json], sources: Mapping[str, Json]) -> dict[str, str]:
    """Return the terms of each source of a table, given the manifest's tables and sources."""
    names = tables[table]["sources"]
    if table in _SOURCES_OF and not names:
        first, *others = _SOURCES_OF[table]
        names = [first, *(name for name in others if name in sources and "missing" not in sources[name])]
    elif table in PREDICTION_TABLES and not names:
        names = [name for other in tables.keys() - _UNREAD_BY_PREDICTION for name in tables[other]["sources"]]
        names.sort()
    elif table == "word_parts" and not names:  # The definitions decide which parts are likely.
        inputs = [other for other in ("morphemes", "morphology", "definitions") if other in tables]
        names = [name for other in inputs for name in terms_of(other, tables, sources)]
        names = [name for name in names if name not in closed_sources(sources)]
    elif table == "synsets" and "cili" in sources and "missing" not in sources["cili"]:
        names = [*names, "cili"]
    elif table == "words":
        names = [name for other in _HEADWORD_TABLES for name in tables.get(other, {}).get("sources", [])]
        names.append("thai-national-corpus" if "thai-national-corpus" in sources else "wordfreq")
    elif table in _LINKED and (own := tables.get("senses", {}).get("sources")) and "wordnet" not in own:
        names = [*names, *own, *tables.get("synsets", {}).get("sources", [])]
    return {
        name: sources.get(name, {}).get("terms") or _UNLISTED_TERMS.get(name, "not recorded")
        for name in names
    }


def card(dataset: Dataset) -> str:
    """Return the text of a dataset's README. Its header lets Hugging Face `datasets` load each table."""
    report = overview(dataset)
    tables = dataset.manifest["tables"].items()
    used = [(name, source) for name, source in dataset.manifest["sources"].items() if "missing" not in source]
    sections = [
        _header(dataset),
        f"# Lexical label tables ({_escape(dataset.language)})",
        f"{_escape(headline(report))}. Built by lexkit; `manifest.json` has the options and the digests.",
        *(f"> {_escape(warning)}" for warning in warnings(report)),
        "## Tables",
        "Read a table with `pandas.read_parquet`, or with `datasets.load_dataset(folder, table)`.",
        _SPLITS if _split_files(dataset) else _NO_SPLITS,
        _table(
            ["Table", "Rows", "Columns"],
            (
                [name, f"{table['rows']:,}", ", ".join(stored_schema(dataset, name).columns.names)]
                for name, table in tables
            ),
        ),
        "## Coverage",
        _table(
            ["Table", "All words", "Benchmark words"],
            (
                [name, percent(table["all"]), percent(table["benchmark"])]
                for name, table in report["tables"].items()
            ),
        ),
        *([_PREDICTIONS] if dataset.has(PREDICTED) else []),
        "## Terms",
        "Tables carry the terms of their sources, so they differ. Where none are recorded, the rows were "
        "computed or supplied by the builder, and may derive from any source under Credits.",
        _table(
            ["Table", "Source", "Terms"],
            ([name, source, terms] for name, table in tables for source, terms in table["terms"].items()),
        ),
        *_no_derivatives(dataset),
        "## Credits",
        _table(
            ["Source", "Version", "Terms", "Citation"],
            (
                [name, *(source.get(key) or "" for key in ("version", "terms", "citation"))]
                for name, source in used
            ),
        ),
        "## Notices",
        "Keep these with every copy of the tables, and of what is made from them.",
        *(
            f"### {name}\n\n```text\n{text}\n```"
            for name, text in notices(dataset.manifest["sources"]).items()
        ),
    ]
    return "\n\n".join(sections) + "\n"


def _no_derivatives(dataset: Dataset) -> list[str]:
    """Say which tables hold text from a source that does not allow changed copies."""
    closed = {name for name, source in SOURCES.items() if source.derivatives == "forbidden"}
    tables = dataset.manifest["tables"]
    held = {table: closed.intersection(tables[table]["sources"]) for table in _TEXT if table in tables}
    if not (sources := sorted(set().union(*held.values()))):
        return []
    names = " and ".join(f"`{table}`" for table in held if held[table])
    return [f"**Do not pass on {names}.** The terms of {' and '.join(sources)} forbid sharing changed text."]


def _header(dataset: Dataset) -> str:
    # A JSON string is a YAML string, so a name such as `no` or `007` stays a name.
    lines = ["---", f"language: [{json.dumps(dataset.language)}]", *_licence(dataset), "configs:"]
    for name in dataset.tables:
        by_split = [{"split": split, "path": file} for split, file in _split_files(dataset).items()]
        files = by_split if name == "definitions" and by_split else f"{name}.parquet"
        lines += [f"- config_name: {json.dumps(name)}", f"  data_files: {json.dumps(files)}"]
    return "\n".join([*lines, "---"])


def _split_files(dataset: Dataset) -> dict[str, str]:
    """Formats 1 and 2 have none, and neither has an empty split."""
    return {split: file for split, file in SPLIT_FILES.items() if file in dataset.manifest["files"]}


def _licence(dataset: Dataset) -> list[str]:
    """Only a shareable export has a licence. It is that of every source, since all of them apply."""
    if LICENCE_FILE not in dataset.manifest["files"]:
        return []
    sources = dataset.manifest["sources"]
    terms = {
        name: own for table in dataset.manifest["tables"].values() for name, own in table["terms"].items()
    }
    terms |= {name: source.get("terms") or "" for name, source in sources.items() if "missing" not in source}
    licences = sorted({hub_licence(own) for name, own in terms.items() if name not in _COMPUTED})
    named = ["license_name: terms-of-each-source", f"license_link: {LICENCE_FILE}"]
    return [f"license: {json.dumps(licences)}", *(named if OTHER in licences else [])]


def licence_text(sources: Mapping[str, Json]) -> str:
    """Return the file that the Hub asks for where it has no identifier for a licence."""
    opening = f"Each table is under the terms of its sources. {CARD} says which sources each table has."
    unlisted = [f"{name}: {terms}" for name, terms in _UNLISTED_TERMS.items() if name not in sources]
    others = "Where a table names them:\n" + "\n".join(unlisted)
    return "\n\n".join([opening, *credits_of(sources), others]) + "\n"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join(f"| {' | '.join(_escape(str(cell)) for cell in line)} |" for line in lines)


def _escape(text: str) -> str:
    """Keep text from being read as Markdown or HTML. An underscore inside a word means nothing there."""
    return re.sub(r"[\\`*\[\]<|&~]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))
