"""Measure the fused model beside an earlier release, whose checkout is given.

    git worktree add ../release 23dab88
    python benchmarks/beside_release.py ../release data/en runs/release runs/en

A run that is missing is trained first, with an empty cache; the release builds its own dataset for that. With
`--blind`, both also answer the blind descriptions over all words. Times of lookups are wall times, so the
machine should be idle. This version is measured without and with its second stage.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import lexkit
from lexkit_model.reverse._scoring import WORST_RANK, accuracies, summarize
from printing import print_table

ROUNDS, QUERIES = 3, 60
MEASURES = {  # with the digits to print
    "A cold lookup, the whole command, s": 1,
    "A warm lookup, ms": 1,
    "Its processor time, ms": 1,
    "Peak memory of one lookup, MB": 0,
    f"Peak memory of {QUERIES} lookups, MB": 0,
    "The run on disk, MB": 0,
}
# It uses only what every release has.
ANSWER = """
import json, sys, time
from lexkit_model.reverse import ReverseDictionary
dictionary, replies = ReverseDictionary(sys.argv[1]), []
for query in json.loads(sys.argv[3]):
    start, used = time.perf_counter(), time.process_time()
    answers = dictionary.lookup(query, int(sys.argv[2]), **json.loads(sys.argv[4]))
    times = time.perf_counter() - start, time.process_time() - used
    replies.append(([answer.word for answer in answers], times))
print(json.dumps(replies))
"""


def python(code, *arguments, **variables):
    """Run Python on one checkout. Return its output, its seconds, its processor seconds and its peak MB."""
    paths = os.pathsep.join(str(code.resolve() / folder) for folder in (".", "recipes", "model"))
    start, command = time.perf_counter(), [sys.executable, "-P", *map(str, arguments)]
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONPATH": paths} | variables
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed in {code}: {arguments}")
    return output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def training(code, dataset, run, is_release):
    with tempfile.TemporaryDirectory() as home:
        data = Path(home, "data") if is_release else dataset.path
        if is_release:
            python(code, "-m", "lexkit", f"build-{dataset.language}", "--out", data, LEXKIT_HOME=home)
        # The release would otherwise stop by the clock.
        _, *figures = python(
            code, "-m", "lexkit", "train", data, "--out", run, "--minutes", 600, LEXKIT_HOME=home
        )
    print(
        f"Training {run}: {{:.0f}} s, {{:.0f}} s of processor time, {{:.0f}} MB".format(*figures), flush=True
    )


def lookups(code, run, queries, rerank=True):
    flags, keywords = ([], {}) if rerank else (["--no-rerank"], {"rerank": False})
    _, cold, _, memory = python(code, "-m", "lexkit", "lookup", run, queries[0], *flags)
    replies, _, _, later = python(code, "-c", ANSWER, run, 10, json.dumps(queries), json.dumps(keywords))
    warm = 1000 * np.median([times for _, times in json.loads(replies)], 0)
    return cold, *warm, memory, later, sum(file.stat().st_size for file in run.rglob("*.*")) / 1e6


def blind_figures(code, run, blind):
    replies = json.loads(python(code, "-c", ANSWER, run, 100, json.dumps(blind["query"].tolist()), "{}")[0])
    found = zip(blind["word"], replies, strict=True)
    ranks = np.array([words.index(word) if word in words else WORST_RANK for word, (words, _) in found])
    kinds = {kind: ranks[blind["kind"] == kind] for kind in sorted(set(blind["kind"]))} | {"all": ranks}
    return {f"{kind} ({len(own)})": accuracies(summarize(own)) for kind, own in kinds.items()}


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("release", type=Path)
parser.add_argument("dataset", type=lexkit.load)
parser.add_argument("runs", type=Path, nargs=2, help="the release's, and this version's")
parser.add_argument("--blind", action="store_true")
options = parser.parse_args()
sides = list(zip([options.release, Path(__file__).parents[1]], options.runs, strict=True))
for code, run in sides:
    if not run.exists():
        training(code, options.dataset, run, code == options.release)

sets = dict(iter(options.dataset.table("queries").groupby("test_set")))
queries = sets["dev"]["query"].tolist()[:QUERIES]
ways = [(*sides[0], queries), (*sides[1], queries, False), (*sides[1], queries)]
figures = np.median([[lookups(*way) for way in ways] for _ in range(ROUNDS)], 0)
rows = [
    [name, f"{old:.{digits}f}", *(f"{figure:.{digits}f} ({figure / old:.2f})" for figure in new)]
    for (name, digits), (old, *new) in zip(MEASURES.items(), figures.T, strict=True)
]
print_table(["Measure", "Release", "First stage (ratio)", "Both stages (ratio)"], rows)
if options.blind:
    old, new = (blind_figures(code, run, sets["blind"]) for code, run in sides)
    print_table(["Blind queries", "Release", "Now"], [[kind, old[kind], new[kind]] for kind in old])
