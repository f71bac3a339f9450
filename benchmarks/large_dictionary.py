"""Build with a made-up dictionary, and with ten times its rows: python benchmarks/large_dictionary.py 200000

Each word has four definitions. A first build fills the cache with what does not depend on the dictionary.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from wordfreq import top_n_list

rng, few = random.Random(0), int(sys.argv[1])
common = [word for word in top_n_list("en", 20_000) if word.isalpha()]


def build(scratch, rows):
    with (file := Path(scratch, "dictionary.csv")).open("w", encoding="utf-8") as text:
        text.write("word,pos,definition\n")
        for _ in range(rows // 4):
            word = "".join(rng.choices(common, k=2))
            text.writelines(f"{word},n.,{' '.join(rng.choices(common, k=10))}\n" for _ in range(4))
    command = [sys.executable, "-m", "lexkit", "build-en", "--dictionary", file, "--out", Path(scratch, "en")]
    start, process = time.monotonic(), subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The build failed.")
    seconds = time.monotonic() - start
    print(f"{rows:,} rows: {seconds:.0f} s, {usage.ru_maxrss / 1e6:.2f} GB", flush=True)
    return seconds


with tempfile.TemporaryDirectory() as scratch:
    _, short, long = (build(scratch, rows) for rows in (4, few, 10 * few))
print(f"Ten times the rows take {long / short:.1f} times as long.")
