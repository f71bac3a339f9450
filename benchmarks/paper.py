"""Redo the tables and figures of Zhang et al. (2020). `make paper` runs it.

Each model's ranks are kept in the output folder, so a second call trains only what is missing.
"""

import argparse
from dataclasses import asdict
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from paper_figures import draw_figures
from trials import Trials

import lexkit
from lexkit.progress import stage
from lexkit.store import digest
from lexkit_model.reverse import Settings
from lexkit_model.reverse._settings import pick_channels
from lexkit_model.reverse.evaluation._compare import difference
from lexkit_model.reverse.evaluation._priors import PRIORS, agreement
from lexkit_model.reverse.evaluation._report import change
from lexkit_model.reverse.paper._settings import PaperSettings
from lexkit_model.reverse.scoring import Pairs, Scope, accuracies, query_pairs, ranks, summarize

PLAIN, FULL = "BiLSTM", "Multi-channel"
BASELINES = {"BOW": {"model": "bow"}, "RNN": {"model": "rnn"}, "RDWECI": {"model": "rdweci"}}
PLOTTED = [*BASELINES, PLAIN, FULL]
SETS = ("seen", "unseen", "description", "question")
SAMPLE = 4000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", type=lexkit.load)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--steps", type=int, required=True, help="batches for each model")
    parser.add_argument("--vectors", action="append", help="as in lexkit train; the default is encoder")
    parser.add_argument("--encoder", help="as in lexkit train")
    options = parser.parse_args()
    (options.out / "ranks").mkdir(parents=True, exist_ok=True)
    for dataset in options.datasets:
        shared = {"steps": options.steps, "epochs": 1000, "encoder": options.encoder}
        shared["vectors"] = options.vectors or ["encoder"]
        found = experiments(dataset, shared, options.out)
        budget = (
            f"{options.steps:,} batches for each model, with the vectors {', '.join(shared['vectors'])}. "
            "Short of an epoch, some of the seen queries were not trained on. "
            "A cell has the median rank, the accuracy at 1/10/100 and the rank variance."
        )
        text = "\n\n".join([budget, *tables(found), *dataset.notes])
        (options.out / f"tables-{dataset.language}.md").write_text(text + "\n", encoding="utf-8")
        print(text)
        if "senses" in dataset.tables:
            draw_figures(found[found["set"] == "sample"], dataset, options.out)


def experiments(dataset, shared, out):
    """Return each query's rank, by model, set and prior."""
    channels = pick_channels(dataset, PaperSettings())
    models = (
        BASELINES
        | {PLAIN: {"channels": []}}
        | {f"+ {table}": {"channels": [table]} for table in channels}
        | {FULL: {}}
    )
    trials, frames = cache(lambda: Trials(dataset.path, **shared)), []
    for name, chosen in models.items():
        settings = asdict(Settings.resolve(dataset.language, **{"model": "bilstm"} | shared | chosen))
        file = out / "ranks" / f"{digest(dataset.manifest['tables'], settings)[:16]}.parquet"
        if not file.exists():
            with stage(f"{name} ({dataset.language})"):
                scored(trials(), name, chosen).to_parquet(draft := file.with_suffix(".draft"))
            draft.replace(file)
        frames.append(pd.read_parquet(file).assign(model=name))
    return pd.concat(frames)


def scored(trials, name, chosen):
    model, _ = trials.train(**chosen)
    dataset, search = trials.dataset, model.search(Scope.BENCHMARK)
    sets = query_pairs(trials.data.queries, model.lexicon.language)
    jobs = [
        (test_set, sets[test_set], prior)
        for prior in ["none", *PRIORS * (name == FULL)]
        for test_set in SETS
        if test_set in sets
    ]
    if name in PLOTTED and "senses" in dataset.tables:
        # As in the paper, the figures are drawn from the WordNet definitions in training.
        rows = dataset.table("definitions").iloc[trials.data.train_rows].query("source == 'wordnet'")
        rows = rows.sample(min(SAMPLE, len(rows)), random_state=0)
        masked = [trials.data.masked[row] for row in rows.index]
        jobs.append(("sample", Pairs(rows["word"].tolist(), masked), "none"))
    frames = []
    for test_set, pairs, prior in jobs:
        found = ranks(
            search, model.lexicon, pairs, agreement(prior, model.lexicon) if prior in PRIORS else None
        )
        columns = {"set": test_set, "prior": prior, "word": pairs.words, "query": pairs.texts, "rank": found}
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames)


def tables(found):
    found = found[found["set"] != "sample"]
    plain = found[found["prior"] == "none"]
    # Channels are judged on the queries that no model has trained on.
    new = plain[plain["set"] != "seen"].groupby("model", sort=False)["rank"].apply(np.array)
    changes = {name: difference(new[name], new[PLAIN]) for name in new.index if name != PLAIN}
    verdicts = {name: f"{change(entry)}: {entry['verdict']}" for name, entry in changes.items()}
    yield markdown(cells(plain, "model").assign(**{"MRR beside BiLSTM, without seen": pd.Series(verdicts)}))
    yield markdown(cells(found[found["model"] == FULL], "prior"))


def cells(found, by):
    def cell(group):
        summary = summarize(group.to_numpy())
        return f"{summary['median_rank']:g} {accuracies(summary)} {summary['rank_std']:.0f}"

    return found.pivot_table("rank", by, "set", cell, sort=False).rename(columns=str.capitalize)


def markdown(table):
    rows = [
        [table.index.name.capitalize(), *table],
        ["---"] * (1 + table.shape[1]),
        *table.fillna("").itertuples(),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    main()
