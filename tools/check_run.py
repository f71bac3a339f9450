"""Check a completed English dataset and its evaluated `quick` run, as CI does: check_run.py DATASET RUN

With only WordNet's definitions, the three sets score .97, .45 and .56 at 10. Chance is .0002.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ACCURACY_AT_10 = {"seen": 0.9, "unseen": 0.25, "description": 0.45}
LOOKUPS = {
    "a young cat": "kitten",
    "a doctor who treats animals": "veterinarian",
    "a person who flies an aircraft": "pilot",
}


def lexkit(*args: str) -> Any:
    return json.loads(subprocess.check_output([sys.executable, "-m", "lexkit", *args, "--json"]))


def check_dataset(dataset: str) -> None:
    stats = lexkit("stats", dataset)
    assert stats["benchmark_words"] == 50_000
    if "hownet-synsets" not in stats["missing_sources"]:
        assert stats["tables"]["sememes"]["benchmark"]["share"] >= 0.48
    assert stats["tables"]["lexnames"]["predicted"]["held_out"]["sure"]["precision"] >= 0.78


def check_run(run: str) -> None:
    sets = json.loads(Path(run, "report.json").read_bytes())["sets"]
    for name, floor in ACCURACY_AT_10.items():
        if name != "description" or name in sets:  # Only the paper's test sets have descriptions.
            assert sets[name]["acc10"] >= floor, f"{name}: {sets[name]['acc10']:.2f} at 10 is under {floor}"
    for query, word in LOOKUPS.items():
        answers = [answer["word"] for answer in lexkit("lookup", run, query)]
        assert word in answers, f"{query!r} gives {answers}, without {word!r}"


if __name__ == "__main__":
    check_dataset(sys.argv[1])
    check_run(sys.argv[2])
