"""The resources that name and order labels. With no network a build goes on without them, and says so."""

from dataclasses import dataclass, field

import pandas as pd

from lexkit import SourceError
from lexkit_recipes.pipeline._sources import Sources
from lexkit_recipes.readers._cilin import read_category_names
from lexkit_recipes.readers._sememe_taxonomy import TAXONOMY_FILE, read_taxonomy

# What a dataset lacks without each source.
OPTIONAL = {
    "cilin-names": "categories are named by their commonest members",
    "sememe-taxonomy": "sememes have no hierarchy",
}
_HOWNETS = ("hownet-zh", "hownet-synsets", "hownet-records", "openhownet")


@dataclass
class NameSources:
    """Each of `categories` has label, name and source, and `taxonomy` has label, parent and source."""

    categories: list[pd.DataFrame] = field(default_factory=list)
    taxonomy: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)


def gather_names(sources: Sources) -> NameSources:
    """Get what explains the labels that a recipe has gathered. The user's own files come first."""
    names = NameSources()

    def pinned(name: str, file: str, encoding: str) -> str:
        fix = f"build again without `--without {name}`"
        if sources.wants(name):
            try:
                return (sources.require(name) / file).read_text(encoding=encoding)
            except SourceError as error:
                sources.go_on_without(error, stops=False)
                fix = f"run `lexkit sources fetch {name}`, and build again"
        names.notes.append(f"Built without {name}, so {OPTIONAL[name]}. To add it, {fix}.")
        return ""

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
