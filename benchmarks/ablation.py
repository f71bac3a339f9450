"""What each part of a fused run adds: python benchmarks/ablation.py data/en runs/en

A part's signals are taken out, and the fusion is learnt again on dev data. The channels are not trained
again, and the shortlist stays. Each test set gives at most 500 queries.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

import lexkit
from lexkit.cli import print_table
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._settings import model_settings
from lexkit_model.reverse.data import TrainingData, query_pairs
from lexkit_model.reverse.evaluation._compare import difference
from lexkit_model.reverse.evaluation._report import change
from lexkit_model.reverse.fused._fusion import fit_fusion
from lexkit_model.reverse.fused._retriever import Retriever
from lexkit_model.reverse.fused._train import fusion_examples
from lexkit_model.reverse.scoring import Scope, accuracies, rank_among, summarize

QUERIES, STAND_IN = 500, ("no gloss", "log probability")

dataset, run = lexkit.load(sys.argv[1]), load_run(Path(sys.argv[2]))
retriever, sets = (
    Retriever(run.model.components, Scope.BENCHMARK),
    query_pairs(run.queries, run.lexicon.language),
)
settings = model_settings(dataset.language, **run.manifest["settings"])
examples = fusion_examples(retriever, TrainingData.of(dataset, channels=[]).dev, settings)
signals, tables = examples[0].signals, [channel.table for channel in run.lexicon.channels]


def gathered(pairs):
    order = sorted(range(0, len(pairs), -(-len(pairs) // QUERIES)), key=lambda row: len(pairs.texts[row]))
    for batch in np.array_split(order, -(-len(order) // 64)):
        evidence = replace(retriever([pairs.texts[row] for row in batch]), glosses=None)
        yield evidence, run.lexicon.ids_of([pairs.words[row] for row in batch])


tests = {
    name: list(gathered(sets[name])) for name in ("seen", "unseen", "description", "question") if name in sets
}


def stand_in(values, removed):
    """A word with no gloss is scored by all channels together, so those that are removed leave that sum."""
    lost = sum(values[table, "predicted"] for table in removed if table in tables)
    return values[STAND_IN] - values["no gloss", "bias"] * lost


def ranks_without(removed):
    changed = [replace(source, values=source.values.clone()) for source in examples]
    for kept in changed:
        kept.values[..., signals.index(STAND_IN)] = stand_in(
            dict(zip(signals, kept.values.unbind(2), strict=True)), removed
        )
    fusion = fit_fusion([signal for signal in signals if not set(signal) & set(removed)], changed)

    def ranked(evidence, targets):
        evidence = replace(
            evidence, signals=evidence.signals | {STAND_IN: stand_in(evidence.signals, removed)}
        )
        scores = sum(fusion.parts(evidence).values()).detach().masked_fill(~evidence.valid, -torch.inf)
        return rank_among(scores.cpu(), evidence.word_ids, targets)

    return {name: np.concatenate([ranked(*batch) for batch in batches]) for name, batches in tests.items()}


others = [part for part in ("dense", "lexical", "spelling", "speller", "prior") if part in dict(signals)]
whole, table = ranks_without([]), []
for name, removed in (
    {"nothing": []}
    | {table: [table] for table in tables}
    | {"all label tables": tables}
    | {part: [part] for part in others}
).items():
    found = ranks_without(removed) if removed else whole
    new, before = (
        np.concatenate([ranked[test] for test in tests if test != "seen"]) for ranked in (found, whole)
    )
    table.append(
        [name, *(accuracies(summarize(found[test])) for test in tests), change(difference(new, before))]
    )
print_table(["Without", *tests, "Change of MRR, without seen"], table)
