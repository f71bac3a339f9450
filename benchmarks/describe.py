"""Time questions to a dataset: python benchmarks/describe.py data/en

The baseline is the plain way: pandas reads the same tables, and filters each one for the word. Times are CPU
times.
"""

import random
import sys
import time
from statistics import mean, median

import lexkit

dataset = lexkit.load(sys.argv[1])
describe = lexkit.describe  # imported before the clock starts
words = dataset.table("words").sort_values("zipf", ascending=False)["word"].tolist()
samples = {
    "any word": random.Random(0).sample(words, 500),
    "the 10,000 commonest": random.Random(0).sample(words[:10_000], 500),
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
print(f"first call: {ours:,.0f} ms, baseline {baseline:,.0f} ms, ratio {ours / baseline:.2f}")
for name, sample in samples.items():
    times = [timed(describe, dataset, word) for word in sample]
    baseline = median(timed(filtered, word) for word in sample[:20])
    print(
        f"{name}: median {median(times):.2f} ms, mean {mean(times):.2f} ms, "
        f"baseline {baseline:.0f} ms, ratio {median(times) / baseline:.3f}"
    )
