"""Redo the tables and figures of Zhang et al. (2020). `make paper` runs it.

Each row is trained as `lexkit train` would train it. Its ranks are kept in the output folder, and so is a
stopped training, so a second call does only what is missing or was trained by other code.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import lexkit
from lexkit.dataset._schema import PREDICTION_TABLES
from lexkit.progress import say, stage
from lexkit.store._manifest import digest
from lexkit_model.reverse._data import ReverseData
from lexkit_model.reverse._evaluate import PRIORS, agreement
from lexkit_model.reverse._fit import Checkpoints
from lexkit_model.reverse._models import architecture_of, model_settings, pick_channels
from lexkit_model.reverse._provenance import inputs_digest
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
from lexkit_model.reverse.paper._model import Tokenized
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
# The paper's rows share this size, which a laptop can train, and take some settings from `BEST`.
SIZE = {"hidden": 128, "copying": 0, "learning_rate": 0.003}
EPOCHS = {"en": 2, "zh": 1}  # The English channels have small effects, which take longer to show.
FROM_BEST = ("vectors", "encoder", "encoder_layers", "alignment", "dropout", "batch_size")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", type=lexkit.load)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1, help="processes, up to 4, each of about 6 GB")
    for name, kind in {"epochs": int, "hidden": int, "steps": int, "encoder": str}.items():
        parser.add_argument(f"--{name}", type=kind, help="as in lexkit train")
    parser.add_argument("--vectors", action="append", help="as in lexkit train")
    options = parser.parse_args()
    given = {name: vars(options)[name] for name in ("epochs", "hidden", "steps", "encoder", "vectors")}
    given = {name: value for name, value in given.items() if value}
    (options.out / "ranks").mkdir(parents=True, exist_ok=True)
    pool = ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    try:
        jobs = [
            [pool.submit(ranked, dataset.path, rows, options.out) for rows in groups(dataset, given)]
            for dataset in options.datasets
        ]
        for dataset, own in zip(options.datasets, jobs, strict=True):
            report(dataset, pd.concat(job.result() for job in own), options.out)
    except BaseException:
        for worker in multiprocessing.active_children():  # The pool would go on with the rows that wait.
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def groups(dataset, given):
    """Return the settings of the rows, in groups that read the same word vectors."""
    baselines = BASELINES + WITH_SENSES * dataset.has("senses")
    alone = {f"+ {table}": [table] for table in pick_channels(dataset, PaperSettings())}
    models = {name: {"model": name.lower()} for name in baselines} | {
        name: {"model": "bilstm", "channels": channels}
        for name, channels in ({PLAIN: []} | alone | {FULL: None}).items()
    }
    best = model_settings(dataset.language, model="bilstm", preset="full", **given)
    shared = {name: getattr(best, name) for name in FROM_BEST}
    shared |= SIZE | {"epochs": EPOCHS.get(dataset.language, 1)} | given
    rows = {name: model_settings(dataset.language, **shared | own) for name, own in models.items()}
    return [rows, {BEST: best}]


def ranks_file(dataset, settings, out):
    tables = {name: own for name, own in dataset.manifest["tables"].items() if name not in PREDICTION_TABLES}
    key = digest(tables, asdict(settings), inputs_digest(settings))
    return out / "ranks" / f"{key[:16]}.parquet"


def ranked(path, rows, out):
    """Return each query's rank, by row, set and prior."""
    dataset = lexkit.load(path)
    files = {name: ranks_file(dataset, settings, out) for name, settings in rows.items()}
    if missing := [name for name in rows if not files[name].exists()]:
        data = ReverseData.of(dataset, pick_channels(dataset, PaperSettings()))
        # This takes nearly as long as training a row, so it is done once for the group.
        tokenized = Tokenized.of(data, rows[missing[0]])
        unseen = held_out(data)
        with patch.object(Tokenized, "of", return_value=tokenized):
            for name in missing:
                with stage(f"{name} ({dataset.language})"):
                    train(data, unseen, name, rows[name], files[name])
    return pd.concat(pd.read_parquet(file).assign(model=name) for name, file in files.items())


def train(data, unseen, name, settings, file):
    tables = pick_channels(data.dataset, settings)
    channels = {
        channel: labels for channel, labels in data.lexicon.channels.items() if channel.table in tables
    }
    data, checkpoints = replace(data, lexicon=replace(data.lexicon, channels=channels)), Checkpoints.of(file)
    with checkpoints.kept(None if checkpoints.has_progress() else {}):
        model, record = architecture_of(settings.model).train(data, settings, checkpoints)
        found = scored(model, data, unseen, name).assign(
            epoch=f"{record['best_epoch']} of {len(record['epochs'])}"
        )
        found.to_parquet(draft := file.with_suffix(".draft"))
        draft.replace(file)


def scored(model, data, unseen, name):
    lexicon = data.lexicon
    search, sets = model.search(Scope.BENCHMARK), query_pairs(data.queries, lexicon.language)
    jobs = [
        (test_set, sets[test_set], prior)
        for prior in ["none", *PRIORS * (name == BEST)]
        for test_set in SETS
        if test_set in sets
    ]
    jobs.append((HELD_OUT, unseen, "none"))
    if name in PLOTTED and data.dataset.has("senses"):
        jobs.append(("sample", trained_on(data), "none"))
    frames = []
    for test_set, pairs, prior in jobs:
        found = ranks(search, lexicon, pairs, agreement(prior, lexicon) if prior in PRIORS else None)
        columns = {"set": test_set, "prior": prior, "word": pairs.words, "query": pairs.texts, "rank": found}
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames)


def trained_on(data):
    """As in the paper, the figures are drawn from the WordNet definitions in training."""
    found = data.dataset.table("definitions").take(data.train_rows).query("source == 'wordnet'")
    return masked(found.sample(min(SAMPLE, len(found)), random_state=0), data.lexicon.language)


def held_out(data):
    """Leave out each definition that repeats one in training, as a synonym's often does."""
    definitions = data.dataset.table("definitions")
    trained = definitions.query("split == 'train'")["definition"].to_frame("query").assign(test_set="train")
    found = definitions.query("split == 'unseen'").assign(split="train")
    is_twin = lexkit.safe_splits({"definitions": found, "queries": trained})["reveals_test"]
    return masked(found[~is_twin & data.lexicon.benchmark[found["word_id"]]], data.lexicon.language)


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
