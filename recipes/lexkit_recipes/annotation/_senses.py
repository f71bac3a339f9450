"""Which of a word's senses a user's definition means, if any."""

from collections.abc import Sequence

import pandas as pd

from lexkit_recipes.annotation._entries import Entry
from lexkit_recipes.annotation._labels import SEPARATOR, Labels
from lexkit_recipes.annotation._predictions import Guess, Predictions

_AGREEMENT = 0.2  # what it counts for that the definition predicts a sense's labels, beside the cosine
_LEAST_FIT = 0.09  # chosen on the dev descriptions, paired with their own words and with others
_BY_SENSE = ("lexnames", "sememes")


def choose_senses(
    entries: Sequence[Entry], guesses: Sequence[Guess], labels: Labels, predictions: Predictions
) -> dict[int, tuple[str, str] | None]:
    """Return by place the key and the part of speech of the sense that fits best, or None if none fits.

    An entry that lacks senses or a definition is left out.
    """
    senses = pd.DataFrame(
        [
            (row, entry.matched, entry.definition, sense_id, pos)
            for row, entry in enumerate(entries)
            for sense_id, pos in (labels.senses_of(entry.matched) if entry.definition else ())
            if entry.stated is None or pos in entry.stated
        ],
        columns=["row", "word", "definition", "sense_id", "pos"],
    )
    if senses.empty:
        return {}
    senses["fit"] = predictions.guesser.likeness(
        *(senses[name].tolist() for name in ("word", "definition", "sense_id"))
    )
    senses["fit"] += [
        _AGREEMENT * _agreement(guesses[sense.row], sense.word, sense.sense_id, labels, predictions)
        for sense in senses.itertuples()
    ]
    best = senses.loc[senses.groupby("row")["fit"].idxmax()]
    return {
        sense.row: (sense.sense_id, sense.pos) if sense.fit >= _LEAST_FIT else None
        for sense in best.itertuples()
    }


def _agreement(guess: Guess, word: str, sense_id: str, labels: Labels, predictions: Predictions) -> float:
    """Return how far the labels that a definition suggests are a sense's own, from 0 to 1."""
    given, predicted, shares = labels.of(word, (), sense_id), predictions.of(word, (), sense_id), []
    for table in filter(guess.__contains__, _BY_SENSE):
        own = dict.fromkeys(given[table].split(SEPARATOR), 1.0) if given[table] else predicted.get(table, {})
        shared = sum(confidence * guess[table].get(label, 0) for label, confidence in own.items())
        shares.append(shared / max(sum(own.values()), 1))
    return sum(shares) / len(_BY_SENSE)
