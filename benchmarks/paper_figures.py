"""The paper's figures 3 to 5: accuracy at 10 by number of senses, word frequency and query length."""

from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lexkit import Language


def draw_figures(found, dataset, out):
    words = dataset.table("words").query("benchmark").set_index("word")
    senses = found["word"].map(dataset.table("senses")["word"].value_counts())
    frequency = found["word"].map(words["zipf"].rank(method="first", ascending=False)) / 1000
    length = found["query"].map(lambda text: len(Language.of(dataset.language).tokenize(text)))
    plots = {
        "senses": ("Senses of the word", senses, [0, 1, 2, 3, 4, 5]),
        "frequency": ("Frequency rank of the word, in thousands", frequency, [0, 5, 10, 15, 20, 30]),
        "length": ("Words in the query", length, [0, 1, 2, 5, 10, 15, 20]),
    }
    for name, (title, values, edges) in plots.items():
        steps = name != "frequency"
        labels = [
            str(high) if high == low + steps else f"{low + steps}-{high}" for low, high in pairwise(edges)
        ]
        bands = pd.cut(values.to_numpy(), [*edges, np.inf], labels=[*labels, f"over {edges[-1]}"])
        hits = found["rank"].between(0, 9).groupby([found["model"].to_numpy(), bands], observed=True)
        shares, counts = hits.mean(), hits.size()
        figure = Figure((6.4, 3.4), layout="constrained")
        axes = figure.subplots()
        for model, marker in zip(found["model"].unique(), "os^vD", strict=False):
            ticks = [f"{band}\n({count:,})" for band, count in counts[model].items()]
            axes.plot(ticks, shares[model], marker=marker, label=model)
        axes.set(xlabel=f"{title} (queries)", ylabel="Accuracy at 10", ylim=0)
        axes.grid(axis="y", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside right upper", frameon=False)
        figure.savefig(out / f"accuracy-by-{name}.png", dpi=120)
