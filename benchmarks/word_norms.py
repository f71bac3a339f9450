"""Score a run on people's descriptions, over all words, without and with its second stage.

    python benchmarks/word_norms.py word-norms.tsv runs/en --half held-out --sample 1000

The table has the columns word and query. Its words are split by a hash: settings are chosen on the dev half.
With `--baseline`, another run takes the first stage's place in the comparison.
"""

import argparse
import zlib
from pathlib import Path

import numpy as np

from lexkit.files import Hints
from lexkit_model.reverse._evaluate import difference, query_sets, ranks_by_set
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._scoring import CUTOFFS, Pairs, Scope, summarize
from printing import print_table, share

HALVES = ("dev", "held-out")


def sample(pairs, half, size):
    """A smaller sample is part of a larger one."""
    own = [row for row, word in enumerate(pairs.words) if HALVES[zlib.crc32(word.encode()) % 2] == half]
    rows = np.random.default_rng(0).permutation(own)[:size]
    return Pairs([pairs.words[row] for row in rows], [pairs.texts[row] for row in rows])


def signed(value):
    return "+-"[value < 0] + share(abs(value))


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("norms", type=Path)
parser.add_argument("run", type=Path)
parser.add_argument("--half", choices=HALVES, default="dev")
parser.add_argument("--sample", type=int, metavar="N", help="score only so many lines")
parser.add_argument("--baseline", type=Path, metavar="RUN")
options = parser.parse_args()

run = load_run(options.run)
(pairs,) = query_sets(run, options.norms, (), Hints()).values()
pairs = sample(pairs, options.half, options.sample)
if options.baseline:
    sides = [(f"`{options.baseline}`", load_run(options.baseline), True), (f"`{options.run}`", run, True)]
else:
    sides = [("First stage", run, False), ("Both stages", run, True)]
rows, found = [], []
for title, own, rerank in sides:
    found.append(ranks_by_set(own, {"norms": pairs}, Scope.ALL, own=False, rerank=rerank)["norms"])
    summary = summarize(found[-1])
    rows.append([title, f"{len(own.lexicon.words):,}", *(share(summary[f"acc{k}"]) for k in CUTOFFS)])
changes = [difference(found[1], found[0])["changes"][f"acc{k}"] for k in CUTOFFS]
cells = ["{} ({} to {})".format(*map(signed, [each["mean"], *each["interval"]])) for each in changes]
rows.append(["Change, with its 95% interval", "", *cells])
print_table(
    [f"{len(pairs):,} {options.half} descriptions", "Candidates", *(f"At {k}" for k in CUTOFFS)], rows
)
