"""Which sources may be passed on, and what the Hugging Face Hub calls their licences."""

import re
from collections.abc import Mapping

from lexkit.sources._catalogue import SOURCES
from lexkit.store._manifest import Json

LICENCE_FILE = "LICENSE"
OTHER = "other"

# Earlier releases marked only a user's dictionaries as closed, but gave all the user's files these terms.
TERMS_OF_OWN_FILES = "not known; supplied by the builder"
_WORD_LIST = "user-words"
# A copy of HowNet is licensed to its holder, and early imports did not ask what an export had held.
_CLOSED_UNLESS_MARKED = ("hownet-records", "multird-labels")
# Each identifier is one of https://huggingface.co/docs/hub/repositories-licenses.
_HUB_LICENCES = {
    r"cc-(by-(2\.0|2\.5|3\.0|4\.0)|by-(sa|nc|nc-sa)-[34]\.0)": r"\g<0>",
    r"cc-by(-sa)?(-\d\.\d)?": "cc",  # the family, for a version that is not stated or not listed
    r"cc0(-1\.0)?|creativecommons\.org-publicdomain-zero-1\.0": "cc0-1.0",
    r"mit|opensource\.org-licenses?-mit": "mit",
    r"(opensource\.org-licenses?-)?apache-2[.-]0|apache\.org-licenses-license-2\.0": "apache-2.0",
    r"odc-by(-1\.0)?|opendatacommons\.org-licenses-by(-1[.-]0)?": "odc-by",
    r"odbl(-1\.0)?|opendatacommons\.org-licenses-odbl(-1[.-]0)?": "odbl",
}


def closed_sources(sources: Mapping[str, Json]) -> dict[str, str]:
    """Return the terms of each source of a manifest whose rows may not be passed on."""
    return {
        name: source.get("terms", "")
        for name, source in sources.items()
        if source.get("shareable", name not in _CLOSED_UNLESS_MARKED) is False
        or source.get("terms") == TERMS_OF_OWN_FILES
        or (name in SOURCES and SOURCES[name].derivatives == "forbidden" and "missing" not in source)
    }


def private_sources(sources: Mapping[str, Json]) -> list[str]:
    """Return the closed sources that the builder supplied. Not even their names may be passed on."""
    return [name for name in closed_sources(sources) if name not in SOURCES]


def has_word_list(manifest: Json) -> bool:
    """Say whether a dataset was built with `--words`. An early shareable export kept only the option."""
    return _WORD_LIST in manifest["sources"] or bool(manifest.get("options", {}).get("words"))


def doubtful_sources(sources: Mapping[str, Json]) -> list[str]:
    """Return the sources that state no terms for their data, or leave them to an agreement."""
    return [
        name
        for name, source in sources.items()
        if "missing" not in source
        and ((name in SOURCES and SOURCES[name].derivatives == "unstated") or "as agreed" in str(source))
    ]


def hub_licence(terms: str) -> str:
    """Return the Hub's identifier of a licence that is given by its name or its address.

    >>> [hub_licence(terms) for terms in ("CC BY-SA 4.0", "MIT, as part of lexkit", "CeCILL-C")]
    ['cc-by-sa-4.0', 'mit', 'other']
    >>> hub_licence("https://creativecommons.org/licenses/by/4.0/")
    'cc-by-4.0'
    """
    name = re.sub(r"^https?://(www\.)?|/(legalcode|deed).*|, as part of .*| \(a copy .*", "", terms.lower())
    name = re.sub(r"[\s/]+", "-", name.replace("creativecommons.org/licenses", "cc")).strip("-")
    for pattern, identifier in _HUB_LICENCES.items():
        if found := re.fullmatch(pattern, name):
            return found.expand(identifier)
    return OTHER
