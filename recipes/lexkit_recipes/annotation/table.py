"""Labels for a user's own table of words."""

import pandas as pd

from lexkit.progress import say
from lexkit.text import Analyzer
from lexkit_recipes.annotation.columns import FIRST, LAST, with_columns
from lexkit_recipes.annotation.labels import Labels, Tags


def labelled_table(table: pd.DataFrame, words: pd.Series, analyzer: Analyzer, labels: Labels) -> pd.DataFrame:
    """Return a table with the labels of each row's word."""
    places, distinct = pd.factorize(words)
    names = [FIRST, *labels.names, "matched_word", LAST]
    found = pd.DataFrame([_cells(word, analyzer, labels) for word in distinct.tolist()], columns=names)
    found = found.astype(dict.fromkeys(names, "str") | {FIRST: float}).take(places)
    counts = found[LAST].value_counts().reindex(["word", "lemma", "head"], fill_value=0)
    say(
        f"The dataset has the words of {counts['word']:,} of the {len(table):,} rows, "
        f"the lemmas of {counts['lemma']:,} more, and the head words of {counts['head']:,}."
    )
    return with_columns(table, {name: found[name].array for name in names})


def _cells(word: str, analyzer: Analyzer, labels: Labels) -> list[object]:
    """Frequency and morphemes are always the word's own."""
    form = analyzer.spelling(word)
    matched, tags = _match(word, analyzer, labels)
    matched_by = "word" if matched == form else "lemma"
    if not matched and (head := analyzer.head(word)):
        (matched, tags), matched_by = _match(head, analyzer, labels), "head"
    own, found = labels.of(form, None), labels.of(matched, tags)
    cells = [own[name] if name == "morphemes" else found[name] for name in labels.names]
    return [labels.zipf(form), *cells, matched, matched_by if matched else ""]


def _match(word: str, analyzer: Analyzer, labels: Labels) -> tuple[str, Tags]:
    """A dictionary may list "children" as a word, while only "child" has labels."""
    readings = [(lemma, tags) for lemma, tags in analyzer.lemmas(word) if lemma in labels]
    meaningful = (reading for reading in readings if labels.has_meaning(*reading))
    return next(meaningful, readings[0] if readings else ("", None))
