"""What each part of a fused run adds, on dev data: python benchmarks/ablation.py data/en runs/en

A part's signals are taken out, and the fusion is learnt again on half of the examples and scored on the other
half, both ways round. The head is not trained again, and the shortlist stays.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import lexkit
from lexkit_model.reverse._data import ReverseData
from lexkit_model.reverse._evaluate import difference
from lexkit_model.reverse._models import model_settings
from lexkit_model.reverse._report import change
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._scoring import accuracies, rank_among, summarize
from lexkit_model.reverse.fused._train_fusion import (
    Example,
    FusionExamples,
    fit_fusion,
    gloss_examples,
    glossless_examples,
)
from printing import print_table


def ranks_without(examples, parts):
    kept = [part not in parts for part, _ in examples.signals]
    signals = [signal for signal, stays in zip(examples.signals, kept, strict=True) if stays]
    columns = np.r_[kept, np.ones(examples.typical.shape[1] - len(kept), bool)]
    found = [Example(example.inputs[:, columns], example.target) for example in examples.found]
    learning, ranks = FusionExamples(signals, examples.typical[:, columns], []), []
    for half in (0, 1):
        fusion = fit_fusion(replace(learning, found=found[1 - half :: 2]), seed=0)
        for example in found[half::2]:
            scores = fusion.weighted(example.inputs).sum(1)
            ranks.append(rank_among(scores, np.arange(len(scores)), example.target))
    return np.array(ranks)


dataset, run = lexkit.load(sys.argv[1]), load_run(Path(sys.argv[2]))
settings, data = model_settings(dataset.language, **run.manifest["settings"]), ReverseData.of(dataset, [])
tables = [channel.table for channel in run.lexicon.channels]
for title, gather in {"With glosses": gloss_examples, "Without glosses": glossless_examples}.items():
    examples = gather(run.model.components, data, settings)
    whole = ranks_without(examples, [])
    rows = [["nothing", accuracies(summarize(whole)), ""]]
    parts = {"the label tables": tables} | {
        part: [part] for part, _ in examples.signals if part not in tables
    }
    for name, removed in parts.items():
        found = ranks_without(examples, removed)
        rows.append([name, accuracies(summarize(found)), change(difference(found, whole))])
    print_table([f"{title}, {len(whole):,} queries: left out", "Accuracy", "Change in MRR"], rows)
