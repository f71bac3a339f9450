"""Finding a copy of WordNet, and opening it with nltk."""

import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lexkit import InputError
from lexkit.files import folder_or_zip
from lexkit.store import home

_PARTS = ("noun", "verb", "adj", "adv")
_FILES = ("index.sense", *(name for pos in _PARTS for name in (f"index.{pos}", f"data.{pos}", f"{pos}.exc")))
_DEBIAN = Path("/usr/share/wordnet")

# Debian ships no `lexnames` file. The names and their order are fixed by lexnames(5WN).
_LEXNAMES = """
    adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact noun.attribute noun.body
    noun.cognition noun.communication noun.event noun.feeling noun.food noun.group noun.location noun.motive
    noun.object noun.person noun.phenomenon noun.plant noun.possession noun.process noun.quantity
    noun.relation noun.shape noun.state noun.substance noun.time verb.body verb.change verb.cognition
    verb.communication verb.competition verb.consumption verb.contact verb.creation verb.emotion verb.motion
    verb.perception verb.possession verb.social verb.stative verb.weather adj.ppl
"""

WordNetFiles = dict[str, bytes]


def read_files(place: Path) -> WordNetFiles:
    """Read WordNet's database from a folder or a zip, where it may be in `dict/` or `wordnet/`."""
    root = folder_or_zip(place)
    for folder in (root, root / "dict", root / "wordnet"):
        if not (folder / "data.noun").is_file():
            continue
        if absent := [name for name in _FILES if not (folder / name).is_file()]:
            raise InputError(
                f"The WordNet in {place} lacks {', '.join(absent)}; give a whole copy with --wordnet. "
                "Debian's is in two packages, wordnet-base and wordnet-sense-index."
            )
        return {name: (folder / name).read_bytes() for name in _FILES}
    raise InputError(
        f"There is no WordNet in {place}; give --wordnet the folder or zip that holds data.noun."
    )


def version_of(files: WordNetFiles) -> str:
    """Return the version that the licence at the top of the data files names."""
    match = re.search(rb"Word[Nn]et ([\d.]+) Copyright", files["data.adj"])
    return match[1].decode() if match else "unknown version"


def installed_copy() -> Path | None:
    """Return the first whole WordNet on NLTK's data path, or else Debian's."""
    import nltk  # It takes a second to import, which a cached build can do without.

    places = [Path(root, "corpora", name) for root in nltk.data.path for name in ("wordnet", "wordnet.zip")]
    for place in (*places, _DEBIAN):
        if zipfile.is_zipfile(place) or (place / "index.sense").is_file():
            return place
    return None


@contextmanager
def nltk_reader(files: WordNetFiles) -> Iterator[Any]:
    """Open a private copy of the files, since nltk refuses a corpus that other accounts can write."""
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """The map serves other languages only, and making it needs NLTK's own copy of WordNet."""

    lexnames = "".join(f"{number:02} {name} 0\n" for number, name in enumerate(_LEXNAMES.split()))
    home().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home().resolve()) as folder:
        for name, content in {**files, "lexnames": lexnames.encode()}.items():
            Path(folder, name).touch(0o600)
            Path(folder, name).write_bytes(content)
        nltk.data.path.append(folder)
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                yield Reader(folder, omw_reader=None)
        except (WordNetError, AttributeError, LookupError, StopIteration, ValueError) as error:
            raise InputError(
                f"This WordNet is damaged ({error!r}); give a whole copy with --wordnet."
            ) from error
        finally:
            nltk.data.path.remove(folder)
