"""The whole of HowNet, in English and Chinese, through the OpenHowNet package."""

import io
import pickle
import tempfile
import zipfile
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from lexkit._console import say
from lexkit._dataset import StrPath
from lexkit._errors import InputError
from lexkit._text import normalize_word
from lexkit._user_text import folder_or_zip, read_text
from lexkit_recipes._gather import Gatherer, files_digest
from lexkit_recipes._hownet import sememes_of
from lexkit_recipes._hownet_records import read_records
from lexkit_recipes._stages import run_stage

_RESOURCES = ("HowNet_dict_complete", "sememe_all", "sememe_triples_taxonomy.txt")
_HOW_TO_GET = (
    'Get the data with `python -c "import OpenHowNet; OpenHowNet.download()"`, '
    "or give --hownet the resources.zip of github.com/thunlp/OpenHowNet, zipped or not."
)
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

HowNetFiles = dict[str, bytes]


def openhownet_sememes(sources: Gatherer, given: StrPath | None, language: str) -> pd.DataFrame | None:
    """Return the sememes table from the given resources or the package's own download, if there is either."""
    if not sources.wants("openhownet"):
        if given is not None:
            raise InputError("--hownet and --without openhownet contradict each other; drop one of them.")
        return None
    if (place := downloaded_resources() if given is None else Path(given).expanduser()) is None:
        return None
    if place.is_file() and not zipfile.is_zipfile(place):
        text = read_text(place, "zh")
        sources.own("hownet-records", {"records": text.encode()}, _ABOUT_RECORDS)
        return read_records(text, place, language).assign(source="hownet-records")
    files = read_resources(place)
    say(f"Using OpenHowNet's resources in {place}")
    sources.own("openhownet", files, _ABOUT)
    rows = run_stage("openhownet", (files_digest(files), language), lambda: read_openhownet(files, language))
    return rows.assign(source="openhownet")


def downloaded_resources() -> Path | None:
    """Return the folder that `OpenHowNet.download()` fills, if it has. A failed download leaves it empty."""
    folder = Path.home() / ".openhownet" / "resources"
    return folder if (folder / _RESOURCES[0]).is_file() else None


def read_resources(place: Path) -> HowNetFiles:
    """Read OpenHowNet's files from a folder or a zip, where they may be in `resources/`."""
    root = folder_or_zip(place)
    folder = root / "resources" if (root / "resources" / _RESOURCES[0]).is_file() else root
    if absent := [name for name in _RESOURCES if not (folder / name).is_file()]:
        raise InputError(f"OpenHowNet's {', '.join(absent)} cannot be found in {place}. {_HOW_TO_GET}")
    return {name: (folder / name).read_bytes() for name in _RESOURCES}


def read_openhownet(files: HowNetFiles, language: str) -> pd.DataFrame:
    """Return word, sense_id and label for the English (`en`) or Chinese (`zh`) word of each HowNet sense."""
    from OpenHowNet import HowNetDict

    with tempfile.TemporaryDirectory() as root:
        Path(root, "resources").mkdir()
        for name, content in files.items():
            Path(root, "resources", name).write_bytes(content)
        # The package has no setting for its folder, and prints as it loads.
        with patch("OpenHowNet.Download.OPENHOWNET_RESOURCE_PATH", root), redirect_stdout(io.StringIO()):
            try:
                senses = HowNetDict().get_all_senses()
            except (pickle.UnpicklingError, AttributeError, EOFError, LookupError, ValueError) as error:
                raise InputError(f"OpenHowNet's resources are damaged ({error!r}). {_HOW_TO_GET}") from error
    rows = [
        (normalize_word(getattr(sense, f"{language}_word"), language), sense.No, label)
        for sense in senses
        for label in sememes_of(sense.Def)
    ]
    return pd.DataFrame(sorted(rows), columns=["word", "sense_id", "label"], dtype="str")
