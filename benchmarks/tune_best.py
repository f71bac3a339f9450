"""Choose the weights of the method `best` on SemCor: python benchmarks/tune_best.py runs/wsd

WordNet's sense counts and ranks come from SemCor. So a document is scored with the counts of its whole genre
taken away, and with ranks that follow what is left, ties in random order.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from lexkit_model.senses._inventory import documents
from lexkit_model.senses._methods import WEIGHTS, Best
from lexkit_model.senses._run import SenseRun


def examples(best):
    """Yield, for every sixth fully tagged document, each node's signals, its word and whether it is right."""
    inventory, rng = best.inventory, np.random.default_rng(0)
    text, keys = inventory.table("tagged_text").query("corpus == 'semcor'"), inventory.senses["sense_id"]
    tagged = text.assign(key=text["senses"].str.split()).explode("key").dropna(subset="key")
    by_genre = tagged["key"].groupby(tagged["document"].str[3]).value_counts()
    nouns = text.loc[text["pos"] == "noun", "document"].value_counts().sort_index()
    for name in nouns[nouns > 100].index[::6]:
        ((document, rows),) = documents(text[text["document"] == name], inventory)
        own, gold = keys.iloc[document.senses], text.loc[rows[document.owners], "senses"].fillna("")
        counts = inventory.counts[document.senses] - by_genre[name[3]].reindex(own).fillna(0).to_numpy()
        counts = counts.clip(min=0)
        ranks = pd.Series(counts + rng.random(len(own))).groupby(document.owners).rank(ascending=False)
        right = [key in keys.split() for key, keys in zip(own, gold, strict=True)]
        signals = best.signals(document, counts, ranks.to_numpy())
        yield pd.DataFrame(signals).assign(token=rows[document.owners], right=right)


def main(best):
    nodes = pd.concat(examples(best), ignore_index=True)
    nodes = nodes[nodes.groupby("token")["right"].transform("any")]
    words, right = pd.factorize(nodes["token"])[0], nodes["right"].to_numpy()

    def accuracy(weights):
        scores = pd.Series(nodes[list(weights)].to_numpy() @ list(weights.values()))
        return 100 * right[scores.groupby(words).idxmax()].mean()

    def fitted(names):
        signals = nodes[names].to_numpy()

        def loss(weights):
            odds = np.exp(signals @ weights)
            return np.log(np.bincount(words, odds) / np.bincount(words, odds * right)).mean()

        return dict(zip(names, minimize(loss, np.zeros(len(names))).x.round(1).tolist(), strict=True))

    print(f"{words.max() + 1:,} words. The weights in use score {accuracy(WEIGHTS):.1f}.")
    print(f"The likeliest weights are {(chosen := fitted(list(WEIGHTS)))}, and score {accuracy(chosen):.1f}.")
    print(f"Counts alone score {accuracy({'count': 1}):.1f}.")
    for name in WEIGHTS:
        print(f"Without {name}: {accuracy(fitted([other for other in WEIGHTS if other != name])):.1f}")


if __name__ == "__main__":
    main(Best(SenseRun(Path(sys.argv[1]))))
