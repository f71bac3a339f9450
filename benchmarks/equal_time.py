"""Train with the default and the exact step for equal minutes: python benchmarks/equal_time.py data/en 2"""

import sys

from lexkit_model.reverse.scoring import accuracies
from trials import Trials

trials = Trials(sys.argv[1], minutes=float(sys.argv[2]), epochs=1000)
for name, chosen in {"exact, float32": {"negatives": 0, "bfloat16": False}, "default": {}}.items():
    _, record = trials.train(**chosen)
    dev = record["epochs"][record["best_epoch"] - 1]["dev"]
    print(
        f"{name}: {record['steps']:,} steps",
        *(f"{test_set} {accuracies(dev[test_set])}" for test_set in dev),
        sep=", ",
    )
