"""The notices that sources ask every copy and every derived work to carry. Each is `notices/NAME.txt`."""

from collections.abc import Mapping
from importlib import resources
from pathlib import Path

from lexkit.store._manifest import Json


def notices(sources: Mapping[str, Json]) -> dict[str, str]:
    """Return the notice of each source of a manifest that has one, and wordfreq's, which every build uses."""
    used = {"wordfreq", *(name for name, source in sources.items() if "missing" not in source)}
    files = {
        file.name.removesuffix(".txt"): file for file in (resources.files(__package__) / "notices").iterdir()
    }
    return {name: files[name].read_text(encoding="utf-8").strip() for name in sorted(used & files.keys())}


def credits_of(sources: Mapping[str, Json]) -> list[str]:
    """Return paragraphs of plain text: the terms and citation of each source, and then the notices."""
    return [
        *(
            f"{name}: {source.get('terms') or 'not recorded'}\n{source.get('citation') or ''}".strip()
            for name, source in sources.items()
            if "missing" not in source
        ),
        *(f"--- Notice of {name} ---\n\n{text}" for name, text in notices(sources).items()),
    ]


def write_notice(folder: Path, sources: Mapping[str, Json]) -> None:
    """Write `NOTICE` into a folder that was made from a dataset, given the `sources` of its manifest."""
    opening = "This folder was made from the sources below. Keep this file with every copy."
    text = "\n\n".join([opening, *credits_of(sources)]) + "\n"
    (folder / "NOTICE").write_text(text, encoding="utf-8", newline="\n")
