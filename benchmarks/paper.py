"""Redo the tables and figures of Zhang et al. (2020). `make paper` runs it.

Each row is a run of `lexkit train`. Its ranks are kept in the output folder, and so is a stopped
training, so a second call does only what is missing.
"""

import argparse
import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

import lexkit
from lexkit.progress import say, stage
from lexkit.store._manifest import digest
from lexkit_model import reverse
from lexkit_model.reverse._evaluate import PRIORS, agreement
from lexkit_model.reverse._models import model_settings, pick_channels
from lexkit_model.reverse._run import load_run
from lexkit_model.reverse._scoring import (
    MISSING,
    WORST_RANK,
    Pairs,
    Scope,
    accuracies,
    query_pairs,
    ranks,
    summarize,
)
from lexkit_model.reverse.paper import PaperSettings
from paper_figures import draw_figures
from paper_rows import PUBLISHED

PLAIN, FULL = "BiLSTM", "Multi-channel"
BASELINES, WITH_SENSES = ["BOW", "RNN", "RDWECI"], ["SuperSense", "MS-LSTM"]
PLOTTED = [*BASELINES, PLAIN, FULL]
SETS = ("seen", "unseen", "description", "question")
SAMPLE = 4000
BEST = "`--preset full`"
HELD_OUT = "held out"  # every definition of the unseen words, of which the set `unseen` has one a word
RESAMPLES = 10_000
# The paper's rows share this size, which a laptop can train, and the word vectors of `BEST`.
SIZE = {"epochs": 2, "hidden": 128, "alignment": 256, "batch_size": 256, "learning_rate": 0.003, "copying": 0}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", type=lexkit.load)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1, help="rows to train at once, each in about 6 GB")
    for name, kind in {"epochs": int, "hidden": int, "steps": int, "encoder": str}.items():
        parser.add_argument(f"--{name}", type=kind, help="as in lexkit train")
    parser.add_argument("--vectors", action="append", help="as in lexkit train")
    options = parser.parse_args()
    given = {name: vars(options)[name] for name in ("epochs", "hidden", "steps", "encoder", "vectors")}
    given = {name: value for name, value in given.items() if value}
    (options.out / "ranks").mkdir(parents=True, exist_ok=True)
    own = [(dataset, name, chosen) for dataset in options.datasets for name, chosen in rows(dataset).items()]
    pool = ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    try:
        jobs = {
            (dataset.path, name): pool.submit(ranked, dataset.path, name, chosen | given, options.out)
            for dataset, name, chosen in sorted(own, key=lambda row: row[1] != BEST)  # The longest go first.
        }
        for dataset in options.datasets:
            found = pd.concat(jobs[dataset.path, name].result() for name in rows(dataset))
            report(dataset, found, options.out)
    except BaseException:
        for worker in multiprocessing.active_children():  # The pool would go on with the rows that wait.
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def rows(dataset):
    baselines = BASELINES + WITH_SENSES * dataset.has("senses")
    alone = {f"+ {table}": [table] for table in pick_channels(dataset, PaperSettings())}
    models = {name: {"model": name.lower()} for name in baselines} | {
        name: {"model": "bilstm", "channels": channels}
        for name, channels in ({PLAIN: []} | alone | {FULL: None}).items()
    }
    best = {"model": "bilstm", "preset": "full"}
    shared = SIZE | {"vectors": model_settings(dataset.language, **best).vectors}
    return {name: shared | own for name, own in models.items()} | {BEST: best}


def ranked(path, name, chosen, out):
    """Return each query's rank, by set and prior. The run is large, and goes once it is scored."""
    dataset = lexkit.load(path)
    key = digest(dataset.manifest["tables"], asdict(model_settings(dataset.language, **chosen)))[:16]
    file = out / "ranks" / f"{key}.parquet"
    if not file.exists():
        with stage(f"{name} ({dataset.language})"):
            run = load_run(reverse.train(dataset, out / key, resume=True, **chosen))
            record = run.manifest["training"]
            found = scored(run, dataset, name).assign(
                epoch=f"{record['best_epoch']} of {len(record['epochs'])}"
            )
        found.to_parquet(draft := file.with_suffix(".draft"))
        draft.replace(file)
        shutil.rmtree(run.path)
    return pd.read_parquet(file).assign(model=name)


def scored(run, dataset, name):
    search, sets = run.model.search(Scope.BENCHMARK), query_pairs(run.queries, run.lexicon.language)
    jobs = [
        (test_set, sets[test_set], prior)
        for prior in ["none", *PRIORS * (name == BEST)]
        for test_set in SETS
        if test_set in sets
    ]
    jobs.append((HELD_OUT, held_out(run, dataset), "none"))
    if name in PLOTTED and dataset.has("senses"):
        jobs.append(("sample", trained_on(run, dataset), "none"))
    frames = []
    for test_set, pairs, prior in jobs:
        found = ranks(search, run.lexicon, pairs, agreement(prior, run.lexicon) if prior in PRIORS else None)
        columns = {"set": test_set, "prior": prior, "word": pairs.words, "query": pairs.texts, "rank": found}
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames)


def trained_on(run, dataset):
    """As in the paper, the figures are drawn from the WordNet definitions in training."""
    found = dataset.table("definitions")[~run.glosses.unseen].query(
        "source == 'wordnet' and split == 'train'"
    )
    found = found[run.lexicon.benchmark[found["word_id"]]]
    return masked(found.sample(min(SAMPLE, len(found)), random_state=0), run.lexicon.language)


def held_out(run, dataset):
    found = dataset.table("definitions").query("split == 'unseen'")
    return masked(found[run.lexicon.benchmark[found["word_id"]]], run.lexicon.language)


def masked(definitions, language):
    words = definitions["word"].tolist()
    return Pairs(words, list(map(language.mask, definitions["definition"], words)))


def report(dataset, found, out):
    legend = "A cell has the median rank, the accuracy at 1/10/100 and the rank variance."
    own = list(tables(found, dataset.language))
    text = "\n\n".join([legend, *own, *dataset.notes])
    (out / f"tables-{dataset.language}.md").write_text(text + "\n", encoding="utf-8")
    say(legend)
    print(*own, sep="\n\n", end="\n\n")
    if dataset.has("senses"):
        draw_figures(found[found["set"] == "sample"], dataset, out)


def tables(found, code):
    language, published = lexkit.Language.of(code).name, PUBLISHED.get(code, {})
    standard = found[found["set"].isin(SETS)]
    plain = standard[standard["prior"] == "none"]
    ours = cells(plain, "model").assign(Epoch=plain.groupby("model")["epoch"].first())
    both = {}
    for name, row in ours.iterrows():
        both[name] = row
        if name in published:
            both[f"*{name}, paper*"] = pd.Series(
                dict(zip(map(str.capitalize, SETS), published[name].split(" | "), strict=False))
            )
    yield markdown(pd.DataFrame(both).T[ours.columns].rename_axis(f"{language} model"))
    # Channels are judged on the queries that no model has trained on.
    groups = {
        "test queries": plain[plain["set"] != "seen"],
        "definitions of unseen words": found[found["set"] == HELD_OUT],
    }
    for title, group in groups.items():
        by_model = dict(iter(group.groupby("model", sort=False)))
        baseline = by_model.pop(PLAIN)
        table = pd.DataFrame({name: changes(own, baseline) for name, own in by_model.items()}).T
        yield markdown(table.rename_axis(f"Beside {PLAIN}, on {len(baseline):,} {language} {title}"))
    yield markdown(cells(standard[standard["model"] == BEST], "prior").rename_axis(f"{language} prior"))


def measures(found):
    """The reciprocal rank sees only the first few places, and the log rank sees a move at any depth."""
    rank = found["rank"].replace(MISSING, WORST_RANK).to_numpy()
    reciprocal = (rank < WORST_RANK) / (1 + rank)
    return pd.DataFrame(
        {"Log rank": np.log2(1 + rank), "Accuracy at 100": 1.0 * (rank < 100), "MRR": reciprocal}
    )


def changes(found, baseline):
    """Return each measure's change with its 95% interval, and a verdict on the log rank.

    The bootstrap draws words, since the definitions of one word succeed and fail together.
    """
    by_word = (measures(found) - measures(baseline)).groupby(baseline["word"].to_numpy())
    gains, sizes = by_word.sum(), by_word.size().to_numpy()
    draws = np.random.default_rng(0).multinomial(len(sizes), np.ones(len(sizes)) / len(sizes), RESAMPLES)
    lows, highs = np.quantile(draws @ gains.to_numpy() / (draws @ sizes)[:, None], [0.025, 0.975], axis=0)
    means = zip(gains, gains.sum() / sizes.sum(), lows, highs, strict=True)
    row = {name: f"{mean:+.3f} ({low:+.3f} to {high:+.3f})" for name, mean, low, high in means}
    return row | {"Verdict": "better" if highs[0] < 0 else "worse" if lows[0] > 0 else "no clear difference"}


def cells(found, by):
    def cell(group):
        summary = summarize(group.to_numpy())
        return f"{summary['median_rank']:g} {accuracies(summary)} {summary['rank_std']:.0f}"

    return found.pivot_table("rank", by, "set", cell, sort=False).rename(columns=str.capitalize)


def markdown(table):
    rows = [
        [table.index.name, *table],
        ["---"] * (1 + table.shape[1]),
        *table.fillna("").itertuples(),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    main()
