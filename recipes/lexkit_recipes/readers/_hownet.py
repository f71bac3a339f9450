"""HowNet, which defines each sense by a few of about 2,000 sememes.

It comes as a link to WordNet, as two extracts of its Chinese side (a list of words with their sememes, and an
older glossary), as its own record text, and whole through the OpenHowNet package, with the sememes' taxonomy.
"""

import io
import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from lexkit import InputError, Language
from lexkit.files import Skipped
from lexkit.files._file import folder_or_zip
from lexkit_recipes.readers._wordnet import POS

_SEMEME = re.compile(r'(?<=[{"])[^{}":|]+\|[^{}":|]+')
# The Chinese names that several of OpenHowNet's sememes have, as `lights|光` and `polished|光` do. An extract
# of HowNet may show only one of them.
_SHARED_NAMES = """光 欠 利 功 体 过 维 充实 健壮 量度 清浑 样式 道德 功过 关系 美丑 常态 弯度 辉煌
    匀称性 天主教 有形性 诱人性 物理状态""".split()  # noqa: SIM905

_CHINESE = Language.of("zh")
_GLOSSARY_SEMEME = re.compile(r"[A-Za-z]+\|\w+")

_WORD_FIELDS = {"en": "W_E", "zh": "W_C"}
_FIELD = re.compile(r"\s*(NO|W_C|W_E|DEF)\.?\s*=(.*)", re.IGNORECASE)
_SEMEME_OF_2000 = re.compile(r"[A-Za-z][A-Za-z_ ]{0,50}\|\w+")  # that edition has no braces around them

TAXONOMY_FILE = "sememe_triples_taxonomy.txt"
_RESOURCES = ("HowNet_dict_complete", "sememe_all", TAXONOMY_FILE)
_HOW_TO_GET = (
    'Get the data with `python -c "import OpenHowNet; OpenHowNet.download()"`, '
    "or give --hownet the file that this fetches, zipped or not: "
    "https://thunlp.oss-cn-qingdao.aliyuncs.com/OpenHowNet/resources.zip"
)


def sememes_of(definition: str) -> list[str]:
    """Return the sememes in a HowNet definition, without those that its remark mentions.

    >>> sememes_of('{money|货币:belong="New Zealand|新西兰"}RMK={bird|禽}')
    ['New_Zealand|新西兰', 'money|货币']
    """
    return sorted({name.replace(" ", "_") for name in _SEMEME.findall(definition.partition("RMK=")[0])})


def sememes_by_name(labels: Iterable[str]) -> dict[str, str]:
    """Return the sememe that each Chinese name stands for. Where it may be several, the English half is `?`.

    >>> sememes_by_name(["route|道路", "fan|扇", "flap|扇"])
    {'扇': '?|扇', '道路': 'route|道路'}
    """
    found: dict[str, str] = {}
    for label in sorted(set(labels)):
        name = label.rpartition("|")[2]
        found[name] = f"?|{name}" if name in found or name in _SHARED_NAMES else label
    return found


def read_synset_sememes(folder: Path) -> pd.DataFrame:
    """Return pos, offset (in Princeton's WordNet 3.0) and label."""
    lines = (folder / "synsetStructed.txt").read_text(encoding="utf-8").splitlines()
    rows = [
        (POS[synset[-1]], int(synset.removeprefix("wn:")[:-1]), label)
        for synset, _, definition in (line.split("\t", 2) for line in lines)
        for label in sememes_of(definition)
    ]
    return pd.DataFrame(rows, columns=["pos", "offset", "label"])


def read_sememes(folder: Path, synsets: Path | None, glossary: pd.DataFrame | None) -> pd.DataFrame:
    """Return word, record and label, with English halves from hownet-synsets, or else the glossary."""
    of_synsets = read_synset_sememes(synsets)["label"].tolist() if synsets else []
    definitions = [] if glossary is None else glossary["definition"].tolist()
    return read_word_sememes(folder, of_synsets, _GLOSSARY_SEMEME.findall(" ".join(definitions)))


def read_word_sememes(folder: Path, *inventories: Iterable[str]) -> pd.DataFrame:
    """Return word, record and label. The list has only Chinese names, so `inventories` supply the rest.

    The first inventory that knows a name gives its label. The half is `?` if none does, or if several
    sememes have the name.
    """
    labels: dict[str, str] = {}
    for inventory in inventories:
        labels = sememes_by_name(inventory) | labels
    # The first word is blank, so the lines are paired before any is dropped.
    lines = (folder / "hownet.txt").read_text(encoding="utf-8").splitlines()
    words = [_CHINESE.normalize_word(word) for word in lines[::2]]
    rows = [
        (word, record, labels.get(name, f"?|{name}"))
        for record, (word, names) in enumerate(zip(words, lines[1::2], strict=False))
        for name in names.split()
    ]
    return pd.DataFrame(rows, columns=["word", "record", "label"])


def read_glossary(folder: Path) -> pd.DataFrame:
    """Return word, tag and definition, one row for each sense."""
    lines = (folder / "glossary.txt").read_text(encoding="utf-8-sig").splitlines()
    rows = [
        (_CHINESE.normalize_word(word), tag.strip(), definition)
        for word, tag, definition in (line.rsplit("/", 2) for line in lines if line.count("/") >= 2)
    ]
    return pd.DataFrame(rows, columns=["word", "tag", "definition"], dtype="str")


def read_records(text: str, path: Path, language: Language) -> pd.DataFrame:
    """Return word, sense_id and label for the English or Chinese word of each record of HowNet's own text.

    A record has lines such as `NO.=000001`, `W_C=道路`, `W_E=road` and `DEF={route|道路}`.
    """
    field, skipped, rows = _WORD_FIELDS[language.code], Skipped(path), []
    for line, record in _records(text):
        word, definition = language.normalize_word(record.get(field, "")), record.get("DEF", "")
        older = [] if definition.startswith("{") else _SEMEME_OF_2000.findall(definition)
        labels = sorted({*sememes_of(definition), *(name.replace(" ", "_") for name in older)})
        if word and labels:
            rows += [(word, record.get("NO"), label) for label in labels]
        else:
            skipped.add(f"its record has no {'sememe in DEF' if word else field}", [line])
    if not rows:
        raise InputError(
            f"{path} has no record with {field}= and DEF=. Give --hownet HowNet's record text, "
            "or OpenHowNet's resources as a folder or a zip."
        )
    skipped.warn()
    return pd.DataFrame(rows, columns=["word", "sense_id", "label"], dtype="str")


def _records(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """A record ends at the next number, or where one of its fields comes again."""
    start, record = 0, dict[str, str]()
    for number, line in enumerate(text.splitlines(), 1):
        if field := _FIELD.match(line):
            if record and (field[1].upper() in record or field[1].upper() == "NO"):
                yield start, record
                record = {}
            start = start if record else number
            record[field[1].upper()] = field[2].strip()
    if record:
        yield start, record


def downloaded_resources() -> Path | None:
    """Return the folder that `OpenHowNet.download()` fills, if it has. A failed download leaves it empty."""
    folder = Path.home() / ".openhownet" / "resources"
    return folder if (folder / _RESOURCES[0]).is_file() else None


def read_resources(place: Path) -> dict[str, bytes]:
    """Read OpenHowNet's files from a folder or a zip, where they may be in `resources/`."""
    root = folder_or_zip(place)
    folder = root / "resources" if (root / "resources" / _RESOURCES[0]).is_file() else root
    if absent := [name for name in _RESOURCES if not (folder / name).is_file()]:
        raise InputError(f"OpenHowNet's {', '.join(absent)} cannot be found in {place}. {_HOW_TO_GET}")
    return {name: (folder / name).read_bytes() for name in _RESOURCES}


def read_openhownet(files: dict[str, bytes], language: Language) -> pd.DataFrame:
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


def read_taxonomy(text: str) -> pd.DataFrame:
    """Return label and parent. A link is left out if it gives a second parent, or closes a cycle.

    >>> read_taxonomy("bird|禽 hypernym animal|兽\\nanimal|兽 hypernym bird|禽").to_numpy().tolist()
    [['bird|禽', 'animal|兽']]
    """
    parents: dict[str, str] = {}
    for line in text.splitlines():
        label, _, parent = (part.strip().replace(" ", "_") for part in line.partition(" hypernym "))
        top = parent
        while top in parents:
            top = parents[top]
        if label and parent and label != top:
            parents.setdefault(label, parent)
    return pd.DataFrame(list(parents.items()), columns=["label", "parent"], dtype="str")
