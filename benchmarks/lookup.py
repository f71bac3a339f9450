"""Time lookups: python benchmarks/lookup.py runs/en

The baseline of a warm lookup is the plain way: one float32 product with every gloss's vector. That of a cold
`lexkit lookup` is starting Python and importing torch.
"""

import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

from safetensors.torch import load_file

from lexkit_model.reverse import ReverseDictionary

run = Path(sys.argv[1])
saved = json.loads((run / "queries.json").read_bytes())
queries = [query for name, query in zip(saved["test_set"], saved["query"], strict=True) if name == "dev"][:40]


def report(name, pairs):
    """Time each call and its baseline in turns."""
    times = [[], []]
    for pair in pairs:
        for call, own in zip(pair, times, strict=True):
            start = time.perf_counter()
            call()
            own.append(1000 * (time.perf_counter() - start))
    ours, baseline = map(median, times)
    print(f"{name}: median {ours:,.0f} ms, baseline {baseline:,.0f} ms, ratio {ours / baseline:.2f}")


python = partial(subprocess.run, check=True, capture_output=True)
commands = (["-m", "lexkit", "lookup", run, queries[0]], ["-c", "import torch"])
report("cold", [[partial(python, [sys.executable, *arguments]) for arguments in commands]] * 3)
dictionary, vectors = ReverseDictionary(run), load_file(run / "vectors.safetensors")["exact"].float()
dictionary.lookup(queries[:2])
report("warm", [(partial(dictionary.lookup, query), partial(vectors.mv, vectors[0])) for query in queries])
