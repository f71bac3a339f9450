"""Build and validate each language that `lexkit languages` lists, and print its words and their coverage.

python benchmarks/languages.py data [CODE ...]
"""

import subprocess
import sys
from pathlib import Path

import lexkit
from lexkit_recipes import languages
from printing import print_table

COVERAGE = ["Lexnames", "Sememes", "Own definitions", "Frequency"]


def cells(folder: Path) -> list[str]:
    """Return the number of words, and the share of them that has each thing in `COVERAGE`."""
    dataset = lexkit.load(folder)
    if problems := lexkit.validate(dataset):
        sys.exit(f"{folder} is not valid: {problems}")
    zipf = dataset.table("words", ["zipf"])["zipf"]
    definitions = dataset.table("definitions", ["word_id", "language"])
    labelled = [
        dataset.table(name, ["word_id"]) if dataset.has(name) else None for name in ("lexnames", "sememes")
    ]
    covered = [*labelled, definitions[definitions["language"] == dataset.language]]
    counts = [0 if rows is None else rows["word_id"].nunique() for rows in covered] + [(zipf > 0).sum()]
    return [f"{len(zipf):,}", *(f"{count / len(zipf):.1%}" for count in counts)]


def main(out: str, *codes: str) -> None:
    names = {language["code"]: language["name"] for language in languages()}
    rows = []
    for code in codes or names:
        command = [sys.executable, "-m", "lexkit", "build", code, "--out", folder := Path(out, code)]
        subprocess.run(command, stdout=sys.stderr, check=True)
        rows.append([f"`{code}`", names[code], *cells(folder)])
    print_table(["Code", "Language", "Words", *COVERAGE], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
