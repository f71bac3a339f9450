"""Labels for a user's own table of words."""

from collections.abc import Iterator

import pandas as pd

from lexkit.files import MAX_WORD
from lexkit.progress import say, warn
from lexkit.text import Analyzer
from lexkit_recipes.annotation._columns import FIRST, LAST, with_columns
from lexkit_recipes.annotation._entries import Entry, StatedPos
from lexkit_recipes.annotation._labels import Labels
from lexkit_recipes.annotation._predictions import Guess, Wanted
from lexkit_recipes.annotation._senses import choose_senses

_SENSE_BOUND = ("lexnames", "sememes", "pos")  # a word's labels in other tables hold in all its senses
_PLACEHOLDER = r"[-–—?？.…*_/ ]*(?:n[./]?a|tb[acd]|to ?do|none|null|无|待定)?[-–—?？.…*_/ ]*"

_Cells = dict[str, object]


def labelled_table(
    table: pd.DataFrame,
    words: pd.Series,
    definitions: pd.Series | None,
    pos: pd.Series | None,
    analyzer: Analyzer,
    labels: Labels,
    wanted: Wanted | None,
) -> pd.DataFrame:
    """Return a table with the labels of each row's word. Only predictions read the `definitions`."""
    given = pd.DataFrame({"word": words, "definition": "" if definitions is None else definitions})
    texts = given["definition"].str.strip().str.lower()
    given.loc[texts.str.fullmatch(_PLACEHOLDER) | (texts == words.str.lower()), "definition"] = ""
    given["pos"] = "" if pos is None else pos
    stated = _stated_pos(given["pos"], labels)
    places = given.groupby(list(given), sort=False).ngroup().to_numpy()
    entries = [
        Entry.of(word, text, stated[cell], analyzer, labels)
        for word, text, cell in given.drop_duplicates().to_numpy()
    ]
    rows = _with_predictions(entries, labels, wanted) if wanted else (_cells(own, labels) for own in entries)
    names = [FIRST]
    for name in labels.names:
        names += [name, labels.confidence_columns[name]] if wanted and name != "morphemes" else [name]
    if definitions is not None and labels.has_senses:
        names.append(labels.sense_column)
    names += ["matched_word", LAST]
    found = pd.DataFrame(list(rows), columns=names)
    found = found.astype(dict.fromkeys(names, "str") | {FIRST: float}).take(places)
    counts = found[LAST].value_counts().reindex(["word", "lemma", "head"], fill_value=0)
    say(
        f"The dataset has the words of {counts['word']:,} of the {len(table):,} rows, "
        f"the lemmas of {counts['lemma']:,} more, and the head words of {counts['head']:,}."
    )
    optional = [*labels.confidence_columns.values(), labels.sense_column]
    return with_columns(table, {name: found[name].array for name in names}, optional)


def _stated_pos(cells: pd.Series, labels: Labels) -> dict[str, StatedPos]:
    stated = {cell: StatedPos.of(cell, labels.language) for cell in cells.unique()}
    if unknown := [cell for cell, pos in stated.items() if cell and pos.tags is None]:
        warn(f"These parts of speech are unknown, so their rows have all of a word's labels: {unknown[:10]}.")
    return stated


def _cells(entry: Entry, labels: Labels) -> _Cells:
    """Frequency and morphemes are always the word's own."""
    own, found = labels.of(entry.form, None), labels.of(entry.matched, entry.tags)
    cells = {name: own[name] if name == "morphemes" else found[name] for name in labels.names}
    return {FIRST: labels.zipf(entry.form), **cells, "matched_word": entry.matched, LAST: entry.matched_by}


def _with_predictions(entries: list[Entry], labels: Labels, wanted: Wanted) -> Iterator[_Cells]:
    """Narrow each row to the sense that its definition means, and fill the cells that are then empty."""
    predictions, questions = wanted.predictions, list(map(_question, entries))
    guessed = predictions.guess(filter(None, questions))
    guesses = [
        _fitting(guessed[question], entry, labels) if question else {}
        for question, entry in zip(questions, entries, strict=True)
    ]
    senses = choose_senses(entries, guesses, labels, predictions)
    for place, (entry, guess) in enumerate(zip(entries, guesses, strict=True)):
        cells = _cells(entry, labels)
        sense_id, pos = senses.get(place) or ("", "")
        if place in senses:
            of_sense = labels.of(entry.matched, (pos,), sense_id)
            # Where no sense fits, labels give way only in the tables that can be predicted.
            changing = [name for name in _SENSE_BOUND if name in (of_sense if sense_id else guess)]
            cells |= {name: of_sense[name] if sense_id else "" for name in changing}
        if entry.is_known and (sense_id or not entry.definition):
            guess = guess | predictions.of(entry.matched, (pos,) if sense_id else entry.tags, sense_id)
        for name, column in labels.confidence_columns.items():
            predicted, confidence = wanted.cells(guess.get(name, {}))
            # A head word's labels are a guess too, and one of unknown worth.
            is_open = not cells[name] or not entry.is_known
            cells |= {name: predicted, column: confidence} if predicted and is_open else {column: ""}
        yield cells | {labels.sense_column: sense_id if entry.is_known else ""}


def _fitting(guess: Guess, entry: Entry, labels: Labels) -> Guess:
    """Keep the guessed labels that suit the user's part of speech."""
    return {
        table: {
            label: own[label]
            for label, _ in labels.fitting(table, [[label, ""] for label in own], "", entry.stated, None)
        }
        for table, own in guess.items()
    }


def _question(entry: Entry) -> tuple[str, str] | None:
    """Return the word and the definition to predict from, unless the stored predictions will do."""
    if not 0 < len(entry.form) <= MAX_WORD or (entry.is_known and not entry.definition):
        return None
    return entry.matched if entry.is_known else entry.form, entry.definition
