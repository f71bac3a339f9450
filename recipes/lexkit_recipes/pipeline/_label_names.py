"""The table `label_names`: what each label is called, what lies above it, and how many words it takes in."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from lexkit import Language
from lexkit.dataset._columns import is_in
from lexkit_recipes.pipeline._sources import Sources
from lexkit_recipes.readers._cilin import parent_code, read_category_names
from lexkit_recipes.readers._hownet import TAXONOMY_FILE, read_taxonomy, sememes_by_name

# What a dataset lacks without each source.
OPTIONAL_NAMES = {
    "cilin-names": "categories are named by their commonest members",
    "sememe-taxonomy": "sememes have no hierarchy",
}
_HOWNETS = ("hownet-zh", "hownet-synsets", "hownet-records", "openhownet")

Row = tuple[str, str, str | None, str]
_COLUMNS = ["label", "name", "parent", "source"]
_WRITTEN = tomllib.loads(Path(__file__).with_name("label_names.toml").read_text(encoding="utf-8"))
_NAMING_MEMBERS = 3


@dataclass
class NameSources:
    """Each of `categories` has label, name and source, and `taxonomy` has label, parent and source."""

    categories: list[pd.DataFrame] = field(default_factory=list)
    taxonomy: pd.DataFrame | None = None


def gather_names(sources: Sources) -> NameSources:
    """Get what explains the labels that a recipe has gathered. The user's own files come first."""
    names = NameSources()

    def pinned(name: str, file: str, encoding: str) -> str:
        folder = sources.get(name)
        return (folder / file).read_text(encoding=encoding) if folder else ""

    if sources.uses("cilin"):
        own = read_category_names(sources.supplied.get("cilin", {}).get("cilin.txt", b"").decode())
        names.categories.append(own.assign(source="cilin"))
        if not own["label"].str.len().gt(2).any():  # Some copies have only the top levels' headings.
            text = pinned("cilin-names", "new_cilin.txt", "gb18030")
            names.categories.append(read_category_names(text).assign(source="cilin-names"))
    if files := sources.supplied.get("openhownet"):
        text = files[TAXONOMY_FILE].decode("utf-8-sig", errors="replace")
        names.taxonomy = read_taxonomy(text).assign(source="openhownet")
    elif any(map(sources.uses, _HOWNETS)):
        text = pinned("sememe-taxonomy", TAXONOMY_FILE, "utf-8")
        names.taxonomy = read_taxonomy(text).assign(source="sememe-taxonomy")
    return names


def label_names(tables: Mapping[str, pd.DataFrame], names: NameSources, language: Language) -> pd.DataFrame:
    """Name the labels of `tables`. The rows of their own `label_names`, if they have one, come first."""
    words = tables["words"].drop_duplicates("word")
    given = tables.get("label_names", pd.DataFrame(columns=["table", *_COLUMNS]))
    parts = []
    for table in sorted({"lexnames", "pos", "sememes", "categories", *given["table"]} & tables.keys()):
        members = _members(tables, table, words)
        sources = dict(members.drop_duplicates("label")[["label", "source"]].itertuples(index=False))
        found: Iterable[Row] = []
        if table in ("lexnames", "pos"):
            found = _written(table, sources)
        elif table == "sememes":
            found = _sememes(sources, names.taxonomy, language)
        elif table == "categories":
            found = _categories(sources, members, words, names.categories)
        own = given[given["table"] == table].reindex(columns=_COLUMNS)
        rows = pd.concat([own, pd.DataFrame(found, columns=_COLUMNS)]).astype("str").drop_duplicates("label")
        parts.append(rows.assign(table=table, words=_word_counts(rows, members)))
    return pd.concat(parts or [given.assign(words=0)], ignore_index=True)


def _members(tables: Mapping[str, pd.DataFrame], table: str, words: pd.DataFrame) -> pd.DataFrame:
    """Return label, source and the word's row in `words`. A morpheme counts in its canonical form too."""
    parts = [tables[table].rename(columns={"canonical": "label"})]
    if table == "morphemes" and "morphology" in tables:
        parts.append(tables["morphology"].rename(columns={"canonical": "label"}))
    rows = pd.concat([part.filter(["word", "label", "source"]) for part in parts], ignore_index=True)
    rows = rows.reindex(columns=["label", "source"]).assign(
        word=pd.Index(words["word"], dtype=object).get_indexer(rows["word"].astype(object))
    )
    return rows[rows["word"] >= 0]


def _word_counts(rows: pd.DataFrame, members: pd.DataFrame) -> list[int]:
    """Count, for each of the rows, the words that have its label or any below it."""
    parents = dict(rows[["label", "parent"]].dropna().itertuples(index=False))
    members = members[is_in(members["label"], rows["label"])]
    word_numbers = members["word"].to_numpy()
    below: dict[str, set[int]] = {label: set() for label in rows["label"]}
    for label, places in members.groupby("label").indices.items():
        own = set(word_numbers[places].tolist())
        for above in _path(label, parents):
            below.get(above, set()).update(own)
    return [len(below[label]) for label in rows["label"]]


def _path(label: str, parents: Mapping[str, str]) -> list[str]:
    path = [label]
    while (parent := parents.get(path[-1])) and parent not in path:
        path.append(parent)
    return path


def _written(table: str, sources: Mapping[str, str]) -> Iterator[Row]:
    """A label that lexkit does not know, such as a tag of the user's, is its own name."""
    names = _WRITTEN[table]
    parents = {label: label.partition(".")[0] for label in sources if table == "lexnames" and "." in label}
    for own, source in sources.items():
        for label in _path(own, parents):
            yield (
                label,
                names.get(label, label),
                parents.get(label),
                "model-written" if label in names else source,
            )


def _sememes(sources: Mapping[str, str], taxonomy: pd.DataFrame | None, language: Language) -> Iterator[Row]:
    links = [] if taxonomy is None else list(taxonomy.itertuples(index=False))
    ours = _spelt_as_in(sources, {node for label, parent, _ in links for node in (label, parent)})
    parents = {ours[label]: ours[parent] for label, parent, _ in links}
    placed = {ours[node]: source for label, parent, source in links for node in (label, parent)}
    for own, source in sources.items():
        for label in _path(own, parents):
            yield label, language.sememe_name(label), parents.get(label), placed.get(label, source)


def _spelt_as_in(labels: Iterable[str], nodes: set[str]) -> dict[str, str]:
    """Return the dataset's label for each node of the taxonomy.

    A label that lacks the English half stands for a node only if no other sememe has its Chinese name.
    """
    known, spellings = set(labels), {node: node for node in nodes}
    for name, node in sememes_by_name(nodes).items():
        if node not in known and f"?|{name}" in known:
            spellings[node] = f"?|{name}"
    return spellings


def _categories(
    sources: Mapping[str, str], members: pd.DataFrame, words: pd.DataFrame, named: list[pd.DataFrame]
) -> Iterator[Row]:
    names = {
        label: (name, source)
        for rows in reversed(named)
        for label, name, source in rows.itertuples(index=False)
    }
    unnamed = members[~is_in(members["label"], list(names))].drop_duplicates(["label", "word"])
    ranked = words.iloc[unnamed["word"]].assign(label=unnamed["label"].to_numpy())
    ranked = ranked.sort_values(["zipf", "word"], ascending=[False, True])
    commonest: dict[str, list[str]] = {}
    for label, word in (
        ranked.groupby("label").head(_NAMING_MEMBERS)[["label", "word"]].itertuples(index=False)
    ):
        commonest.setdefault(label, []).append(word)
    for label, source in sources.items():
        name, source = names.get(label) or (" ".join(commonest[label]), source)
        yield label, name, parent if (parent := parent_code(label)) in sources else None, source
