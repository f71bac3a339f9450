"""The whole of HowNet, in English and Chinese, through the OpenHowNet package."""

import io
import pickle
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from lexkit import InputError, Language
from lexkit.files import folder_or_zip
from lexkit_recipes.readers._hownet import sememes_of

_RESOURCES = ("HowNet_dict_complete", "sememe_all", "sememe_triples_taxonomy.txt")
_HOW_TO_GET = (
    'Get the data with `python -c "import OpenHowNet; OpenHowNet.download()"`, '
    "or give --hownet the file that this fetches, zipped or not: "
    "https://thunlp.oss-cn-qingdao.aliyuncs.com/OpenHowNet/resources.zip"
)

HowNetFiles = dict[str, bytes]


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


def read_openhownet(files: HowNetFiles, language: Language) -> pd.DataFrame:
    """Return word, sense_id and label for the English or Chinese word of each HowNet sense."""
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
        (language.normalize_word(getattr(sense, f"{language.code}_word")), sense.No, label)
        for sense in senses
        for label in sememes_of(sense.Def)
    ]
    return pd.DataFrame(sorted(rows), columns=["word", "sense_id", "label"], dtype="str")
