"""Labels for a user's own table of words: the word and the sense that each row means, and their cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from lexkit import Language
from lexkit.files._file import MAX_WORD
from lexkit.lexicon._labels import SENSE_TABLES, Tags
from lexkit.progress import say, warn
from lexkit.text import Analyzer
from lexkit.text._grammar import grammar_of
from lexkit_recipes.annotation._columns import FIRST, LAST, with_columns
from lexkit_recipes.annotation._labels import (
    CATEGORY_NAMES,
    SEPARATOR,
    ConfidentPredictions,
    Guess,
    LabelCells,
    Predictions,
)

_AUXILIARY_TAGS = {"aux", "auxiliary", "auxiliary verb", "md", "modal", "modal verb"}
# The Penn Treebank's tags also say whether a word is inflected: "saw" is a lemma as VB, and not as VBD.
_BASE_TAGS = {"vb", "vbp"}
_INFLECTED_TAGS = {"vbd", "vbg", "vbn", "vbz", "nns", "jjr", "jjs", "rbr", "rbs"}
# Word lists mostly hold lemmas, so "saw" is "see" only because that is far commoner, and "lay" stays "lay".
_VERB_ODDS = 10

_SENSE_BOUND = (*SENSE_TABLES, "pos")  # a word's labels in other tables hold in all its senses
_PLACEHOLDER = r"[-–—?？.…*_/ ]*(?:n[./]?a|tb[acd]|to ?do|none|null|无|待定)?[-–—?？.…*_/ ]*"

_Cells = dict[str, object]

_AGREEMENT = 0.2  # what it counts for that the definition predicts a sense's labels, beside the cosine
_LEAST_FIT = 0.09  # chosen on the dev descriptions, paired with their own words and with others


@dataclass(frozen=True)
class StatedPos:
    """What a user's `pos` cell says. `tags` is None if it names no part of speech that lexkit knows."""

    tags: Tags
    odds: int | None = None  # how many times commoner a lemma must be to come before the word itself

    @classmethod
    def of(cls, cell: str, language: Language) -> Self:
        name = cell.strip(". ").lower()
        tags = tuple(filter(language.tag, language.tags_in(cell)))
        if name in _AUXILIARY_TAGS:  # The auxiliary "can" puts nothing in tins.
            return cls((), odds=0)
        if name in _INFLECTED_TAGS:
            return cls(tags, odds=0)
        if tags == (language.tag("verb"),) and name not in _BASE_TAGS:
            # Where the infinitive has its own ending, a conjugated form is no verb of its own.
            return cls(tags, 0 if grammar_of(language).conjugations else _VERB_ODDS)
        if tags == ("num",):  # WordNet has numerals as adjectives.
            return cls(("num", "adj"))
        return cls(tags or None)


@dataclass(frozen=True)
class Entry:
    form: str  # the user's word, spelt as in the tables
    definition: str
    stated: Tags  # the user's parts of speech
    matched: str  # the dataset's word, or ""
    matched_by: str
    tags: Tags

    @classmethod
    def of(cls, word: str, definition: str, pos: StatedPos, analyzer: Analyzer, labels: LabelCells) -> Self:
        form = analyzer.spelling(word)
        matched, tags = _match(word, pos, analyzer, labels)
        matched_by = "word" if matched == form else "lemma"
        if not matched and (head := analyzer.head(word, pos.tags[0] if pos.tags else None)):
            (matched, tags), matched_by = _match(head, pos, analyzer, labels), "head"
        return cls(form, definition, pos.tags, matched, matched_by if matched else "", tags)

    @property
    def is_known(self) -> bool:
        return self.matched_by in ("word", "lemma")


def _match(word: str, pos: StatedPos, analyzer: Analyzer, labels: LabelCells) -> tuple[str, Tags]:
    """A dictionary may list "children" as a word, while only "child" has labels."""
    readings = analyzer.lemmas(word, pos.tags or ())
    if pos.tags is not None:
        readings = [(lemma, pos.tags) for lemma in _lemmas_with(pos, readings, labels)]
    readings = [(lemma, tags) for lemma, tags in readings if lemma in labels]
    meaningful = (reading for reading in readings if labels.has_meaning(*reading))
    return next(meaningful, readings[0] if readings else ("", None))


def _lemmas_with(pos: StatedPos, readings: list[tuple[str, Tags]], labels: LabelCells) -> list[str]:
    """Return a word and its lemmas with a part of speech, the likeliest first."""
    (form, _), *others = readings
    confident = set(pos.tags or [labels.language.tag("verb")])
    lemmas = [lemma for lemma, tags in others if confident.intersection(tags or ())]
    if not lemmas or pos.odds is None or form.endswith(f"'{lemmas[0]}"):  # "s'élever" is a verb of its own
        return [form, *lemmas]
    is_inflected = labels.uses(lemmas[0], pos.tags) >= pos.odds * labels.uses(form, pos.tags)
    return [*lemmas, form] if is_inflected else [form, *lemmas]


def labelled_table(
    table: pd.DataFrame,
    words: pd.Series,
    definitions: pd.Series | None,
    pos: pd.Series | None,
    analyzer: Analyzer,
    labels: LabelCells,
    confident: ConfidentPredictions | None,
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
    rows = (
        _with_predictions(entries, labels, confident)
        if confident
        else (_cells(own, labels) for own in entries)
    )
    names = [FIRST]
    for name in labels.names:
        names += [name, labels.confidence_columns[name]] if confident and name != "morphemes" else [name]
    if definitions is not None and labels.has_senses:
        names.append(labels.sense_column)
    if labels.category_names:
        names.append(CATEGORY_NAMES)
        rows = (row | {CATEGORY_NAMES: labels.named(str(row["categories"]))} for row in rows)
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


def _stated_pos(cells: pd.Series, labels: LabelCells) -> dict[str, StatedPos]:
    stated = {cell: StatedPos.of(cell, labels.language) for cell in cells.unique()}
    if unknown := [cell for cell, pos in stated.items() if cell and pos.tags is None]:
        warn(f"These parts of speech are unknown, so their rows have all of a word's labels: {unknown[:10]}.")
    return stated


def _cells(entry: Entry, labels: LabelCells) -> _Cells:
    """Frequency and morphemes are always the word's own, and so is what a lexicon says of that form."""
    own, found = labels.of(entry.form, None), labels.of(entry.matched, entry.tags)
    cells = {name: own[name] if name == "morphemes" else found[name] for name in labels.names}
    listed = labels.of(entry.form, entry.stated)
    for name in labels.of_forms:
        if listed[name] or labels.corrections.touch(name, entry.form):
            cells[name] = listed[name]
    return {FIRST: labels.zipf(entry.form), **cells, "matched_word": entry.matched, LAST: entry.matched_by}


def _with_predictions(
    entries: list[Entry], labels: LabelCells, confident: ConfidentPredictions
) -> Iterator[_Cells]:
    """Narrow each row to the sense that its definition means, and fill the cells that are then empty."""
    predictions, questions = confident.predictions, list(map(_question, entries))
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
            predicted, confidence = confident.cells(guess.get(name, {}))
            # A head word's labels are a guess too, and one of unknown worth.
            is_open = not cells[name] or not entry.is_known
            cells |= {name: predicted, column: confidence} if predicted and is_open else {column: ""}
        yield cells | {labels.sense_column: sense_id if entry.is_known else ""}


def _fitting(guess: Guess, entry: Entry, labels: LabelCells) -> Guess:
    """Keep the guessed labels that suit the user's part of speech."""
    return {
        table: {
            label: own[label]
            for label, _ in labels.fitting(table, [(label, "") for label in own], "", entry.stated, None)
        }
        for table, own in guess.items()
    }


def _question(entry: Entry) -> tuple[str, str] | None:
    """Return the word and the definition to predict from, unless the stored predictions will do."""
    if not 0 < len(entry.form) <= MAX_WORD or (entry.is_known and not entry.definition):
        return None
    return entry.matched if entry.is_known else entry.form, entry.definition


def choose_senses(
    entries: Sequence[Entry], guesses: Sequence[Guess], labels: LabelCells, predictions: Predictions
) -> dict[int, tuple[str, str] | None]:
    """Return by place the key and the part of speech of the sense that fits best, or None if none fits.

    An entry that lacks senses or a definition is left out.
    """
    senses = pd.DataFrame(
        [
            (row, entry.matched, entry.definition, sense_id, pos)
            for row, entry in enumerate(entries)
            for sense_id, pos, *_ in (labels.senses_of(entry.matched) if entry.definition else ())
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


def _agreement(guess: Guess, word: str, sense_id: str, labels: LabelCells, predictions: Predictions) -> float:
    """Return how far the labels that a definition suggests are a sense's own, from 0 to 1."""
    given, predicted, shares = labels.of(word, (), sense_id), predictions.of(word, (), sense_id), []
    for table in filter(guess.__contains__, SENSE_TABLES):
        own = dict.fromkeys(given[table].split(SEPARATOR), 1.0) if given[table] else predicted.get(table, {})
        shared = sum(confidence * guess[table].get(label, 0) for label, confidence in own.items())
        shares.append(shared / max(sum(own.values()), 1))
    return sum(shares) / len(SENSE_TABLES)
