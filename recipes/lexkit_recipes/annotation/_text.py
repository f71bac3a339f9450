"""Labels for running text."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
import pandas as pd

from lexkit.files import MAX_WORD
from lexkit.progress import say
from lexkit.text import Analyzer
from lexkit_recipes.annotation._columns import free_name
from lexkit_recipes.annotation._labels import LabelCells, Wanted

_REPORT_EVERY = 1_000_000  # characters


class SenseChooser(Protocol):
    """`lexkit_model.senses.Disambiguator` is one."""

    def choose(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """Return a table from `lexkit.text.Analyzer` with each row's `sense_id`, or "", and its lemma."""


def labelled_passages(
    text: str, analyzer: Analyzer, labels: LabelCells, senses: SenseChooser | None, wanted: Wanted | None
) -> Iterator[pd.DataFrame]:
    reported = 0
    for tokens in analyzer.analyze(text):
        yield _labelled(tokens, analyzer, labels, senses, wanted)
        if len(tokens) and (done := tokens["end"].iat[-1]) >= reported + _REPORT_EVERY:
            say(f"Annotated {done:,} of {len(text):,} characters.")
            reported += _REPORT_EVERY


def _labelled(
    tokens: pd.DataFrame,
    analyzer: Analyzer,
    labels: LabelCells,
    senses: SenseChooser | None,
    wanted: Wanted | None,
) -> pd.DataFrame:
    tokens = senses.choose(tokens) if senses else tokens
    table = tokens.drop(columns=["pos", "sentence"])
    sense_ids = tokens["sense_id"].tolist() if senses else [""] * len(tokens)
    columns = [tokens[name].tolist() for name in ("lemma", "tag", "pos")]
    numbers: dict[tuple[str, str, str, str], int] = {}
    places = np.array(
        [numbers.setdefault(key, len(numbers)) for key in zip(*columns, sense_ids, strict=True)], int
    )
    # A word outside the dataset is mostly a name, and splitting those into morphemes would double the time.
    found = [
        labels.of(lemma, labels.tags_of(tag, pos), sense_id) if lemma in labels else {}
        for lemma, tag, pos, sense_id in numbers
    ]
    table["zipf"] = np.array([labels.zipf(lemma) for lemma, *_ in numbers], float)[places]
    cells = {name: [own.get(name, "") for own in found] for name in labels.names}
    if wanted:
        cells = _with_predictions(cells, list(numbers), labels, wanted)
    if "sememes" in cells and labels.has_senses and not senses:
        confidences = cells.get(labels.confidence_columns["sememes"], [""] * len(numbers))
        filled = [
            (own, "prediction" if confidence else "tag")
            if own
            else _nearest_sememes(lemma, pos, analyzer, labels)
            for own, confidence, (lemma, _, pos, _) in zip(
                cells["sememes"], confidences, numbers, strict=True
            )
        ]
        cells |= {"sememes": [own for own, _ in filled], "sememes_from": [source for _, source in filled]}
    for name, values in cells.items():
        table[free_name(name, table.columns)] = pd.array(values, dtype="str").take(places)
    return table


def _with_predictions(
    cells: dict[str, list[str]], readings: list[tuple[str, str, str, str]], labels: LabelCells, wanted: Wanted
) -> dict[str, list[str]]:
    """Fill the empty cells. Punctuation and addresses, which have no tag, stay as they are."""
    predictions, beside = wanted.predictions, labels.confidence_columns
    new = predictions.guess(
        (lemma, "")
        for lemma, tag, *_ in readings
        if tag and lemma not in labels and lemma[0].isalpha() and len(lemma) <= MAX_WORD
    )
    guesses = [
        predictions.of(lemma, labels.tags_of(tag, pos), sense_id)
        if lemma in labels
        else new.get((lemma, ""), {})
        for lemma, tag, pos, sense_id in readings
    ]
    filled = {}
    for name, given in cells.items():
        pairs = [
            (own, "") if own else wanted.cells(guess.get(name, {}))
            for own, guess in zip(given, guesses, strict=True)
        ]
        filled[name] = [own for own, _ in pairs]
        if name in beside:
            filled[beside[name]] = [confidence for _, confidence in pairs]
    return filled


def _nearest_sememes(lemma: str, pos: str, analyzer: Analyzer, labels: LabelCells) -> tuple[str, str]:
    """HowNet defines only a third of WordNet's synsets. Return some sememes of a content word, and whose."""
    if pos and (sememes := labels.usual_sememes(lemma)):
        return sememes, "lemma"
    head = pos and " " in lemma and analyzer.head(lemma, pos)
    if head and head in labels and (sememes := labels.of(head, (pos,))["sememes"]):
        return sememes, "head"
    return "", ""
