"""Time a training step of bilstm beside a reference step: python benchmarks/train_step.py data/en

The size is the paper's: 50,000 words, batches of 128, 300 hidden units each way, and vectors of width 300
(random here). Each kind of step has a process of its own, so that its memory shows, and they take turns.
All run on the CPU.
"""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache

import numpy as np
import torch
from torch.nn import functional as F

import lexkit
from lexkit_model._devices import REQUESTED
from lexkit_model.arrays import equal_length_batches
from lexkit_model.reverse._data import lexicon_of
from lexkit_model.reverse._fit import Batch, Stepper
from lexkit_model.reverse._models import model_settings, pick_channels
from lexkit_model.reverse._scoring import Scope
from lexkit_model.reverse._words import channel_of
from lexkit_model.reverse.paper._lstm import lstm_states
from lexkit_model.reverse.paper._model import MAX_TRAINING_TOKENS, TokenModel, token_task
from lexkit_model.reverse.paper._networks import BiLSTM
from lexkit_model.tensors import fast_dtype, linear
from printing import print_table
from reference_step import Reference

WIDTH, DEFINITIONS, ROUNDS, STEPS = 300, 60_000, 8, 8
EXACT = {"negatives": 0, "bfloat16": False}
KINDS = {"reference": EXACT, "exact, float32": EXACT, "default, float32": {"bfloat16": False}, "default": {}}
REQUESTED.set("cpu")


class Bench:
    def __init__(self, **chosen):
        dataset = lexkit.load(sys.argv[1])
        self.settings = settings = model_settings("en", model="bilstm", **chosen)
        lexicon = lexicon_of(dataset, list(map(channel_of, pick_channels(dataset, settings))))
        rows = dataset.table("definitions", ["word_id", "word", "definition"])
        rows = rows[lexicon.benchmark[rows["word_id"]]].sample(DEFINITIONS, random_state=0)
        texts = [lexicon.language.tokenize(text)[:MAX_TRAINING_TOKENS] for text in rows["definition"]]
        torch.manual_seed(0)
        vectors = torch.randn(len(lexicon.words) + 1, WIDTH, dtype=torch.float16).div_(WIDTH**0.5)
        self.model = TokenModel(BiLSTM, lexicon, [], vectors, settings)
        self.texts, self.rows = texts, list(map(self.model.token_rows, texts))
        self.targets = torch.tensor(rows["word_id"].to_numpy(np.int64))
        self.task = token_task(self.model, texts, rows["word"].tolist(), {})
        self.task.network.train()
        self.candidates = self.model.search(Scope.BENCHMARK).candidates

    def operations(self, batch, reference):
        """Count the operations of a step's dense products, forward and backward."""
        settings, lengths = self.settings, self.task.lengths[batch]
        state, words = 2 * settings.hidden, settings.negatives or len(self.candidates)
        products = lengths.sum() * 4 * state * (2 * WIDTH + 3 * settings.hidden)
        products += len(batch) * WIDTH * (3 * state + 2 * words)
        sample = self.candidates.sample(self.targets[batch], settings.negatives, np.random.default_rng(0))
        for sets in sample.label_sets:
            channel, labels = (
                sets.channel,
                len(sets.labels()) if settings.negatives else sets.sets.matrix.shape[1],
            )
            passes = lengths.max() * (3 if reference else 1) if channel.pooling == "token" else 3
            products += len(batch) * labels * (passes * state + reference * 2 * words)
        return 2 * int(products)


@cache
def prepared(kind):
    bench = Bench(**KINDS[kind])
    if kind == "reference":
        reference = Reference(bench.model)
        return bench, lambda batch, _: reference([bench.rows[row] for row in batch], bench.targets[batch])
    return bench, Stepper(bench.task, bench.settings)


def turn(kind, number):
    """Return the pairs, the operations and the seconds of one turn."""
    bench, step = prepared(kind)
    rng, size = np.random.default_rng(number), bench.settings.batch_size
    if kind == "reference":
        batches = [rng.choice(DEFINITIONS, size, replace=False)]
    else:  # spread evenly over the lengths, so that all turns together stand for an epoch
        epoch = equal_length_batches(bench.task.lengths, size)
        places = (np.arange(STEPS) + (number % ROUNDS + 0.5) / ROUNDS) / STEPS
        batches = [epoch[int(place * len(epoch))] for place in places]
    start = time.perf_counter()
    for batch in batches:
        step(batch, number)
    seconds = time.perf_counter() - start
    return (
        sum(map(len, batches)),
        sum(bench.operations(batch, kind == "reference") for batch in batches),
        seconds,
    )


def warm_up(kind):
    """A kernel in bfloat16 is generated for each new shape, which only a training's first steps pay for."""
    for number in range(ROUNDS if kind == "default" else 1):
        turn(kind, ROUNDS + number)


def lstm_gain():
    """Time our LSTM in bfloat16 beside the library's, forward and backward, on a batch of ten tokens."""
    lstm, inputs = (
        torch.nn.LSTM(WIDTH, 300, batch_first=True, bidirectional=True),
        torch.randn(128, 10, WIDTH),
    )
    ways, seconds = [lambda: lstm(inputs)[0], lambda: lstm_states(lstm, inputs)], []
    for way in ways * 15:
        start = time.perf_counter()
        with torch.autocast("cpu", torch.bfloat16):
            states = way()
        torch.autograd.grad(states, list(lstm.parameters()), states.detach())
        seconds.append(time.perf_counter() - start)
    theirs, ours = 1000 * np.median(np.reshape(seconds, (-1, 2)), 0)
    return f"The LSTM in bfloat16 takes {ours:.0f} ms, and the library's {theirs:.0f} ms"


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def product_rate(dtype):
    """Return the best of the operations a second in a large square product."""
    matrix, times = torch.randn(2048, 2048).to(dtype), []
    for multiply in [F.linear, linear] * 4:
        start = time.perf_counter()
        multiply(matrix, matrix)
        times.append(time.perf_counter() - start)
    return 2 * 2048**3 / min(times)


def check_exact_step():
    """Compare one padded batch of the reference with the same pairs in batches of one length."""
    bench = prepared("exact, float32")[0]
    model = bench.model
    model.settings = replace(model.settings, dropout=0)
    batch, weights = np.arange(bench.settings.batch_size), list(model.network.parameters())
    words = [model.lexicon.words[index] for index in bench.targets[batch]]
    texts = bench.texts[: len(batch)]
    task, rng = token_task(model, texts, words, {}), np.random.default_rng(0)
    ours = sum(
        task.loss(Batch(rows, slice(None), rng)) for rows in equal_length_batches(task.lengths, len(batch))
    )
    theirs, _ = Reference(model).loss(bench.rows[: len(batch)], bench.targets[batch])
    mine, other = (
        torch.cat([gradient.flatten() for gradient in torch.autograd.grad(loss, weights)])
        for loss in (ours, theirs)
    )
    errors = abs(ours.item() / theirs.item() - 1), float((mine - other).norm() / other.norm())
    if not max(errors) < 1e-3:
        raise SystemExit(f"The exact step differs from the reference: {errors}")
    return "Relative error of the exact step: {:.0e} in the loss, {:.0e} in the gradients".format(*errors)


def main():
    workers = {kind: ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) for kind in KINDS}
    for job in [worker.submit(warm_up, kind) for kind, worker in workers.items()]:
        job.result()
    totals = dict.fromkeys(KINDS, 0)
    for number in range(ROUNDS):
        for kind, worker in workers.items():
            totals[kind] += np.array(worker.submit(turn, kind, number).result())
    rates = {dtype: product_rate(dtype) for dtype in {torch.float32, fast_dtype()}}
    speeds = {kind: pairs / seconds for kind, (pairs, _, seconds) in totals.items()}
    rows = []
    for kind, (_, operations, seconds) in totals.items():
        share = operations / seconds / rates[fast_dtype() if kind == "default" else torch.float32]
        memory = workers[kind].submit(peak_bytes).result() / 1e9
        ratio = speeds[kind] / speeds["reference"]
        rows.append([kind, f"{speeds[kind]:.0f}", f"{ratio:.1f}", f"{memory:.2f} GB", f"{share:.0%}"])
    print_table(["Step", "Pairs a second", "Ratio", "Peak memory", "Of the product rate"], rows)
    for dtype, rate in rates.items():
        print(f"Product rate in {str(dtype).removeprefix('torch.')}: {rate / 1e9:.0f} GFLOP/s")
    if fast_dtype() == torch.bfloat16:
        print(workers["default"].submit(lstm_gain).result())
    print(workers["exact, float32"].submit(check_exact_step).result())
    print(f"speed-up: {speeds['default'] / speeds['reference']:.1f}")


if __name__ == "__main__":
    main()
