"""Build and validate each language that `lexkit languages` lists, and print its words and their coverage.

python benchmarks/languages.py data [CODE ...]

English is built first, and each build's processor time is also given as a share of English's. The builds are
cold only if LEXKIT_HOME holds no earlier stages. Even then, the others find WordNet read and in the cache.
"""

import resource
import subprocess
import sys
from pathlib import Path

import lexkit
from lexkit_recipes import languages
from printing import print_table

COVERAGE = ["Lexnames", "Sememes", "Own definitions", "Frequency"]
HEADER = ["Code", "Language", "Words", *COVERAGE, "Time, as a share of English's"]


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def build(code: str, out: Path) -> float:
    before = processor_seconds()
    subprocess.run(
        [sys.executable, "-m", "lexkit", "build", code, "--out", out], stdout=sys.stderr, check=True
    )
    return processor_seconds() - before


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
    seconds, rows = {}, []
    for code in dict.fromkeys(["en", *(codes or names)]):
        seconds[code] = build(code, folder := Path(out, code))
        rows.append([f"`{code}`", names[code], *cells(folder), f"{seconds[code] / seconds['en']:.2f}"])
    print_table(HEADER, rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
