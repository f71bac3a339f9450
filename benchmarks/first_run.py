"""Time `make train-eval` in fresh copies of the last release and of this checkout, and then a second run.

    python benchmarks/first_run.py build/first-run
    python benchmarks/first_run.py build/first-run PRESET=quick

Each copy starts with no environment, an empty lexkit cache and no pretrained models. Packages come from the
caches of pip and uv, and the sources from LEXKIT_MIRROR if it is set. The copies stay in FOLDER/baseline and
FOLDER/checkout, with their datasets and runs. Beside them are logs that give the time of each line.
"""

import argparse
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import joblib
import psutil

from printing import print_table

ROOT = Path(__file__).resolve().parents[1]
LAST_RELEASE = "23dab88"
# With these, a copy would run another checkout's code, or take the options of the make that runs this.
NOT_INHERITED = ("PYTHONPATH", "VIRTUAL_ENV", "MAKEFLAGS", "MAKELEVEL", "MFLAGS")
# A limit on threads would leave a core idle.
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "TOKENIZERS_PARALLELISM")


class Timing(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_bytes: int  # of all its processes together


def copy_commit(commit, folder):
    folder.mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)


def copy_checkout(folder):
    """Edits that are not committed count too."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)


def memory_of(process):
    total = 0
    with suppress(psutil.Error):
        for child in process.children(recursive=True):
            with suppress(psutil.Error):
                total += child.memory_info().rss
    return total


def make(folder, arguments, log):
    """Return the timing of make in a copy, or None if it fails."""
    environment = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED + THREADS}
    environment |= {"LEXKIT_HOME": f"{folder}/cache/lexkit", "HF_HUB_CACHE": f"{folder}/cache/huggingface"}
    if (mirror := ROOT.parent / "shared" / "sources").is_dir():  # as the Makefile would find it from here
        environment.setdefault("LEXKIT_MIRROR", str(mirror))
    print(f"make {' '.join(arguments)} in {folder}, with its log in {log}", file=sys.stderr, flush=True)
    before, start, peak = os.times(), time.monotonic(), 0
    process = psutil.Popen(
        ["make", *arguments], cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )

    def write_log():
        with log.open("wb", buffering=0) as file:
            for line in process.stdout:
                file.write(b"%7.1f  %s" % (time.monotonic() - start, line))

    (logging := threading.Thread(target=write_log)).start()
    while logging.is_alive():
        peak = max(peak, memory_of(process))
        logging.join(3)
    status, seconds, after = process.wait(), time.monotonic() - start, os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    print("It failed." if status else f"It took {seconds:.0f} s.", file=sys.stderr, flush=True)
    return None if status else Timing(seconds, used, peak)


def row(name, timing, reference):
    if timing is None:
        return [name, "failed", *[""] * 4]
    seconds, used, peak = timing
    ratio = f"{seconds / reference.seconds:.2f}" if reference else ""
    return [
        name,
        f"{seconds:,.0f} s",
        ratio,
        f"{used:,.0f} s",
        f"{used / seconds:.2f}",
        f"{peak / 1e9:.1f} GB",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where the copies go, which must not hold any yet")
    parser.add_argument("variables", nargs="*", metavar="NAME=VALUE", help="for make, such as PRESET=quick")
    parser.add_argument("--commit", default=LAST_RELEASE, help="the baseline, or none to time only this one")
    parser.add_argument("--target", default="train-eval")
    options = parser.parse_intermixed_args()
    folder, arguments = options.folder.resolve(), [options.target, *options.variables]
    baseline, checkout = folder / "baseline", folder / "checkout"
    if baseline.exists() or checkout.exists():
        parser.error(
            f"{folder} holds the copies of an earlier measurement. Delete it, or give another folder."
        )
    if has_baseline := options.commit != "none":
        copy_commit(options.commit, baseline)
    copy_checkout(checkout)
    print(f"It may use {joblib.cpu_count()} of {os.cpu_count()} cores.", file=sys.stderr)
    earlier = make(baseline, arguments, folder / "baseline.log") if has_baseline else None
    first = make(checkout, arguments, folder / "first.log")
    second = first and make(checkout, arguments, folder / "second.log")
    rows = [row("First run of the last release", earlier, None)] if has_baseline else []
    rows += [row("First run", first, earlier), row("Second run", second, first)]
    header = [
        "`make train-eval`",
        "Time",
        "Ratio to the row above",
        "Processor time",
        "Busy cores",
        "Peak memory",
    ]
    print_table(header, rows)
    sys.exit(second is None or (has_baseline and earlier is None))


if __name__ == "__main__":
    main()
