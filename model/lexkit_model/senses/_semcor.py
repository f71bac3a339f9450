"""SemCor as examples to learn from, and the weights of `best` that its held-out documents give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from lexkit.progress import say, stage
from lexkit.store._manifest import Json
from lexkit_model.arrays import Floats, Mask
from lexkit_model.senses._best import Best
from lexkit_model.senses._inventory import Document, Inventory, documents

_FOLDS = 14  # The last is held out.
_FEWEST_WORDS = 500  # that weights are fitted on
_RIDGE = 0.01  # keeps the weights of signals that say much the same from growing apart
_NAMES = ("person", "group", "location")


@dataclass(frozen=True)
class Example:
    """For each node of a document: whether it is `right`, and its `counts` and `ranks` in other text."""

    document: Document
    right: Mask
    counts: Floats
    ranks: Floats
    has_nouns: bool
    held_out: bool

    @property
    def asked(self) -> Mask:
        """Whether each word has both right and wrong senses."""
        right = np.add.reduceat(self.right, self.document.starts[:-1])
        return np.asarray((right > 0) & (right < np.diff(self.document.starts)))


def examples(text: pd.DataFrame, inventory: Inventory, seed: int) -> Iterator[Example]:
    """Yield the documents of some rows of `tagged_text`.

    WordNet's counts and ranks come from SemCor, so they would give its answers away. Each document has the
    counts without those of its own fold, and ranks that follow what is left, with ties in random order.
    """
    # SemCor gives a name the sense of "person", "group" or "location".
    text = text.assign(senses=text["senses"].mask((text["tag"] == "NNP") & text["lemma"].isin(_NAMES)))
    keys = text["senses"].dropna().str.split().explode()
    gold = pd.Series(pd.Index(inventory.senses["sense_id"]).get_indexer(keys), keys.index)
    gold, size, rng = gold[gold >= 0], len(inventory.senses), np.random.default_rng(seed)
    pairs = np.sort(gold.index * size + gold.to_numpy())
    for fold, rows in text.groupby(pd.factorize(text["document"], sort=True)[0] % _FOLDS):
        counts = inventory.counts - np.bincount(gold[gold.index.isin(rows.index)], minlength=size)
        for document, places in documents(rows, inventory):
            if not document.words:
                continue
            wanted = places.to_numpy()[document.owners] * size + document.senses
            right = np.searchsorted(pairs, wanted, "right") > np.searchsorted(pairs, wanted)
            own = counts[document.senses].clip(min=0)
            order = np.lexsort((rng.random(len(own)), -own, document.owners))
            ranks = 1 + np.argsort(order) - document.starts[document.owners]
            has_nouns = bool((rows.loc[places, "pos"] == "noun").any())
            yield Example(document, right, own, ranks, has_nouns, held_out=fold == _FOLDS - 1)


def fitted_weights(best: Best, held_out: Sequence[Example]) -> Json:
    """Return the likeliest `weights` of the signals, and how well they do on these `held_out` documents.

    The likeliest weights also calibrate the softmax of the scores.
    """
    if (size := sum(int(text.asked.sum()) for text in held_out)) < _FEWEST_WORDS:
        return {"weights": dict(best.weights)}
    with stage(f"Weighing the signals on {size:,} held-out words"):
        nodes = pd.concat(_nodes(best, text).assign(text=number) for number, text in enumerate(held_out))
    words = nodes.groupby(["text", "owner"]).ngroup().to_numpy()
    right, signals = nodes["right"].to_numpy(), nodes.drop(columns=["text", "owner", "right"])
    values = signals.to_numpy(float)

    def loss(weights: np.ndarray) -> float:
        odds = np.exp(values @ weights)
        surprise = np.log(np.bincount(words, odds) / np.bincount(words, odds * right)).sum()
        return float((surprise + _RIDGE * weights @ weights) / size)

    def accuracy(scores: np.ndarray) -> float:
        return float(right[pd.Series(scores).groupby(words).idxmax()].mean())

    weights = minimize(loss, np.zeros(values.shape[1])).x.round(3)
    ours, by_count = accuracy(values @ weights), accuracy(signals["count"].to_numpy())
    say(f"Of these ambiguous words {ours:.1%} get the right sense, and by the counts alone {by_count:.1%}.")
    return {
        "weights": dict(zip(signals, weights.tolist(), strict=True)),
        "held_out": {"words": size, "accuracy": ours, "by_count": by_count},
    }


def _nodes(best: Best, text: Example) -> pd.DataFrame:
    signals, owners = best.signals(text.document, text.counts, text.ranks), text.document.owners
    return pd.DataFrame(signals).assign(owner=owners, right=text.right)[text.asked[owners]]
