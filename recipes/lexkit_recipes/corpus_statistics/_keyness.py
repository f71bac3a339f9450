"""`keyness`: the labels that one corpus uses more, or less, than another."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd

from lexkit import Dataset, InputError
from lexkit.store._places import StrPath, check_writable
from lexkit.store._replacing import replacing_file
from lexkit_recipes.corpus_statistics._concordance import WIDTH, contexts, with_margins
from lexkit_recipes.corpus_statistics._labels import Labels
from lexkit_recipes.corpus_statistics._page import Examples, Part, page, shown
from lexkit_recipes.corpus_statistics._tokens import (
    IS_WORD,
    SERIAL,
    Spool,
    Tally,
    Tokens,
    TokenStream,
    choices,
    values_of,
)

_FOR_ZERO = 0.5  # the frequency that Hardie's log ratio takes for a label that never occurs
_LINES = 8  # for each label of the page
_IS_TARGET, _SOURCE = "lexkit is target", "lexkit source"
_MAX_VALUES = 100  # that are kept for a message


def keyness(
    tokens: Tokens,
    reference: Tokens | None = None,
    *,
    by: str | None = None,
    table: str | None = None,
    level: int | None = None,
    html: StrPath | None = None,
    titles: tuple[str, str] | None = None,
    dataset: Dataset | StrPath | None = None,
) -> pd.DataFrame:
    """Compare each label's frequency in a target and a reference, the greatest log-likelihood first.

    `tokens` is the target and `reference` is the reference. Each is a DataFrame from an `Annotator`, or an
    iterator of them. To compare two parts of one corpus, give `by="COLUMN=VALUE"` in place of `reference`:
    the rows with that value are the target, and the others are the reference. `html` names a page to write,
    and `titles` are what it calls the two sides. `count` explains the other keywords.
    """
    if (by is None) == (reference is None):
        raise InputError("Give either --by COLUMN=VALUE, to compare two parts of the corpus, or --reference.")
    if html is not None:
        _check_page(Path(html))
    corpus = TokenStream(tokens, dataset)
    labels, sides = Labels(corpus, table, level), {True: _Side(), False: _Side()}
    tables = _against(corpus, reference, labels) if by is None else _split(corpus, by)
    with ExitStack() as stack:
        spool = None if html is None else stack.enter_context(Spool())
        for rows in tables:
            for is_target, own in rows.groupby(_IS_TARGET):
                sides[is_target].add(own, labels)
            if spool:
                spool.append(_for_page(rows, labels))
        titles = titles or ((by, "all the rest") if by else ("", ""))
        target, other = sides[True].part("Target", titles[0]), sides[False].part("Reference", titles[1])
        for part in (target, other):
            if not part.words:
                raise InputError(f"The {part.role.lower()} has no words, so there is nothing to compare.")
        figures = _figures(sides[True], sides[False], labels)
        if html is not None and spool:
            examples = _examples(spool, labels, shown(figures))
            language = corpus.dataset.language if corpus.dataset else ""
            with replacing_file(Path(html)) as draft:
                text = page(figures, examples, target, other, labels.table, language)
                draft.write_text(text, encoding="utf-8", errors="replace")
    return figures


def log_likelihood(frequencies: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return Rayson and Garside's statistic for each row of frequencies in two corpora of these sizes.

    >>> log_likelihood(np.array([[10, 0], [5, 5]]), np.array([100, 100])).round(2).tolist()
    [13.86, 0.0]
    """
    expected = frequencies.sum(axis=1, keepdims=True) * sizes / sizes.sum()
    ratios = np.where(frequencies > 0, frequencies / expected, 1)
    return np.asarray((2 * frequencies * np.log(ratios)).sum(axis=1).clip(min=0))


def log_ratio(frequencies: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return Hardie's ratio, or 1 or -1 where his stand-in for zero would hide which side has the label.

    >>> log_ratio(np.array([[0, 1], [1, 0], [8, 1]]), np.array([400, 100])).tolist()
    [-3.0, 1.0, 1.0]
    """
    rates = np.maximum(frequencies, _FOR_ZERO) / sizes
    ratios = np.log2(rates[:, 0] / rates[:, 1])
    direction = np.sign(frequencies[:, 0] * sizes[1] - frequencies[:, 1] * sizes[0])
    return np.asarray(np.where(np.sign(ratios) == direction, ratios, direction))


class _Side:
    def __init__(self) -> None:
        self.words, self.tally, self._documents = 0, Tally(), Tally()

    def add(self, tokens: pd.DataFrame, labels: Labels) -> None:
        found = labels.of(tokens)
        self.words += int(tokens[IS_WORD].sum())
        self.tally.add(tokens[SERIAL][found.index], found)
        self._documents.add(tokens[SERIAL], tokens[_IS_TARGET])

    def part(self, role: str, description: str) -> Part:
        return Part(role, description, self._documents.documents.total(), self.words)


def _against(corpus: TokenStream, reference: Tokens, labels: Labels) -> Iterator[pd.DataFrame]:
    last = 0
    for table in corpus:
        yield table.assign(**{_IS_TARGET: True})
        last = table[SERIAL].iloc[-1]
    other = TokenStream(reference, corpus.dataset)
    column = Labels(other, labels.table).column
    for table in other:
        yield table.assign(**{_IS_TARGET: False, SERIAL: table[SERIAL] + last, labels.column: table[column]})


def _split(corpus: TokenStream, by: str) -> Iterator[pd.DataFrame]:
    name, _, value = (part.strip() for part in by.replace("＝", "=").partition("="))
    column, seen, sides = corpus.column(name), dict[object, None](), set()
    for table in corpus:
        values = values_of(table, column)
        distinct = values.unique().tolist()
        is_target = values.isin([own for own in distinct if value and _is_meant(own, value, column)])
        sides.update(is_target.unique())
        if len(seen) < _MAX_VALUES:
            seen |= dict.fromkeys(own for own in distinct[:_MAX_VALUES] if own != "")
        yield table.assign(**{_IS_TARGET: is_target})
    known = f"The values of {column} are: {choices(seen) or 'none'}."
    if not value:
        raise InputError(f"--by needs the target's value too, as in {column}=VALUE. {known}")
    if True not in sides:
        raise InputError(f"No document has {column}={value}. {known}")
    if False not in sides:
        raise InputError(
            f"Every document has {column}={value}, so none is left to compare with. Give --reference, or "
            f"split by another column. The documents have: {choices([*corpus.metadata, 'document'])}."
        )


def _is_meant(value: object, text: str, column: str) -> bool:
    """A folder has its subfolders' files too. A column of whole numbers with a gap in it holds 5.0 for 5."""
    if column == "folder":
        return f"{value}/".casefold().startswith(f"{text.rstrip('/')}/".casefold())
    spellings = {str(value).strip().casefold()}
    if isinstance(value, float) and value.is_integer():
        spellings.add(str(int(value)))
    return text.casefold() in spellings


def _figures(target: _Side, reference: _Side, labels: Labels) -> pd.DataFrame:
    tallies = target.tally, reference.tally
    found = sorted(tallies[0].frequency.keys() | tallies[1].frequency.keys())
    frequencies = np.array([[tally.frequency[label] for label in found] for tally in tallies], int).T
    documents = np.array([[tally.documents[label] for label in found] for tally in tallies], int).T
    sizes = np.array([target.words, reference.words])
    figures = pd.DataFrame({"label": found, "name": labels.names(found)}, dtype="str")
    figures[["target", "reference"]] = frequencies
    figures["log_likelihood"] = log_likelihood(frequencies, sizes)
    figures["log_ratio"] = log_ratio(frequencies, sizes)
    figures[["target_documents", "reference_documents"]] = documents
    figures["target_words"], figures["reference_words"] = sizes
    return figures.sort_values("log_likelihood", ascending=False, kind="stable", ignore_index=True)


def _check_page(file: Path) -> None:
    """The ending keeps a slip of the arguments from replacing one of the texts."""
    if file.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{file} must end in .html.")
    check_writable(file)


def _for_page(tokens: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    needed = ["start", "end", "text", "lemma", labels.column, SERIAL, IS_WORD, _IS_TARGET]
    sources = "document " + tokens["document"].astype("str")
    if "path" in tokens:
        sources = tokens["path"].astype("str").fillna(sources)
    return tokens[list(dict.fromkeys(needed))].assign(**{_SOURCE: sources})


def _examples(spool: Spool, labels: Labels, figures: pd.DataFrame) -> dict[str, Examples]:
    """Take each label's words and evenly spaced lines from the side that uses it more."""
    figures = figures.set_index("label")
    is_target = figures["is_overused"]
    totals = figures["target"].where(is_target, figures["reference"])
    examples: dict[str, Examples] = defaultdict(lambda: Examples(Counter(), []))
    for window, due in with_margins(spool, WIDTH):
        found = labels.of(window.iloc[due])
        found = found[found.map(is_target).to_numpy() == window[_IS_TARGET][found.index].to_numpy()]
        # A lemma's commonest words are its forms.
        words = window["text"].str.lower() if labels.table == "lemma" else window["lemma"]
        picked: list[tuple[str, int]] = []
        for label, own in found.groupby(found):
            ranks = examples[label].words.total() + np.arange(len(own))
            chosen = (np.arange(_LINES) + 0.5) * totals[label] // _LINES
            picked += [(label, place) for place in own.index[np.isin(ranks, chosen)]]
            examples[label].words.update(words[own.index].tolist())
        if picked:
            lines = contexts(window, pd.Index([place for _, place in picked]), WIDTH)
            for (label, place), line in zip(picked, lines.itertuples(index=False), strict=True):
                examples[label].lines.append((window[_SOURCE][place], *line))
    return examples
