"""The sememes of a user's own HowNet."""

import zipfile
from pathlib import Path

import pandas as pd

from lexkit import InputError, Language
from lexkit.files import read_text
from lexkit.progress import say
from lexkit.store import StrPath
from lexkit_recipes.pipeline._sources import Sources, files_digest
from lexkit_recipes.pipeline._stages import run_stage
from lexkit_recipes.readers._hownet_records import read_records
from lexkit_recipes.readers._openhownet import downloaded_resources, read_openhownet, read_resources

_ABOUT = {
    "version": "own copy",
    "terms": "repository: MIT; data: as agreed with its publisher",
    "citation": "Qi et al. (2019). OpenHowNet: An Open Sememe-based Lexical Knowledge Base.",
}
_ABOUT_RECORDS = {
    "version": "own copy",
    "terms": "as agreed with its publisher",
    "citation": "Dong and Dong (2003). HowNet: a hybrid language and knowledge resource.",
}


def own_sememes(sources: Sources, given: StrPath | None, language: Language) -> pd.DataFrame | None:
    """Return the sememes table from the given HowNet or OpenHowNet's own download, if there is either."""
    if not sources.wants("openhownet"):
        if given is not None:
            raise InputError("--hownet and --without openhownet contradict each other; drop one of them.")
        return None
    if (place := downloaded_resources() if given is None else Path(given).expanduser()) is None:
        return None
    if place.is_file() and not zipfile.is_zipfile(place):
        text = read_text(place, Language.of("zh"))  # HowNet is saved as Chinese, whichever side is wanted.
        sources.own("hownet-records", {"records": text.encode()}, _ABOUT_RECORDS)
        return read_records(text, place, language).assign(source="hownet-records")
    files = read_resources(place)
    say(f"Using OpenHowNet's resources in {place}")
    sources.own("openhownet", files, _ABOUT)
    rows = run_stage("openhownet", (files_digest(files), language.code), read_openhownet, files, language)
    return rows.assign(source="openhownet")
