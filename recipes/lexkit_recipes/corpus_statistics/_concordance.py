"""`concordance`: each token that has a label, between the words around it."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from lexkit import Dataset, InputError
from lexkit.progress import warn
from lexkit.store._places import StrPath
from lexkit_recipes.annotation._columns import metadata_names
from lexkit_recipes.annotation._labels import SEPARATOR
from lexkit_recipes.corpus_statistics._labels import Labels, default_table
from lexkit_recipes.corpus_statistics._tokens import SERIAL, Tokens, TokenStream

WIDTH = 10  # tokens on each side
_PLACE = ["sentence", "start", "end"]
_LINE = ["left", "text", "right", "lemma", "label", "name"]


def concordance(
    tokens: Tokens, label: str, *, width: int = WIDTH, dataset: Dataset | StrPath | None = None
) -> pd.DataFrame:
    """Return a line for each token that has a label, with `width` tokens to its `left` and `right`.

    `tokens` is a DataFrame from an `Annotator`, or an iterator of them. `label` is `TABLE=LABEL`, with the
    label's code or its name, as in "lexnames=noun.food". Give the `dataset` only if `tokens` has lost its
    `attrs`, as after a merge.
    """
    return pd.concat(concordance_in_parts(tokens, label, width=width, dataset=dataset), ignore_index=True)


def concordance_in_parts(
    tokens: Tokens, label: str, *, width: int, dataset: Dataset | StrPath | None
) -> Iterator[pd.DataFrame]:
    """Yield the rows of `concordance` as they are found, and at least one table."""
    if width < 0:
        raise InputError(f"The width is a number of tokens, so it cannot be {width}.")
    corpus = TokenStream(tokens, dataset)
    table, _, text = (part.strip() for part in label.replace("＝", "=").partition("="))
    if not text:
        raise InputError(
            f"{label!r} does not have the form TABLE=LABEL. Try {default_table(corpus)}={table}."
        )
    labels = Labels(corpus, table)
    wanted = labels.meant_by(text)
    metadata = dict(zip(corpus.metadata, metadata_names(corpus.metadata, _LINE), strict=True))
    has_lines = False
    for window, due in with_margins(corpus, width):
        found = labels.of(window.iloc[due])
        if not len(found := found[found.isin(wanted)]):
            continue
        rows = window.loc[found.index.unique()]
        lines = pd.concat([rows[["document", *_PLACE]], contexts(window, rows.index, width)], axis=1)
        lines["lemma"] = rows["lemma"]
        lines["label"] = _joined(found)
        lines["name"] = _joined(pd.Series(labels.names(found), found.index))
        yield pd.concat([lines, rows.reindex(columns=metadata).rename(columns=metadata)], axis=1)
        has_lines = True
    if not has_lines:
        advice = " A lemma is the dictionary form of a word." if labels.table == "lemma" else ""
        warn(f"No token of the corpus has {labels.table}={text}.{advice}")
        yield pd.DataFrame(columns=["document", *_PLACE, *_LINE, *metadata.values()])


def with_margins(tables: Iterable[pd.DataFrame], width: int) -> Iterator[tuple[pd.DataFrame, slice]]:
    """Yield overlapping tables, and the rows that are due in each. A row is due once, with its context."""
    held, start = None, 0
    for table in tables:
        window = table if held is None else pd.concat([held, table], ignore_index=True)
        stop = max(len(window) - width, start)
        yield window, slice(start, stop)
        held, start = window.iloc[max(stop - width, 0) :].reset_index(drop=True), min(stop, width)
    if held is not None:
        yield held, slice(start, len(held))


def contexts(tokens: pd.DataFrame, places: pd.Index, width: int) -> pd.DataFrame:
    """Return `left`, `text` and `right` for some rows. Any space between two tokens becomes one space."""
    words = tokens["text"].astype("str").fillna("").str.replace(r"\s+", " ", regex=True)
    has_gap = (tokens["start"].shift(-1) > tokens["end"]).to_numpy(bool, na_value=False)
    pieces = words + np.where(has_gap, " ", "")
    text, offsets = "".join(pieces.tolist()), np.append(0, pieces.str.len().cumsum())
    serials, own = tokens[SERIAL].to_numpy(), places.to_numpy()
    first = np.maximum(own - width, np.searchsorted(serials, serials[own]))
    stop = np.minimum(own + 1 + width, np.searchsorted(serials, serials[own], "right"))
    ends = offsets[own] + words.str.len().to_numpy()[own]
    spans = zip(offsets[first], offsets[own], ends, offsets[stop], strict=True)
    lines = [
        (text[left:start], text[start:end], text[end:right].rstrip()) for left, start, end, right in spans
    ]
    return pd.DataFrame(lines, places, ["left", "text", "right"], "str")


def _joined(cells: pd.Series) -> pd.Series:
    """A name may stand for several labels, and a token may have more than one of them."""
    if cells.index.is_unique:
        return cells
    return cells.groupby(level=0).agg(lambda own: SEPARATOR.join(dict.fromkeys(own)))
