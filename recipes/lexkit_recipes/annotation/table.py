"""Labels for a user's own table of words."""

from typing import NamedTuple

import pandas as pd

from lexkit.files import MAX_WORD
from lexkit.progress import say
from lexkit.text import Analyzer
from lexkit_recipes.annotation.columns import FIRST, LAST, free_name, with_columns
from lexkit_recipes.annotation.labels import Labels, Tags
from lexkit_recipes.annotation.predictions import Wanted, confidence_columns
from lexkit_recipes.annotation.senses import choose_senses

_SENSE_BOUND = ("lexnames", "sememes", "pos")  # a word's labels in other tables hold in all its senses


class _Match(NamedTuple):
    form: str  # the user's word, spelt as in the tables
    word: str  # the dataset's word whose labels it gets, or ""
    tags: Tags
    by: str


def labelled_table(
    table: pd.DataFrame,
    words: pd.Series,
    definitions: pd.Series | None,
    analyzer: Analyzer,
    labels: Labels,
    wanted: Wanted | None,
) -> pd.DataFrame:
    """Return a table with the labels of each row's word. Only predictions read the `definitions`."""
    entries = pd.DataFrame({"word": words, "definition": "" if definitions is None else definitions})
    places, distinct = (
        entries.groupby(list(entries), sort=False).ngroup().to_numpy(),
        entries.drop_duplicates(),
    )
    matches = [_match(word, analyzer, labels) for word in distinct["word"].tolist()]
    rows = [_cells(match, labels) for match in matches]
    beside, sense = confidence_columns(labels), free_name("sense_id", labels.names)
    if wanted:
        _add_predictions(rows, matches, distinct["definition"].tolist(), sense, labels, wanted)
    paired = [own for name in labels.names for own in (name, beside.get(name) if wanted else None) if own]
    names = [FIRST, *paired, *[sense] * (definitions is not None and labels.has_senses), "matched_word", LAST]
    found = (
        pd.DataFrame(rows, columns=names).astype(dict.fromkeys(names, "str") | {FIRST: float}).take(places)
    )
    counts = found[LAST].value_counts().reindex(["word", "lemma", "head"], fill_value=0)
    say(
        f"The dataset has the words of {counts['word']:,} of the {len(table):,} rows, "
        f"the lemmas of {counts['lemma']:,} more, and the head words of {counts['head']:,}."
    )
    return with_columns(table, {name: found[name].array for name in names}, [*beside.values(), sense])


def _cells(match: _Match, labels: Labels) -> dict[str, object]:
    """Frequency and morphemes are always the word's own."""
    own, found = labels.of(match.form, None), labels.of(match.word, match.tags)
    cells = {name: own[name] if name == "morphemes" else found[name] for name in labels.names}
    return {FIRST: labels.zipf(match.form), **cells, "matched_word": match.word, LAST: match.by}


def _add_predictions(
    rows: list[dict[str, object]],
    matches: list[_Match],
    definitions: list[str],
    sense_column: str,
    labels: Labels,
    wanted: Wanted,
) -> None:
    """Narrow each row to the sense that its definition means, and fill the cells that are then empty."""
    predictions, beside = wanted.predictions, confidence_columns(labels)
    is_known = [match.by in ("word", "lemma") for match in matches]
    asked = [
        (match.word if known else match.form, text)
        if 0 < len(match.form) <= MAX_WORD and (text or not known)
        else None
        for match, text, known in zip(matches, definitions, is_known, strict=True)
    ]
    guessed = predictions.guess(filter(None, asked))
    guesses = [guessed[question] if question else {} for question in asked]
    senses = choose_senses([match.word for match in matches], definitions, guesses, labels, predictions)
    for place, (row, match, guess) in enumerate(zip(rows, matches, guesses, strict=True)):
        sense_id, pos = senses.get(place) or ("", "")
        if place in senses:
            of_sense = labels.of(match.word, (pos,), sense_id)
            row |= {name: of_sense[name] if sense_id else "" for name in _SENSE_BOUND if name in of_sense}
        if is_known[place] and (sense_id or not guess):
            guess = guess | predictions.of(match.word, (pos,) if sense_id else match.tags, sense_id)
        row[sense_column] = sense_id if is_known[place] else ""
        for name, column in beside.items():
            predicted, confidence = wanted.cells(guess.get(name, {}))
            # A head word's labels are a guess too, and one of unknown worth.
            is_open = not row[name] or match.by == "head"
            row |= {name: predicted, column: confidence} if predicted and is_open else {column: ""}


def _match(word: str, analyzer: Analyzer, labels: Labels) -> _Match:
    form = analyzer.spelling(word)
    matched, tags = _reading(word, analyzer, labels)
    matched_by = "word" if matched == form else "lemma"
    if not matched and (head := analyzer.head(word)):
        (matched, tags), matched_by = _reading(head, analyzer, labels), "head"
    return _Match(form, matched, tags, matched_by if matched else "")


def _reading(word: str, analyzer: Analyzer, labels: Labels) -> tuple[str, Tags]:
    """A dictionary may list "children" as a word, while only "child" has labels."""
    readings = [(lemma, tags) for lemma, tags in analyzer.lemmas(word) if lemma in labels]
    meaningful = (reading for reading in readings if labels.has_meaning(*reading))
    return next(meaningful, readings[0] if readings else ("", None))
