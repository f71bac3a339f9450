"""The wordnets that `sources.toml` lists, by the code that builds them."""

from collections import defaultdict
from dataclasses import dataclass

from lexkit import Language
from lexkit.sources import Source, wordnet_sources
from lexkit.store import Json

# The two languages with recipes of their own. They have other sources too, with further words.
_RECIPES: dict[str, Json] = {
    "en": {
        "titles": ["WordNet 3.0", "Wiktionary"],
        "lemmas": 147_306,
        "terms": ["WordNet licence", "CC BY-SA"],
    },
    "zh": {
        "titles": ["Two dictionaries", "HowNet"],
        "lemmas": 162_823,
        "terms": ["CC BY-ND 3.0 TW", "CC BY-NC-ND 4.0"],
    },
}


@dataclass(frozen=True)
class Listed:
    source: Source
    file: str
    lemmas: int
    name: str
    title: str
    terms: str
    one_definition: bool = False  # whether a synset's further "definitions" are examples

    def record(self) -> Json:
        """Return what a manifest says of this wordnet."""
        about = self.source.record() | {"terms": self.terms}
        if self.name != self.source.name:
            about["citation"] = f"{self.title}, in: {self.source.citation}"
        return about


def listed_wordnets() -> dict[str, list[Listed]]:
    listed = defaultdict[str, list[Listed]](list)
    for source in wordnet_sources():
        about: Json = {"name": source.name, "title": source.title, "terms": source.terms}
        for entry in source.wordnets:
            own = {key: value for key, value in entry.items() if key not in ("code", "digest")}
            listed[entry["code"]].append(Listed(source, **about | own))
    return dict(sorted(listed.items()))


def languages() -> list[Json]:
    """Return each `code` that builds with no file of the user's, and its language's `name`.

    `titles` name its wordnets or dictionaries, `lemmas` is their size, and `terms` are theirs.
    """
    others = {
        code: {
            "titles": [wordnet.title for wordnet in own],
            "lemmas": sum(wordnet.lemmas for wordnet in own),
            "terms": list(dict.fromkeys(wordnet.terms for wordnet in own)),
        }
        for code, own in listed_wordnets().items()
        if code not in _RECIPES
    }
    return [
        {"code": code, "name": Language.of(Language.usual_code(code)).name, **about}
        for code, about in (_RECIPES | others).items()
    ]
