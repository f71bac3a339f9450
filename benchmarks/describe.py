"""Time questions to a dataset: python benchmarks/describe.py data/en

The baseline is the plain way: pandas reads the same tables, and filters each one for the word. Times are CPU
times.
"""

import random
import sys
import time
from statistics import median

import lexkit
from printing import print_table

dataset = lexkit.load(sys.argv[1])
describe = lexkit.describe  # imported before the clock starts
words = dataset.table("words").sort_values("zipf", ascending=False)["word"].tolist()
samples = {
    "Any word": random.Random(0).sample(words, 500),
    "One of the 10,000 commonest words": random.Random(0).sample(words[:10_000], 500),
}
UNUSED = ("concept_counts", "tagged_text")


def timed(call, *arguments):
    start = time.process_time()
    call(*arguments)
    return 1000 * (time.process_time() - start)


def read():
    frames.extend(dataset.table(name) for name in dataset.tables if name not in UNUSED)


def filtered(word):
    return [rows[rows["word"] == word].to_dict("records") for rows in frames if "word" in rows]


frames = []
ours, baseline = timed(describe, dataset, words[0]), timed(read) + timed(filtered, words[0])
rows = {"The first call": (ours, baseline)}
for name, sample in samples.items():
    ours = median(timed(describe, dataset, word) for word in sample)
    rows[name] = ours, median(timed(filtered, word) for word in sample[:20])
print_table(
    ["Median time", "`describe`", "pandas", "Ratio"],
    (
        [name, f"{ours:,.1f} ms", f"{theirs:,.0f} ms", f"{ours / theirs:.3f}"]
        for name, (ours, theirs) in rows.items()
    ),
)
