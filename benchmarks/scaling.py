"""Train on some definitions and on ten times as many: python benchmarks/scaling.py data/en 5000

Words and labels stay the same. Each size is one epoch of `lexkit train --model bilstm`, in its own process.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import lexkit
from lexkit import Draft, write_dataset

source, few = lexkit.load(sys.argv[1]), int(sys.argv[2])
tables = {name: source.table(name) for name in source.label_tables}
tables["words"] = words = source.table("words").query("benchmark")
tables["queries"] = source.table("queries").query("test_set == 'dev'")
definitions = (
    source.table("definitions").query("split == 'train' and word in @words.word").assign(source="sample")
)

figures = []
with tempfile.TemporaryDirectory() as scratch:
    data, run, vectors = (Path(scratch, name) for name in ("data", "run", "vectors.bin"))
    rng = np.random.default_rng(0)
    entries = (
        word.replace(" ", "_").encode() + b" " + rng.standard_normal(300, "f").tobytes()
        for word in words["word"]
    )
    vectors.write_bytes(b"\n".join([f"{len(words)} 300".encode(), *entries]))
    for size in (few, 10 * few):
        write_dataset(
            Draft(source.language, tables | {"definitions": definitions.sample(size, random_state=0)}, {}),
            data,
        )
        options = [
            "--model",
            "bilstm",
            "--epochs",
            "1",
            "--vectors",
            vectors,
            "--out",
            run,
        ]
        start, process = (
            time.monotonic(),
            subprocess.Popen([sys.executable, "-m", "lexkit", "train", data, *options]),
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit("Training failed.")
        steps = json.loads((run / "manifest.json").read_bytes())["training"]["epochs"][0]["seconds"]
        figures.append(np.array([time.monotonic() - start, steps, usage.ru_maxrss / 1e3]))
print(f"From {few:,} to {10 * few:,} definitions:")
for name, short, long in zip(
    ("whole command, s", "training steps, s", "peak memory, MB"), *figures, strict=True
):
    print(f"  {name}: {short:.0f} to {long:.0f}, {long / short:.1f} times")
